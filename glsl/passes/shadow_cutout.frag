#version 450
// Only cut-outs have a fragment stage in the shadow pass.
#include "interface.glsl"
#include "cutout.glsl"

void main() {
    discard_holes();
}
