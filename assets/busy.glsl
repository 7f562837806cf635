// A style whose cost follows `steps`, for planting work in the main pass and in no other.
//! param int steps = 1 [1, 100000] -- How much work each fragment does

vec3 style(Surface surface, Params params) {
    vec3 color = surface.color;
    for (int at = 0; at < params.steps; at++) color = fract(color.gbr * 1.7 + surface.facing);
    return color;
}
