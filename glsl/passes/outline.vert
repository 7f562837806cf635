#version 450
#include "hull.glsl"
#include "vertex.glsl"

layout(location = 0) out vec3 cutout;

void main() {
    vec3 position = world_position();
    float pixel_size = pass_pixel_size_at(position);
    // Welded normals are stored at half length, since corners lengthen them.
    vec3 welded = 4.0 * packed_normal.xyz - 2.0;
    vec3 outward = world_normal(welded) * length(welded);
    position += hull_offset(outward, ray_to(position), frame.forward.xyz) * (material.outline.x * SCALE * pixel_size);

    vec4 clip = frame.view_proj * vec4(position, 1.0);
    if (FOLLOWS_OFFSETS) {
        vec2 from_centre = (pass_pixel_of(clip.xy / max(clip.w, 1e-20)) - pass_anchor_pixel(anchor)) / SCALE;
        vec2 slip = stencil_slip(clamp(from_centre, -1e6, 1e6), material.outline.yz, material.outline.w);
        clip.xy += slip * (2.0 * SCALE * clip.w) / frame.viewport.xy;
        // A shifted hull would cut through thin walls. Moving it back by as much keeps it behind them.
        vec3 behind = position + ray_to(position) * (2.0 * length(slip) * SCALE * pixel_size);
        vec4 deeper = frame.view_proj * vec4(behind, 1.0);
        clip.z = deeper.w > 0.0 ? deeper.z * clip.w / deeper.w : clip.z;
    }
    // A vertex with no normal has no hull, unless an artist made it. So far past the far plane, it takes its faces along.
    clip.z = PASS_PART == 0 && dot(welded, welded) < 0.01 ? -1e4 * length(clip) : clip.z;
    gl_Position = clip;
    cutout = cutout_inputs();
}
