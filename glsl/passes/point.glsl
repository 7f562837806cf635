// What is known of a point before it is lit, and how that is packed for later passes.
#include "interface.glsl"

struct PassPoint {
    vec3 color;
    vec3 painted;
    vec3 position; // relative to the eye
    float pixel_size; // in the world
    vec3 normal;
    vec3 unbent_normal;
    float glow;
    float openness; // 1 less ambient occlusion
    vec3 shade;     // a toon material's colour in the shade
    vec3 rest_position;
    vec2 uv;
    vec2 object_pixel;
};

// The surface target. x: an octahedral normal in 12 + 12 bits, with fewer of which the rims of dots move; then
// glow less occlusion in 8, as the two seldom meet.
// y: the object plus one in 22 bits, so that 0 is the background; its style's slot in 8; and its role in 2.
uvec2 pass_pack_surface(PassPoint point, uint object) {
    vec3 on_octahedron = point.normal / dot(abs(point.normal), vec3(1.0));
    vec2 signs = mix(vec2(1.0), vec2(-1.0), lessThan(on_octahedron.xy, vec2(0.0)));
    vec2 unfolded = on_octahedron.z < 0.0 ? (1.0 - abs(on_octahedron.yx)) * signs : on_octahedron.xy;
    uvec3 steps = uvec3(vec3(2047.0 * unfolded + 2047.0, 127.0 * (point.glow + point.openness)) + 0.5);
    return uvec2(steps.x | steps.y << 12 | steps.z << 24, object + 1u | uint(PASS_STYLE_SLOT) << 22 | uint(min(ROLE, 2)) << 30);
}

vec3 pass_normal_in(uvec2 surface) {
    vec2 unfolded = vec2(surface.xx >> uvec2(0, 12) & 0xFFFu) / 2047.0 - 1.0;
    float z = 1.0 - abs(unfolded.x) - abs(unfolded.y);
    return normalize(vec3(unfolded - sign(unfolded) * max(-z, 0.0), z));
}

// Its glow and its openness.
vec2 pass_exposure_in(uvec2 surface) {
    float sum = float(surface.x >> 24) / 127.0;
    return vec2(max(sum - 1.0, 0.0), min(sum, 1.0));
}

uint pass_object_in(uvec2 surface) {
    return (surface.y & 0x3FFFFFu) - 1u;
}

uint pass_slot_in(uvec2 surface) {
    return surface.y >> 22 & 0xFFu;
}

// ROLE_LIT, ROLE_UNLIT, or above those for a point or a line.
int pass_role_in(uvec2 surface) {
    return int(surface.y >> 30);
}
