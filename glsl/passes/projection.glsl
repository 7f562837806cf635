// From the world to the picture and to the shadow map.
#include "interface.glsl"

vec2 pass_pixel_of(vec2 ndc) {
    return (0.5 * ndc + 0.5) * frame.viewport.xy;
}

// A bounding sphere's centre on screen. Holding w above zero keeps it from leaping as the camera passes the sphere.
vec2 pass_anchor_pixel(vec4 sphere) {
    vec4 clip = frame.view_proj * vec4(sphere.xyz - frame.eye.xyz, 1.0);
    return pass_pixel_of(clip.xy / max(clip.w, 0.25 * sphere.w * frame.eye.w));
}

// The UV and depth in the shadow map of a position that is relative to the eye.
vec3 pass_shadow_coordinates(vec3 position) {
    vec3 clip = (frame.shadow_view_proj * vec4(position, 1.0)).xyz;
    return vec3((0.5 * clip.xy + 0.5) * frame.shadow_area.xy, clip.z);
}
