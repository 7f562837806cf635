#version 450
#extension GL_EXT_demote_to_helper_invocation : require
// Shades the G-buffer's pixels that have one style. With several samples, a second draw shades the other side of each edge.
#include "interface.glsl"
#include "screen_space.glsl"

// Here a quad may span two surfaces, and a derivative across them would smear every edge that a style draws.
bvec2 pass_continues;
float pass_kept(float change, bool keep) { return mix(0.0, change, keep); }
vec2 pass_kept(vec2 change, bool keep) { return mix(vec2(0.0), change, bvec2(keep)); }
vec3 pass_kept(vec3 change, bool keep) { return mix(vec3(0.0), change, bvec3(keep)); }
vec4 pass_kept(vec4 change, bool keep) { return mix(vec4(0.0), change, bvec4(keep)); }
#define dFdx(value) pass_kept(dFdxFine(value), pass_continues.x)
#define dFdy(value) pass_kept(dFdyFine(value), pass_continues.y)
#define fwidth(value) (abs(dFdx(value)) + abs(dFdy(value)))
#include "shading.glsl"

PASS_COLOR_INPUT uniform PASS_SAMPLER pass_colors;
PASS_UV_INPUT uniform PASS_SAMPLER pass_uvs;
PASS_INSTANCES readonly buffer PassInstances { PassInstance pass_instances[]; };

// The surface that is being shaded, and its first sample.
uvec2 pass_shaded;
int pass_first;

// For styles: the base colour `offset` pixels away, if that is on the same object.
vec3 color_near(Surface surface, vec2 offset) {
    vec2 place = gl_FragCoord.xy - 0.5 + offset * SCALE;
    ivec4 taps = ivec4(pass_in_picture(ivec2(floor(place))), pass_in_picture(ivec2(floor(place)) + 1));
    bool is_same = texelFetch(pass_surfaces, taps.xy, 0).y == pass_shaded.y && texelFetch(pass_surfaces, taps.zw, 0).y == pass_shaded.y;
    mat2x4 low = mat2x4(texelFetch(pass_colors, taps.xy, 0), texelFetch(pass_colors, taps.zy, 0));
    mat2x4 high = mat2x4(texelFetch(pass_colors, taps.xw, 0), texelFetch(pass_colors, taps.zw, 0));
    return is_same ? bilinear(low, high, fract(place)).rgb : surface.color;
}

// Takes the first of the `wanted` samples as the surface to shade, and returns those of them that lie on it.
int pass_choose(uvec2 surfaces[PASS_SAMPLES], vec3 colors[PASS_SAMPLES], int wanted) {
    vec3 color = vec3(0.0);
    pass_shaded = uvec2(0);
    pass_first = max(findLSB(wanted), 0);
    for (int index = 0; index < PASS_SAMPLES; index++) {
        pass_shaded = index == findLSB(wanted) ? surfaces[index] : pass_shaded;
        color = index == findLSB(wanted) ? colors[index] : color;
    }
    int alike = 0;
    for (int index = 0; index < PASS_SAMPLES; index++) {
        // Normals that are close in the packing are close on the sphere, and this needs no unpacking.
        ivec2 turn = abs(ivec2(surfaces[index].xx >> uvec2(0, 12) & 0xFFFu) - ivec2(pass_shaded.xx >> uvec2(0, 12) & 0xFFFu));
        alike |= int(surfaces[index].y == pass_shaded.y && turn.x + turn.y < 96 && distance(colors[index], color) < 0.03) << index;
    }
    return alike & wanted;
}

// The mean of these samples. For a whole pixel that is its centre, where forward shading runs.
PassPoint pass_point(ivec2 pixel, vec3 colors[PASS_SAMPLES], int samples) {
    vec3 place = vec3(0.0), color = vec3(0.0);
    for (int index = 0; index < PASS_SAMPLES; index++) {
        float weight = float(samples >> index & 1) / float(max(bitCount(samples), 1));
        place += weight * vec3(pass_sample_place(index), texelFetch(pass_depths, pixel, index).r);
        color += weight * colors[index];
    }
    PassPoint point;
    point.color = point.painted = color;
    point.position = pass_position_at(vec2(pixel) + place.xy, max(place.z, 1e-12));
    point.pixel_size = pass_pixel_size_at(point.position);
    point.normal = point.unbent_normal = pass_normal_in(pass_shaded);
    point.glow = pass_exposure_in(pass_shaded).x;
    point.openness = pass_exposure_in(pass_shaded).y;
    point.shade = color;
    point.rest_position = point.position + frame.eye.xyz;
    vec4 anchor = pass_instances[samples == 0 ? 0u : pass_object_in(pass_shaded)].anchor;
    point.object_pixel = (gl_FragCoord.xy - pass_anchor_pixel(anchor)) / SCALE;
    point.uv = HAS_UV ? texelFetch(pass_uvs, pixel, pass_first).xy : vec2(0.0);
    return point;
}

bool pass_is_smooth(PassPoint point, float object_change, vec3 turn, vec3 stride) {
    return object_change == 0.0 && dot(turn, turn) < 0.5 && length(stride) < 16.0 * pass_pixel_size_at(point.position);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec2 surfaces[PASS_SAMPLES];
    vec3 colors[PASS_SAMPLES];
    int own = 0;
    for (int index = 0; index < PASS_SAMPLES; index++) {
        surfaces[index] = texelFetch(pass_surfaces, pass_in_picture(pixel), index).xy;
        colors[index] = texelFetch(pass_colors, pass_in_picture(pixel), index).rgb;
        own |= int(surfaces[index].y != 0u && pass_slot_in(surfaces[index]) == uint(PASS_STYLE_SLOT)) << index;
    }
    int samples = pass_choose(surfaces, colors, own), written = samples;
    if (PASS_PART == 1) {
        written = own & ~samples;
        samples = pass_choose(surfaces, colors, written);
    }
    if (written == 0) {
        demote;
    }

    PassPoint point = pass_point(pass_in_picture(pixel), colors, samples);
    float object = float(pass_shaded.y & 0x3FFFFFu);
    pass_continues = bvec2(
        pass_is_smooth(point, dFdxFine(object), dFdxFine(point.normal), dFdxFine(point.position)),
        pass_is_smooth(point, dFdyFine(object), dFdyFine(point.normal), dFdyFine(point.position)));
    Surface surface = pass_lit_surface(point);
    if (pass_role_in(pass_shaded) != ROLE_LIT) {
        surface = pass_unlit_surface(point);
    }
    pass_target = vec4(pass_color(surface), 1.0);
#ifdef PASS_MULTISAMPLED
    gl_SampleMask[0] = written;
#endif
}

// Last, so that a name that is already taken is reported at the style's own line.
#include "inkpass:style"
