#version 450
// Only cut-outs have a fragment stage in passes that draw only depth.
#include "interface.glsl"
#include "cutout.glsl"

void main() {
    discard_holes();
}
