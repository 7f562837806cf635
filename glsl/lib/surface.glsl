#ifndef INKPASS_SURFACE
#define INKPASS_SURFACE

#include "color.glsl"

// All that a style knows of the point it draws. Colours are linear; directions are unit vectors in one common space.
struct Surface {
    vec3 color;        // base colour: factor times vertex colour times texture
    vec3 painted;      // vertex colour, overridden by the texture where that is opaque; otherwise `color`
    vec3 paper;        // the background
    vec3 normal;
    vec3 light;        // toward the light
    vec3 view;         // toward the eye
    float facing;      // N.L, -1 to 1; on a picture, brightness stands in for it
    float sunlit;      // 0 in a cast shadow, 1 outside
    float needs_light; // 1 on a model; 0 on a picture or an unlit material, whose colour is final
    vec2 pixel;        // position from the top left corner, y down, in pixels divided by `scale`
    vec2 object_pixel; // the same, from the object's centre on screen
    vec2 uv;
    float pixel_size;  // one real pixel in the units of `pixel`: 1 / scale
    vec3 position;     // in the world, with Y up; on a picture, its pixel and 0
    float ambient;     // what multiplies the light in the shade: about 1, by the way it faces and its occlusion
    vec3 rest_position; // with `space=surface`, in its object's own unposed space; otherwise `position`
};

// The surface for one point of a flat picture. `pixel` is in real pixels from the top left corner.
Surface picture_surface(vec3 color, vec3 paper, vec2 pixel, vec2 uv, float scale) {
    vec3 forward = vec3(0.0, 0.0, 1.0);
    float facing = 2.0 * sqrt(luminance(color)) - 1.0;
    return Surface(color, color, paper, forward, forward, forward, facing, 1.0, 0.0, pixel / scale, pixel / scale, uv, 1.0 / scale,
                   vec3(pixel, 0.0), 1.0, vec3(pixel, 0.0));
}

#endif
