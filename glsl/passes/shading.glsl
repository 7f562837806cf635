// Turns a fragment into a Surface and hands it to the style.
// The style shares this file's scope, so what is private here starts with `pass_`.
#include "aastep.glsl"
#include "bilinear.glsl"
#include "footprint.glsl"
#include "interface.glsl"
#include "normal_map.glsl"
#include "surface.glsl"
#define VARYING in
#include "varyings.glsl"
#include "inkpass:params"

layout(location = 0) out vec4 pass_target;

vec3 style(Surface surface, Params params);

vec4 pass_tint() {
    // At a multisampled edge, the pixel's centre may lie outside the triangle, and the colour outside its range.
    return HAS_VERTEX_COLOR ? v_base_color * clamp(v_vertex_color, 0.0, 1.0) : v_base_color;
}

vec4 pass_base_texel(vec2 uv) {
    if (!HAS_TEXTURE) {
        return vec4(1.0);
    }
    vec4 filtered = texture(base_texture, uv);
    vec2 size = vec2(textureSize(base_texture, 0));
    if (!MAGNIFIED || footprint_of(uv * size) > 0.5) {
        return filtered;
    }
    // Taps at texel centres, unlike texelFetch, follow the sampler's wrap mode.
    vec2 corner = floor(uv * size - 0.5) + 0.5;
    vec4 taps = vec4(corner, corner + 1.0) / size.xyxy;
    mat2x4 low = mat2x4(textureLod(base_texture, taps.xy, 0.0), textureLod(base_texture, taps.zy, 0.0));
    mat2x4 high = mat2x4(textureLod(base_texture, taps.xw, 0.0), textureLod(base_texture, taps.zw, 0.0));
    return bilinear(low, high, uv * size - corner);
}

// For styles: the base colour `offset` pixels away on the same surface.
vec3 color_near(Surface surface, vec2 offset) {
    if (!HAS_TEXTURE || HAS_EMISSION || !FOLLOWS_OFFSETS) {
        return surface.color;
    }
    return pass_tint().rgb * pass_base_texel(v_uv + mat2(dFdx(v_uv), dFdy(v_uv)) * (offset * SCALE)).rgb;
}

// For styles: a tap of the table that the header asks for.
vec4 table_at(vec2 uv) {
    return textureLod(table_texture, uv, 0.0);
}

vec3 pass_geometric_normal(vec3 view) {
    if (HAS_NORMALS) {
        return v_normal * (inversesqrt(max(dot(v_normal, v_normal), 1e-12)) * (gl_FrontFacing ? 1.0 : -1.0));
    }
    vec3 face = normalize(cross(normalize(dFdx(v_position)), normalize(dFdy(v_position))));
    return faceforward(face, -view, face);
}

// Past the part of the map that is in use, a tap lands on its empty rim.
// Beyond the casters a depth passes 1, and only a fixed-point map would clamp that by itself.
float pass_shadow_tap(vec3 place) {
    return textureLod(shadow_map, min(place, vec3(frame.shadow_area.zw, 1.0)), 0.0);
}

float pass_sunlight(vec3 normal) {
    if (SHADOW_TAPS == 0) {
        return 1.0;
    }
    // Lifting the point off its surface by a texel or so cures acne at any scale, with no gap at contacts.
    // The ground is not in the map, so it needs none, and its shadows keep their full length.
    vec3 lift = mat3(frame.shadow_view_proj) * normal * (ROLE == ROLE_GROUND ? 0.0 : 1.5 * frame.light.w);
    vec3 centre = v_shadow + vec3(0.5 * lift.xy * frame.shadow_area.xy, lift.z);
    if (SHADOW_TAPS == 1) {
        return pass_shadow_tap(centre);
    }
    // Taps spread over the pixel, in the surface's own plane, anti-alias an edge that is finer than a pixel.
    vec3 across = 0.375 * dFdx(v_shadow) + 0.125 * dFdy(v_shadow);
    vec3 down = 0.375 * dFdy(v_shadow) - 0.125 * dFdx(v_shadow);
    return 0.25 * (pass_shadow_tap(centre + across) + pass_shadow_tap(centre - across) + pass_shadow_tap(centre + down) + pass_shadow_tap(centre - down));
}

Surface pass_surface_here(vec4 texel) {
    vec3 paper = vec3(PAPER_R, PAPER_G, PAPER_B);
    vec3 color = ROLE == ROLE_GROUND ? paper : ROLE == ROLE_PICTURE ? texel.rgb : pass_tint().rgb * texel.rgb;
    Surface surface = picture_surface(color, paper, gl_FragCoord.xy, v_uv, SCALE);
    if (ROLE == ROLE_PICTURE) {
        return surface;
    }
    surface.object_pixel = (gl_FragCoord.xy - v_anchor) / SCALE;
    surface.uv = HAS_UV ? v_uv : surface.object_pixel / 1024.0;
    if (HAS_VERTEX_COLOR && HAS_TEXTURE) {
        surface.painted = mix(pass_tint().rgb, texel.rgb, texel.a);
    }
    surface.position = v_position + frame.eye.xyz;
    surface.facing = 1.0;
    if (ROLE == ROLE_UNLIT || ROLE == ROLE_STROKE) {
        return surface;
    }

    surface.view = -ray_to(v_position);
    surface.light = frame.light.xyz;
    surface.normal = pass_geometric_normal(surface.view);
    surface.sunlit = pass_sunlight(surface.normal);
    if (HAS_NORMAL_MAP) {
        vec2 uv = v_detail_uv.xy;
        vec3 bend = (2.0 * texture(normal_texture, uv).xyz - 1.0) * vec3(material.normal_map.shift.ww, 1.0);
        bend.xy *= gl_FrontFacing ? 1.0 : -1.0;
        surface.normal = bent_normal(surface.normal, bend, mat2x3(dFdx(v_position), dFdy(v_position)), mat2(dFdx(uv), dFdy(uv)));
    }
    surface.facing = dot(surface.normal, surface.light);
    surface.needs_light = 1.0;
    if (HAS_EMISSION) {
        // What glows is out of the shade, in every style.
        vec3 emission = min(material.color.rgb * texture(emission_texture, v_detail_uv.zw).rgb, 1.0);
        float glow = max_channel(emission);
        surface.color = min(surface.color + emission, 1.0);
        surface.painted = min(surface.painted + emission, 1.0);
        surface.facing = mix(surface.facing, 1.0, glow);
        surface.sunlit = mix(surface.sunlit, 1.0, glow);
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
