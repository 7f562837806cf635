#version 450
// Layers of a grid of small triangles. Any edit to the yardstick parts new reports from old ones in `compare`.

layout(location = 0) out vec2 v_place;

void main() {
    int cell = gl_VertexIndex / 6;
    int corner = gl_VertexIndex % 6;
    v_place = vec2(cell % 64 + (0x32 >> corner & 1), cell / 64 % 64 + (0x2C >> corner & 1)) / 64.0;
    gl_Position = vec4(2.0 * v_place - 1.0, 0.5, 1.0);
}
