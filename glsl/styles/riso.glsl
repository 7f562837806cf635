//! Risograph: spot inks and their mixes, one step of light, speckle, and a slipped stencil.
//! param color ink_red = #ff5a5f -- The ink that red selects
//! param color ink_yellow = #ffd21f -- The ink that yellow selects
//! param color ink_green = #19a974 -- The ink that green selects
//! param color ink_cyan = #6fd0e2 -- The ink that cyan selects
//! param color ink_blue = #2468bd -- The ink that blue selects
//! param color ink_magenta = #ff8fc2 -- The ink that magenta selects
//! param color ink_black = #2b2547 -- The darkest ink; white is the paper
//! use blend as mix_orange = average -- How the red and yellow inks mix
//! use blend as mix_lime = average -- How the yellow and green inks mix
//! use blend as mix_teal = multiply -- How the green and cyan inks mix
//! use blend as mix_violet = soft_light -- How the blue and magenta inks mix
//! use blend as mix_peach = screen -- How the magenta and yellow inks mix
//! use blend as mix_brown = darken -- How the red and green inks mix
//! param choice mapping = nearest [nearest, keyed] -- A colour selects the entry that looks most like it, or the one whose key it is painted in
//! param float cutoff = 0.15 [-1, 1] N.L -- Where shade turns to light
//! param color shadow_ink = #a79be0 -- Laid over the shade
//! use blend as shadow_blend = multiply -- How the shadow ink mixes with what is under it
//! param float shadow_speckle = 0.3 [0, 1] -- Amount of dark speckle in the shade
//! param float light_speckle = 0.05 [0, 1] -- Amount of paper showing through in the light
//! param float cell = 2 [0.5, 64] px -- Size of a speck
//! use grain
//! use space = object
//! use uv_size
//! default outline.color = auto
//! default outline.width = 2.5
//! default outline.slip = 1.5,1
//! default outline.warp = 1.5

#include "aastep.glsl"
#include "blend.glsl"
#include "grain.glsl"
#include "palette.glsl"

const int MAPPING_KEYED = 1;

Match consider(Match best, vec3 target, Params params, vec3 key, vec3 ink) {
    return nearer_entry(best, target, params.mapping == MAPPING_KEYED ? key : ink, ink);
}

// The nearest of all fourteen entries. Parameters are constants, so the mixes are made once, when the pipeline is built.
Match nearest_entry(vec3 target, vec3 paper, Params params) {
    Match best = nearer_entry(Match(paper, vec3(0.0), 1e9), target, params.mapping == MAPPING_KEYED ? vec3(1.0) : paper, paper);
    best = consider(best, target, params, vec3(0.0, 0.0, 0.0), params.ink_black);
    best = consider(best, target, params, vec3(1.0, 0.0, 0.0), params.ink_red);
    best = consider(best, target, params, vec3(1.0, 1.0, 0.0), params.ink_yellow);
    best = consider(best, target, params, vec3(0.0, 1.0, 0.0), params.ink_green);
    best = consider(best, target, params, vec3(0.0, 1.0, 1.0), params.ink_cyan);
    best = consider(best, target, params, vec3(0.0, 0.0, 1.0), params.ink_blue);
    best = consider(best, target, params, vec3(1.0, 0.0, 1.0), params.ink_magenta);
    const float mid = 0.216; // #80 in linear light
    best = consider(best, target, params, vec3(1.0, mid, 0.0), blend(params.ink_red, params.ink_yellow, params.mix_orange));
    best = consider(best, target, params, vec3(mid, 1.0, 0.0), blend(params.ink_yellow, params.ink_green, params.mix_lime));
    best = consider(best, target, params, vec3(0.0, mid, mid), blend(params.ink_green, params.ink_cyan, params.mix_teal));
    best = consider(best, target, params, vec3(mid, 0.0, 1.0), blend(params.ink_blue, params.ink_magenta, params.mix_violet));
    best = consider(best, target, params, vec3(1.0, mid, mid), blend(params.ink_magenta, params.ink_yellow, params.mix_peach));
    return consider(best, target, params, vec3(mid, mid, 0.0), blend(params.ink_red, params.ink_green, params.mix_brown));
}

vec3 style(Surface surface, Params params) {
    Pattern pattern = pattern_in(surface, params.space, params.uv_size);

    // A colour between two entries is printed as specks of one on the other.
    vec3 target = opponent(surface.painted);
    Match first = nearest_entry(target, surface.paper, params);
    Match second = nearest_entry(target + 2.5 * (target - first.key), surface.paper, params);
    float share = smoothstep(0.1, 0.9, share_between(first, second, target));
    vec3 ink = mix(first.ink, second.ink, speckle(pattern, params.cell, share, 0.0));

    float light = aastep(params.cutoff, surface.facing) * surface.sunlit;
    float specks = speckle(pattern, params.cell, mix(params.shadow_speckle, params.light_speckle, light), 1.0);
    vec3 shade = blend(ink, params.shadow_ink, params.shadow_blend);
    vec3 in_shade = mix(shade, blend(shade, params.shadow_ink, params.shadow_blend), specks);
    vec3 in_light = mix(ink, surface.paper, 0.8 * specks);
    // A picture's darks are already in its colours, so the shadow ink goes over them thinly.
    in_shade = mix(ink, in_shade, mix(0.4, 1.0, surface.needs_light));
    return mottled(mix(in_shade, in_light, light), 0.5 * paper_fibre(pattern, 12.0 * params.cell, params.grain));
}
