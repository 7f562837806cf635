#version 450
// Spreads the seeds one last time, and inks the samples that are near one and behind it.
#include "hull.glsl"
#include "seeds.glsl"

layout(location = 0) out vec4 target;

void main() {
    vec2 way;
    uvec2 seed = nearest_seed(way);
    if (seed.y == 0u) {
        discard;
    }
    Outline outline = outlines[slot_of(seed)];
    float along = dot(way, outward_of(seed));
    float away = along < 0.0 ? -length(way) : length(way);
    float width = outline.shape.x;
    if (FOLLOWS_OFFSETS) {
        // A shifted outline is wider on the side that it moves toward, and narrower on the other.
        vec2 slip = stencil_slip(gl_FragCoord.xy / SCALE, outline.shape.yz, outline.shape.w);
        vec2 direction = length(way) > 1.0 ? way : outward_of(seed);
        width += dot(slip, direction) / max(length(direction), 1e-3);
    }
    // The share of the pixel that is outside the silhouette, and how much of that the line covers.
    float outside = clamp(away + 0.5, 0.05, 1.0);
    float coverage = clamp((width + 0.5 - away - (1.0 - outside)) / outside, 0.0, 1.0);
    if (coverage == 0.0) {
        discard;
    }

    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 owner = pass_position_at(gl_FragCoord.xy - way, depth_of(seed));
    // The seed's own surface passes through it, give or take its curve and the rounding of its place.
    float least = (1.5 + 0.25 * length(way)) * pass_pixel_size_at(owner);
    int behind = 0;
    for (int index = 0; index < PASS_SAMPLES; index++) {
        float depth = texelFetch(pass_depths, pixel, index).r;
        vec3 gap = owner - pass_position_at(vec2(pixel) + pass_sample_place(index), max(depth, 1e-12));
        vec3 normal = pass_normal_in(texelFetch(pass_surfaces, pixel, index).xy);
        behind |= int(depth == 0.0 || (depth < depth_of(seed) && dot(gap, normal) > least)) << index;
    }
    gl_SampleMask[0] = behind;
    target = vec4(SHOW == SHOW_OVERDRAW ? OVERDRAW_STEP : outline.color.rgb, coverage);
    if (behind == 0) {
        discard;
    }
}
