#version 450
// Surfaces with holes. The `discard` comes after every derivative.
#include "shading.glsl"

void main() {
    vec4 texel = pass_base_texel(v_uv);
    // With several samples, alpha becomes their coverage. The nudge keeps alpha that equals the cutoff.
    pass_target = vec4(pass_color(pass_surface_here(texel)), aastep(material.color.a - 1e-4, pass_tint().a * texel.a));
    if (pass_target.a < mix(0.5, 0.01, frame.viewport.z > 1.0)) {
        discard;
    }
}

// Last, so that a name that is already taken is reported at the style's own line.
#include "inkpass:style"
