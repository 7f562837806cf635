// The vertex and instance streams. Each pass reads only those that it needs.
#include "interface.glsl"

layout(location = 0) in vec4 row_x; // object to world, by rows
layout(location = 1) in vec4 row_y;
layout(location = 2) in vec4 row_z;
layout(location = 3) in vec4 base_color;
layout(location = 4) in vec4 anchor; // xyz: the object's centre in the world; w: its radius
layout(location = 5) in vec3 local_position;
layout(location = 6) in vec4 packed_normal; // the welded normal in the outline pass
layout(location = 7) in vec4 vertex_color;
layout(location = 8) in vec2 first_uv;
layout(location = 9) in vec2 second_uv;

// The vertex, relative to the eye.
vec3 placed_position() {
    vec3 origin = vec3(row_x.w, row_y.w, row_z.w) - frame.eye.xyz;
    return origin + local_position * mat3(row_x.xyz, row_y.xyz, row_z.xyz);
}

// The unit world direction of an object-space normal. Cofactors stand in for the inverse transpose.
vec3 placed_normal(vec3 normal) {
    mat3 cofactors = mat3(cross(row_y.xyz, row_z.xyz), cross(row_z.xyz, row_x.xyz), cross(row_x.xyz, row_y.xyz));
    vec3 turned = normal * cofactors;
    float handedness = dot(row_x.xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    return turned * (handedness * inversesqrt(max(dot(turned, turned), 1e-36)));
}

vec2 pixel_of(vec2 ndc) {
    return (0.5 * ndc + 0.5) * frame.viewport.xy;
}

// The object's centre on screen. Holding w above zero keeps it from leaping as the camera passes the object.
vec2 anchor_pixel() {
    vec4 clip = frame.to_clip * vec4(anchor.xyz - frame.eye.xyz, 1.0);
    return pixel_of(clip.xy / max(clip.w, 0.25 * anchor.w * frame.eye.w));
}

// What cutout.glsl tests: texture coordinates and alpha.
vec3 cutout_inputs() {
    if (ALPHA_MODE == ALPHA_OPAQUE) {
        return vec3(0.0);
    }
    return vec3(mapped_uv(material.base_map, vec4(first_uv, second_uv)), base_color.a * (HAS_VERTEX_COLOR ? vertex_color.a : 1.0));
}
