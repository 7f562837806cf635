#ifndef INKPASS_BLEND
#define INKPASS_BLEND

const int BLEND_MULTIPLY = 0;
const int BLEND_SCREEN = 1;
const int BLEND_OVERLAY = 2;
const int BLEND_SOFT_LIGHT = 3;
const int BLEND_BURN = 4;
const int BLEND_DARKEN = 5;
const int BLEND_AVERAGE = 6;

// `blend` on the square roots of linear colours.
vec3 blend_roots(vec3 under, vec3 over, int mode) {
    vec3 multiplied = under * over;
    vec3 screened = under + over - multiplied;
    vec3 result = multiplied;
    if (mode == BLEND_SCREEN) {
        result = screened;
    } else if (mode == BLEND_OVERLAY) {
        result = mix(2.0 * multiplied, 2.0 * screened - 1.0, step(0.5, under));
    } else if (mode == BLEND_SOFT_LIGHT) {
        result = mix(multiplied, screened, under);
    } else if (mode == BLEND_BURN) {
        // Takes the same from strong and weak channels alike, which deepens a colour without greying it.
        result = max(under + over - 1.0, 0.0);
    } else if (mode == BLEND_DARKEN) {
        result = min(under, over);
    } else if (mode == BLEND_AVERAGE) {
        result = 0.5 * (under + over);
    }
    return result;
}

// Lays `top` over `base`. Both and the result are linear, 0 to 1. The modes work on square roots,
// which are near enough to stored values that they look as they do in a paint program.
vec3 blend(vec3 base, vec3 top, int mode) {
    vec3 root = blend_roots(sqrt(base), sqrt(top), mode);
    return root * root;
}

#endif
