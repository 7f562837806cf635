// What all three passes share with the host. src/render/interface.rs is the other side.

// Pipelines are specialized for the material, so each pays only for what it has.
layout(constant_id = 0) const bool HAS_TEXTURE = false;
layout(constant_id = 1) const bool HAS_NORMAL_MAP = false;
layout(constant_id = 2) const bool HAS_EMISSION = false;
layout(constant_id = 3) const bool HAS_VERTEX_COLOR = false;
layout(constant_id = 4) const bool HAS_NORMALS = true;
layout(constant_id = 5) const bool HAS_UV = false;
layout(constant_id = 6) const bool MAGNIFIED = false;
layout(constant_id = 7) const bool FOLLOWS_OFFSETS = true;
layout(constant_id = 8) const int ALPHA_MODE = 0;
layout(constant_id = 9) const int ROLE = 0;
layout(constant_id = 10) const int SHADOW_TAPS = 0;
layout(constant_id = 11) const int SHOW = 0;
layout(constant_id = 12) const float SCALE = 1.0;
layout(constant_id = 13) const float PAPER_R = 1.0;
layout(constant_id = 14) const float PAPER_G = 1.0;
layout(constant_id = 15) const float PAPER_B = 1.0;

const int ALPHA_OPAQUE = 0, ALPHA_MASK = 1, ALPHA_BLEND = 2;
const int ROLE_LIT = 0, ROLE_UNLIT = 1, ROLE_PICTURE = 2, ROLE_GROUND = 3, ROLE_STROKE = 4;
const int SHOW_PICTURE = 0, SHOW_NORMALS = 1, SHOW_OVERDRAW = 2;
// What each fragment adds in the overdraw view. The sums run from dark red through orange and yellow to white.
const vec3 OVERDRAW_STEP = vec3(0.25, 0.05, 0.02);

// Positions are relative to the eye, which keeps them precise far from the origin.
// Select on these values and the material's with `mix`, and never branch: lavapipe 22 would compile the shader again
// at every bind, and never free it.
layout(set = 0, binding = 0) uniform Frame {
    mat4 to_clip;
    mat4 to_shadow;  // to the shadow map's clip space
    vec4 eye;        // xyz: in the world; w: 1 for perspective, 0 for orthographic
    vec4 ahead;      // xyz: the camera's axis; w: a pixel's size where clip w is 1
    vec4 light;      // xyz: toward the light; w: a shadow texel's size
    vec4 viewport;   // xy: size in pixels; z: samples a pixel
    vec4 shadow_area; // xy: the share of the shadow map in use; zw: the same, less a texel
} frame;

// Where a texture's coordinates come from.
struct UvMap {
    vec4 linear;     // a 2x2 matrix, by columns
    vec4 shift;      // xy: offset; z: which UV set
};

vec2 mapped_uv(UvMap map, vec4 uv_sets) {
    return mat2(map.linear) * mix(uv_sets.xy, uv_sets.zw, bvec2(map.shift.z != 0.0)) + map.shift.xy;
}

layout(push_constant) uniform Material {
    UvMap base_map;
    UvMap normal_map;    // shift.w: the normal map's strength
    UvMap emission_map;
    vec4 color;          // rgb: emission in the main pass, ink in the outline pass; a: alpha cutoff
    vec4 outline;        // in pixels; x: width; yz: slip; w: warp
} material;

// The unit direction from the eye to a point.
vec3 ray_to(vec3 position) {
    return mix(normalize(position), frame.ahead.xyz, bvec3(frame.eye.w == 0.0));
}
