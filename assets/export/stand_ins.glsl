// For built-in functions that a language lacks, or has too roughly. The table in src/export/translate/builtins.rs says which.

#define PASS_FOR_EACH_SIZE(F) F(float) F(vec2) F(vec3) F(vec4)
#define PASS_BY_COMPONENT(NAME) \
    vec2 NAME(vec2 x) { return vec2(NAME(x.x), NAME(x.y)); } \
    vec3 NAME(vec3 x) { return vec3(NAME(x.x), NAME(x.y), NAME(x.z)); } \
    vec4 NAME(vec4 x) { return vec4(NAME(x.x), NAME(x.y), NAME(x.z), NAME(x.w)); }
#define PASS_ARITHMETIC(T) \
    T pass_mod(T x, T y) { return x - y * floor(x / y); } \
    T pass_fma(T a, T b, T c) { return a * b + c; } \
    T pass_asinh(T x) { return sign(x) * log(abs(x) + sqrt(x * x + 1.0)); } \
    T pass_acosh(T x) { return log(x + sqrt(x * x - 1.0)); } \
    T pass_atanh(T x) { return 0.5 * log((1.0 + x) / (1.0 - x)); }
#define PASS_MATRICES(M, V, N) \
    M pass_matrixCompMult(M a, M b) { for (int at = 0; at < N; at++) { a[at] *= b[at]; } return a; } \
    M pass_outerProduct(V column, V row) { M all; for (int at = 0; at < N; at++) { all[at] = column * row[at]; } return all; }

PASS_FOR_EACH_SIZE(PASS_ARITHMETIC)
PASS_MATRICES(mat2, vec2, 2) PASS_MATRICES(mat3, vec3, 3) PASS_MATRICES(mat4, vec4, 4)

// sin(x + shift * pi), to full precision. Browsers promise little for their own, and where a sine is
// right to only four places, a turned screen drifts by pixels across the picture.
float pass_shifted_sine(float x, float shift) {
    float half_turns = floor(x * 0.318309886 + shift + 0.5);
    // Pi is split in two so that the first product is exact.
    float r = (x - (half_turns - shift) * 3.140625) - (half_turns - shift) * 9.67653590e-4;
    float s = r * r;
    float series = 1.0 - s / 42.0 * (1.0 - s / 72.0 * (1.0 - s / 110.0 * (1.0 - s / 156.0)));
    return (1.0 - 4.0 * fract(0.5 * half_turns)) * r * (1.0 - s / 6.0 * (1.0 - s / 20.0 * series));
}
float pass_sin(float x) { return pass_shifted_sine(x, 0.0); }
float pass_cos(float x) { return pass_shifted_sine(x, 0.5); }
PASS_BY_COMPONENT(pass_sin) PASS_BY_COMPONENT(pass_cos)

float pass_select(float a, float b, bool is_b) { return is_b ? b : a; }
int pass_select(int a, int b, bool is_b) { return is_b ? b : a; }
vec2 pass_select(vec2 a, vec2 b, bvec2 is_b) { return vec2(is_b.x ? b.x : a.x, is_b.y ? b.y : a.y); }
vec3 pass_select(vec3 a, vec3 b, bvec3 is_b) { return vec3(is_b.x ? b.x : a.x, is_b.y ? b.y : a.y, is_b.z ? b.z : a.z); }
vec4 pass_select(vec4 a, vec4 b, bvec4 is_b) { return vec4(pass_select(a.xy, b.xy, is_b.xy), pass_select(a.zw, b.zw, is_b.zw)); }

mat2 pass_inverse(mat2 m) {
    return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));
}
mat3 pass_inverse(mat3 m) {
    return transpose(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) * (1.0 / determinant(m));
}
mat4 pass_inverse(mat4 m) {
    vec3 a = m[0].xyz, b = m[1].xyz, c = m[2].xyz, d = m[3].xyz;
    vec3 s = cross(a, b), t = cross(c, d), u = a * m[1].w - b * m[0].w, v = c * m[3].w - d * m[2].w;
    mat4 rows = mat4(vec4(cross(b, v) + t * m[1].w, -dot(b, t)), vec4(cross(v, a) - t * m[0].w, dot(a, t)),
                     vec4(cross(d, u) + s * m[3].w, -dot(d, s)), vec4(cross(u, c) - s * m[2].w, dot(c, s)));
    return transpose(rows) * (1.0 / determinant(m));
}

int pass_bitfieldExtract(int bits, int offset, int count) { return count == 0 ? 0 : bits << (32 - offset - count) >> (32 - count); }
uint pass_bitfieldExtract(uint bits, int offset, int count) { return count == 0 ? 0u : bits << (32 - offset - count) >> (32 - count); }
uint pass_bitfieldInsert(uint bits, uint insert, int offset, int count) {
    uint mask = pass_bitfieldExtract(~0u, 0, count) << offset;
    return (bits & ~mask) | (insert << offset & mask);
}

uint pass_packUnorm4x8(vec4 x) {
    uvec4 bytes = uvec4(round(255.0 * clamp(x, 0.0, 1.0))) << uvec4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}
vec4 pass_unpackUnorm4x8(uint bytes) { return vec4(uvec4(bytes) >> uvec4(0, 8, 16, 24) & 255u) / 255.0; }
