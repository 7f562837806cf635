#ifndef INKPASS_LIT
#define INKPASS_LIT

#include "surface.glsl"

// The same point under a light. `sunlit` is 0 in a cast shadow and 1 outside.
Surface pass_lit(Surface surface, vec3 normal, vec3 light, vec3 view, float sunlit) {
    surface.normal = normal;
    surface.light = light;
    surface.view = view;
    surface.sunlit = sunlit;
    surface.facing = dot(normal, light);
    surface.needs_light = 1.0;
    return surface;
}

// What gives the shade its form. `fill` is the way that the most ambient light comes from.
float pass_ambient(vec3 normal, vec3 fill) {
    return 0.92 + 0.42 * dot(normal, fill);
}

// The ground is bare paper outside shadows, whatever the style would print there.
vec3 pass_ground_color(vec3 print, Surface surface) {
    return mix(print, surface.paper, surface.sunlit);
}

#endif
