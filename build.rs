//! Compiles `glsl/` to SPIR-V, and lists it and the presets for embedding.
#![allow(dead_code, unused_imports, missing_docs, reason = "the modules below are shared with the library")]

#[path = "src/error.rs"]
mod error;
#[path = "src/gpu/shader_layout.rs"]
mod gpu;
#[path = "src/render/interface.rs"]
mod interface;
#[path = "build/interface_glsl.rs"]
mod interface_glsl;
#[path = "src/param/mod.rs"]
mod param;
#[path = "src/shader"]
mod shader {
    pub mod compile;
    pub mod constants;
    pub mod header;
}

use anyhow::Result;
use shader::compile::{Mode, Source, compile, compile_style};
use shader::header::Header;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=glsl");
    println!("cargo::rerun-if-changed=assets/presets");
    println!("cargo::rerun-if-changed=assets/export");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut passes, styles) = (read_folder("glsl/passes")?, read_folder("glsl/styles")?);
    passes.extend(interface_glsl::files().map(|(name, text)| Source { name: format!("glsl/passes/{name}"), text }));
    let sources = [read_folder("glsl/lib")?, passes.clone(), styles.clone()].concat();
    let find = |name: &str| sources.iter().find(|source| file_name(source) == name).cloned();
    let includer = |name: &str, _: &str| find(name);
    let shared = find("shared.params").expect("it is among the styles");
    let shared = Header::parse(&shared.name, &shared.text, &[])?.params;

    let mut modules = Vec::new();
    let mut keep = |name: &str, words: Vec<u32>| -> Result<()> {
        let path = out.join(format!("{name}.spv"));
        fs::write(&path, bytemuck::cast_slice(&words))?;
        modules.push(format!("({name:?}, include_bytes!({path:?}))"));
        Ok(())
    };
    for entry in passes.iter().filter(|source| !source.name.ends_with(".glsl")) {
        if !entry.text.contains("inkpass:style") {
            keep(file_name(entry), compile(entry, &includer, Mode::Optimized)?)?;
            continue;
        }
        for (name, style) in styles.iter().filter_map(|it| Some((file_name(it).strip_suffix(".glsl")?, it))) {
            let header = Header::parse(&style.name, &style.text, &shared)?;
            keep(
                &format!("{name} {}", file_name(entry)),
                compile_style(entry, style, &header, &includer, Mode::Optimized)?,
            )?;
        }
    }

    let modules = format!("static MODULES: &[(&str, &[u8])] = &[{}];", modules.join(","));
    fs::write(out.join("shaders.rs"), text_table("SOURCES", &sources) + &modules)?;
    fs::write(out.join("presets.rs"), text_table("PRESETS", &read_folder("assets/presets")?))?;
    fs::write(out.join("templates.rs"), text_table("TEMPLATES", &read_folder("assets/export")?))?;
    Ok(())
}

fn file_name(source: &Source) -> &str {
    source.name.rsplit('/').next().unwrap_or_default()
}

/// The files in a folder and those within it, less editors' hidden and backup files.
fn read_folder(folder: &str) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(Path::new(folder))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !name.ends_with('~') {
            let name = format!("{folder}/{name}");
            if Path::new(&name).is_dir() {
                sources.extend(read_folder(&name)?);
            } else {
                sources.push(Source { text: fs::read_to_string(&name)?, name });
            }
        }
    }
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(sources)
}

fn text_table(name: &str, sources: &[Source]) -> String {
    let rows: Vec<String> = sources.iter().map(|Source { name, text }| format!("({name:?}, {text:?})")).collect();
    format!("static {name}: &[(&str, &str)] = &[{}];\n", rows.join(","))
}
