//! The `mpv` target: one user shader, with its images inside.

use super::folder::Files;
use super::functions::{FOR_PICTURES, translate};
use super::job::{Job, TABLE};
use super::pictures;
use super::translate::Language;
use crate::scene::linear_texels;
use anyhow::Result;
use image::RgbaImage;
use serde_json::json;

pub fn files(job: &Job<'_>) -> Result<Files> {
    let (translation, _) = translate(job, Language::Hook, FOR_PICTURES)?;
    let described = |(name, image): (String, RgbaImage)| {
        let (size, is_table) = (image.dimensions(), name == TABLE);
        // A hook's textures cannot be sRGB.
        let bytes = if is_table { image.into_raw() } else { linear_texels(&image) };
        json!({ "name": format!("{}_{name}", job.name), "size": size, "is_table": is_table, "hex": hex::encode(bytes) })
    };
    let images: Vec<_> = job.images()?.into_iter().map(described).collect();
    let mut files = pictures::flat(job)?;
    let hook = job.fill("mpv/hook", json!({ "code": translation.text(), "images": images }))?;
    files.insert(format!("{}.hook", job.name), hook.into());
    files.insert("README.md".into(), job.fill("mpv/README.md", json!({}))?.into());
    Ok(files)
}
