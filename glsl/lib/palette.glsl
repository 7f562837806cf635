#ifndef INKPASS_PALETTE
#define INKPASS_PALETTE

// Lightness and two opponent axes, scaled so that distance roughly follows what the eye sees. `root` is the square root of
// a linear colour, which stands in for the eye's response.
vec3 opponent_of_root(vec3 root) {
    // Lightness weighs the channels between luminance and a plain mean; then come red against green, and yellow against
    // blue, which counts for less. Greys have 0 on both.
    return vec3(dot(root, vec3(0.33, 0.55, 0.12)), root.r - root.g, 0.4 * (root.r + root.g - 2.0 * root.b));
}

// The same of a linear colour.
vec3 opponent(vec3 color) {
    return opponent_of_root(sqrt(color));
}

// Draws strong colours together, so that a tint or a shade lies nearer to its own ink than to one of another hue.
vec3 by_hue(vec3 place) {
    return vec3(0.7 * place.x, place.yz * inversesqrt(place.y * place.y + (place.z * place.z + 0.09)));
}

// The plane that scores a palette entry at `key`, which is from `by_hue`. At any place, the nearest entry's plane is highest.
vec4 spot_plane(vec3 key) {
    return vec4(2.0 * key, -dot(key, key));
}

// How much of an ink comes nearest to `target` in hue, and how much lighter than `target` that is on white.
vec2 spot_tint(vec3 target, vec3 ink) {
    float strength = clamp(dot(target.yz, ink.yz) / (ink.y * ink.y + (ink.z * ink.z + 1e-6)), 0.0, 1.0);
    return vec2(strength, (1.0 + strength * (ink.x - 1.0)) - target.x);
}

// The coverage of `ink`, and of black over it, that prints `target`. `darkest` is the lightness that black stands for.
vec2 spot_coverage(vec3 target, vec3 ink, float darkest) {
    vec2 tint = spot_tint(target, ink);
    float black = clamp(tint.y / max(target.x + tint.y - darkest, 1e-3), 0.0, 1.0);
    // Black dims the ink under it, so a dark colour takes more ink than its own colourfulness: 2.5 times at most.
    return vec2(clamp(tint.x / max(1.0 - black, 0.4) + min(tint.y, 0.0), 0.0, 1.0), black);
}

// A way to print a colour with one spot ink and black. Recipes add up, each scaled by its weight.
struct SpotRecipe {
    vec3 ink;      // linear
    vec2 coverage; // of the ink, and of black over it
    float weight;
};

// Adds the palette entry `ink`, which the linear colour `key` selects, to the recipes for `target`. It weighs each entry by
// how near its own print comes, which costs several times as much as `spot_plane`.
SpotRecipe add_entry(SpotRecipe sum, vec3 target, float darkest, vec3 key, vec3 ink) {
    vec3 place = opponent(key);
    vec2 tint = spot_tint(target, place), hue_miss = target.yz - tint.x * place.yz;
    // Hue counts in full, lightness at about a third of that distance, and tints a little, so that solids win ties.
    float weight = 1.0 / (dot(hue_miss, hue_miss) + 0.12 * tint.y * tint.y + 0.01 * (1.0 - tint.x) + 0.001);
    // The eighth power.
    weight *= weight;
    weight *= weight;
    weight *= weight;
    return SpotRecipe(sum.ink + weight * ink, sum.coverage + weight * spot_coverage(target, place, darkest), sum.weight + weight);
}

#endif
