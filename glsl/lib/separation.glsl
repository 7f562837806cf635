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
    float key = clamp(black - black * max_channel(color), 0.0, 1.0);
    return vec4(clamp(1.0 - color / (1.000001 - key), 0.0, 1.0), key);
}

// A separation table is a row of square slices, one for each level of blue, indexed by the square root of each channel.
const float TABLE_LEVELS = 33.0;

// The UV of the centre of an entry.
vec2 table_entry(vec3 index) {
    return (index.rg + vec2(index.b * TABLE_LEVELS, 0.0) + 0.5) / vec2(TABLE_LEVELS * TABLE_LEVELS, TABLE_LEVELS);
}

// The four entries around a colour, and the weight of each.
struct TableTaps {
    vec2 first;
    vec2 second;
    vec2 third;
    vec2 fourth;
    vec4 weights;
};

// Tetrahedral interpolation for `color` (0 to 1). Samplers filter with few bits, and no two alike, so it is done here.
TableTaps table_taps(vec3 color) {
    vec3 index = sqrt(color) * (TABLE_LEVELS - 1.0);
    vec3 corner = min(floor(index), TABLE_LEVELS - 2.0);
    vec3 along = index - corner;
    // The path to the far corner takes the axis that the colour is furthest along first.
    vec3 leads = step(along.gbr, along);
    vec3 trails = 1.0 - leads.brg;
    float most = max_channel(along);
    float least = -max_channel(-along);
    float middle = along.r + along.g + along.b - most - least;
    return TableTaps(
        table_entry(corner), table_entry(corner + min(leads, trails)), table_entry(corner + max(leads, trails)),
        table_entry(corner + 1.0), vec4(1.0 - most, most - middle, middle - least, least));
}

// Ink spreads on paper: a 50% dot grows by `gain`, while bare paper and solids stay as they are.
float gained(float tone, float gain) {
    return gain == 0.0 ? tone : clamp(tone + 4.0 * gain * tone * (1.0 - tone), 0.0, 1.0);
}

#endif
