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
//! use blend as mix_violet = average -- How the blue and magenta inks mix
//! use blend as mix_peach = average -- How the magenta and yellow inks mix
//! use blend as mix_brown = darken -- How the red and green inks mix
//! param choice mapping = nearest [nearest, keyed] -- A colour selects the entry that looks most like it, or the one whose key it is painted in
//! param float cutoff = 0.2 [-1, 1] N.L -- Where shade turns to light
//! param color shadow_ink = #b3a8e6 -- Laid over the shade
//! use blend as shadow_blend = multiply -- How the shadow ink mixes with what is under it
//! param float shadow_speckle = 0.25 [0, 1] -- Amount of dark speckle in the shade
//! param float light_speckle = 0.02 [0, 1] -- Amount of paper showing through in the light
//! param float cell = 1.8 [0.5, 64] px -- Size of a speck
//! param choice plate = all [all, red, yellow, green, cyan, blue, magenta, shadow, black] -- Prints one plate alone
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
// The plates, in the order of their words.
const int ALL = 0, RED = 1, YELLOW = 2, GREEN = 3, CYAN = 4, BLUE = 5, MAGENTA = 6, SHADOW = 7, BLACK = 8;

// An ink and the plate that prints it.
struct Ink {
    vec3 color;
    int plate;
};

// Palette entries, each scaled by its weight. Colours are square roots, in which inks mix as they do in `blend`.
struct Entries {
    vec3 key;
    vec3 printed;
    float weight;
};

// Adds the entry that `key` selects, which is `first` alone or with `second` over it.
Entries consider(Entries sum, vec3 target, Params params, vec3 paper, vec3 key, Ink first, Ink second, int mode) {
    bool is_pure = first.plate == second.plate;
    vec3 color = is_pure ? first.color : blend(first.color, second.color, mode);
    vec3 own = params.plate == first.plate ? first.color : params.plate == second.plate ? second.color : paper;
    vec3 printed = params.plate == ALL ? color : is_pure || mode != BLEND_AVERAGE ? own : blend(own, paper, mode);
    vec3 selector = params.mapping == MAPPING_KEYED ? key : color;
    vec2 weight = spot_weight(target, opponent(selector));
    return Entries(sum.key + weight.x * (weight.y * sqrt(selector)), sum.printed + weight.x * (weight.y * sqrt(printed)),
                   sum.weight + weight.x * weight.y);
}

// One entry's ink, as a square root, with its coverage and that of black over it.
struct Print {
    vec3 ink;
    vec2 coverage;
};

// How to print `color` from the palette. Parameters are constants, so the mixes are made once, when the pipeline is built.
Print print_of(vec3 color, Params params, vec3 paper) {
    const float mid = 0.216; // #80 in linear light
    Ink red = Ink(params.ink_red, RED), yellow = Ink(params.ink_yellow, YELLOW), green = Ink(params.ink_green, GREEN);
    Ink cyan = Ink(params.ink_cyan, CYAN), blue = Ink(params.ink_blue, BLUE), magenta = Ink(params.ink_magenta, MAGENTA);
    vec3 target = opponent(color);
    Entries sum = Entries(vec3(0.0), vec3(0.0), 0.0);
    sum = consider(sum, target, params, paper, vec3(1.0, 0.0, 0.0), red, red, 0);
    sum = consider(sum, target, params, paper, vec3(1.0, 1.0, 0.0), yellow, yellow, 0);
    sum = consider(sum, target, params, paper, vec3(0.0, 1.0, 0.0), green, green, 0);
    sum = consider(sum, target, params, paper, vec3(0.0, 1.0, 1.0), cyan, cyan, 0);
    sum = consider(sum, target, params, paper, vec3(0.0, 0.0, 1.0), blue, blue, 0);
    sum = consider(sum, target, params, paper, vec3(1.0, 0.0, 1.0), magenta, magenta, 0);
    sum = consider(sum, target, params, paper, vec3(1.0, mid, 0.0), red, yellow, params.mix_orange);
    sum = consider(sum, target, params, paper, vec3(mid, 1.0, 0.0), yellow, green, params.mix_lime);
    sum = consider(sum, target, params, paper, vec3(0.0, mid, mid), green, cyan, params.mix_teal);
    sum = consider(sum, target, params, paper, vec3(mid, 0.0, 1.0), blue, magenta, params.mix_violet);
    sum = consider(sum, target, params, paper, vec3(1.0, mid, mid), magenta, yellow, params.mix_peach);
    sum = consider(sum, target, params, paper, vec3(mid, mid, 0.0), red, green, params.mix_brown);
    sum.weight = max(sum.weight, 1e-37);
    float darkest = params.mapping == MAPPING_KEYED ? 0.0 : opponent(params.ink_black).x;
    vec2 coverage = spot_coverage(target, opponent_of_root(sum.key / sum.weight), darkest);
    // Coverage near either end snaps to it, which keeps paper clean and solids solid.
    return Print(sum.printed / sum.weight, clamp((coverage - vec2(0.15, 0.2)) / vec2(0.63, 0.7), 0.0, 1.0));
}

vec3 style(Surface surface, Params params) {
    Print print = print_of(surface.painted, params, surface.paper);
    float light = aastep(params.cutoff, surface.facing) * surface.sunlit, form = 1.0 - surface.ambient;
    float amount = mix(clamp(params.shadow_speckle + 3.0 * params.shadow_speckle * form, 0.0, 1.0), params.light_speckle, light);
    vec3 specks = speckles(pattern_in(surface, params.space, params.uv_size), params.cell, vec3(amount, print.coverage), 0.0);
    // A riso prints a tint as specks so fine that they partly merge.
    vec2 tints = mix(print.coverage, specks.yz, min(1.4 * params.grain, 1.0));

    // The inks with no layer of the shadow ink.
    bool has_black = params.plate == ALL || params.plate == BLACK, has_shadow = params.plate == ALL || params.plate == SHADOW;
    vec3 none = mix(mix(sqrt(surface.paper), print.ink, tints.x), sqrt(params.ink_black), has_black ? tints.y : 0.0);

    // A picture's darks are already in its colours, so the shadow ink goes over them thinly.
    float depth = mix(0.35, clamp(1.0 + 0.8 * form, 0.0, 1.0), surface.needs_light), shaded = depth - light * depth;
    // A white model would be bare paper in the light. A thin tint of the shadow ink, deeper as it turns away, shows it.
    float bareness = clamp((0.5 - print.coverage.x) - print.coverage.y, 0.0, 1.0) * surface.needs_light;
    float tinted = light * bareness * (1.48 - surface.facing + 0.8 * form);
    // A speck is a second layer in the shade, and bare paper in the light.
    float share_of_one = (shaded + tinted) - (shaded + tinted) * specks.x, share_of_two = shaded * specks.x, bare = light * specks.x;
    // Each layer that multiplies takes a fixed share of what is under it, which saves working the layers out.
    vec3 ink = has_shadow ? params.shadow_ink : vec3(1.0), under = none * none;
    if (params.shadow_blend == BLEND_MULTIPLY) {
        return under * ((1.0 - bare) + (ink - 1.0) * (share_of_one + (ink + 1.0) * share_of_two)) + bare * surface.paper;
    }
    vec3 one = has_shadow ? blend_roots(none, sqrt(ink), params.shadow_blend) : none;
    vec3 two = has_shadow ? blend_roots(one, sqrt(ink), params.shadow_blend) : none;
    return (1.0 - share_of_one - share_of_two - bare) * under + share_of_one * (one * one) + share_of_two * (two * two) + bare * surface.paper;
}
