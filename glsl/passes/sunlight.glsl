// Reads the shadow map.
#include "interface.glsl"

// A cascade is the scale and offset from the coarsest one's UV to its own, then its texel's size in the world.
// Past the part of the map that is in use, a tap lands on its empty rim.
// Beyond the casters a depth passes 1, and only a fixed-point map would clamp that by itself.
float pass_shadow_tap(vec3 place, vec4 cascade, vec2 tile) {
    vec4 area = frame.shadow_area;
    if (PASS_CASCADES > 1) {
        place.xy = clamp(place.xy * cascade.x + cascade.yz * area.xy, area.xy - area.zw, area.zw) + tile * area.xy;
        return textureLod(shadow_map, min(place, 1.0), 0.0);
    }
    return textureLod(shadow_map, min(place, vec3(area.zw, 1.0)), 0.0);
}

float pass_sunlight_in(vec4 cascade, int index, vec3 place, vec3 normal, vec3 across, vec3 down) {
    // Lifting the point off its surface by a texel or so cures acne at any scale, with no gap at contacts.
    // The ground is not in the map, so it needs none, and its shadows keep their full length.
    vec3 lift = mat3(frame.shadow_view_proj) * normal * (ROLE == ROLE_GROUND ? 0.0 : 1.5 * cascade.w);
    vec3 centre = place + vec3(0.5 * lift.xy * frame.shadow_area.xy, lift.z);
    vec2 tile = vec2(index & 1, index >> 1);
    if (SHADOW_TAPS == 1) {
        return pass_shadow_tap(centre, cascade, tile);
    }
    return 0.25 * (pass_shadow_tap(centre + across, cascade, tile) + pass_shadow_tap(centre - across, cascade, tile)
                 + pass_shadow_tap(centre + down, cascade, tile) + pass_shadow_tap(centre - down, cascade, tile));
}

// `place` is a point's UV and depth in the coarsest cascade.
float pass_sunlight(vec3 place, vec3 normal, float pixel_size) {
    if (SHADOW_TAPS == 0) {
        return 1.0;
    }
    // Taps spread over the pixel, in the surface's own plane, anti-alias an edge that is finer than a pixel.
    vec3 across = 0.375 * dFdx(place) + 0.125 * dFdy(place);
    vec3 down = 0.375 * dFdy(place) - 0.125 * dFdx(place);

    // The finest cascade that holds the point. Over its outer tenth it fades into the next, which hides the seam.
    vec4 fine = vec4(1.0, 0.0, 0.0, frame.light.w), coarse = fine;
    float share = 1.0;
    int index = 0;
    for (int next = 1; next < PASS_CASCADES; next++) {
        vec4 cascade = frame.shadow_cascades[next];
        vec2 from_centre = abs(2.0 * (place.xy / frame.shadow_area.xy * cascade.x + cascade.yz) - 1.0);
        float inside = 10.0 * (0.98 - max(from_centre.x, from_centre.y));
        if (inside > 0.0) {
            coarse = fine;
            // A texel may now be finer than the taps' spread, which at a crease reaches under the next face.
            fine = vec4(cascade.xyz, max(cascade.w, pixel_size));
            share = inside;
            index = next;
        }
    }
    float sunlight = pass_sunlight_in(fine, index, place, normal, across, down);
    if (PASS_CASCADES > 1 && share < 1.0) {
        sunlight = mix(pass_sunlight_in(coarse, index - 1, place, normal, across, down), sunlight, share);
    }
    return sunlight;
}
