#version 450
// The key to the overdraw view, in the bottom left corner: a swatch for each count of fragments, with its number.
#include "interface.glsl"

layout(location = 0) out vec4 target;

const int COUNTS[] = int[](1, 2, 3, 4, 6, 8, 12, 16, 24, 48);
// Digits of 3 by 5 dots. Each octal figure is a row, from the top.
const int DIGITS[] = int[](075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757, 075717);
// In dots.
const ivec2 SWATCH = ivec2(11, 9);

bool is_inked(int digit, ivec2 at) {
    bool is_inside = all(greaterThanEqual(at, ivec2(0))) && all(lessThan(at, ivec2(3, 5)));
    return is_inside && (DIGITS[digit] >> (14 - 3 * at.y - at.x) & 1) == 1;
}

void main() {
    float dot_size = clamp(floor(min(frame.viewport.x, frame.viewport.y) / 240.0), 1.0, 8.0);
    ivec2 at = ivec2(floor((gl_FragCoord.xy - vec2(0.0, frame.viewport.y)) / dot_size)) + ivec2(0, SWATCH.y);
    int swatch = at.x / SWATCH.x;
    if (at.y < 0 || swatch >= COUNTS.length()) {
        discard;
    }
    int count = COUNTS[swatch];
    at.x -= swatch * SWATCH.x;
    bool is_text = count < 10 ? is_inked(count, at - ivec2(4, 2))
                              : is_inked(count / 10, at - ivec2(2, 2)) || is_inked(count % 10, at - ivec2(6, 2));
    target = vec4(is_text ? vec3(count < 4) : float(count) * OVERDRAW_STEP, 1.0);
}
