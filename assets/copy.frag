#version 450
// A post shader that changes nothing.

layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D picture;

void main() {
    color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
}
