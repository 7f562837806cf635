#ifndef INKPASS_BILINEAR
#define INKPASS_BILINEAR

// Bilinear filtering in full precision. Samplers weigh texels in as few as 16 steps, which shows under strong magnification.
// `low` holds the texels at (0, 0) and (1, 0) as columns, `high` those at (0, 1) and (1, 1).
vec4 bilinear(mat2x4 low, mat2x4 high, vec2 fraction) {
    return mix(mix(low[0], low[1], fraction.x), mix(high[0], high[1], fraction.x), fraction.y);
}

#endif
