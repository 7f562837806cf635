#ifndef INKPASS_GRAIN
#define INKPASS_GRAIN

#include "noise.glsl"
#include "pattern.glsl"

// The width of a fibre in pixels. It grows more slowly than the dots, or large ones would turn blotchy.
float fibre_size(float cell) {
    return 0.06 * cell + 1.13;
}

// Paper fibre for a screen of pitch `cell`: two channels within half of `amount` of 0.
// It is finer than the dots, so it fades out before they do.
vec2 paper_fibre(Pattern pattern, float cell, float amount) {
    float strength = amount * (1.0 - smoothstep(0.12, 0.4, pattern.footprint * (1.0 + pattern.growth) / cell));
    vec2 position = pattern.position / fibre_size(cell), noise = value_noise(position);
    if (pattern.growth > 0.0) {
        noise = mix(noise, value_noise(2.0 * position), pattern.growth);
    }
    return amount > 0.0 ? strength * noise : vec2(0.0);
}

// Frays dot edges by nudging the plane. That moves ink about and adds none, so tone is kept.
Pattern ragged(Pattern pattern, vec2 fibre, float cell) {
    pattern.position += 1.6 * fibre_size(cell) * fibre / (1.0 + pattern.growth);
    return pattern;
}

// Texture in ink and paper. Each channel swings only within the room it has, so its mean is kept.
vec3 mottled(vec3 color, vec2 fibre) {
    float swing = 0.9 * fibre.x - 0.9 * fibre.y;
    return color * ((1.0 + swing) - swing * color);
}

// `speckles` at one scale.
vec3 speckles_at_one_scale(Pattern pattern, float size, vec3 amounts, float seed) {
    // Turned, so that the noise's lattice does not line up with the pixels.
    vec2 position = (mat2(0.8, 0.6, -0.6, 0.8) / size) * pattern.position;
    // Interpolated noise crowds around its mean; the curve spreads it nearly evenly from -0.5 to 0.5, short of both ends.
    vec2 noise = 1.5 * value_noise(position + 97.0 * seed), spread = noise * (1.1903 - noise * noise);
    float footprint = pattern.footprint / size;
    vec3 excess = amounts - 0.5, half_ramps = min(0.500005 - abs(excess), 0.35 * footprint + 1e-6);
    vec3 specks = clamp(0.5 + 0.5 * (excess - vec3(spread, -spread.x)) / half_ramps, 0.0, 1.0);
    return mix(specks, amounts, smoothstep(0.9, 1.8, footprint));
}

// Three layers of `speckle`, with amounts from 0 to 1, for little more than the cost of one. The last fills the gaps in the first.
vec3 speckles(Pattern pattern, float size, vec3 amounts, float seed) {
    vec3 specks = speckles_at_one_scale(pattern, size, amounts, seed);
    if (pattern.growth > 0.0) {
        specks = mix(specks, speckles_at_one_scale(pattern_doubled(pattern), size, amounts, seed), pattern.growth);
    }
    return specks;
}

// Coverage of irregular specks about `size` pixels across, on about `amount` of the area. Each `seed` gives other specks.
float speckle(Pattern pattern, float size, float amount, float seed) {
    return speckles(pattern, size, vec3(clamp(amount, 0.0, 1.0)), seed).x;
}

#endif
