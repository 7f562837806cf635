//! Flat bands of light, with a Fresnel rim and a stepped highlight.
//! param vec2 cutoff = 0.2,0.2 [-1, 1] N.L -- Where shade starts and ends turning to light; equal values give a hard edge
//! param int bands = 2 [2, 8] -- Levels of light, the shade included
//! use ambient = 0.48
//! param color shade_tint = #d9d2ff -- Colour of the ambient light
//! param float rim_power = 4 [0, 20] -- Higher keeps the rim nearer the edge
//! param color rim_color = #fff1d6 -- Colour of the rim
//! param float rim_intensity = -2.5 [-10, 4] stops -- The rim is multiplied by 2 to this power
//! param float highlight = 0.3 [0, 1] -- Strength of the specular highlight
//! param float highlight_size = 0.11 [0, 1] -- Size of the specular highlight

#include "light.glsl"

vec3 style(Surface surface, Params params) {
    float light = banded_light(surface.facing, params.cutoff, params.bands) * surface.sunlit;
    vec3 color = flat_color(surface) * mix(clamp(params.ambient * surface.ambient, 0.0, 1.0) * params.shade_tint, vec3(1.0), light);

    vec3 rim = params.rim_color * exp2(params.rim_intensity) * fresnel_rim(surface, params.rim_power);
    float highlight = params.highlight * stepped_highlight(surface, params.highlight_size) * light;
    return mix(color, vec3(1.0), highlight * surface.needs_light) + rim * surface.needs_light;
}
