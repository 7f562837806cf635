//! One ink on paper, exact in tone.
//! param color ink = #0c0c10 -- Colour of the ink
//! use cell = 6
//! use angle
//! use turn
//! use shape
//! use space
//! use uv_size
//! use grain
//! use dot_gain
//! use ambient = 0.36
//! use lift = 0.85
//! use exact_in
//! use precise_filter
//! default outline.color = #0c0c10

#include "grain.glsl"
#include "light.glsl"
#include "screen.glsl"
#include "separation.glsl"

vec3 style(Surface surface, Params params) {
    surface.color = vec3(luminance(surface.color));
    vec3 target = to_print_space(diffuse_color(lifted(surface, params.lift), params.ambient), params.exact_in);
    vec3 ink = to_print_space(params.ink, params.exact_in);
    vec3 paper = to_print_space(surface.paper, params.exact_in);
    float tone = gained(separate_mono(target, ink, paper), params.dot_gain);

    Pattern pattern = pattern_in(surface, params.space, params.uv_size);
    vec2 fibre = paper_fibre(pattern, params.cell, params.grain);
    float dots = screen(ragged(pattern, fibre, params.cell), params.cell, params.angle + params.turn, tone, params.shape, 0.0);
    return from_print_space(mottled(mix(paper, ink, dots), fibre), params.exact_in);
}
