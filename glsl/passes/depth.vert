#version 450
#include "vertex.glsl"

layout(location = 0) out vec3 cutout;

void main() {
    gl_Position = frame.view_proj * vec4(world_position(), 1.0);
    cutout = cutout_inputs();
}
