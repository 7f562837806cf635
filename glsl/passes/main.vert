#version 450
#include "vertex.glsl"
#define VARYING out
#include "varyings.glsl"

void main() {
    v_position = placed_position();
    gl_Position = frame.to_clip * vec4(v_position, 1.0);
    // Written for every topology: RADV in Mesa 22 crashes if specialization removes the only write.
    gl_PointSize = 2.0 * SCALE;
    if (ROLE == ROLE_GROUND) {
        // At the farthest depth it fills only what is still bare, and cannot fight with a model's own floor.
        gl_Position.z = 0.0;
    }
    v_normal = placed_normal(2.0 * packed_normal.xyz - 1.0);
    v_base_color = base_color;
    v_vertex_color = HAS_VERTEX_COLOR ? vertex_color : vec4(1.0);
    v_anchor = anchor_pixel();

    vec4 uv_sets = vec4(first_uv, second_uv);
    v_uv = HAS_UV ? mapped_uv(material.base_map, uv_sets) : vec2(0.0);
    v_detail_uv.xy = HAS_NORMAL_MAP ? mapped_uv(material.normal_map, uv_sets) : vec2(0.0);
    v_detail_uv.zw = HAS_EMISSION && HAS_UV ? mapped_uv(material.emission_map, uv_sets) : vec2(0.0);

    vec3 shadow = (frame.to_shadow * vec4(v_position, 1.0)).xyz;
    v_shadow = vec3((0.5 * shadow.xy + 0.5) * frame.shadow_area.xy, shadow.z);
}
