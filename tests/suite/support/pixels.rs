//! Measuring pictures.

use image::{ImageFormat, RgbImage, Rgba, RgbaImage};

pub const WHITE: [u8; 3] = [255; 3];
pub const BLACK: [u8; 3] = [0; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

pub fn linear(stored: u8) -> f64 {
    palette::Srgb::new(stored, 0, 0).into_format::<f64>().into_linear::<f64>().red
}

/// The Hann-weighted mean of a square, after `decode`.
pub fn mean_of(picture: &RgbImage, [left, top]: [u32; 2], side: u32, decode: fn(u8) -> f64) -> [f64; 3] {
    let hann: Vec<f64> =
        (0..side).map(|at| (std::f64::consts::PI * (f64::from(at) + 0.5) / f64::from(side)).sin().powi(2)).collect();
    let decoded: Vec<f64> = (0..=255).map(decode).collect();
    let total = hann.iter().sum::<f64>().powi(2);
    [0, 1, 2].map(|channel| {
        let weighted = |x: u32, y: u32| {
            hann[x as usize] * hann[y as usize] * decoded[usize::from(picture[(left + x, top + y)][channel])]
        };
        (0..side).flat_map(|y| (0..side).map(move |x| weighted(x, y))).sum::<f64>() / total
    })
}

pub fn count(picture: &RgbImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == color).count()
}

/// The colour at a point of a head-on picture, in the model's units.
pub fn at(picture: &RgbImage, x: f32, y: f32) -> [u8; 3] {
    picture[((64.0 + 32.0 * x) as u32, (64.0 - 32.0 * y) as u32)].0
}

/// The mean difference of each channel, in stored values, over the pixels that are not `paper` in both.
pub fn difference(a: &RgbImage, b: &RgbImage, paper: [u8; 3]) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let covered: Vec<_> = covered(a, b, paper).collect();
    let total: f64 = covered.iter().flat_map(|(a, b)| a.iter().zip(b)).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    total / (3 * covered.len()) as f64
}

/// Squares of flat colour in a row.
pub fn patches(colors: &[[u8; 3]], side: u32) -> RgbaImage {
    RgbaImage::from_fn(side * colors.len() as u32, side, |x, _| {
        let [red, green, blue] = colors[(x / side) as usize];
        Rgba([red, green, blue, 255])
    })
}

pub fn encoded(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(color: [u8; 3]) -> Vec<u8> {
    encoded(patches(&[color], 2), ImageFormat::Png)
}

/// Of the pixels that are not `paper` in both, the share whose channels are all within 2 levels.
pub fn agreement(a: &RgbImage, b: &RgbImage, paper: [u8; 3]) -> f64 {
    let covered: Vec<_> = covered(a, b, paper).collect();
    let close = covered.iter().filter(|(a, b)| a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= 2));
    close.count() as f64 / covered.len() as f64
}

fn covered(a: &RgbImage, b: &RgbImage, paper: [u8; 3]) -> impl Iterator<Item = ([u8; 3], [u8; 3])> {
    a.pixels().zip(b.pixels()).map(|(a, b)| (a.0, b.0)).filter(move |(a, b)| *a != paper || *b != paper)
}
