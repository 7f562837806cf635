#version 450
// A post shader that darkens the corners: inkpass render --set post=examples/vignette.frag --set strength=0.9 -o out.png

layout(constant_id = 0) const float strength = 0.7;
layout(set = 0, binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(texture(picture, uv).rgb * (1.0 - strength * smoothstep(0.3, 0.75, distance(uv, vec2(0.5)))), 1.0);
}
