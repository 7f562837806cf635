// Shades a fragment as it is drawn.
#include "material.glsl"
#include "shading.glsl"

#ifdef PASS_SURFACES
layout(location = 1) out uvec2 pass_surface_target;
#endif

// For styles: the base colour `offset` pixels away on the same surface.
vec3 color_near(Surface surface, vec2 offset) {
    if (!HAS_TEXTURE || HAS_EMISSION || !FOLLOWS_OFFSETS) {
        return surface.color;
    }
    return pass_tint().rgb * pass_base_texel(v_uv + mat2(dFdx(v_uv), dFdy(v_uv)) * (offset * SCALE)).rgb;
}

Surface pass_surface_here(vec4 texel) {
    PassPoint point = pass_point(texel);
#ifdef PASS_SURFACES
    pass_surface_target = pass_pack_surface(point, v_object);
#endif
    if (ROLE == ROLE_LIT || ROLE == ROLE_GROUND) {
        return pass_lit_surface(point);
    }
    return pass_unlit_surface(point);
}
