#version 450
#include "hull_vertex.glsl"
#include "vertex.glsl"

layout(location = 0) out vec3 cutout;

void main() {
    // Welded normals are stored at half length, since corners lengthen them.
    vec3 welded = 4.0 * packed_normal.xyz - 2.0, outward = world_normal(welded) * length(welded);
    PassOutline outline = PassOutline(material.outline.x, material.outline.yz, material.outline.w, SCALE);
    vec4 clip = pass_pushed_out(pass_camera(), outline, world_position(), outward, pass_anchor_pixel(anchor), FOLLOWS_OFFSETS);
    // A hull that an artist made needs no normals.
    gl_Position = PASS_PART == 0 ? pass_unless_bare(clip, welded) : clip;
    cutout = cutout_inputs();
}
