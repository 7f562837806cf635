#version 450
// The floor that catches the subject's shadow: two triangles, with no vertex buffer.
#include "interface.glsl"
#define VARYING out
#include "varyings.glsl"

const vec2 CORNERS[] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(1, 0));

void main() {
    v_position = frame.ground_corner.xyz + CORNERS[gl_VertexIndex].xyy * frame.ground_size.xyz;
    gl_Position = frame.view_proj * vec4(v_position, 1.0);
    // At the farthest depth it fills only what is still bare, and cannot fight with a model's own floor.
    gl_Position.z = 0.0;
    v_normal = vec3(0.0, 1.0, 0.0);
    v_base_color = v_vertex_color = vec4(1.0);
    v_anchor = pass_anchor_pixel(frame.ground_anchor);
    v_uv = vec2(0.0);
    v_detail_uv = vec4(0.0);
}
