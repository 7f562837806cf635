//! Tone, colour, moiré and angles, measured on rendered pixels.

use crate::support::Studio;
use crate::support::pixels::{BLACK, WHITE, count, linear, mean_of, patches};
use image::RgbImage;
use inkpass::Scene;
use palette::color_difference::Ciede2000;
use palette::{IntoColor, Lab, LinSrgb};

const SIDE: u32 = 192;
const CELLS: [f32; 10] = [1.4, 2.0, 2.83, 3.0, 4.0, 5.0, 6.0, 8.0, 11.3, 16.0];
const GREYS: [u8; 13] = [0, 20, 45, 70, 95, 120, 145, 170, 190, 210, 230, 245, 255];
/// The 24 patches of a ColorChecker chart, as sRGB.
const CHART: [u32; 24] = [
    0x735244, 0xc29682, 0x627a9d, 0x576c43, 0x8580b1, 0x67bdaa, 0xd67e2c, 0x505ba6, 0xc15a63, 0x5e3c6c, 0x9dbc40,
    0xe0a32e, 0x383d96, 0x469449, 0xaf363c, 0xe7c71f, 0xbb5695, 0x0885a1, 0xf3f3f2, 0xc8c8c8, 0xa0a0a0, 0x7a7a79,
    0x555555, 0x343434,
];

fn studio(colors: &[[u8; 3]]) -> Studio {
    Studio::new(Scene::from_image(patches(colors, SIDE)))
}

/// The worst error over a grey ramp, in points. Greys below `darkest` are outside the inks' range.
fn tone_error(studio: &mut Studio, settings: &str, darkest: u8, decode: fn(u8) -> f64) -> f64 {
    let picture = studio.draw(&format!("paper=#ffffff {settings}"));
    let error = |(at, grey): (u32, u8)| {
        let [red, green, blue] = mean_of(&picture, [at * SIDE, 0], SIDE, decode);
        100.0 * (0.2126 * red + 0.7152 * green + 0.0722 * blue - decode(grey)).abs()
    };
    (0..).zip(GREYS).filter(|(_, grey)| *grey >= darkest).map(error).fold(0.0, f64::max)
}

#[test]
fn tone_is_exact_at_every_cell_size() {
    let mut ramp = studio(&GREYS.map(|grey| [grey; 3]));
    for (style, darkest, most) in [
        ("mono", 0, 0.5),
        ("mono grain=0", 0, 0.5),
        ("cmyk", 0, 0.5),
        ("cmyk grain=0", 0, 0.5),
        ("cmyk inks=press", 20, 1.0),
    ] {
        for cell in CELLS {
            let error = tone_error(&mut ramp, &format!("style={style} cell={cell}"), darkest, linear);
            println!("tone {style} cell={cell}: {error:.2}");
            assert!(error <= most, "{style} at cell={cell} is {error:.2} points off");
        }
    }
}

#[test]
fn tone_is_exact_for_every_shape() {
    let mut ramp = studio(&GREYS.map(|grey| [grey; 3]));
    for shape in ["ellipse", "square", "diamond", "line"] {
        for style in ["mono grain=0 cell=3", "mono grain=0 cell=7", "mono grain=1 cell=12", "cmyk"] {
            let error = tone_error(&mut ramp, &format!("style={style} shape={shape}"), 0, linear);
            println!("shape {shape} {style}: {error:.2}");
            assert!(error <= 0.5, "{shape} in {style} is {error:.2} points off");
        }
    }
}

#[test]
fn tone_can_be_exact_in_stored_values_instead() {
    let mut ramp = studio(&GREYS.map(|grey| [grey; 3]));
    for style in ["mono ink=#000000", "cmyk"] {
        let error =
            tone_error(&mut ramp, &format!("style={style} exact_in=srgb"), 0, |stored| f64::from(stored) / 255.0);
        assert!(error <= 0.5, "{style} is {error:.2} points off");
    }
}

#[test]
fn colour_is_exact() {
    let colors = CHART.map(|hex| [16, 8, 0].map(|shift| (hex >> shift) as u8));
    let mut chart = studio(&colors);
    let lab = |[red, green, blue]: [f64; 3]| -> Lab<_, f64> { LinSrgb::new(red, green, blue).into_color() };
    for (inks, most) in [("ideal", 0.5), ("press", 1.0)] {
        for cell in [2.0, 4.0, 6.0, 9.0, 16.0] {
            let picture = chart.draw(&format!("style=cmyk paper=#ffffff inks={inks} cell={cell}"));
            let error = |(at, color): (u32, [u8; 3])| {
                lab(mean_of(&picture, [at * SIDE, 0], SIDE, linear)).difference(lab(color.map(linear)))
            };
            let mean = (0..).zip(colors).map(error).sum::<f64>() / 24.0;
            println!("colour {inks} cell={cell}: {mean:.2}");
            assert!(mean <= most, "{inks} inks at cell={cell} are {mean:.2} off");
        }
    }
}

/// The standard deviation of one channel after a Gaussian blur, in points.
fn ripple(picture: &RgbImage, channel: usize, sigma: f64) -> f64 {
    let reach = (3.5 * sigma) as i32;
    let kernel: Vec<f64> = (-reach..=reach).map(|at| (-f64::from(at * at) / (2.0 * sigma * sigma)).exp()).collect();
    let blur = |line: &[f64]| -> Vec<f64> {
        line.windows(kernel.len())
            .map(|run| run.iter().zip(&kernel).map(|(a, b)| a * b).sum::<f64>() / kernel.iter().sum::<f64>())
            .collect()
    };
    let rows: Vec<Vec<f64>> =
        picture.rows().map(|row| blur(&row.map(|pixel| linear(pixel[channel])).collect::<Vec<_>>())).collect();
    let all: Vec<f64> =
        (0..rows[0].len()).flat_map(|x| blur(&rows.iter().map(|row| row[x]).collect::<Vec<_>>())).collect();
    let mean = all.iter().sum::<f64>() / all.len() as f64;
    100.0 * (all.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / all.len() as f64).sqrt()
}

#[test]
fn no_cell_size_beats_against_the_pixels() {
    let mut thirty_percent = studio(&[[218; 3]]);
    let fine = (14..44).map(|tenths| f64::from(tenths) / 10.0);
    for cell in fine.chain([4.5, 5.0, 5.66, 6.0, 7.0, 8.0, 10.0, 12.0, 14.0, 16.0]) {
        // Past 12 pixels a blur of 6 lets the dots themselves through: 2.2 points at 16, for a perfect screen.
        let sigma = f64::max(6.0, cell / 2.0);
        for (style, channels) in [("mono", 0..1), ("cmyk", 0..3)] {
            let picture = thirty_percent.draw(&format!("style={style} paper=#ffffff grain=0 cell={cell}"));
            let worst = channels.map(|channel| ripple(&picture, channel, sigma)).fold(0.0, f64::max);
            println!("moire {style} cell={cell}: {worst:.2}");
            assert!(worst <= 0.5, "{style} at cell={cell} ripples by {worst:.2} points");
        }
    }
}

/// The direction, anticlockwise in degrees and modulo 90, in which the picture repeats most strongly at this pitch.
fn screen_angle(picture: &RgbImage, pitch: f64) -> f64 {
    let strength = |degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let (mut real, mut imaginary) = (0.0, 0.0);
        for (x, y, pixel) in picture.enumerate_pixels() {
            let phase = std::f64::consts::TAU * (f64::from(x) * cos - f64::from(y) * sin) / pitch;
            let ink = f64::from(255 - pixel.0.into_iter().min().unwrap());
            (real, imaginary) = (real + ink * phase.cos(), imaginary + ink * phase.sin());
        }
        f64::hypot(real, imaginary)
    };
    (0..180)
        .map(|step| f64::from(step) / 2.0)
        .map(|degrees| (degrees, strength(degrees)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap()
        .0
}

#[test]
fn screens_lie_at_their_angles() {
    let mut grey = studio(&[[190; 3]]);
    let cases = [
        ("mono", 52.5),
        ("mono turn=0", 45.0),
        ("mono angle=20 turn=0", 20.0),
        ("cmyk plate=cyan", 22.5),
        ("cmyk plate=magenta", 82.5),
        ("cmyk plate=yellow", 7.5),
        ("cmyk plate=black", 52.5),
        ("cmyk plate=cyan cyan_angle=33 turn=0", 33.0),
    ];
    for (style, degrees) in cases {
        assert_eq!(screen_angle(&grey.draw(&format!("paper=#ffffff cell=8 style={style}")), 8.0), degrees, "{style}");
    }
}

#[test]
fn bare_paper_and_solid_ink_have_no_stray_pixel() {
    let mut ends = studio(&[WHITE, BLACK]);
    for shape in ["round", "ellipse", "square", "diamond", "line"] {
        for style in ["mono ink=#000000 grain=1", "mono ink=#000000 grain=0 cell=3 angle=0 turn=0", "cmyk"] {
            let picture = ends.draw(&format!("paper=#ffffff shape={shape} style={style}"));
            assert_eq!(
                [count(&picture, WHITE), count(&picture, BLACK)],
                [(SIDE * SIDE) as usize; 2],
                "{style} {shape}"
            );
        }
    }
}

#[test]
fn dot_gain_and_misregistration_do_what_they_say() {
    let mut step = studio(&[[188; 3], WHITE]);
    let gained = mean_of(&step.draw("style=cmyk paper=#ffffff black=1 dot_gain=0.1"), [0, 0], SIDE, linear);
    assert!((gained[0] - (linear(188) - 0.1)).abs() < 0.005, "{gained:?}");
    let slipped = step.draw("style=cmyk paper=#ffffff black=0 cyan_offset=20,0");
    let [red, green, _] = mean_of(&slipped, [SIDE + 1, 40], 18, linear);
    assert!(red < 0.6 && green > 0.9999, "only cyan should reach past the edge: {red} {green}");
}
