//! A texture stamped over the colour, and stripes in the world.
//! param texture stamp = stamp.png -- The stamp
//! param float pitch = 24 [1, 99] px -- Its size

vec3 style(Surface surface, Params params) {
    float stripe = 0.75 + 0.25 * sin(0.2 * surface.position.x);
    return stripe * mix(surface.color, stamp_at(surface.pixel / params.pitch).rgb, 0.5);
}
