#version 450
// Surfaces with holes. The `discard` comes after every derivative.
#include "forward.glsl"

void main() {
    vec4 texel = pass_base_texel(v_uv);
    pass_target = vec4(pass_color(pass_surface_here(texel)), pass_coverage(texel));
    if (pass_is_hole(pass_target.a)) {
        discard;
    }
#ifdef PASS_TRANSPARENT
    gl_SampleMask[0] = (1 << int(pass_target.a * frame.viewport.z + 0.5)) - 1;
    pass_target.a = 1.0;
#endif
}

// Last, so that a name that is already taken is reported at the style's own line.
#include "inkpass:style"
