#ifndef INKPASS_NORMAL_MAP
#define INKPASS_NORMAL_MAP

// Bends unit `normal` by a tangent-space normal (glTF's convention: x along u, y against v).
// The columns of `position_change` and `uv_change` are their changes over one pixel across and one down.
vec3 bent_normal(vec3 normal, vec3 tangent_normal, mat2x3 position_change, mat2 uv_change) {
    float orientation = sign(determinant(uv_change));
    vec3 along_u = orientation * (position_change[0] * uv_change[1].y - position_change[1] * uv_change[0].y);
    vec3 along_v = orientation * (position_change[1] * uv_change[0].x - position_change[0] * uv_change[1].x);
    vec3 tangent = along_u - normal * dot(normal, along_u);
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-36));
    vec3 bitangent = cross(normal, tangent);
    bitangent *= -sign(dot(bitangent, along_v));
    return normalize(tangent * tangent_normal.x + bitangent * tangent_normal.y + normal * max(tangent_normal.z, 1e-3));
}

#endif
