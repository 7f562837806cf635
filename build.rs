//! Compiles `glsl/` to SPIR-V, and lists it and the presets for embedding.
#![allow(dead_code, unused_imports, missing_docs, reason = "the modules below are shared with the library")]

#[path = "src/shader/compile.rs"]
mod compile;
#[path = "src/shader/constants.rs"]
mod constants;
#[path = "src/shader/header.rs"]
mod header;
#[path = "src/param/mod.rs"]
mod param;

use anyhow::Result;
use compile::{Source, compile, compile_style};
use header::Header;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=glsl");
    println!("cargo::rerun-if-changed=assets/presets");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let includer =
        |name: &str, _: &str| ["lib", "passes"].iter().find_map(|folder| read(&format!("glsl/{folder}/{name}")).ok());

    let mut modules = Vec::new();
    let mut keep = |name: &str, words: Vec<u32>| -> Result<()> {
        let path = out.join(format!("{name}.spv"));
        fs::write(&path, words.into_iter().flat_map(u32::to_ne_bytes).collect::<Vec<u8>>())?;
        modules.push(format!("({name:?}, include_bytes!({path:?}))"));
        Ok(())
    };
    let entry = read("glsl/passes/main.frag")?;
    for path in list("glsl/passes")?.iter().filter(|path| !path.ends_with(".glsl") && **path != entry.name) {
        keep(path.trim_start_matches("glsl/passes/"), compile(&read(path)?, &includer, true)?)?;
    }
    let shared = read("glsl/styles/shared.params")?;
    let shared = Header::parse(&shared.name, &shared.text, &[])?.params;
    for path in list("glsl/styles")?.iter().filter(|path| path.ends_with(".glsl")) {
        let style = read(path)?;
        let header = Header::parse(path, &style.text, &shared)?;
        let name = path.trim_start_matches("glsl/styles/").trim_end_matches(".glsl");
        keep(name, compile_style(&entry, &style, &header, &includer, true)?)?;
    }

    let sources = text_table("SOURCES", &[list("glsl/lib")?, list("glsl/passes")?, list("glsl/styles")?].concat())?;
    fs::write(
        out.join("shaders.rs"),
        format!("{sources}static MODULES: &[(&str, &[u8])] = &[{}];", modules.join(",")),
    )?;
    fs::write(out.join("presets.rs"), text_table("PRESETS", &list("assets/presets")?)?)?;
    Ok(())
}

fn read(path: &str) -> Result<Source> {
    Ok(Source { name: path.into(), text: fs::read_to_string(path)? })
}

/// The files in a folder, less editors' hidden and backup files.
fn list(folder: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(Path::new(folder))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !name.ends_with('~') {
            paths.push(format!("{folder}/{name}"));
        }
    }
    paths.sort();
    Ok(paths)
}

fn text_table(name: &str, paths: &[String]) -> Result<String> {
    let rows: Vec<String> =
        paths.iter().map(|path| Ok(format!("({path:?}, {:?})", read(path)?.text))).collect::<Result<_>>()?;
    Ok(format!("static {name}: &[(&str, &str)] = &[{}];\n", rows.join(",")))
}
