// The main pass's work for each vertex.
#include "vertex.glsl"
#define VARYING out
#include "varyings.glsl"

void transform_vertex() {
    v_position = world_position();
    gl_Position = frame.view_proj * vec4(v_position, 1.0);
    v_normal = world_normal(2.0 * packed_normal.xyz - 1.0);
    vec4 tangent = 2.0 * pass_packed_tangent - 1.0;
    v_tangent = PASS_TANGENTS ? vec4(tangent.xyz * mat3(row_x.xyz, row_y.xyz, row_z.xyz), tangent.w * handedness()) : vec4(0.0);
#ifdef PASS_SURFACES
    v_object = gl_InstanceIndex;
#endif
#ifdef PASS_REST
    // Scaled as the object is, or its dots would be stretched with it.
    v_rest_position = pass_rest_position * sqrt(row_x.xyz * row_x.xyz + row_y.xyz * row_y.xyz + row_z.xyz * row_z.xyz);
#endif
    v_base_color = base_color;
    v_vertex_color = HAS_VERTEX_COLOR ? vertex_color : vec4(1.0);
    v_anchor = pass_anchor_pixel(anchor);

    vec4 uv_sets = vec4(first_uv, second_uv);
    v_uv = HAS_UV ? mapped_uv(material.base_map, uv_sets) : vec2(0.0);
    v_detail_uv.xy = HAS_NORMAL_MAP || PASS_OCCLUSION == PASS_IN_NORMAL_MAP ? mapped_uv(material.normal_map, uv_sets) : vec2(0.0);
    v_detail_uv.zw = HAS_UV && (HAS_EMISSION || PASS_OCCLUSION == PASS_IN_EMISSION_MAP) ? mapped_uv(material.emission_map, uv_sets) : vec2(0.0);
}
