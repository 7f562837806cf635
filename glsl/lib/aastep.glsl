#ifndef INKPASS_AASTEP
#define INKPASS_AASTEP

// A step at `threshold`, one pixel wide on screen: 0 below, 1 above.
// Takes derivatives, so call it in uniform control flow and before any discard.
float aastep(float threshold, float value) {
    vec2 change = vec2(dFdx(value), dFdy(value));
    return clamp(0.5 + (value - threshold) * inversesqrt(change.x * change.x + (change.y * change.y + 1e-10)), 0.0, 1.0);
}

// A ramp from `edges.x` to `edges.y` that is never sharper than a pixel, so equal edges give an anti-aliased step.
float aaramp(vec2 edges, float value) {
    float middle = 0.5 * (edges.x + edges.y);
    float soft = clamp(0.5 + (value - middle) / max(abs(edges.y - edges.x), 1e-5), 0.0, 1.0);
    float hard = aastep(middle, value);
    return edges.x != edges.y && abs(soft - 0.5) < abs(hard - 0.5) ? soft : hard;
}

#endif
