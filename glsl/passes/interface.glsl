// What every pass shares with the host. The build script writes host_interface.glsl from src/render/interface.rs,
// which describes each constant, binding and member.
#ifndef INKPASS_INTERFACE
#define INKPASS_INTERFACE

#include "camera.glsl"
#include "host_interface.glsl"

// What each fragment adds in the overdraw view. The sums run from dark red through orange and yellow to white.
const vec3 OVERDRAW_STEP = vec3(0.25, 0.05, 0.02);

// Select on `frame` and `material` with `mix`, as below, and never branch: lavapipe 22 would compile the shader again
// at every bind, and never free it.
vec2 mapped_uv(UvMap map, vec4 uv_sets) {
    return mat2(map.linear) * mix(uv_sets.xy, uv_sets.zw, bvec2(map.shift.z != 0.0)) + map.shift.xy;
}

PassCamera pass_camera() {
    return PassCamera(frame.view_proj, frame.forward.xyz, frame.forward.w, frame.viewport.xy, frame.eye.w);
}

vec3 ray_to(vec3 position) {
    return pass_ray_to(pass_camera(), position);
}

float pass_pixel_size_at(vec3 position) {
    return pass_pixel_size_at(pass_camera(), position);
}

// `sphere` is a centre in the world and a radius.
vec2 pass_anchor_pixel(vec4 sphere) {
    return pass_anchor_pixel(pass_camera(), sphere.xyz - frame.eye.xyz, sphere.w);
}

#endif
