// The depth and surface targets, as later passes read them. Fetch with a sample's index, which at one sample is level 0.
#include "point.glsl"

#ifdef PASS_MULTISAMPLED
#define PASS_SAMPLER sampler2DMS
#define PASS_UNSIGNED_SAMPLER usampler2DMS
#else
#define PASS_SAMPLER sampler2D
#define PASS_UNSIGNED_SAMPLER usampler2D
#endif
PASS_DEPTH_INPUT uniform PASS_SAMPLER pass_depths;
PASS_SURFACE_INPUT uniform PASS_UNSIGNED_SAMPLER pass_surfaces;

// Vulkan's standard locations for 1, 2, 4, 8 and 16 samples, as sixteenths of a pixel: 0xXY.
const int PASS_SAMPLE_PLACES[] = int[](
    0x88, 0xCC, 0x44, 0x62, 0xE6, 0x2A, 0xAE, 0x95, 0x7B, 0xD9, 0x53, 0x3D, 0x17, 0xBF, 0xF1,
    0x99, 0x75, 0x5A, 0xC7, 0x36, 0xAD, 0xDB, 0xB3, 0x6E, 0x81, 0x42, 0x2C, 0x08, 0xF4, 0xEF, 0x10);

// From its pixel's top left corner.
vec2 pass_sample_place(int index) {
    int place = PASS_SAMPLE_PLACES[PASS_SAMPLES - 1 + index];
    return vec2(place >> 4, place & 15) / 16.0;
}

// The position, relative to the eye, of a place in the picture at a depth above 0.
vec3 pass_position_at(vec2 pixel, float depth) {
    vec4 position = frame.inverse_view_proj * vec4(2.0 * pixel / frame.viewport.xy - 1.0, depth, 1.0);
    return position.xyz / position.w;
}

ivec2 pass_in_picture(ivec2 pixel) {
    return clamp(pixel, ivec2(0), ivec2(frame.viewport.xy) - 1);
}
