//! The `godot` target: a project with materials, a post-process and a script that applies them.

use super::folder::Files;
use super::functions::{FOR_MODELS, FOR_PICTURES, library, translate};
use super::job::Job;
use super::translate::Language;
use super::{pictures, templates};
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

const MATERIALS: [&str; 4] = ["surface", "hull", "post", "check"];

pub fn files(job: &Job<'_>) -> Result<Files> {
    let (translation, _) = translate(job, Language::Godot, &[FOR_PICTURES, FOR_MODELS].concat())?;
    let mut files = pictures::in_bands(job)?;
    files.insert(format!("{}.gdshaderinc", job.name), library(job, &translation)?.into());

    // As resources, they load with no import step, which would also alter the table's transparent texels.
    let images = job.images()?;
    for (name, image) in &images {
        let facts = json!({ "size": image.dimensions(), "base64": BASE64_STANDARD.encode(image.as_raw()) });
        files.insert(format!("{name}.tres"), job.fill("godot_image", facts)?.into());
    }
    for shader in MATERIALS {
        let facts = json!({ "shader": shader, "images": images.iter().map(|(name, _)| name).collect::<Vec<_>>() });
        files.insert(format!("{shader}.tres"), job.fill("godot_material", facts)?.into());
    }
    for name in templates::in_folder("godot") {
        files.insert(name.into(), job.fill(&format!("godot/{name}"), json!({}))?.into());
    }
    Ok(files)
}
