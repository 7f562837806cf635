#version 450
// Shows the used part of the shadow map in a centred square, darker where nearer to the light.
#include "interface.glsl"

layout(location = 0) out vec4 target;

void main() {
    vec2 uv = (gl_FragCoord.xy - 0.5 * frame.viewport.xy) / min(frame.viewport.x, frame.viewport.y) + 0.5;
    if (PASS_CASCADES == 2) {
        uv.y = 2.0 * uv.y - 0.5;
    }
    // The sampler only compares, so the depth is found by halving.
    float depth = 0.0;
    for (float stride = 0.5; stride > 0.001; stride *= 0.5) {
        depth += stride * textureLod(shadow_map, vec3(uv, depth + stride), 0.0);
    }
    target = vec4(vec3(uv == clamp(uv, vec2(0.0), PASS_CASCADES > 1 ? vec2(1.0) : frame.shadow_area.zw) ? depth * depth : 0.02), 1.0);
}
