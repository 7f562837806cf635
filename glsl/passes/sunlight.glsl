// Reads the shadow map. A cascade is the scale and offset from the coarsest one's UV to its own, then its texel's size in the world.
#include "interface.glsl"

// The UV and depth in the coarsest cascade of a position that is relative to the eye.
// Lifting it off its surface by a texel or so cures acne at any scale, with no gap at contacts.
// The ground is not in the map, so it needs none, and its shadows keep their full length.
vec3 pass_shadow_place(vec3 position, vec3 normal, float texel) {
    return (frame.shadow_lookup * vec4(position + normal * (ROLE == ROLE_GROUND ? 0.0 : 1.5 * texel), 1.0)).xyz;
}

// Past the part of the map that is in use, a tap lands on its empty rim.
// Beyond the casters a depth passes 1, and only a fixed-point map would clamp that by itself.
float pass_shadow_tap(vec3 place, vec4 cascade, vec2 tile) {
    vec4 area = frame.shadow_area;
    vec2 uv = PASS_CASCADES == 1 ? min(place.xy, area.zw)
                                 : clamp(place.xy * cascade.x + cascade.yz * area.xy, area.xy - area.zw, area.zw) + tile * area.xy;
    return textureLod(shadow_map, vec3(uv, clamp(place.z, 0.0, 1.0)), 0.0);
}

// Taps on a triangle within the pixel, in the surface's own plane, anti-alias an edge that is finer than a pixel.
float pass_sunlight_in(vec4 cascade, int index, vec3 centre, vec3 across, vec3 down) {
    vec2 tile = vec2(index & 1, index >> 1);
    if (SHADOW_TAPS == 1) {
        return pass_shadow_tap(centre, cascade, tile);
    }
    // One step to each corner leaves the triangle a fifth of a pixel off centre, and saves three instructions.
    return (pass_shadow_tap(centre + 0.6 * across, cascade, tile) + pass_shadow_tap(centre + 0.35 * down, cascade, tile)
          + pass_shadow_tap(centre - 0.35 * down, cascade, tile)) * 0.33333334;
}

// A texel counts as at least a pixel: a level of detail strays by part of one, and at a crease taps reach under the next face.
float pass_sunlight(vec3 position, vec3 normal, float least_texel) {
    if (SHADOW_TAPS == 0) {
        return 1.0;
    }
    vec4 fine = vec4(1.0, 0.0, 0.0, max(frame.light.w, least_texel)), coarse = fine;
    vec3 place = pass_shadow_place(position, normal, PASS_CASCADES == 1 ? fine.w : 0.0), across = dFdx(place), down = dFdy(place);

    // The finest cascade that holds the point. Over its outer tenth it fades into the next, which hides the seam.
    float share = 1.0;
    int index = 0;
    for (int next = 1; next < PASS_CASCADES; next++) {
        vec4 cascade = frame.shadow_cascades[next];
        vec2 from_centre = abs(2.0 * (place.xy / frame.shadow_area.xy * cascade.x + cascade.yz) - 1.0);
        float inside = 10.0 * (0.98 - frame.viewport.w * max(from_centre.x, from_centre.y));
        if (inside > 0.0) {
            coarse = fine;
            fine = vec4(cascade.xyz, max(cascade.w, least_texel));
            share = inside;
            index = next;
        }
    }
    float sunlight = pass_sunlight_in(fine, index, pass_shadow_place(position, normal, fine.w), across, down);
    if (PASS_CASCADES > 1 && share < 1.0) {
        sunlight = mix(pass_sunlight_in(coarse, index - 1, pass_shadow_place(position, normal, coarse.w), across, down), sunlight, share);
    }
    return sunlight;
}
