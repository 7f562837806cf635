// How much of a pixel a cut-out covers.
#include "aastep.glsl"
#include "footprint.glsl"

// In steps of one in `samples`. The nudge keeps alpha that equals the cutoff.
float pass_coverage_of(float alpha, vec2 uv, float samples) {
    float sharp = aastep(material.color.a - 1e-4, alpha);
    if (!PASS_ALPHA_IS_COVERAGE) {
        return sharp;
    }
    // A wire that is thinner than a pixel never reaches the cutoff. Dithered by its alpha, it keeps its share of the samples.
    float dither = 0.02 + 0.96 * fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    float minified = smoothstep(1.5, 3.0, footprint_of(uv * vec2(textureSize(base_texture, 0))));
    return floor(mix(sharp, alpha, minified) * samples + mix(0.5, dither, minified)) / samples;
}
