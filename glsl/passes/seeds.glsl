// A seed is a point on a silhouette. Both screen-space outlines find them, spread them outward, and ink what is near one.
#include "screen_space.glsl"

// The grid of pixels that a step looks at: how many to each side, and how far apart.
layout(constant_id = PASS_CONSTANTS + 0) const int TAPS_X = 0;
layout(constant_id = PASS_CONSTANTS + 1) const int TAPS_Y = 0;
layout(constant_id = PASS_CONSTANTS + 2) const int STRIDE = 1;

struct Outline {
    vec4 shape; // in real pixels; x: width; yz: slip; w: warp
    vec4 color;
};

// For each style's slot.
PASS_UNIFORMS_0 uniform Outlines { Outline outlines[256]; };
PASS_SEED_INPUT uniform usampler2D seeds;

// x: the way from the seed to the centre of the pixel that holds it, in 14 + 14 bits of sixteenths, then its outward
// direction as two signs. y: the top 24 bits of its depth, then its slot; 0 is no seed.
uvec2 pack_seed(vec2 way, vec2 outward, float depth, uint slot) {
    uvec4 fields = uvec4(ivec4(round(16.0 * way), sign(outward))) & uvec4(0x3FFF, 0x3FFF, 3, 3);
    return uvec2(fields.x | fields.y << 14 | fields.z << 28 | fields.w << 30, floatBitsToUint(depth) & ~0xFFu | slot);
}

vec2 way_from(uvec2 seed) {
    return vec2(bitfieldExtract(int(seed.x), 0, 14), bitfieldExtract(int(seed.x), 14, 14)) / 16.0;
}

vec2 outward_of(uvec2 seed) {
    return vec2(bitfieldExtract(int(seed.x), 28, 2), bitfieldExtract(int(seed.x), 30, 2));
}

float depth_of(uvec2 seed) {
    return uintBitsToFloat(seed.y & ~0xFFu);
}

uint slot_of(uvec2 seed) {
    return seed.y & 0xFFu;
}

// The nearest seed that the taps know of. One that faces away is passed over, and one behind the pixel comes last,
// or a silhouette would hide the outline of whatever crosses in front of it.
uvec2 nearest_seed(out vec2 nearest_way) {
    uvec2 nearest = uvec2(0);
    nearest_way = vec2(0.0);
    float least = 1e9, depth = texelFetch(pass_depths, ivec2(gl_FragCoord.xy), 0).r;
    for (int y = -TAPS_Y; y <= TAPS_Y; y++) {
        for (int x = -TAPS_X; x <= TAPS_X; x++) {
            ivec2 tap = pass_in_picture(ivec2(gl_FragCoord.xy) + STRIDE * ivec2(x, y));
            uvec2 seed = texelFetch(seeds, tap, 0).xy;
            // Most of a picture has no seed near, and pays only for the fetch.
            if (seed.y == 0u) {
                continue;
            }
            vec2 way = way_from(seed) + gl_FragCoord.xy - (vec2(tap) + 0.5);
            float cost = dot(way, way);
            cost += depth_of(seed) < depth && cost > 2.0 ? 1e6 : 0.0;
            if (cost < least && all(lessThan(abs(way), vec2(511.0))) && dot(way, outward_of(seed)) > -1.1) {
                least = cost;
                nearest = seed;
                nearest_way = way;
            }
        }
    }
    return nearest;
}
