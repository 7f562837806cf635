// Discards the holes in a cut-out. In an opaque pipeline it compiles to nothing, which keeps early depth testing.
#include "interface.glsl"

layout(set = 1, binding = 0) uniform sampler2D base_texture;
layout(location = 0) in vec3 cutout;

void discard_holes() {
    if (ALPHA_MODE != ALPHA_OPAQUE && cutout.z * (HAS_TEXTURE ? texture(base_texture, cutout.xy).a : 1.0) < material.color.a) {
        discard;
    }
}
