#ifndef INKPASS_HULL
#define INKPASS_HULL

#include "noise.glsl"

// How far to move a vertex so that its hull shows one pixel wide, in units of a pixel's size at the vertex's depth.
// `outward` is its welded normal, lengthened at corners; `ray` is the unit direction from the eye; `forward` the camera's axis.
vec3 hull_offset(vec3 outward, vec3 ray, vec3 forward) {
    // Away from the picture's centre, perspective stretches radial steps. This shortens them to match.
    vec3 across = outward - ray * dot(outward, ray);
    float depthwise = dot(across, forward);
    float correction = sqrt(max(1.0 - depthwise * depthwise / max(dot(across, across), 1e-8), 0.0));
    // The step along the ray does not move the vertex on screen. It keeps the hull behind thin sheets.
    return outward * correction + 0.75 * ray;
}

// A stencil that has slipped: a shift in pixels, y down, of `slip` plus a slow wobble of up to `warp`.
// `position` is in pixels from the object's centre, so the wobble travels with the object.
vec2 stencil_slip(vec2 position, vec2 slip, float warp) {
    return slip + 2.0 * warp * value_noise(position / 47.0);
}

#endif
