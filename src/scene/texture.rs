//! Decoded images and their mipmaps.

use super::Wrap;
use crate::param::linear_from_srgb;
use glam::Vec2;
use image::RgbaImage;
use rayon::prelude::*;
use std::sync::LazyLock;

/// Enough steps of linear light that every stored value has its own.
const LINEAR_STEPS: usize = 1 << 14;

static TO_LINEAR: LazyLock<[u32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|stored| (linear_from_srgb(stored as f32 / 255.0) * LINEAR_STEPS as f32).round() as u32)
});
static TO_STORED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let halfway: Vec<u32> = TO_LINEAR.windows(2).map(|pair| (pair[0] + pair[1]) / 2).collect();
    (0..=LINEAR_STEPS as u32).map(|linear| halfway.partition_point(|&edge| edge < linear) as u8).collect()
});

pub fn to_linear(stored: u8) -> f32 {
    TO_LINEAR[usize::from(stored)] as f32 / LINEAR_STEPS as f32
}

pub fn to_stored(linear: f32) -> u8 {
    TO_STORED[((linear * LINEAR_STEPS as f32) as usize).min(LINEAR_STEPS)]
}

/// The bytes of an sRGB image in linear light, with 16 bits a channel.
pub fn linear_texels(image: &RgbaImage) -> Vec<u8> {
    let table: [u16; 256] = std::array::from_fn(|at| (65535.0 * linear_from_srgb(at as f32 / 255.0)).round() as u16);
    let mut bytes = vec![0; 2 * image.len()];
    bytes.par_chunks_mut(1 << 16).zip(image.par_chunks(1 << 15)).for_each(|(to, from)| {
        for (to, &[red, green, blue, alpha]) in to.as_chunks_mut::<8>().0.iter_mut().zip(from.as_chunks().0) {
            let [red, green, blue] = [red, green, blue].map(|it| table[usize::from(it)]);
            *to = bytemuck::cast([red, green, blue, 257 * u16::from(alpha)]);
        }
    });
    bytes
}

#[derive(Debug)]
pub struct Texture {
    pub name: String,
    /// The image, then its mipmaps once they are built.
    pub levels: Vec<RgbaImage>,
    /// Whether it holds sRGB colours, not plain numbers.
    pub is_color: bool,
    /// The KTX2 file that it came from, for a device that can keep it in blocks.
    pub ktx2: Option<Vec<u8>>,
}

impl Texture {
    pub fn new(name: &str, image: RgbaImage, is_color: bool) -> Self {
        Self { name: name.into(), levels: vec![image], is_color, ktx2: None }
    }

    pub fn has_alpha(&self) -> bool {
        self.levels[0].pixels().any(|pixel| pixel[3] < 255)
    }

    /// That of the nearest texel, from 0 to 1.
    pub fn alpha_at(&self, uv: Vec2, wrap: [Wrap; 2]) -> f32 {
        let image = &self.levels[0];
        let texel = |at: f32, wrap: Wrap, side: u32| {
            let wrapped = match wrap {
                Wrap::Repeat => at.rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (at.rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => at,
            };
            ((wrapped * side as f32) as u32).min(side - 1)
        };
        f32::from(image[(texel(uv.x, wrap[0], image.width()), texel(uv.y, wrap[1], image.height()))][3]) / 255.0
    }

    /// Whether alpha is all or nothing but at the edges of shapes, so that a mipmap's is the share that they cover.
    pub fn alpha_is_coverage(&self) -> bool {
        let (texels, width) = (self.levels[0].as_chunks::<4>().0, self.levels[0].width() as usize);
        let is_veiled = |&at: &usize| {
            let is_alike = |other: usize| texels.get(other).is_none_or(|it| it[3].abs_diff(texels[at][3]) < 8);
            (24..232).contains(&texels[at][3]) && is_alike(at + 1) && is_alike(at + width)
        };
        let samples = (0..texels.len()).step_by(1 + texels.len() / 50_021 * 2);
        50 * samples.clone().filter(is_veiled).count() <= samples.len()
    }

    /// With `is_cut_out`, a texel's colour counts by its alpha, so that what lies under clear ones makes no fringe.
    pub fn build_mipmaps(&mut self, is_cut_out: bool) {
        while let Some(last) = self.levels.last().filter(|last| last.width().max(last.height()) > 1) {
            self.levels.push(halve(last, self.is_color, is_cut_out));
        }
    }
}

/// The next mipmap. Colours are averaged in linear light, or fine detail would darken with distance.
fn halve(image: &RgbaImage, is_color: bool, is_cut_out: bool) -> RgbaImage {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let mut half = RgbaImage::new((image.width() / 2).max(1), (image.height() / 2).max(1));
    let (half_width, half_height) = (half.width() as usize, half.height() as usize);
    let (to_linear, to_stored) = (&*TO_LINEAR, &TO_STORED[..]);
    let source: &[[u8; 4]] = bytemuck::cast_slice(image);
    // With an odd side, the spare texel is dropped from the middle, so that the level stays centred.
    let pair = |at: usize, half: usize, side: usize| {
        let first = 2 * at + usize::from(side % 2 == 1 && 2 * at >= half);
        [first, (first + 1).min(side - 1)]
    };
    half.par_chunks_mut(4 * half_width).with_min_len(32).enumerate().for_each(|(y, row)| {
        let [upper, lower] = pair(y, half_height, height).map(|y| &source[y * width..][..width]);
        for (x, pixel) in row.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let [left, right] = pair(x, half_width, width);
            let four = [upper[left], upper[right], lower[left], lower[right]];
            for (channel, value) in pixel.iter_mut().enumerate() {
                *value = if is_cut_out && channel < 3 {
                    let weighted =
                        four.map(|texel| (to_linear[usize::from(texel[channel])], 1 + 16 * u32::from(texel[3])));
                    let (sum, weight) = weighted
                        .iter()
                        .fold((0, 0), |(sum, total), (linear, weight)| (sum + linear * weight, total + weight));
                    to_stored[(sum / weight) as usize]
                } else if is_color && channel < 3 {
                    to_stored[four.iter().map(|texel| to_linear[usize::from(texel[channel])]).sum::<u32>() as usize / 4]
                } else {
                    ((four.iter().map(|texel| u32::from(texel[channel])).sum::<u32>() + 2) / 4) as u8
                };
            }
        }
    });
    half
}
