#version 450
// Stores a point for deferred shading. PASS_CUTOUT adds the holes, and PASS_UVS a target for styles that need one.
#define PASS_SURFACES
#include "material.glsl"

layout(location = 0) out vec4 color_target;
layout(location = 1) out uvec2 surface_target;
#ifdef PASS_UVS
layout(location = 2) out vec2 uv_target;
#endif

void main() {
    vec4 texel = pass_base_texel(v_uv);
    PassPoint point = pass_point(texel);
    color_target = vec4(point.color, 1.0);
    surface_target = pass_pack_surface(point, v_object);
#ifdef PASS_UVS
    uv_target = point.uv;
#endif
#ifdef PASS_CUTOUT
    color_target.a = pass_coverage(texel);
    if (pass_is_hole(color_target.a)) {
        discard;
    }
#endif
}
