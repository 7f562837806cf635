// The holes in a cut-out, for passes that shade nothing.
#include "coverage.glsl"

layout(location = 0) in vec3 cutout;

void discard_holes() {
    if (pass_coverage_of(cutout.z * (HAS_TEXTURE ? texture(base_texture, cutout.xy).a : 1.0), cutout.xy, 1.0) < 0.5) {
        discard;
    }
}
