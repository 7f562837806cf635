//! meshopt and Draco compression.

use super::accessor::normalizer;
use super::document::{Document, as_index};
use crate::scene::limits;
use anyhow::{Context, Result, anyhow, bail, ensure};
use bytemuck::{cast_slice_mut, pod_collect_to_vec};
use draco_core::{DecoderBuffer, MeshDecoder};
use gltf::json::{Accessor, Value};

/// The most that a byte of meshopt data can unpack to.
const MAX_MESHOPT_RATIO: u64 = 1 << 14;

/// Unpacks the buffer view that `packing` describes.
pub fn meshopt_view(document: &Document, packing: &Value) -> Result<Vec<u8>> {
    let number = |key: &str| packing[key].as_u64().with_context(|| format!("it has no {key}"));
    let source =
        document.buffer_range(number("buffer")? as usize, number("byteOffset").unwrap_or(0), number("byteLength")?)?;
    let (count, stride) = (number("count")?, number("byteStride")?);
    let size = count.saturating_mul(stride);
    ensure!(size <= source.len() as u64 * MAX_MESHOPT_RATIO, "its count of {count} is larger than its data holds");
    limits::check(count, 3 * limits::TRIANGLES, "elements")?;
    document.spend(size)?;

    let count = count as usize;
    let mut words = match (packing["mode"].as_str().unwrap_or_default(), stride) {
        ("ATTRIBUTES", _) => vertex_words(source, count, stride)?,
        ("TRIANGLES", 2) if count.is_multiple_of(3) => {
            return Ok(pod_collect_to_vec(&meshopt::decode_index_buffer::<u16>(source, count)?));
        }
        ("TRIANGLES", 4) if count.is_multiple_of(3) => {
            return Ok(pod_collect_to_vec(&meshopt::decode_index_buffer::<u32>(source, count)?));
        }
        ("INDICES", 2) => return Ok(pod_collect_to_vec(&meshopt::decode_index_sequence::<u16>(source, count)?)),
        ("INDICES", 4) => return Ok(pod_collect_to_vec(&meshopt::decode_index_sequence::<u32>(source, count)?)),
        (mode, _) => bail!("mode '{mode}' cannot have {count} elements of {stride} bytes"),
    };
    match (packing["filter"].as_str().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<i8>(cast_slice_mut(&mut words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<i16>(cast_slice_mut(&mut words)),
        (filter, _) => bail!("filter '{filter}' cannot have a stride of {stride}"),
    }
    Ok(pod_collect_to_vec(&words))
}

/// The safe decoder takes the stride as a type, so there is one for each stride.
fn vertex_words(source: &[u8], count: usize, stride: u64) -> Result<Vec<u32>> {
    macro_rules! by_words {
        ($($words:literal)*) => {
            match stride {
                $(_ if stride == 4 * $words => meshopt::decode_vertex_buffer::<[u32; $words]>(source, count)?.into_flattened(),)*
                _ => bail!("its stride of {stride} is not a multiple of 4 up to 128"),
            }
        };
    }
    Ok(by_words!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32))
}

/// A decoded Draco primitive.
pub struct Draco<'a> {
    mesh: draco_core::Mesh,
    attribute_ids: &'a Value,
}

impl<'a> Draco<'a> {
    pub fn decode(document: &Document, packing: &'a Value) -> Result<Self> {
        let bytes = document.view(as_index(&packing["bufferView"]).context("its Draco data has no buffer view")?)?;
        let mut mesh = draco_core::Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes), &mut mesh);
        decoded.map_err(|error| anyhow!("its Draco data is damaged: {error}"))?;
        Ok(Self { mesh, attribute_ids: &packing["attributes"] })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|corner| corner.0).collect()
    }

    /// The attribute called `name`, if it is among those compressed. A colour without alpha gets 1.
    pub fn floats<const N: usize>(&self, name: &str, accessor: &Accessor) -> Option<Vec<[f32; N]>> {
        let attribute = self.mesh.attribute_by_unique_id(self.attribute_ids[name].as_u64()? as u32)?;
        let width = usize::from(attribute.num_components()).clamp(1, N);
        let convert = normalizer(accessor);
        let numbers = attribute.read_f32s(self.mesh.num_points(), width);
        let element =
            |stored: &[f32]| std::array::from_fn(|at| stored.get(at).map_or(1.0, |&number| convert(number.into())));
        Some(numbers.chunks_exact(width).map(element).collect())
    }
}
