#ifndef INKPASS_SCREEN
#define INKPASS_SCREEN

#include "pattern.glsl"

const int SHAPE_ROUND = 0;
const int SHAPE_ELLIPSE = 1;
const int SHAPE_SQUARE = 2;
const int SHAPE_DIAMOND = 3;
const int SHAPE_LINE = 4;

// The share of a unit cell inside a centred circle, given its squared radius (0 to 0.5).
// Past a radius of 1/2, four segments lie outside the cell; the second term fits their area to 0.001.
float round_dot_area(float radius_squared) {
    float q = clamp(4.0 * radius_squared - 1.0, 0.0, 1.0);
    return 3.14159265 * radius_squared - q * sqrt(q) * (0.6504 - 0.0796 * q);
}

// The area of a circle that lies outside a centred band of half-width `reach`.
float area_outside_band(float radius_squared, float reach) {
    float half_chord = sqrt(max(radius_squared - reach * reach, 0.0));
    return 2.0 * (radius_squared * atan(half_chord / reach) - reach * half_chord);
}

// The tone at which ink reaches `offset` from a cell's centre: the area of the dot whose rim passes through it.
// Such thresholds are spread evenly over 0 to 1, which is what makes the screen exact.
float dot_threshold(vec2 offset, int shape) {
    vec2 away = abs(offset);
    if (shape == SHAPE_ELLIPSE) {
        // Stretched until the ellipse is a circle, the cell is a rectangle.
        const float stretch = 1.4;
        float radius_squared = away.x * away.x + away.y * away.y * (stretch * stretch);
        float outside = area_outside_band(radius_squared, 0.5) + area_outside_band(radius_squared, 0.5 * stretch);
        return (3.14159265 * radius_squared - outside) / stretch;
    }
    if (shape == SHAPE_SQUARE) {
        float side = 2.0 * max(away.x, away.y);
        return side * side;
    }
    if (shape == SHAPE_DIAMOND) {
        float reach = away.x + away.y;
        return reach < 0.5 ? 2.0 * reach * reach : 1.0 - 2.0 * (1.0 - reach) * (1.0 - reach);
    }
    return shape == SHAPE_LINE ? 2.0 * away.y : round_dot_area(dot(offset, offset));
}

// How far a tone is from bare paper or solid ink, whichever is nearer. It is never quite zero.
float tone_margin(float tone) {
    return 0.500001 - abs(tone - 0.5);
}

// About the length of a dot's rim at `tone`, in cells: how fast the threshold climbs there.
float dot_perimeter(float tone, int shape) {
    return shape == SHAPE_LINE ? 2.0 : 4.0 * sqrt(shape == SHAPE_SQUARE ? tone + 1e-6 : tone_margin(tone));
}

// Ink coverage, 0 to 1, where the threshold is as given. `footprint` is a pixel's width in cells.
float screen_past_threshold(float threshold, float footprint, float tone, int shape, float softness) {
    // A ramp centred on the tone keeps the mean as long as it stays within 0 to 1.
    float half_ramp = min(dot_perimeter(tone, shape) * (0.8 * footprint + 0.5 * softness + 1e-6), tone_margin(tone));
    // The slight stretch of the tone keeps 0 and 1 clean where a threshold rounds to an end of its range.
    float rise = clamp(0.5 + 0.5 * (tone * 1.0004 - 0.0002 - threshold) / half_ramp, 0.0, 1.0);
    float dots = rise * rise * (3.0 - 2.0 * rise);
    // Dots that near the size of a pixel would only beat against the pixel grid.
    float fade = smoothstep(0.24, 0.6, footprint);
    return fade > 0.0 ? mix(dots, tone, fade) : dots;
}

// Ink coverage, 0 to 1, whose mean is `tone`. `cells` is the position and `footprint` a pixel's width, both in cells.
// `softness`, also in cells, blurs the rim further.
float screen_cells(vec2 cells, float footprint, float tone, int shape, float softness) {
    return screen_past_threshold(dot_threshold(fract(cells) - 0.5, shape), footprint, tone, shape, softness);
}

// The threshold, and the cell's size, as a grid of round dots doubles twice. Each time, a diamond grows at every corner
// until it is as large as what is left of the cell. Both kinds of cell are exact, so the whole is at every moment.
vec2 screen_growing_round_cell(vec2 cells, float growth) {
    bool is_late = growth > 0.5;
    vec2 grid = is_late ? vec2(cells.x + cells.y, cells.x - cells.y) : cells, away = abs(grid - round(grid));
    float cut = max(0.5 * sqrt(smoothstep(0.1, 0.9, 2.0 * growth - float(is_late))), 1e-4), diamond = 2.0 * cut * cut;
    float size = is_late ? 0.70710678 : 1.0, squared = dot(away, away);
    if (away.x + away.y > 1.0 - cut) {
        return vec2(round_dot_area(dot(0.5 - away, 0.5 - away) / diamond), size * sqrt(diamond));
    }
    float outside = 2.0 * (area_outside_band(squared, 0.5) + area_outside_band(squared, 0.70710678 * (1.0 - cut)));
    return vec2((3.14159265 * squared - outside) / (1.0 - diamond), size * sqrt(1.0 - diamond));
}

// The same for other shapes, which must keep their angle: a row and a column open between the dots, each a squeezed cell.
vec2 screen_growing_cell(vec2 cells, float growth, int shape) {
    float opened = max(0.5 * smoothstep(0.25, 0.75, growth), 1e-4);
    vec2 away = abs(cells - round(cells)), is_new = step(0.5 - 0.5 * opened, away);
    vec2 size = mix(vec2(1.0 - opened), vec2(opened), is_new);
    return vec2(dot_threshold((away - 0.5 * is_new) / size, shape), shape == SHAPE_LINE ? size.y : min(size.x, size.y));
}

// `screen_cells` on a pattern of pitch `cell`, which in surface space gains dots as it grows.
float screen_on_pattern(Pattern pattern, vec2 cells, float cell, float tone, int shape, float softness) {
    vec2 own = vec2(dot_threshold(fract(cells) - 0.5, shape), 1.0);
    if (pattern.growth > 0.0) {
        // Only a grid with a dot at its origin holds the dots of the coarser one.
        own = shape == SHAPE_ROUND ? screen_growing_round_cell(cells, pattern.growth) : screen_growing_cell(cells, pattern.growth, shape);
    }
    return screen_past_threshold(own.x, pattern.footprint / (cell * own.y), tone, shape, softness);
}

// A position in cells, on a grid of pitch `cell` that is turned `angle` degrees anticlockwise as seen.
vec2 grid_position(vec2 position, float cell, float angle) {
    vec2 axis = vec2(cos(radians(angle)), -sin(radians(angle))) / cell;
    return vec2(dot(position, axis), dot(position, vec2(-axis.y, axis.x)));
}

// Ink coverage, 0 to 1, of a halftone screen whose mean is `tone`. `cell` is in pixels, `angle` in degrees.
float screen(Pattern pattern, float cell, float angle, float tone, int shape, float softness) {
    vec2 cells = grid_position(pattern.position, cell, angle);
    return screen_on_pattern(pattern, cells, cell, clamp(tone, 0.0, 1.0), shape, softness);
}

#endif
