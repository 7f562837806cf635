//! Colour management: from the space that a file names to sRGB.

use anyhow::{Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, RgbImage};
use moxcms::{
    Chromaticity, CicpProfile, ColorPrimaries, ColorProfile, DataColorSpace, Layout, MatrixCoefficients,
    TransformOptions,
};
use rayon::prelude::*;

/// In pixels.
const BATCH: usize = 1 << 14;

/// `None` for sRGB.
pub fn read(decoder: &mut impl ImageDecoder, bytes: &[u8], format: ImageFormat) -> Result<Option<ColorProfile>> {
    let png =
        (format == ImageFormat::Png).then(|| png::Decoder::new(std::io::Cursor::new(bytes)).read_info().ok()).flatten();
    let png = png.as_ref().map(png::Reader::info);
    // In the order of PNG's specification.
    Ok(match (png.and_then(|it| it.coding_independent_code_points), decoder.icc_profile().ok().flatten()) {
        (Some(codes), _) => Some(ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: codes.color_primaries.try_into()?,
            transfer_characteristics: codes.transfer_function.try_into()?,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        })),
        (None, Some(icc)) => Some(ColorProfile::new_from_slice(&icc)?),
        (None, None) => png.filter(|it| it.srgb.is_none()).and_then(of_gamma_and_primaries),
    })
}

fn of_gamma_and_primaries(png: &png::Info<'_>) -> Option<ColorProfile> {
    let mut profile = ColorProfile::new_srgb();
    // Encoders write a gamma of 2.2 to mean sRGB.
    let gamma =
        png.gama_chunk.map(|it| 1.0 / it.into_value()).filter(|it| (0.1..10.0).contains(it) && (it - 2.2).abs() > 0.03);
    if let Some(gamma) = gamma {
        [profile.red_trc, profile.green_trc, profile.blue_trc] =
            [(); 3].map(|()| Some(moxcms::curve_from_gamma(gamma)));
    }
    let chromaticities = png.chrm_chunk.map(|it| {
        [it.white, it.red, it.green, it.blue].map(|(x, y)| Chromaticity::new(x.into_value(), y.into_value()))
    });
    let is_srgb = |all: &[Chromaticity; 4]| {
        let usual = [(0.3127, 0.329), (0.64, 0.33), (0.3, 0.6), (0.15, 0.06)];
        all.iter().zip(usual).all(|(it, (x, y))| (it.x - x).hypot(it.y - y) < 0.002)
    };
    let other = chromaticities.filter(|all| !is_srgb(all) && all.iter().all(|it| it.y > 0.0));
    if let Some([white, red, green, blue]) = other {
        profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    }
    profile.cicp = None;
    (gamma.is_some() || other.is_some()).then_some(profile)
}

pub fn is_cmyk(profile: &ColorProfile) -> bool {
    profile.color_space == DataColorSpace::Cmyk
}

/// Sixteen-bit values are converted before they are rounded to eight.
pub fn to_srgb(image: &mut DynamicImage, mut profile: ColorProfile) -> Result<()> {
    if profile.color_space == DataColorSpace::Gray {
        let curve = profile.gray_trc;
        profile = ColorProfile::new_srgb();
        [profile.red_trc, profile.green_trc, profile.blue_trc] = [(); 3].map(|()| curve.clone());
        profile.cicp = None;
    }
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let narrow = profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, options)?;
    // Most profiles are sRGB's own, and converting by those would only add rounding.
    let probes = [[200, 40, 40, 255], [40, 200, 40, 255], [40, 40, 200, 255], [12, 12, 12, 255], [128; 4]];
    let mut converted = probes;
    narrow.transform(probes.as_flattened(), converted.as_flattened_mut())?;
    if probes.as_flattened().iter().zip(converted.as_flattened()).all(|(before, after)| before.abs_diff(*after) <= 1) {
        return Ok(());
    }
    *image = if image.color().bytes_per_pixel() > image.color().channel_count() {
        let (wide, mut pixels) =
            (profile.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, options)?, image.to_rgba16());
        pixels.par_chunks_mut(4 * BATCH).try_for_each(|it| wide.transform(&Vec::from(&*it), it))?;
        pixels.into()
    } else {
        let mut pixels = image.to_rgba8();
        pixels.par_chunks_mut(4 * BATCH).try_for_each(|it| narrow.transform(&Vec::from(&*it), it))?;
        pixels.into()
    };
    Ok(())
}

pub fn from_inks(image: &mut DynamicImage, inks: &[u8], profile: &ColorProfile) -> Result<()> {
    let (srgb, mut pixels) = (ColorProfile::new_srgb(), RgbImage::new(image.width(), image.height()));
    ensure!(3 * inks.len() == 4 * pixels.len(), "it does not have four inks");
    let transform = profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, TransformOptions::default())?;
    let batches = inks.par_chunks(4 * BATCH).zip(pixels.par_chunks_mut(3 * BATCH));
    batches.try_for_each(|(from, to)| transform.transform(from, to))?;
    *image = pixels.into();
    Ok(())
}
