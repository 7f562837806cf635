#ifndef INKPASS_LIGHT
#define INKPASS_LIGHT

#include "aastep.glsl"
#include "surface.glsl"

// Ambient plus diffuse light. It is 1 in full light, and on a picture.
float diffuse_level(Surface surface, float ambient) {
    float direct = clamp(surface.facing, 0.0, 1.0) * surface.sunlit;
    // Bowing Lambert's cosine keeps the lit side open, where a screen would fill it with dots.
    float level = mix(clamp(ambient * surface.ambient, 0.0, 1.0), 1.0, clamp(1.12 * direct * (2.0 - direct), 0.0, 1.0));
    return mix(1.0, level, surface.needs_light);
}

// Linear colour under that light.
vec3 diffuse_color(Surface surface, float ambient) {
    return surface.color * diffuse_level(surface, ambient);
}

// What a model's colour is multiplied by to lighten it by `lift`, 0 to 1. It is 1 on a picture.
float lift_gain(Surface surface, float lift) {
    // The brightest channel goes to 1.25 times its root, or to 1 at most.
    float over_root = inversesqrt(max(max_channel(surface.color), 1e-4));
    return mix(1.0, over_root * min(over_root, 1.25), lift * surface.needs_light);
}

// The surface with its colour so lightened, and its hue kept.
Surface lifted(Surface surface, float lift) {
    surface.color *= lift_gain(surface, lift);
    return surface;
}

// The colour for styles that draw shade themselves. On a picture, part of the shade is taken out first,
// or it would be drawn twice.
vec3 flat_color(Surface surface) {
    float lift = 1.0 / mix(0.4, 1.0, max_channel(surface.color));
    return surface.color * mix(mix(lift, 1.0, max(surface.facing, 0.0)), 1.0, surface.needs_light);
}

// N.L, lowered to `ceiling` inside cast shadows so that they are drawn like the side that faces away.
float shadowed_facing(Surface surface, float ceiling) {
    // Where light grazes a mesh, its own shadow follows the facets. Easing into the shade first hides that.
    float reached = surface.sunlit * mix(1.0, smoothstep(0.0, 0.3, surface.facing), surface.needs_light);
    // The shade has a form of its own, from the ambient light.
    float own = min(surface.facing, ceiling), form = 0.55 * surface.ambient - 0.45;
    float shade = mix(own, mix(own, ceiling, 0.8) + form, surface.needs_light);
    return mix(shade, surface.facing, reached);
}

// Light in `bands` flat levels from 0 to 1. The first edge spans `cutoff` in N.L; the rest share what lies above it.
float banded_light(float facing, vec2 cutoff, int bands) {
    float edges = float(bands - 1);
    float spacing = (1.0 - 0.5 * (cutoff.x + cutoff.y)) / edges;
    float level = 0.0;
    for (int edge = 0; edge < bands - 1; edge++) {
        level += aaramp(cutoff + spacing * float(edge), facing);
    }
    return level / edges;
}

// 1 where the surface turns away from the eye, falling to 0 where it faces it, faster for a higher power.
float fresnel_rim(Surface surface, float power) {
    return pow(clamp(1.0001 - dot(surface.normal, surface.view), 0.0, 1.0), power);
}

// A hard-edged highlight, 0 or 1. `size` is the sine of its angular radius.
float stepped_highlight(Surface surface, float size) {
    // N.H times the root of 2, from products that the rest of a style needs anyway.
    float alignment = (dot(surface.normal, surface.light) + dot(surface.normal, surface.view))
                    * inversesqrt(1.000005 + dot(surface.light, surface.view));
    return aastep(sqrt(2.0 - 2.0 * size * size), alignment) * step(1e-4, size);
}

#endif
