#version 450
#extension GL_EXT_demote_to_helper_invocation : require
// The floor that catches the subject's shadow.
#include "forward.glsl"

// Whether `amount`, which is never negative, is above zero in any pixel of this 2x2 quad.
bool pass_any_in_quad(float amount) {
    float in_row = amount + abs(dFdxFine(amount));
    return in_row + abs(dFdyFine(in_row)) > 0.0;
}

void main() {
    Surface surface = pass_surface_here(vec4(1.0));
    if (SHOW == SHOW_OVERDRAW) {
        pass_target = vec4(OVERDRAW_STEP, 1.0);
        return;
    }
    // Most of it is bare, and a quad that is demoted whole stops here. Unlike `discard`, this keeps derivatives defined.
    if (!pass_any_in_quad(1.0 - surface.sunlit)) {
        demote;
    }
    pass_target = vec4(pass_ground_color(pass_color(surface), surface), 1.0);
#ifdef PASS_TRANSPARENT
    // The least ink that looks the same over white.
    pass_target += max_channel(-pass_target.rgb);
#endif
}

// Last, so that a name that is already taken is reported at the style's own line.
#include "inkpass:style"
