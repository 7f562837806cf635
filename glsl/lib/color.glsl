#ifndef INKPASS_COLOR
#define INKPASS_COLOR

// Relative luminance of a linear Rec. 709 colour.
float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// The largest of three channels.
float max_channel(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// Linear light to stored sRGB values, both 0 to 1.
vec3 srgb_encode(vec3 color) {
    vec3 curve = 1.055 * pow(max(color, 1e-6), vec3(1.0 / 2.4)) - 0.055;
    return mix(12.92 * color, curve, step(0.0031308, color));
}

// Stored sRGB values to linear light, both 0 to 1.
vec3 srgb_decode(vec3 stored) {
    vec3 curve = pow((max(stored, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(stored / 12.92, curve, step(0.04045, stored));
}

const int EXACT_IN_LINEAR = 0;
const int EXACT_IN_SRGB = 1;

// Takes a linear colour to the space in which a screen's mean is to be exact. No crisp screen is exact in both.
vec3 to_print_space(vec3 color, int exact_in) {
    return exact_in == EXACT_IN_SRGB ? srgb_encode(color) : color;
}

// The inverse of `to_print_space`.
vec3 from_print_space(vec3 color, int exact_in) {
    return exact_in == EXACT_IN_SRGB ? srgb_decode(color) : color;
}

#endif
