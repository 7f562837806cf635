#ifndef INKPASS_PATTERN
#define INKPASS_PATTERN

#include "footprint.glsl"
#include "surface.glsl"

const int SPACE_SCREEN = 0;
const int SPACE_OBJECT = 1;
const int SPACE_UV = 2;

// The plane that dots, lines and grain are laid out on. Lengths are in the pixels that settings use, y down.
struct Pattern {
    vec2 position;
    float footprint; // how far `position` moves across one real pixel
};

// The pattern's plane in the given space. In UV space, one unit of UV spans `uv_size` pixels.
Pattern pattern_in(Surface surface, int space, float uv_size) {
    float uv_footprint = footprint_of(surface.uv);
    if (space == SPACE_UV) {
        return Pattern(surface.uv * uv_size, uv_footprint * uv_size);
    }
    return Pattern(space == SPACE_OBJECT ? surface.object_pixel : surface.pixel, surface.pixel_size);
}

#endif
