//! Image files: their formats, orientation and colour spaces.

use crate::support::model::{Model, data_uri};
use crate::support::pixels::{BLUE, GREEN, RED, at, encoded, patches};
use crate::support::{Folder, Studio, head_on};
use image::{DynamicImage, ImageEncoder, ImageFormat, RgbImage};
use moxcms::ColorProfile;

fn unlit(name: &str, bytes: Vec<u8>) -> image::RgbImage {
    Studio::new(Folder::new().load(name, bytes)).draw("style=unlit paper=#0000ff")
}

#[test]
fn an_image_comes_through_unchanged_at_its_own_size() {
    let noise =
        image::RgbImage::from_fn(67, 41, |x, y| image::Rgb([x * 37 + y, y * 91, x * y].map(|value| value as u8)));
    assert_eq!(unlit("a.png", encoded(noise.clone(), ImageFormat::Png)), noise);
    assert_eq!(unlit("a.webp", encoded(noise.clone(), ImageFormat::WebP)), noise);
    assert_eq!(unlit("misnamed.JPG", encoded(DynamicImage::from(noise.clone()).into_rgb16(), ImageFormat::Png)), noise);
}

#[test]
fn alpha_lets_the_paper_through() {
    let grey = image::GrayAlphaImage::from_fn(2, 1, |x, _| image::LumaA([90, 255 * x as u8]));
    assert_eq!(unlit("a.png", encoded(grey, ImageFormat::Png)).into_raw(), [BLUE, [90; 3]].concat());
}

#[test]
fn exif_orientation_is_applied() {
    let jpeg = encoded(DynamicImage::from(patches(&[RED, GREEN], 16)).into_rgb8(), ImageFormat::Jpeg);
    let turn_clockwise = b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let picture = unlit("a.jpg", [&jpeg[..2], turn_clockwise, &jpeg[2..]].concat());
    assert!(picture.dimensions() == (16, 32) && picture[(8, 4)][0] > 240 && picture[(8, 28)][1] > 240);
}

#[test]
fn cmyk_and_progressive_jpegs_have_their_colours() {
    let fixtures = [&include_bytes!("../fixtures/cmyk.jpg")[..], include_bytes!("../fixtures/progressive.jpg")];
    for picture in fixtures.map(|bytes| unlit("a.jpg", bytes.to_vec())) {
        assert!(
            picture[(4, 4)].0.iter().zip([200u8, 100, 50]).all(|(got, wanted)| got.abs_diff(wanted) <= 4),
            "{:?}",
            picture[(4, 4)]
        );
    }
}

fn flat(color: [u8; 3]) -> RgbImage {
    RgbImage::from_pixel(16, 16, image::Rgb(color))
}

#[track_caller]
fn assert_near(got: [u8; 3], wanted: [u8; 3], within: u8) {
    assert!(got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= within), "{got:?} for {wanted:?}");
}

#[test]
fn tga_bmp_tiff_and_dds_are_read() {
    let picture = DynamicImage::from(patches(&[RED, GREEN], 4)).into_rgb8();
    for (name, format) in [("a.tga", ImageFormat::Tga), ("a.bmp", ImageFormat::Bmp), ("a.tif", ImageFormat::Tiff)] {
        assert_eq!(unlit(name, encoded(picture.clone(), format)), picture, "{name}");
    }
    // One DXT1 block, whose every texel takes its first colour.
    let mut header = [0u32; 32];
    header[..6].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x8_1007, 4, 4, 8]);
    header[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    assert_eq!(unlit("a.dds", bytemuck::cast_slice(&[&header[..], &[0x07E0, 0]].concat()).into())[(1, 1)].0, GREEN);
}

#[test]
fn a_profile_is_followed_except_in_a_gltf() {
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    encoder.set_icc_profile(ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    flat([60, 160, 200]).write_with_encoder(encoder).unwrap();
    // By the published matrix from Display P3 to sRGB.
    assert_near(unlit("a.png", bytes.clone())[(8, 8)].0, [0, 163, 204], 1);
    assert_eq!(at(&head_on(Model::textured(&data_uri(&bytes)).scene(), ""), 0.0, 0.0), [60, 160, 200]);
}

#[test]
fn an_srgb_profile_changes_nothing_and_a_damaged_one_is_named() {
    let noise = RgbImage::from_fn(64, 64, |x, y| image::Rgb([x * 37 + y, y * 91, x * y].map(|value| value as u8)));
    for (profile, notes) in [(ColorProfile::new_srgb().encode().unwrap(), 0), (vec![7; 300], 1)] {
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(profile).unwrap();
        noise.write_with_encoder(encoder).unwrap();
        assert!(Folder::new().load("a.png", &bytes).notes.len() == notes && unlit("a.png", bytes) == noise);
    }
}

#[test]
fn a_pngs_gamma_is_followed_in_all_of_its_bits() {
    for (gamma, stored, wanted) in [(1.0, 100u16, 5), (1.0, 32768, 188), (1.0 / 2.2, 20 * 257, 20)] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.set_source_gamma(png::ScaledFloat::new(gamma));
        encoder.write_header().unwrap().write_image_data(&stored.to_be_bytes()).unwrap();
        assert_near(unlit("a.png", bytes)[(0, 0)].0, [wanted; 3], 1);
    }
}

/// A press whose cyan, magenta and yellow do nothing, and whose bare paper is a mid grey.
fn grey_press() -> Vec<u8> {
    let ramp: Vec<u8> = (0..=255).collect();
    let identity = [1u32, 0, 0, 0, 1, 0, 0, 0, 1].map(|it| (it << 16).to_be_bytes());
    let grid = [[128, 128, 128], [0, 128, 128]].as_flattened().repeat(8);
    let table =
        [b"mft1\0\0\0\0\x04\x03\x02\0", identity.as_flattened(), &ramp.repeat(4), &grid, &ramp.repeat(3)].concat();
    let mut header = [0; 128];
    header[..4].copy_from_slice(&(144 + table.len() as u32).to_be_bytes());
    header[8..24].copy_from_slice(b"\x02\x40\0\0prtrCMYKLab ");
    header[36..40].copy_from_slice(b"acsp");
    [&header[..], &[0, 0, 0, 1], b"A2B0", &144u32.to_be_bytes(), &(table.len() as u32).to_be_bytes(), &table].concat()
}

#[test]
fn a_cmyk_jpeg_is_printed_on_its_own_press() {
    let (jpeg, profile) = (include_bytes!("../fixtures/cmyk.jpg"), grey_press());
    let length = (16 + profile.len() as u16).to_be_bytes();
    let tagged = [&jpeg[..2], b"\xFF\xE2", &length, b"ICC_PROFILE\0\x01\x01", &profile, &jpeg[2..]].concat();
    let [red, green, blue] = unlit("a.jpg", tagged)[(4, 4)].0;
    assert!((85..125).contains(&green) && red.abs_diff(blue) < 4, "{red} {green} {blue}");
}

#[test]
fn a_jpeg_that_lacks_only_its_end_marker_is_whole() {
    let jpeg = encoded(flat([0, 200, 0]), ImageFormat::Jpeg);
    assert_near(unlit("a.jpg", jpeg[..jpeg.len() - 2].into())[(15, 15)].0, [0, 200, 0], 3);
}

#[test]
fn what_is_written_is_tagged_as_srgb() {
    let folder = Folder::new();
    folder.succeeds("inkpass render --size 8x8 -o a.png");
    let bytes = std::fs::read(folder.path("a.png")).unwrap();
    assert!(png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().info().srgb.is_some());
}
