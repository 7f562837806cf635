#version 450
// Depth, and with PASS_SURFACES normals, as plain images of one sample a pixel.
#include "screen_space.glsl"

layout(location = 0) out float depth_target;
#ifdef PASS_SURFACES
layout(location = 1) out vec4 normal_target;
#endif

void main() {
    depth_target = texelFetch(pass_depths, ivec2(gl_FragCoord.xy), 0).r;
#ifdef PASS_SURFACES
    uvec2 surface = texelFetch(pass_surfaces, ivec2(gl_FragCoord.xy), 0).xy;
    normal_target = surface.y == 0u ? vec4(0.5, 0.5, 0.5, 0.0) : vec4(0.5 * pass_normal_in(surface) + 0.5, 1.0);
#endif
}
