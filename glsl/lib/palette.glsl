#ifndef INKPASS_PALETTE
#define INKPASS_PALETTE

// A linear colour as lightness and two opponent axes, scaled so that distance roughly follows what the eye sees.
vec3 opponent(vec3 color) {
    // The square root stands in for the eye's response. Lightness weighs the channels between luminance and a plain mean;
    // then come red against green, and yellow against blue, which counts for less. Greys have 0 on both.
    vec3 root = sqrt(color);
    return vec3(dot(root, vec3(0.33, 0.55, 0.12)), root.r - root.g, 0.4 * (root.r + root.g) - 0.8 * root.b);
}

// Palette entries for a colour, added up with each scaled by its weight.
struct SpotSum {
    vec3 ink;    // linear
    vec2 tint;   // how much of the ink comes nearest in hue, and how much lighter that is on white than the colour
    float weight;
};

// Adds the palette entry `ink`, which the linear colour `key` selects, to the sum for `target` (from `opponent`).
// Weight falls so steeply with the miss that the best entry all but wins outright, yet a gradient passes from one entry
// to the next without a hard edge.
SpotSum add_spot(SpotSum sum, vec3 target, vec3 key, vec3 ink) {
    vec3 place = opponent(key);
    // The target, projected on the line from grey to the ink.
    float colorfulness = max(dot(place.yz, place.yz), 1e-4), along = dot(target.yz, place.yz / colorfulness);
    float strength = clamp(along, 0.0, 1.0), excess_light = (1.0 - target.x) + strength * (place.x - 1.0);

    // The miss counts hue in full, lightness at about a third of that distance, and tints a little, so that solids win ties.
    // It is multiplied out, since all entries share the first term, and it never quite reaches zero.
    float hue_miss = (dot(target.yz, target.yz) + 0.011) + strength * (colorfulness * (strength - 2.0 * along) - 0.01);
    float weight = 1.0 / (hue_miss + 0.12 * excess_light * excess_light);
    // The eighth power.
    weight *= weight;
    weight *= weight;
    weight *= weight;
    return SpotSum(sum.ink + weight * ink, sum.tint + weight * vec2(strength, excess_light), sum.weight + weight);
}

// The coverage of the ink, and of black over it, that prints `target`. `darkest` is the lightness that black stands for.
vec2 spot_coverage(SpotSum sum, vec3 target, float darkest) {
    float strength = sum.tint.x / sum.weight, excess_light = sum.tint.y / sum.weight;
    float black = clamp(excess_light / max(target.x + excess_light - darkest, 1e-3), 0.0, 1.0);
    // Black dims the ink under it, so a dark colour takes more ink than its own colourfulness: 2.5 times at most.
    return vec2(clamp(strength / max(1.0 - black, 0.4) + min(excess_light, 0.0), 0.0, 1.0), black);
}

// A way to print a colour with one spot ink and black. Recipes add up, each scaled by its weight.
struct SpotRecipe {
    vec3 ink;      // linear
    vec2 coverage; // of the ink, and of black over it
    float weight;
};

// Like `add_spot`, with the coverage worked out for each entry. That costs more, and lets a style adjust it.
SpotRecipe add_entry(SpotRecipe sum, vec3 target, float darkest, vec3 key, vec3 ink) {
    SpotSum own = add_spot(SpotSum(vec3(0.0), vec2(0.0), 0.0), target, key, ink);
    vec2 coverage = spot_coverage(own, target, darkest);
    return SpotRecipe(sum.ink + own.ink, sum.coverage + own.weight * coverage, sum.weight + own.weight);
}

#endif
