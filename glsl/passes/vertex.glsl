// The vertex and instance streams. Each pass reads only those that it needs.
#include "interface.glsl"
#include "host_attributes.glsl"

// Two passes that draw one triangle must agree on its depth exactly.
invariant gl_Position;

// A point of the object in the world's axes, with the eye as the origin.
vec3 world_point(vec3 local) {
    vec3 origin = vec3(row_x.w, row_y.w, row_z.w) - frame.eye.xyz;
    return origin + local * mat3(row_x.xyz, row_y.xyz, row_z.xyz);
}

vec3 world_position() {
    return world_point(local_position);
}

// -1 if the object is mirrored.
float handedness() {
    return dot(row_x.xyz, cross(row_y.xyz, row_z.xyz)) < 0.0 ? -1.0 : 1.0;
}

// The unit world direction of an object-space normal. Cofactors stand in for the inverse transpose.
vec3 world_normal(vec3 normal) {
    mat3 cofactors = mat3(cross(row_y.xyz, row_z.xyz), cross(row_z.xyz, row_x.xyz), cross(row_x.xyz, row_y.xyz));
    vec3 turned = normal * cofactors;
    return turned * (handedness() * inversesqrt(max(dot(turned, turned), 1e-36)));
}

// What cutout.glsl tests: texture coordinates and alpha.
vec3 cutout_inputs() {
    if (ALPHA_MODE == ALPHA_OPAQUE) {
        return vec3(0.0);
    }
    return vec3(mapped_uv(material.base_map, vec4(first_uv, second_uv)), base_color.a * (HAS_VERTEX_COLOR ? vertex_color.a : 1.0));
}
