#ifndef INKPASS_PALETTE
#define INKPASS_PALETTE

// A linear colour as lightness and two opponent axes, scaled so that distance roughly follows what the eye sees.
vec3 opponent(vec3 color) {
    vec3 root = sqrt(color);
    return vec3(dot(root, vec3(0.33, 0.6, 0.12)), 0.75 * (root.r - root.g), 0.3 * (root.r + root.g) - 0.6 * root.b);
}

// A search for the palette entry nearest to a colour.
struct Match {
    vec3 ink;       // linear colour to print
    vec3 key;       // the colour that selects it, from `opponent`
    float distance_squared;
};

// The better for `target` (from `opponent`) of `best` and the entry that linear colour `key` selects.
Match nearer_entry(Match best, vec3 target, vec3 key, vec3 ink) {
    vec3 place = opponent(key);
    vec3 miss = target - place;
    float distance_squared = dot(miss, miss);
    bool nearer = distance_squared < best.distance_squared;
    return Match(nearer ? ink : best.ink, nearer ? place : best.key, min(distance_squared, best.distance_squared));
}

// The share of entry `to` that, speckled over entry `from`, comes closest to `target`.
float share_between(Match from, Match to, vec3 target) {
    vec3 span = to.key - from.key;
    return clamp(dot(target - from.key, span) / max(dot(span, span), 1e-4), 0.0, 1.0);
}

#endif
