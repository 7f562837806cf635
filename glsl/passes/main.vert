#version 450
#include "main_vertex.glsl"

void main() {
    transform_vertex();
}
