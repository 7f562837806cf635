// A user's own include, with no guard.

mat2 turned(float degrees_anticlockwise) {
    float angle = radians(degrees_anticlockwise);
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

void strokes(in vec2 position, float angle, float pitch, float tone, out float coverage) {
    position = turned(angle) * position;
    float away = abs(mod(position.y, pitch) - 0.5 * pitch);
    coverage = smoothstep(-1.0, 1.0, 0.5 * tone * pitch - away);
}
