//! Flat colour in the light, and darker dots of the same hue that grow as it falls.
//! use cell = 9
//! use angle
//! use turn
//! use shape
//! use space
//! use uv_size
//! param float softness = 0 [0, 1] cells -- Blur of the dots' rims
//! param float shading = 0.2 [0, 1] -- The dots' brightness, as a share of the surface's
//! param float lit = 0.76 [0, 2] cells -- Dot radius on the side that faces away from the light
//! param float falloff = 1.0 [0, 4] cells -- How much smaller the radius is in full light

#include "light.glsl"
#include "screen.glsl"

vec3 style(Surface surface, Params params) {
    float darkness = 0.5 - 0.5 * shadowed_facing(surface, -0.3);
    float radius = max(params.lit - params.falloff * (1.0 - darkness), 0.0);
    // Going through the round dot's area gives every shape the same tone.
    float tone = round_dot_area(min(radius * radius, 0.5));

    Pattern pattern = pattern_in(surface, params.space, params.uv_size);
    float dots = screen(pattern, params.cell, params.angle + params.turn, tone, params.shape, params.softness);
    return flat_color(surface) * mix(1.0, params.shading, dots);
}
