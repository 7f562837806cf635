#version 450
#include "interface.glsl"

layout(location = 0) noperspective in float opacity;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(SHOW == SHOW_OVERDRAW ? OVERDRAW_STEP : material.color.rgb, clamp(opacity, 0.0, 1.0));
}
