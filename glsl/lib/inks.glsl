#ifndef INKPASS_INKS
#define INKPASS_INKS

// What perfect dyes let through, given cyan, magenta, yellow and black coverage. Each stops one channel, black all.
vec3 mix_ideal_inks(vec4 coverage) {
    return (1.0 - coverage.rgb) * (1.0 - coverage.a);
}

// Process inks and their overprints, as they look on white.
struct PressInks {
    vec3 cyan;
    vec3 magenta;
    vec3 yellow;
    vec3 red;   // magenta and yellow
    vec3 green; // cyan and yellow
    vec3 blue;  // cyan and magenta
    vec3 grey;  // all three
    vec3 key;
};

// Neugebauer's model: each overprint counts by the share of the area it has. Black lies over them as a filter.
vec3 mix_press_inks(vec4 coverage, PressInks inks) {
    vec3 without_yellow = mix(mix(vec3(1.0), inks.cyan, coverage.r), mix(inks.magenta, inks.blue, coverage.r), coverage.g);
    vec3 with_yellow = mix(mix(inks.yellow, inks.green, coverage.r), mix(inks.red, inks.grey, coverage.r), coverage.g);
    return mix(without_yellow, with_yellow, coverage.b) * mix(vec3(1.0), inks.key, coverage.a);
}

#endif
