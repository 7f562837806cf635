#ifndef INKPASS_PALETTE
#define INKPASS_PALETTE

// A linear colour as lightness and two opponent axes, scaled so that distance roughly follows what the eye sees.
vec3 opponent(vec3 color) {
    // The square root stands in for the eye's response. Lightness weighs the channels between luminance and a plain mean;
    // then come red against green, and yellow against blue, which counts for less. Greys have 0 on both.
    vec3 root = sqrt(color);
    return vec3(dot(root, vec3(0.33, 0.55, 0.12)), root.r - root.g, 0.4 * (root.r + root.g) - 0.8 * root.b);
}

// A way to print a colour with one spot ink and black. Recipes add up, each scaled by its weight.
struct SpotRecipe {
    vec3 ink;      // linear
    vec2 coverage; // of the ink, and of black over it
    float weight;
};

// Adds the palette entry `ink`, which the linear colour `key` selects, to the recipes for `target` (from `opponent`).
// `darkest` is the lightness that black stands for. Weight falls so steeply with the miss that the best entry
// all but wins outright, yet a gradient passes from one entry to the next without a hard edge.
SpotRecipe add_entry(SpotRecipe sum, vec3 target, float darkest, vec3 key, vec3 ink) {
    vec3 place = opponent(key);
    // The tint of this ink whose hue comes nearest: the projection of the target on the line from grey to the ink.
    float strength = clamp(dot(target.yz, place.yz) / max(dot(place.yz, place.yz), 1e-4), 0.0, 1.0);
    vec2 hue_miss = target.yz - strength * place.yz;
    // How much lighter that tint is, on white, than the target. Black makes up for that.
    float excess_light = mix(1.0, place.x, strength) - target.x;
    // Black dims the ink under it, so a dark colour takes more ink than its own colourfulness: 2.5 times at most.
    float black = clamp(excess_light / max(mix(1.0, place.x, strength) - darkest, 1e-3), 0.0, 1.0);
    float amount = clamp(strength / max(1.0 - black, 0.4) + min(excess_light, 0.0), 0.0, 1.0);

    // The miss counts hue in full, lightness at about a third of that distance, and tints a little, so that solids win ties.
    // The last term keeps an exact match finite. Three squarings raise it to the eighth power.
    float weight = 1.0 / (dot(hue_miss, hue_miss) + 0.12 * excess_light * excess_light + 0.01 * (1.0 - strength) + 0.001);
    weight *= weight;
    weight *= weight;
    weight *= weight;
    return SpotRecipe(sum.ink + weight * ink, sum.coverage + weight * vec2(amount, black), sum.weight + weight);
}

#endif
