//! Base colour only: the floor that the other styles' cost is measured from.

vec3 style(Surface surface, Params params) {
    return surface.color;
}
