// The holes in a cut-out, for passes that shade nothing.
#include "coverage.glsl"

layout(location = 0) in vec3 cutout;

float alpha_at(vec2 uv) {
    return cutout.z * (HAS_TEXTURE ? texture(base_texture, uv).a : 1.0);
}

void discard_holes() {
    if (pass_coverage_of(alpha_at(cutout.xy), cutout.xy, 1.0) < 0.5) {
        discard;
    }
}
