// From the world to the picture.
#include "interface.glsl"

vec2 pass_pixel_of(vec2 ndc) {
    return (0.5 * ndc + 0.5) * frame.viewport.xy;
}

// A bounding sphere's centre on screen. Holding w above zero keeps it from leaping as the camera passes the sphere.
vec2 pass_anchor_pixel(vec4 sphere) {
    vec4 clip = frame.view_proj * vec4(sphere.xyz - frame.eye.xyz, 1.0);
    return pass_pixel_of(clip.xy / max(clip.w, 0.25 * sphere.w * frame.eye.w));
}
