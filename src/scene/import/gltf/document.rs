//! The JSON of a glTF file and the bytes behind it.

use super::meshopt_view;
use crate::files::{decode_text, folder_of, read_limited};
use crate::scene::import::sidecars::Sidecars;
use crate::scene::limits;
use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::DVec3;
use gltf::json::root::Get;
use gltf::json::{self, Index, Root, Value};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// Extensions that a file may require: those that are read, and those that change neither geometry nor base colour.
const ACCEPTED: &[&str] = &[
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "VRM",
];
/// Optional ones that would change the picture, and what is drawn instead.
const PASSED_OVER: [(&str, &str); 5] = [
    ("KHR_animation_pointer", "what it animates stays still"),
    ("KHR_gaussian_splatting", "the splats are drawn as points"),
    ("KHR_materials_diffuse_transmission", "no light comes through from behind"),
    ("KHR_materials_iridescence", "the base colour is drawn"),
    ("KHR_materials_volume", "glass is thin, and has its base colour"),
];
/// Past this, a translation in 32 bits is rounded to half a thousandth.
const FAR: f32 = 4096.0;
/// A small file can ask for the same large accessor again and again.
const DECODED_BYTES: u64 = 16 << 30;

type FileRange = (Vec<u8>, Range<usize>);

pub struct Document {
    pub root: Root,
    /// For each node, what 32 bits lose of its translation. Empty if none is large.
    pub remainders: Vec<DVec3>,
    folder: PathBuf,
    sidecars: Sidecars,
    /// Each buffer is a range of a file's bytes, so that a GLB's is not copied. An error counts only if it is read.
    buffers: Vec<Result<FileRange, String>>,
    decompressed: Vec<OnceLock<Result<Vec<u8>, String>>>,
    decoded_bytes: AtomicU64,
}

/// An extension that the `gltf` crate has no type for.
macro_rules! extension {
    ($owner:expr, $name:expr) => {
        $owner.extensions.as_ref().and_then(|extensions| extensions.others.get($name))
    };
}
pub(super) use extension;

pub fn as_index<T>(value: &Value) -> Option<Index<T>> {
    Some(Index::new(value.as_u64()?.try_into().ok()?))
}

pub fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

pub fn as_numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let numbers: Option<Vec<f32>> = value.as_array()?.iter().map(|item| Some(item.as_f64()? as f32)).collect();
    numbers?.try_into().ok()
}

impl Document {
    pub fn open(path: &Path, sidecars: &Sidecars) -> Result<Self> {
        let bytes = read_limited(path, limits::FILE_BYTES)?;
        let ((root, remainders), binary) = if bytes.starts_with(b"glTF") {
            let length =
                bytes.get(8..12).map_or(0, |length| bytemuck::pod_read_unaligned::<u32>(length).to_le() as usize);
            ensure!(
                (20..=bytes.len()).contains(&length),
                "it is cut short or damaged: its header gives {length} bytes, and it has {}",
                bytes.len()
            );
            let glb = gltf::Glb::from_slice(&bytes[..length]).context("its chunks are damaged")?;
            let start = 20 + glb.json.len() + 8;
            (parse(&glb.json)?, glb.bin.map(|binary| start..start + binary.len()))
        } else {
            (parse(&bytes)?, None)
        };
        ensure!(root.asset.version.starts_with('2'), "it is glTF {}, and only glTF 2 is read", root.asset.version);
        refuse_required(root.extensions_required.iter().map(String::as_str))?;

        for uri in root.images.iter().filter_map(|image| image.uri.as_deref()).filter(|uri| !uri.starts_with("data:")) {
            sidecars.mention(folder_of(path), &uri_bytes(uri));
        }
        let decompressed = root.buffer_views.iter().map(|_| OnceLock::new()).collect();
        let mut document = Self {
            root,
            remainders,
            folder: folder_of(path).into(),
            sidecars: sidecars.clone(),
            buffers: Vec::new(),
            decompressed,
            decoded_bytes: 0.into(),
        };
        let mut binary = binary.map(|range| (bytes, range));
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            let loaded = match &buffer.uri {
                Some(uri) => {
                    document.read_uri(uri).with_context(|| format!("buffer {}", uri_name(uri, index))).map(|bytes| {
                        let all = 0..bytes.len();
                        (bytes, all)
                    })
                }
                None => binary.take().with_context(|| format!("buffer {index} has no data")),
            };
            document.buffers.push(loaded.map_err(|error| format!("{error:#}")));
        }
        Ok(document)
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default().to_lowercase();
        self.root.get(index).with_context(|| format!("it refers to {kind} {}, which does not exist", index.value()))
    }

    /// Counts memory that is about to be taken.
    pub fn spend(&self, bytes: u64) -> Result<()> {
        limits::check(
            self.decoded_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes,
            DECODED_BYTES,
            "bytes or more when decoded",
        )
    }

    /// A note for each extension in use that would show.
    pub fn passed_over(&self) -> impl Iterator<Item = String> {
        let in_use = PASSED_OVER.iter().filter(|(name, _)| self.root.extensions_used.iter().any(|used| used == name));
        in_use.map(|(name, instead)| format!("{name} is not read: {instead}"))
    }

    /// How many bytes its buffers hold.
    pub fn stored_bytes(&self) -> usize {
        self.buffers.iter().flatten().map(|(_, range)| range.len()).sum()
    }

    /// Some exporters leave a `%` in a file's name as it is.
    pub fn find_file(&self, uri: &str) -> Result<PathBuf> {
        let find = |name: &[u8]| self.sidecars.find(&self.folder, name);
        find(&uri_bytes(uri)).or_else(|error| find(uri.as_bytes()).map_err(|_| error))
    }

    pub fn read_uri(&self, uri: &str) -> Result<Vec<u8>> {
        let bytes = match data_url::DataUrl::process(uri) {
            Ok(data) => data.decode_to_vec().map_err(|_| anyhow!("its base64 is damaged"))?.0,
            Err(_) => Sidecars::read_found(&self.find_file(uri)?)?,
        };
        self.spend(bytes.len() as u64)?;
        Ok(bytes)
    }

    pub fn buffer_range(&self, buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
        let loaded =
            self.buffers.get(buffer).with_context(|| format!("it refers to buffer {buffer}, which does not exist"))?;
        let (bytes, range) = loaded.as_ref().map_err(|error| anyhow!("{error}"))?;
        let bytes = &bytes[range.clone()];
        let wanted = bytes.get(offset as usize..).and_then(|rest| rest.get(..length as usize));
        wanted.with_context(|| {
            let name = uri_name(self.root.buffers[buffer].uri.as_deref().unwrap_or("data:"), buffer);
            format!("buffer {name} is cut short: it has {} bytes, and a view needs {length} from {offset}", bytes.len())
        })
    }

    /// The bytes of a buffer view, decompressed if need be.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = self.get(index)?;
        let Some(packing) = extension!(view, "EXT_meshopt_compression").or(extension!(view, "KHR_meshopt_compression"))
        else {
            return self.buffer_range(
                view.buffer.value(),
                view.byte_offset.map_or(0, |offset| offset.0),
                view.byte_length.0,
            );
        };
        let number = |key: &str| meshopt_view::number(packing, key);
        let source =
            || self.buffer_range(number("buffer")? as usize, number("byteOffset").unwrap_or(0), number("byteLength")?);
        let unpack = || {
            let bytes = source().and_then(|source| meshopt_view::unpack(source, packing, |size| self.spend(size)));
            bytes.map_err(|error| format!("meshopt data: {error:#}"))
        };
        self.decompressed[index.value()].get_or_init(unpack).as_deref().map_err(|error| anyhow!("{error}"))
    }
}

/// A URI as messages give it. Embedded data goes by its index.
pub fn uri_name(uri: &str, index: usize) -> String {
    if uri.starts_with("data:") {
        index.to_string()
    } else {
        percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()
    }
}

fn refuse_required<'a>(required: impl Iterator<Item = &'a str>) -> Result<()> {
    let lacking: Vec<&str> =
        required.filter(|name| !ACCEPTED.iter().any(|accepted| name.starts_with(accepted))).collect();
    ensure!(lacking.is_empty(), "it requires the extension {}, which inkpass does not have", lacking.join(" and "));
    Ok(())
}

fn uri_bytes(uri: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(uri).collect()
}

fn parse(bytes: &[u8]) -> Result<(Root, Vec<DVec3>)> {
    let text = decode_text(bytes);
    let text = text.trim_end_matches('\0');
    let root = parse_root(text)?;
    let translation =
        |node: &json::Node| node.matrix.map(|it| [it[12], it[13], it[14]]).or(node.translation).unwrap_or_default();
    if root.nodes.iter().flat_map(translation).all(|number| number.abs() < FAR) {
        return Ok((root, Vec::new()));
    }
    #[derive(serde::Deserialize)]
    struct Exact {
        nodes: Vec<ExactNode>,
    }
    #[derive(serde::Deserialize)]
    struct ExactNode {
        matrix: Option<[f64; 16]>,
        translation: Option<[f64; 3]>,
    }
    let remainder = |node: ExactNode| {
        let exact = node.matrix.map_or(node.translation.unwrap_or_default().into(), |it| DVec3::from_slice(&it[12..]));
        exact - exact.as_vec3().as_dvec3()
    };
    Ok((root, serde_json::from_str::<Exact>(text)?.nodes.into_iter().map(remainder).collect()))
}

fn parse_root(text: &str) -> Result<Root> {
    let error = match serde_json::from_str(text) {
        Ok(root) => return Ok(root),
        Err(error) if error.is_eof() => bail!("its JSON is cut short"),
        Err(error) if error.is_syntax() => bail!("it is not valid JSON: {error}"),
        Err(error) => error,
    };
    // The crate's types demand two things that glTF does not: nodes in every scene, and a node for every channel.
    let mut loose: Value = serde_json::from_str(text)?;
    ensure!(loose["asset"]["version"] != "1.0", "it is glTF 1.0, and only glTF 2 is read");
    refuse_required(loose["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str))?;
    fn items<'a>(owner: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
        owner.get_mut(key)?.as_array_mut()
    }
    for scene in items(&mut loose, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channels in items(&mut loose, "animations").into_iter().flatten().filter_map(|clip| items(clip, "channels")) {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
    serde_json::from_value(loose).map_err(|_| anyhow!("it is not valid glTF: {error}"))
}
