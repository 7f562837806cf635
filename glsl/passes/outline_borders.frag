#version 450
// Inks a cut-out just inside its holes, where both it and the hole are several lines wide.
#include "interface.glsl"
#include "cutout.glsl"

layout(location = 0) out vec4 target;

const vec2 WAYS[] = vec2[](vec2(0.92, 0.38), vec2(-0.38, 0.92));

float solid_at(vec2 uv) {
    return aastep(material.color.a, alpha_at(uv));
}

void main() {
    mat2 to_uv = mat2(dFdx(cutout.xy), dFdy(cutout.xy)) * (0.7 * material.outline.x * SCALE);
    float ink = 0.0;
    for (int index = 0; index < 2; index++) {
        vec2 way = to_uv * WAYS[index];
        vec2 near = vec2(solid_at(cutout.xy + way), solid_at(cutout.xy - way));
        float rise = alpha_at(cutout.xy - 3.5 * way) - alpha_at(cutout.xy + 3.5 * way);
        vec2 inked = (1.0 - near) * smoothstep(0.3, 0.7, vec2(rise, -rise));
        ink = max(ink, max(inked.x, inked.y));
    }
    target = vec4(SHOW == SHOW_OVERDRAW ? OVERDRAW_STEP : material.color.rgb, ink * solid_at(cutout.xy));
    if (target.a == 0.0) {
        discard;
    }
}
