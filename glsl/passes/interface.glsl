// What every pass shares with the host. The build script writes host_interface.glsl from src/render/interface.rs,
// which describes each constant, binding and member.
#ifndef INKPASS_INTERFACE
#define INKPASS_INTERFACE

#include "host_interface.glsl"

// What each fragment adds in the overdraw view. The sums run from dark red through orange and yellow to white.
const vec3 OVERDRAW_STEP = vec3(0.25, 0.05, 0.02);

// Select on `frame` and `material` with `mix`, as below, and never branch: lavapipe 22 would compile the shader again
// at every bind, and never free it.
vec2 mapped_uv(UvMap map, vec4 uv_sets) {
    return mat2(map.linear) * mix(uv_sets.xy, uv_sets.zw, bvec2(map.shift.z != 0.0)) + map.shift.xy;
}

// The unit direction from the eye to a point.
vec3 ray_to(vec3 position) {
    return mix(normalize(position), frame.forward.xyz, bvec3(frame.eye.w == 0.0));
}

// A pixel's size in the world, at a position relative to the eye.
float pass_pixel_size_at(vec3 position) {
    return frame.forward.w * mix(abs(dot(position, frame.forward.xyz)), 1.0, frame.eye.w == 0.0);
}

#endif
