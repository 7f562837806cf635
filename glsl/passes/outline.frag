#version 450
#include "interface.glsl"

layout(location = 0) out vec4 target;

void main() {
    target = vec4(SHOW == SHOW_OVERDRAW ? OVERDRAW_STEP : material.color.rgb, 1.0);
}
