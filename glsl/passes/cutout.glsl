// The holes in a cut-out, for passes that shade nothing.
layout(location = 0) in vec3 cutout;

void discard_holes() {
    if (cutout.z * (HAS_TEXTURE ? texture(base_texture, cutout.xy).a : 1.0) < material.color.a) {
        discard;
    }
}
