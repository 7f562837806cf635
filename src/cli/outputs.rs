//! The files that a command writes. None may replace an input, another output, or a file of another kind.

use super::terminal::{printable, reserve_stdout, write_stdout};
use crate::files::{FileId, check_writable, write_whole};
use anyhow::{Result, bail, ensure};
use std::collections::HashMap;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

const STDOUT: &str = "/dev/stdout";

/// What an output holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Picture,
    Report,
    /// An export keeps its own record of what it may replace.
    Export,
}

/// Outputs that are known to be writable and distinct.
pub struct Outputs(HashMap<FileId, PathBuf>);

pub fn is_stdout(path: &Path) -> bool {
    ["-", STDOUT, "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path.as_os_str() == *name)
}

impl Outputs {
    /// Call before the work starts.
    pub fn check<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>, content: Content) -> Result<Self> {
        let mut outputs = HashMap::new();
        for path in paths {
            let path = path.as_ref();
            if is_stdout(path) {
                let is_unreadable = content == Content::Picture && std::io::stdout().is_terminal();
                ensure!(!is_unreadable, "cannot write a PNG to a terminal; pipe it, or name a file");
                reserve_stdout();
            } else {
                check_writable(path)?;
                match (content, kind_of(path)) {
                    (Content::Export, _) | (Content::Picture, Some(IMAGE)) | (_, None) => {}
                    (_, Some(kind)) => bail!("will not replace {}: it is {kind}", path.display()),
                }
            }
            let id = FileId::of(if is_stdout(path) { Path::new(STDOUT) } else { path });
            if let Some(other) = outputs.insert(id, path.to_owned()).filter(|_| path != "/dev/null") {
                bail!("{} is named twice as an output, once as {}", path.display(), other.display());
            }
        }
        Ok(Self(outputs))
    }

    /// Fails if an output is one of these files.
    pub fn protect<P: AsRef<Path>>(&self, inputs: impl IntoIterator<Item = P>) -> Result<()> {
        for input in inputs {
            if let Some(output) = self.0.get(&FileId::of(input.as_ref())) {
                bail!("will not write {}: it is the input {}", output.display(), input.as_ref().display());
            }
        }
        Ok(())
    }
}

/// Writes to a file, or to stdout for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if !is_stdout(path) {
        write_whole(path, bytes)
    } else if std::io::stdout().is_terminal() {
        write_stdout(printable(&String::from_utf8_lossy(bytes).replace("\r\n", "\n")).as_bytes())
    } else {
        write_stdout(bytes)
    }
}

const IMAGE: &str = "an image";
/// Each kind of source file, with its extensions and the bytes that it may start with.
const KINDS: [(&str, &str, &[&[u8]]); 5] = [
    ("a model", "gltf glb vrm obj ply stl fbx blend dae usd usdz", &[b"glTF", b"ply\n", b"ply\r", b"solid "]),
    ("part of a model", "mtl bin", &[b"newmtl "]),
    (
        IMAGE,
        "png jpg jpeg webp ktx2 tga bmp tif tiff dds gif exr hdr",
        &[b"\x89PNG", b"\xFF\xD8\xFF", b"RIFF", b"\xABKTX"],
    ),
    ("a shader", "glsl frag vert comp spv hlsl wgsl essl", &[b"#version", b"//!", b"\x03\x02\x23\x07"]),
    ("a preset", "toml", &[]),
];

/// What an existing file plainly is. `bench --json model.glb` is more likely a slip than a wish.
fn kind_of(path: &Path) -> Option<&'static str> {
    let real = path.canonicalize().ok().filter(|real| real.is_file())?;
    let extension = real.extension().unwrap_or_default();
    let mut start = Vec::new();
    // A file that cannot be read is still judged by its name.
    let _ = std::fs::File::open(&real).and_then(|file| file.take(16).read_to_end(&mut start));
    let by_content = KINDS.iter().find(|(.., magics)| magics.iter().any(|magic| start.starts_with(magic)));
    let by_name =
        || KINDS.iter().find(|(_, names, _)| names.split(' ').any(|name| extension.eq_ignore_ascii_case(name)));
    by_content.or_else(by_name).map(|(kind, ..)| *kind)
}
