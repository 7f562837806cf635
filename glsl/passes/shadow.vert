#version 450
#include "vertex.glsl"

layout(location = 0) out vec3 cutout;

void main() {
    gl_Position = frame.shadow_view_proj * vec4(world_position(), 1.0);
    if (PASS_PART > 0) {
        vec4 cascade = frame.shadow_cascades[PASS_PART];
        gl_Position.xy = gl_Position.xy * cascade.x + (cascade.x - 1.0 + 2.0 * cascade.yz);
    }
    cutout = cutout_inputs();
}
