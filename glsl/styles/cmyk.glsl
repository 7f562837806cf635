//! Four transparent process inks on turned screens, exact in colour.
//! param choice inks = ideal [ideal, press] -- Perfect dyes, or process colours with their overprints
//! use cell = 6
//! use shape
//! use space
//! use uv_size
//! use grain
//! use dot_gain
//! use ambient = 0.4
//! use lift = 0.4
//! param float black = 0.5 [0, 1] -- Black generation: how much of the grey in a colour is printed in black
//! param choice plate = all [all, cyan, magenta, yellow, black] -- Prints one plate alone
//! param float cyan_angle = 15 [-360, 360] degrees -- Angle of the cyan screen
//! param float magenta_angle = 75 [-360, 360] degrees -- Angle of the magenta screen
//! param float yellow_angle = 0 [-360, 360] degrees -- Angle of the yellow screen
//! param float black_angle = 45 [-360, 360] degrees -- Angle of the black screen
//! use turn
//! param vec2 cyan_offset = 0,0 [-32, 32] px -- Misregistration of the cyan plate, right and down
//! param vec2 magenta_offset = 0,0 [-32, 32] px -- Misregistration of the magenta plate
//! param vec2 yellow_offset = 0,0 [-32, 32] px -- Misregistration of the yellow plate
//! param vec2 black_offset = 0,0 [-32, 32] px -- Misregistration of the black plate
//! use exact_in
//! use precise_filter
//! param color press_cyan = #00aeef -- Solid cyan on white, with press inks
//! param color press_magenta = #ec008c -- Solid magenta
//! param color press_yellow = #fff200 -- Solid yellow
//! param color press_red = #ed1c24 -- Magenta over yellow
//! param color press_green = #00a651 -- Cyan over yellow
//! param color press_blue = #2e3192 -- Cyan over magenta
//! param color press_grey = #363639 -- All three
//! param color press_black = #231f20 -- Solid black
//! table press when inks = press

#include "grain.glsl"
#include "inks.glsl"
#include "light.glsl"
#include "screen.glsl"
#include "separation.glsl"

const int INKS_PRESS = 1;
const int PLATE_ALL = 0;

// The tone of all four plates at this point.
vec4 separate(Surface surface, Params params) {
    float gain = lift_gain(surface, params.lift) * diffuse_level(surface, params.ambient);
    vec3 target = to_print_space(gain * surface.color, params.exact_in);
    if (params.inks == INKS_PRESS) {
        TableTaps taps = table_taps(target);
        vec4 tones = table_at(taps.first) * taps.weights.x + table_at(taps.second) * taps.weights.y
                   + table_at(taps.third) * taps.weights.z + table_at(taps.fourth) * taps.weights.w;
        return clamp(tones, 0.0, 1.0);
    }
    return separate_ideal(target, params.black);
}

// `tones[index]`, which some engines' compilers cannot optimize.
float tone_of(vec4 tones, int index) {
    return index == 0 ? tones.x : index == 1 ? tones.y : index == 2 ? tones.z : tones.w;
}

// The coverage of plate `index`. One that is out of register carries its part of the picture with it.
float plate_coverage(Surface surface, Params params, Pattern pattern, vec4 tones, int index, float angle, vec2 offset) {
    float tone = tone_of(tones, index);
    vec2 position = pattern.position;
    if (offset != vec2(0.0)) {
        Surface slipped = surface;
        slipped.color = color_near(surface, -offset);
        tone = tone_of(separate(slipped, params), index);
        position -= offset / (1.0 + pattern.growth);
    }
    vec2 cells = grid_position(position, params.cell, angle + params.turn);
    // Screens 30 degrees apart fall into step and shift the colour. A quarter of a cell on the black one cancels that.
    cells += index == 3 ? 0.25 / (1.0 + pattern.growth) : 0.0;
    float coverage = screen_on_pattern(pattern, cells, params.cell, gained(tone, params.dot_gain), params.shape, 0.0);
    return params.plate == PLATE_ALL || params.plate == index + 1 ? coverage : 0.0;
}

vec3 overprint(vec4 coverage, Params params) {
    if (params.inks != INKS_PRESS) {
        return mix_ideal_inks(coverage);
    }
    int exact_in = params.exact_in;
    return mix_press_inks(coverage, PressInks(
        to_print_space(params.press_cyan, exact_in), to_print_space(params.press_magenta, exact_in),
        to_print_space(params.press_yellow, exact_in), to_print_space(params.press_red, exact_in),
        to_print_space(params.press_green, exact_in), to_print_space(params.press_blue, exact_in),
        to_print_space(params.press_grey, exact_in), to_print_space(params.press_black, exact_in)));
}

vec3 style(Surface surface, Params params) {
    Pattern pattern = pattern_in(surface, params.space, params.uv_size);
    vec2 fibre = paper_fibre(pattern, params.cell, params.grain);
    pattern = ragged(pattern, fibre, params.cell);

    vec4 tones = separate(surface, params);
    vec4 coverage = vec4(
        plate_coverage(surface, params, pattern, tones, 0, params.cyan_angle, params.cyan_offset),
        plate_coverage(surface, params, pattern, tones, 1, params.magenta_angle, params.magenta_offset),
        plate_coverage(surface, params, pattern, tones, 2, params.yellow_angle, params.yellow_offset),
        plate_coverage(surface, params, pattern, tones, 3, params.black_angle, params.black_offset));

    vec3 print = to_print_space(surface.paper, params.exact_in) * overprint(coverage, params);
    return from_print_space(mottled(print, fibre), params.exact_in);
}
