//! A column for each kind of statement, operator or built-in function that a translation has to rewrite.
//! param choice mode = b [a, b, c] -- Where the switch starts
//! param bool type = true -- Named like a keyword of WGSL
//! param vec2 line = 0.3,0.7 [0, 1] -- And like one of HLSL

/* A block comment,
   over two lines. */
#define FAST 1
#if FAST
float halved(float x) {
#else
float halved(float x) { x = sqrt(x);
#endif
    return x / 2;
}

// The export has functions of these names too.
float shade(float x) { return 0.5 * x; }
vec3 shade(vec3 x) { return x.bgr; }
vec2 value_noise(vec2 x) { return x.yx; }

struct Pair { vec2 both; float weights[2]; };
const int COUNT = 2 + 1;
const float LEVELS[COUNT] = {0.2, 0.5, 1};

float bumped(inout float x) { x += 0.25; return x; }
void split(vec3 whole, out float first, out vec2 rest) { first = whole.x; rest = whole.yz; }
void bumped_twice(inout float x) { bumped(x); bumped(x); }

vec3 falls_through(vec3 c, int mode) {
    switch (mode) {
        case 0: c *= 0.5;
        case 1: case 3: c = c.bgr;
        case 2: c *= 0.8; break;
        case 4: return c;
    }
    return c;
}

vec3 loops(vec3 c) {
    float sum = 0.0;
    for (int i = 0, j = 4; i < j; i++, j--) { if (i == 1) continue; sum += 0.1; }
    int n = 0;
    while (n++ < 2) sum += LEVELS[n] * 0.1;
    do { sum += 0.05; } while (sum < 0.5 * c.r);
    for (float f = 0.0; f < 2.0; ++f) sum += 0.02 * f;
    return c * sum;
}

vec3 side_effects(vec3 c) {
    float x = 0.0, y, z;
    y = z = c.g;
    float first = x + bumped(x);
    if (c.r > 0.5 && bumped(x) > 0.0) y *= 0.5; else if (c.b > 0.5 || (z = 0.1) > 1.0) y *= 0.25;
    c.r > 0.3 ? bumped(z) : 0.0;
    bumped_twice(z);
    split(c.bgr, c.r, c.gb);
    return vec3(first + x, y, z) * 0.5 * c;
}

vec3 matrices(vec3 c) {
    mat2 m = mat2(0.6, 0.2, 0.1, 0.9);
    mat3 wide = mat3(m) * mat3(0.9);
    mat4 big = mat4(wide);
    big[3].xy = vec2(0.1, 0.2);
    c.rg *= m;
    c.gb = inverse(transpose(m)) * c.gb * determinant(m);
    return (inverse(big) * vec4(c, 1)).rgb * 0.3 + inverse(wide) * c * 0.2 + 0.2 * matrixCompMult(outerProduct(c, c), wide)[0];
}

vec3 whole_numbers(vec2 pixel) {
    ivec2 p = ivec2(pixel) % 4;
    uvec2 q = uvec2(pixel) >> 1 & 3u;
    q.xy ^= uvec2(1u << p.x) | 2u;
    uint packed = packUnorm4x8(vec4(0.2, 0.4, 0.6, 0.8));
    return vec3(p.x + p.y, q.x, bitfieldExtract(packed, 8, 3)) / 12 * unpackUnorm4x8(packed).wzy;
}

vec3 functions(vec3 c) {
    float lerp = 0.3, select = atan(c.r, c.g + 0.1), frac = mod(-3.0 * c.b - 0.1, 0.7);
    vec3 picked = mix(c, lerp.xxx, greaterThan(c, vec3(0.5)));
    bool is_odd = any(not(lessThanEqual(c.st, c.tp))) ^^ c.rg != c.gb;
    return picked * 0.4 + clamp(sign(c - 0.3), 0, 1) * 0.1 + 0.1 * vec3(select, frac, is_odd) + 0.1 * asinh(cos(7.0 * c));
}

vec3 aggregates(vec3 c, Params params) {
    Pair first = Pair(params.line, float[](0.2, 0.4)), second = {c.rg, {c.b, 1}};
    Pair chosen = c.r > 0.5 && params.type ? first : second;
    {
        vec3 c = vec3(chosen.both, chosen.weights[chosen.weights.length() - 2]) * c;
        return shade(c) + shade(0.2) * value_noise(c.rg).x;
    }
}

const Pair PAIRS[2] = Pair[](Pair(vec2(0.2, 0.4), float[](0.1, 0.3)), Pair(vec2(0.6), float[](0.5, 0.7)));
const vec2 BETWEEN = mix(vec2(0.2), vec2(0.4, 0.8), mod(2.5, 2.0));
const mat2 BAYER = mat2(0, 2, 3, 1) / 4.0;

float with_no_last_return(int which) {
    if (which == 0) return 0.2; else if (which == 1) return 0.4;
}

vec3 idioms(vec3 c, ivec2 pixel) {
    int odd = pixel.y & 1, i;
    Pair pairs[2] = Pair[](PAIRS[odd], Pair(c.rg, float[](c.b, 0.1)));
    mat2 m = 1.0 - (-BAYER + 0.5);
    m /= 2.0;
    float sum = with_no_last_return(odd) * m[odd][pixel.x & 1];
    for (i = 0; i < 2; i++) sum += 0.2 * pairs[i].weights[odd];
    switch (pixel.y % 4) { case COUNT - 1: sum += 0.1; break; }
    uint hash = uint(pixel.y) * 0x9E3779B9 & 0xFFFFFFFFu << 4;
    vec2 flags = vec2(bvec2(c.r < 0.5, c.g > 0.5)) + vec2(7 % (pixel % 3 + 2));
    return vec3(BETWEEN * sum + 0.05 * flags, float(hash >> 24) / 255.0);
}

vec3 style(Surface surface, Params params) {
    vec3 c = surface.color;
    float down = dFdy(surface.pixel.y);
    int column = int(surface.pixel.x / 8.0) % 9;
    if (column == 0) return falls_through(c, params.mode) * halved(1.0 + down);
    // A derivative after a return that WGSL cannot prove uniform.
    if (column == 1) return c * aastep(0.5, fract(surface.pixel.y / 16.0));
    if (column == 8) return idioms(c, ivec2(surface.pixel));
    return column == 2 ? loops(c) : column == 3 ? side_effects(c) : column == 4 ? matrices(c)
         : column == 5 ? whole_numbers(surface.pixel) : column == 6 ? functions(c) : aggregates(c, params);
}
