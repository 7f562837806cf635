//! Cross-hatching, written with the constructs that go wrong in translation.
//! use cell = 7
//! use angle = 200
//! param bool crossed = true -- Adds a second set of lines
//! param color ink = #203060 -- Colour of the lines
//! param vec2 shift = -500,-300 [-1000, 1000] px -- Moves the lines, so that positions go negative

#include "light.glsl"
#include "strokes.glsl"

#define SOFTEN(value) value = sqrt(value)
const float WEIGHTS[2] = float[](1.0, 0.6), _FLOOR = 0.05;

float darkness(float level);

vec3 style(Surface surface, Params params) {
    surface.pixel += params.shift;
    float tone = darkness(luminance(diffuse_color(surface, 0.3)));
    float bare = 1.0;
    for (int layer = 0; layer < 2; layer++) {
        float stroke;
        strokes(surface.pixel, params.angle + 70.0 * float(layer), params.cell, tone * WEIGHTS[layer], stroke);
        bare *= layer == 0 || params.crossed ? 1.0 - stroke : 1.0;
    }
    return mix(params.ink, surface.paper, bare);
}

float darkness(float level) {
    SOFTEN(level);
    return max(1.0 - level, _FLOOR);
}
