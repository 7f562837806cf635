#ifndef INKPASS_NOISE
#define INKPASS_NOISE

// Three independent channels of smooth noise, each -0.5 to 0.5 with mean 0, with features one unit across.
// The hash is all integer, so every GPU and shading language gives the same values.
vec3 value_noise3(vec2 position) {
    vec2 corner = floor(position);
    vec2 along = position - corner;
    uvec2 strides = uvec2(0x9E3779B1u, 0x85EBCA77u);
    uvec2 near = uvec2(ivec2(corner)) * strides;
    uvec2 far = near + strides;
    uvec4 hash = uvec4(near.x, far.x, near.x, far.x) ^ uvec4(near.y, near.y, far.y, far.y);
    hash = (hash ^ (hash >> 15u)) * 0x2C1B3C6Du;

    float both = along.x * along.y;
    vec4 weights = vec4((1.0 - along.x) - (along.y - both), along.x - both, along.y - both, both);
    vec4 first = vec4(ivec4(hash >> 24u));
    vec4 second = vec4(ivec4((hash >> 16u) & 255u));
    vec4 third = vec4(ivec4((hash >> 8u) & 255u));
    return vec3(dot(weights, first), dot(weights, second), dot(weights, third)) / 255.0 - 0.5;
}

// The first two of them.
vec2 value_noise(vec2 position) {
    return value_noise3(position).xy;
}

#endif
