#ifndef INKPASS_PATTERN
#define INKPASS_PATTERN

#include "footprint.glsl"
#include "surface.glsl"

const int SPACE_SCREEN = 0;
const int SPACE_OBJECT = 1;
const int SPACE_UV = 2;
const int SPACE_SURFACE = 3;

// The plane that dots, lines and grain are laid out on. Lengths are in the pixels that settings use, y down.
struct Pattern {
    vec2 position;
    float footprint; // how far `position` moves across one real pixel
    float growth;    // in surface space, from 0 to 1 as it gives way to the plane of twice the scale; otherwise 0
};

// The same plane at twice the scale.
Pattern pattern_doubled(Pattern pattern) {
    return Pattern(2.0 * pattern.position, 2.0 * pattern.footprint, 0.0);
}

// The axis plane that the surface is nearest to, scaled by the power of two that brings its units nearest to pixels.
// `across` and `down` are the changes in its rest position over one pixel.
Pattern pattern_on_surface(Surface surface, vec3 across, vec3 down) {
    vec3 point = surface.rest_position;
    float longest = sqrt(max(max(dot(across, across), dot(down, down)), 1e-30));
    // The weights keep a face at just 45 degrees from wavering between two planes.
    vec3 areas = abs(cross(across / longest, down / longest)), weighed = areas * vec3(1.0, 1.06, 1.03);
    bool is_x = weighed.x > max(weighed.y, weighed.z), is_y = weighed.y > weighed.z;
    vec2 position = is_x ? vec2(point.z, -point.y) : is_y ? point.xz : vec2(point.x, -point.y);
    // A slanted pixel is long and thin. Its mean size keeps the count of dots, until they would be too fine one way.
    float mean = longest * sqrt(max(max_channel(areas), 0.3));
    float octave = log2(0.94 * surface.pixel_size / mean), scale = exp2(floor(octave));
    return Pattern(scale * position, scale * longest, max(fract(octave), 1e-6));
}

// The pattern's plane in the given space. In UV space, one unit of UV spans `uv_size` pixels.
Pattern pattern_in(Surface surface, int space, float uv_size) {
    float uv_footprint = footprint_of(surface.uv);
    vec3 across = dFdx(surface.rest_position), down = dFdy(surface.rest_position);
    if (space == SPACE_SURFACE) {
        return pattern_on_surface(surface, across, down);
    } else if (space == SPACE_UV) {
        return Pattern(surface.uv * uv_size, uv_footprint * uv_size, 0.0);
    }
    return Pattern(space == SPACE_OBJECT ? surface.object_pixel : surface.pixel, surface.pixel_size, 0.0);
}

#endif
