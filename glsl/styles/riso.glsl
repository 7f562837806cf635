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
const int INKS = 6, ENTRIES = 12;
// An entry counts if its squared distance is within this of the nearest one's, so a gradient has no hard edges.
const float OVERLAP = 0.015;
// The plates, in the order of their words.
const int ALL = 0, RED = 1, YELLOW = 2, GREEN = 3, CYAN = 4, BLUE = 5, MAGENTA = 6, SHADOW = 7, BLACK = 8;

// An ink and the plate that prints it.
struct Ink {
    vec3 color;
    int plate;
};

// A palette entry. Colours are square roots, in which inks mix as they do in `blend`.
struct Entry {
    vec3 selector;
    vec3 printed;
};

// The entry that `key` selects, which is `first` alone or with `second` over it.
Entry entry_of(Params params, vec3 paper, vec3 key, Ink first, Ink second, int mode) {
    bool is_pure = first.plate == second.plate;
    vec3 color = is_pure ? first.color : blend(first.color, second.color, mode);
    vec3 own = params.plate == first.plate ? first.color : params.plate == second.plate ? second.color : paper;
    vec3 printed = params.plate == ALL ? color : is_pure || mode != BLEND_AVERAGE ? own : blend(own, paper, mode);
    return Entry(sqrt(params.mapping == MAPPING_KEYED ? key : color), sqrt(printed));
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
    Entry palette[ENTRIES];
    palette[0] = entry_of(params, paper, vec3(1.0, 0.0, 0.0), red, red, 0);
    palette[1] = entry_of(params, paper, vec3(1.0, 1.0, 0.0), yellow, yellow, 0);
    palette[2] = entry_of(params, paper, vec3(0.0, 1.0, 0.0), green, green, 0);
    palette[3] = entry_of(params, paper, vec3(0.0, 1.0, 1.0), cyan, cyan, 0);
    palette[4] = entry_of(params, paper, vec3(0.0, 0.0, 1.0), blue, blue, 0);
    palette[5] = entry_of(params, paper, vec3(1.0, 0.0, 1.0), magenta, magenta, 0);
    palette[6] = entry_of(params, paper, vec3(1.0, mid, 0.0), red, yellow, params.mix_orange);
    palette[7] = entry_of(params, paper, vec3(mid, 1.0, 0.0), yellow, green, params.mix_lime);
    palette[8] = entry_of(params, paper, vec3(0.0, mid, mid), green, cyan, params.mix_teal);
    palette[9] = entry_of(params, paper, vec3(mid, 0.0, 1.0), blue, magenta, params.mix_violet);
    palette[10] = entry_of(params, paper, vec3(1.0, mid, mid), magenta, yellow, params.mix_peach);
    palette[11] = entry_of(params, paper, vec3(mid, mid, 0.0), red, green, params.mix_brown);

    // Scores and colours are measured from the first entry's, which so takes no work.
    vec3 target = opponent(color), place = by_hue(target);
    vec4 first = spot_plane(by_hue(opponent_of_root(palette[0].selector)));
    float scores[ENTRIES];
    float best = 0.0, total = 0.0;
    for (int at = 0; at < ENTRIES; at++) {
        vec4 plane = (spot_plane(by_hue(opponent_of_root(palette[at].selector))) - first) / OVERLAP;
        // A mix is set back by the overlap, so that however near it lies to an ink, that ink prints pure.
        plane.w -= float(at >= INKS);
        scores[at] = ((plane.w + plane.x * place.x) + plane.y * place.y) + plane.z * place.z;
        best = max(best, scores[at]);
    }
    vec3 selector = vec3(0.0), printed = vec3(0.0);
    for (int at = 0; at < ENTRIES; at++) {
        float weight = clamp(scores[at] - (best - 1.0), 0.0, 1.0);
        selector += weight * (palette[at].selector - palette[0].selector);
        printed += weight * (palette[at].printed - palette[0].printed);
        total += weight;
    }
    float darkest = params.mapping == MAPPING_KEYED ? 0.0 : opponent(params.ink_black).x;
    vec2 coverage = spot_coverage(target, opponent_of_root(palette[0].selector + selector / total), darkest);
    // Coverage near either end snaps to it, which keeps paper clean and solids solid.
    return Print(palette[0].printed + printed / total, clamp((coverage - vec2(0.15, 0.2)) / vec2(0.63, 0.7), 0.0, 1.0));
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
