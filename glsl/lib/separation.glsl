#ifndef INKPASS_SEPARATION
#define INKPASS_SEPARATION

#include "color.glsl"

// The coverage of one ink that gives the luminance of `color`. White is the lighter of paper and ink.
float separate_mono(vec3 color, vec3 ink, vec3 paper) {
    float bare = luminance(paper);
    float solid = luminance(ink);
    float span = abs(bare - solid) < 1e-4 ? 1e-4 : bare - solid;
    return clamp((bare - luminance(color) * max(bare, solid)) / span, 0.0, 1.0);
}

// Cyan, magenta, yellow and black coverage that gives `color` (0 to 1) with perfect dyes.
// Black takes over `black` of the least of the other three.
vec4 separate_ideal(vec3 color, float black) {
    float key = black * (1.0 - max_channel(color));
    return clamp(vec4(1.0 - color / max(1.0 - key, 1e-5), key), 0.0, 1.0);
}

// Where to read a separation table for `color` (0 to 1): bilinear taps at xy and zy, blended by w.
// The table is a row of 33 square slices, one for each level of blue, indexed by the square root of each channel.
vec4 table_taps(vec3 color) {
    const float levels = 33.0;
    vec3 index = sqrt(color) * (levels - 1.0);
    float slice = min(floor(index.b), levels - 2.0);
    vec2 tap = (index.rg + vec2(slice * levels, 0.0) + 0.5) / vec2(levels * levels, levels);
    return vec4(tap, tap.x + 1.0 / levels, index.b - slice);
}

// Ink spreads on paper: a 50% dot grows by `gain`, while bare paper and solids stay as they are.
float gained(float tone, float gain) {
    return gain == 0.0 ? tone : clamp(tone + 4.0 * gain * tone * (1.0 - tone), 0.0, 1.0);
}

#endif
