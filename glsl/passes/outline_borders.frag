#version 450
// Inks a cut-out just inside its holes, where both it and the hole are several lines wide.
#include "interface.glsl"
#include "cutout.glsl"

layout(location = 0) out vec4 target;

const mat2 WAYS = mat2(0.92, 0.38, -0.38, 0.92);

// Alpha less the cutoff, to either side along two ways.
vec4 around(mat2 ways, float level) {
    vec4 alphas = vec4(textureLod(base_texture, cutout.xy + ways[0], level).a, textureLod(base_texture, cutout.xy + ways[1], level).a,
                       textureLod(base_texture, cutout.xy - ways[0], level).a, textureLod(base_texture, cutout.xy - ways[1], level).a);
    return cutout.z * alphas - material.color.a;
}

void main() {
    float width = 0.7 * material.outline.x * SCALE, alpha = cutout.z * texture(base_texture, cutout.xy).a;
    float level = round(log2(max(footprint_of(cutout.xy * vec2(textureSize(base_texture, 0))), 1.0)));
    mat2 ways = mat2(dFdx(cutout.xy), dFdy(cutout.xy)) * WAYS * width;
    float solid = aastep(material.color.a, alpha);
    if (solid == 0.0) {
        discard;
    }
    vec4 far = around(3.0 * ways, level), is_edge = smoothstep(0.0, 0.15, min(far.zwxy, -far));
    if (is_edge == vec4(0.0)) {
        discard;
    }
    // The fall in alpha from here to a tap tells how many pixels past the border that tap is.
    vec4 near = around(ways, level), fall = max(alpha - material.color.a - near, 1e-3) / width;
    vec4 ink = is_edge * clamp(0.5 - near / fall, 0.0, 1.0);
    target = vec4(SHOW == SHOW_OVERDRAW ? OVERDRAW_STEP : material.color.rgb, solid * max(max(ink.x, ink.y), max(ink.z, ink.w)));
}
