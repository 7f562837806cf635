#include "camera.glsl"
#include "hull.glsl"

// Lengths are in the pixels that settings use, which are `scale` real ones.
struct PassOutline {
    float width;
    vec2 slip;  // how far the stencil has moved, right and down
    float warp; // how far it wobbles
    float scale;
};

// How far the stencil has slipped at a clip position.
vec2 pass_slip_at(PassCamera camera, PassOutline outline, vec4 clip, vec2 anchor) {
    vec2 from_centre = (pass_pixel_of(camera, clip.xy / max(clip.w, 1e-20)) - anchor) / outline.scale;
    return stencil_slip(clamp(from_centre, -1e6, 1e6), outline.slip, outline.warp);
}

// The clip position of a vertex that is pushed out along `outward`, its welded normal in the world's axes.
vec4 pass_pushed_out(PassCamera camera, PassOutline outline, vec3 position, vec3 outward, vec2 anchor, bool slips) {
    float unit = outline.scale * pass_pixel_size_at(camera, position);
    // Moved back by two pixels, it does not poke out of each scratch in a scan as a speck.
    vec3 ray = pass_ray_to(camera, position);
    vec3 moved = position + (hull_offset(outward, ray, camera.forward) * outline.width + 2.0 * ray) * unit;
    vec4 clip = camera.view_proj * vec4(moved, 1.0);
    if (slips) {
        vec2 slip = pass_slip_at(camera, outline, clip, anchor);
        // A shifted hull would cut through thin walls. Moving it back by as much keeps it behind them.
        vec4 deeper = camera.view_proj * vec4(moved + pass_ray_to(camera, moved) * (2.0 * length(slip) * unit), 1.0);
        float depth = deeper.w > 0.0 ? deeper.z * clip.w / deeper.w : clip.z;
        clip = vec4(clip.xy + slip * (2.0 * outline.scale * clip.w) / camera.viewport, depth, clip.w);
    }
    return clip;
}

// A vertex with no welded normal has no hull. So far outside the view, it takes its faces along.
vec4 pass_unless_bare(vec4 clip, vec3 outward) {
    return vec4(clip.xy, dot(outward, outward) < 0.01 ? -1e4 * length(clip) : clip.z, clip.w);
}
