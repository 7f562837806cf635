#version 450
#include "vertex.glsl"

void main() {
    gl_Position = frame.view_proj * vec4(world_position(), 1.0);
}
