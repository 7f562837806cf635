// Turns a point into a Surface and hands it to the style. Include point.glsl first.
// The style shares this file's scope, so what is private here starts with `pass_`.
#include "aastep.glsl"
#include "bilinear.glsl"
#include "footprint.glsl"
#include "lit.glsl"
#include "normal_map.glsl"
#include "sunlight.glsl"
#include "surface.glsl"
#include "lights.glsl"
#include "inkpass:params"

layout(location = 0) out vec4 pass_target;

vec3 style(Surface surface, Params params);

// For styles: a tap of the table that the header asks for.
vec4 table_at(vec2 uv) {
    return textureLod(table_texture, uv, 0.0);
}

Surface pass_unlit_surface(PassPoint point) {
    Surface surface = picture_surface(point.color, vec3(PAPER_R, PAPER_G, PAPER_B), gl_FragCoord.xy, point.uv, SCALE);
    if (ROLE != ROLE_PICTURE) {
        surface.painted = point.painted;
        surface.object_pixel = point.object_pixel;
        surface.position = point.position + frame.eye.xyz + frame.origin.xyz;
        surface.rest_position = point.rest_position;
        surface.facing = 1.0;
    }
    return surface;
}

Surface pass_lit_surface(PassPoint point) {
    float sunlit = pass_sunlight(point.position, point.unbent_normal, point.pixel_size);
    Surface surface = pass_lit(pass_unlit_surface(point), point.normal, frame.light.xyz, -ray_to(point.position), sunlit);
    if (ROLE == ROLE_GROUND) {
        return surface;
    }
    surface.ambient = pass_ambient(surface.normal, frame.fill.xyz);
    if (PASS_INDOORS) {
        // A room is lit mostly by its own walls, so even what the sun reaches differs by the way that it faces.
        float level = clamp(0.9 * surface.ambient - 0.14, 0.72, 1.0);
        surface.color *= level;
        surface.painted *= level;
        surface.facing = min(surface.facing, surface.facing * level * level);
    }
    if (PASS_LIGHTS > 0) {
        surface = pass_with_all_lights(surface, point.position);
    }
    if (PASS_OCCLUSION != PASS_NOWHERE) {
        // Print has little tone in the light, so a deep hollow is put in the shade.
        surface.ambient *= mix(0.5, 1.0, point.openness);
        surface.facing = min(surface.facing, surface.facing * mix(0.25, 1.0, sqrt(point.openness)));
    }
    if (PASS_TOON) {
        float lit = aastep(0.2, surface.facing) * surface.sunlit;
        surface.color = surface.painted = mix(point.shade, surface.color, lit);
        surface.ambient *= material.outline.w;
    }
    if (HAS_EMISSION) {
        // What glows is out of the shade, in every style.
        surface.facing = mix(surface.facing, 1.0, point.glow);
        surface.sunlit = mix(surface.sunlit, 1.0, point.glow);
    }
    return surface;
}

// What a fragment writes: the style's colour, or that of a debug view.
vec3 pass_color(Surface surface) {
    if (SHOW == SHOW_NORMALS) {
        return srgb_decode(0.5 * surface.normal + 0.5);
    } else if (SHOW == SHOW_OVERDRAW) {
        return OVERDRAW_STEP;
    }
    return ROLE == ROLE_STROKE ? surface.color : style(surface, chosen_params());
}
