//! Comic-book shading: dots that lighten toward the light, and lines that darken away from it.
//! use cell = 10
//! use angle
//! param float dot_strength = 0.42 [0, 1] -- How much the dots lighten
//! param float line_cell = 7 [1, 512] px -- Line pitch
//! param float line_angle = 45 [-360, 360] degrees -- Angle of the lines
//! param float line_strength = 0.78 [0, 1] -- How much the lines darken
//! use turn
//! use ambient = 0.55
//! use space
//! use uv_size
//! default outline.width = 3

#include "light.glsl"
#include "screen.glsl"

vec3 style(Surface surface, Params params) {
    float facing = shadowed_facing(surface, -0.45);
    float dot_radius = 0.42 * clamp(1.4 * facing - 0.4, 0.0, 1.0);
    float line_width = 0.62 * sqrt(clamp(-facing, 0.0, 1.0));

    Pattern pattern = pattern_in(surface, params.space, params.uv_size);
    float dots = screen(pattern, params.cell, params.angle + params.turn, round_dot_area(dot_radius * dot_radius), SHAPE_ROUND, 0.0);
    float lines = screen(pattern, params.line_cell, params.line_angle + params.turn, line_width, SHAPE_LINE, 0.0);

    Surface inked = surface;
    inked.color = flat_color(surface);
    vec3 color = diffuse_color(inked, params.ambient);
    // Dots lean toward a lighter tint of the colour, since plain white would grey it.
    vec3 tint = min(2.0 * color + 0.3, 1.0);
    return mix(color, tint, params.dot_strength * dots) * (1.0 - params.line_strength * lines);
}
