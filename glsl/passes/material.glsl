// From a fragment's varyings and its material's textures to a point.
#include "aastep.glsl"
#include "bilinear.glsl"
#include "color.glsl"
#include "footprint.glsl"
#include "normal_map.glsl"
#include "point.glsl"
#include "coverage.glsl"
#define VARYING in
#include "varyings.glsl"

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

vec3 pass_geometric_normal(vec3 view) {
    if (HAS_NORMALS) {
        return v_normal * (inversesqrt(dot(v_normal, v_normal) + 1e-12) * (gl_FrontFacing ? 1.0 : -1.0));
    }
    vec3 face = normalize(cross(normalize(dFdx(v_position)), normalize(dFdy(v_position))));
    return faceforward(face, -view, face);
}

PassPoint pass_point(vec4 texel) {
    PassPoint point;
    point.color = ROLE == ROLE_GROUND ? vec3(PAPER_R, PAPER_G, PAPER_B) : ROLE == ROLE_PICTURE ? texel.rgb : pass_tint().rgb * texel.rgb;
    point.painted = HAS_VERTEX_COLOR && HAS_TEXTURE ? mix(pass_tint().rgb, texel.rgb, texel.a) : point.color;
    point.position = v_position;
    point.pixel_size = frame.forward.w / gl_FragCoord.w;
    point.object_pixel = (gl_FragCoord.xy - v_anchor) / SCALE;
    point.uv = HAS_UV ? v_uv : point.object_pixel / 1024.0;
    point.normal = point.unbent_normal = ROLE == ROLE_STROKE ? -ray_to(v_position) : pass_geometric_normal(-ray_to(v_position));
    point.glow = 0.0;
    point.shade = material.outline.rgb * texel.rgb;
    point.openness = PASS_OCCLUSION == PASS_IN_NORMAL_MAP ? texture(normal_texture, v_detail_uv.xy).a
                   : PASS_OCCLUSION == PASS_IN_EMISSION_MAP ? texture(emission_texture, v_detail_uv.zw).a : 1.0;
#ifdef PASS_REST
    point.rest_position = v_rest_position;
#else
    point.rest_position = v_position + frame.eye.xyz;
#endif
    if (ROLE == ROLE_LIT && HAS_NORMAL_MAP) {
        vec2 uv = v_detail_uv.xy;
        vec3 bend = (2.0 * texture(normal_texture, uv).xyz - 1.0) * vec3(material.normal_map.shift.ww, 1.0);
        bend.xy *= gl_FrontFacing ? 1.0 : -1.0;
        // The file's tangents stand in for how the position changes along u and v.
        vec3 down_v = cross(v_tangent.xyz, v_normal) * v_tangent.w;
        point.normal = PASS_TANGENTS ? bent_normal(point.normal, bend, mat2x3(v_tangent.xyz, down_v), mat2(1.0))
                                     : bent_normal(point.normal, bend, mat2x3(dFdx(v_position), dFdy(v_position)), mat2(dFdx(uv), dFdy(uv)));
    }
    if (ROLE == ROLE_LIT && HAS_EMISSION) {
        vec3 emission = min(material.color.rgb * texture(emission_texture, v_detail_uv.zw).rgb, 1.0);
        point.glow = max_channel(emission);
        point.color = min(point.color + emission, 1.0);
        point.painted = min(point.painted + emission, 1.0);
    }
    return point;
}

// A cut-out's alpha, which with several samples becomes their coverage.
float pass_coverage(vec4 texel) {
    return pass_coverage_of(pass_tint().a * texel.a, v_uv, frame.viewport.z);
}

bool pass_is_hole(float coverage) {
    return coverage < mix(0.5, 0.01, frame.viewport.z > 1.0);
}
