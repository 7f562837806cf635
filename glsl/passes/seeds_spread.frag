#version 450
#include "seeds.glsl"

layout(location = 0) out uvec2 target;

void main() {
    vec2 way;
    uvec2 seed = nearest_seed(way);
    target = seed;
    if (seed.y != 0u) {
        target = pack_seed(way, outward_of(seed), depth_of(seed), slot_of(seed));
    }
}
