#ifndef INKPASS_FOOTPRINT
#define INKPASS_FOOTPRINT

// How far `position` moves across one pixel, in its own units, along the worse of the two screen axes.
// Takes derivatives, so call it in uniform control flow and before any discard.
float footprint_of(vec2 position) {
    vec2 across = dFdx(position);
    vec2 down = dFdy(position);
    return sqrt(max(dot(across, across), dot(down, down)));
}

#endif
