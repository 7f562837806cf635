#version 450
// Opaque and blended surfaces. With no `discard` in it, depth is tested before it runs on any driver.
#include "forward.glsl"

void main() {
    vec4 texel = pass_base_texel(v_uv);
    pass_target = vec4(pass_color(pass_surface_here(texel)), ALPHA_MODE == ALPHA_OPAQUE ? 1.0 : pass_tint().a * texel.a);
}

// Last, so that a name that is already taken is reported at the style's own line.
#include "inkpass:style"
