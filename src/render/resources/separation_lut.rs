//! The separation table for press inks: the inverse of `mix_press_inks` in `glsl/lib/inks.glsl`.

use crate::settings::PressInks;
use glam::{Mat3, Vec3};
use image::RgbaImage;
use rayon::prelude::*;

/// Entries along each axis, as `TABLE_LEVELS` in the portable `glsl/lib/separation.glsl` has it.
const LEVELS: u32 = 33;
/// What is being compared is about this visible, for each of red, green and blue.
const CHANNEL_WEIGHTS: Vec3 = Vec3::new(0.8, 1.0, 0.5);
/// A miss smaller than this, in weighted square roots, is a match.
const MATCH: f32 = 0.004;

/// Cyan, magenta, yellow and black coverage in red, green, blue and alpha.
pub fn separation_lut(inks: &PressInks) -> RgbaImage {
    let mut table = RgbaImage::new(LEVELS * LEVELS, LEVELS);
    table.par_chunks_mut(4 * (LEVELS * LEVELS) as usize).enumerate().for_each(|(green, row)| {
        // Each entry starts from its neighbour's answer, which is close.
        let mut guess = Vec3::ONE;
        for (x, texel) in (0..).zip(row.as_chunks_mut::<4>().0) {
            let root = Vec3::new((x % LEVELS) as f32, green as f32, (x / LEVELS) as f32) / (LEVELS - 1) as f32;
            let key;
            (guess, key) = inks.separate(root * root, guess);
            texel.copy_from_slice(&guess.extend(key).to_array().map(|coverage| (255.0 * coverage).round() as u8));
        }
    });
    table
}

impl PressInks {
    /// Takes the black that was asked for if the colour can be matched with it, or else the nearest amount that does best.
    fn separate(&self, target: Vec3, guess: Vec3) -> (Vec3, f32) {
        let solid = 1.0 - self.key.element_sum() / 3.0;
        let grey = ((1.0 - target.max_element()) / solid.max(1e-3)).min(1.0);
        // Near black, three inks alone cannot get dark enough, whatever was asked for.
        let mut key = grey * (self.black_generation + (1.0 - self.black_generation) * grey.powi(16));
        let (mut colors, mut miss) = self.solve(target, key, guess);
        let mut stride = 0.25;
        while miss > MATCH && stride > 0.01 {
            let mut tries = [key - stride, key + stride]
                .into_iter()
                .map(|key| key.clamp(0.0, 1.0))
                .map(|key| (key, self.solve(target, key, colors)));
            match tries.find(|(_, (_, tried_miss))| *tried_miss < miss - 1e-3) {
                Some(better) => (key, (colors, miss)) = better,
                None => stride *= 0.4,
            }
        }
        (colors, key)
    }

    /// The cyan, magenta and yellow that come nearest under this much black, and their miss.
    /// Gauss-Newton, with any ink that presses against 0 or 1 held there.
    fn solve(&self, target: Vec3, key: f32, mut colors: Vec3) -> (Vec3, f32) {
        // The slope of the square root, so that misses count as they are seen.
        let weights = 0.5 * CHANNEL_WEIGHTS / (target + 0.02).map(f32::sqrt);
        let filter = Vec3::ONE.lerp(self.key, key) * weights;
        let miss_at = |colors: Vec3| self.overprint(colors) * filter - target * weights;
        for _ in 0..8 {
            let miss = miss_at(colors);
            let mut slopes = Vec3::AXES.map(|ink| miss_at(colors + ink) - miss);
            for (ink, slope) in slopes.iter_mut().enumerate() {
                if colors[ink] == if slope.dot(miss) > 0.0 { 0.0 } else { 1.0 } {
                    *slope = Vec3::ZERO;
                }
            }
            let jacobian = Mat3::from_cols(slopes[0], slopes[1], slopes[2]);
            let step =
                (jacobian.transpose() * jacobian + Mat3::IDENTITY * 1e-5).inverse() * (jacobian.transpose() * miss);
            colors = (colors - if step.is_finite() { step } else { Vec3::ZERO }).clamp(Vec3::ZERO, Vec3::ONE);
            if step.length() < 2e-3 {
                break;
            }
        }
        (colors, miss_at(colors).length())
    }

    fn overprint(&self, colors: Vec3) -> Vec3 {
        let [a, b, c, d] = [0, 2, 4, 6].map(|at| self.primaries[at].lerp(self.primaries[at + 1], colors.x));
        a.lerp(b, colors.y).lerp(c.lerp(d, colors.y), colors.z)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_shader_expects_a_table_of_this_size() {
        let library = crate::shader::embedded::include("separation.glsl").unwrap().text;
        assert!(library.contains(&format!("TABLE_LEVELS = {}.0;", super::LEVELS)));
    }
}
