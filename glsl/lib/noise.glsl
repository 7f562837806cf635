#ifndef INKPASS_NOISE
#define INKPASS_NOISE

// Two independent channels of smooth noise, each -0.5 to 0.5 with mean 0, with features one unit across.
// The hash is all integer, so every GPU and shading language gives the same values.
vec2 value_noise(vec2 position) {
    vec2 corner = floor(position);
    vec2 along = position - corner;
    // Of random pairs, these left the least streaks and the flattest spectrum.
    uvec2 strides = uvec2(0xE63165A7u, 0xD0ACAD23u);
    uvec2 near = uvec2(ivec2(corner)) * strides;
    uvec2 far = near + strides;
    uvec4 hash = uvec4(near.x, far.x, near.x, far.x) ^ uvec4(near.y, near.y, far.y, far.y);
    // Squaring mixes the lower bits into the top half.
    hash *= hash;

    float both = along.x * along.y;
    vec4 weights = vec4((1.0 - along.x) - (along.y - both), along.x - both, along.y - both, both);
    vec4 first = vec4(ivec4(hash >> 24u));
    vec4 second = vec4(ivec4((hash >> 16u) & 255u));
    return vec2(dot(weights, first), dot(weights, second)) / 255.0 - 0.5;
}

#endif
