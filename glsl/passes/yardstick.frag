#version 450
// About as much arithmetic as a style.

layout(location = 0) in vec2 v_place;
layout(location = 0) out vec4 o_color;

void main() {
    vec4 value = vec4(v_place, gl_FragCoord.xy);
    for (int at = 0; at < 8; at++) value = fract(1.7 * value.yzwx + sqrt(value));
    o_color = value;
}
