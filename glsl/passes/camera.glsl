#ifndef INKPASS_CAMERA
#define INKPASS_CAMERA

// Positions are relative to the eye. Y runs down, in clip space and in the picture.
struct PassCamera {
    mat4 view_proj;
    vec3 forward;      // the unit direction that it looks in
    float pixel_size;  // in the world, where clip w is 1
    vec2 viewport;     // in pixels
    float perspective; // 1, or 0 if it is orthographic
};

// The unit direction from the eye to a point.
vec3 pass_ray_to(PassCamera camera, vec3 position) {
    return mix(normalize(position), camera.forward, bvec3(camera.perspective == 0.0));
}

// A pixel's size in the world, at a point.
float pass_pixel_size_at(PassCamera camera, vec3 position) {
    return camera.pixel_size * mix(abs(dot(position, camera.forward)), 1.0, camera.perspective == 0.0);
}

vec2 pass_pixel_of(PassCamera camera, vec2 ndc) {
    return (0.5 * ndc + 0.5) * camera.viewport;
}

// The pixel that an object's pattern and slipped outline move with: the centre of the sphere around its bounding box.
// Holding w above zero keeps it from leaping as the camera passes the sphere.
vec2 pass_anchor_pixel(PassCamera camera, vec3 centre, float radius) {
    vec4 clip = camera.view_proj * vec4(centre, 1.0);
    return pass_pixel_of(camera, clip.xy / max(clip.w, 0.25 * radius * camera.perspective));
}

#endif
