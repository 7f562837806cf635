//! meshopt compression of buffer views.

use crate::scene::limits;
use anyhow::{Context, Result, bail, ensure};
use bytemuck::{cast_slice_mut, pod_collect_to_vec};
use gltf::json::Value;

/// The most that a byte of meshopt data can unpack to.
const MAX_MESHOPT_RATIO: u64 = 1 << 14;

pub fn number(packing: &Value, key: &str) -> Result<u64> {
    packing[key].as_u64().with_context(|| format!("it has no {key}"))
}

/// Unpacks `source` as `packing` describes. `spend` is told of the memory before it is taken.
pub fn unpack(source: &[u8], packing: &Value, spend: impl FnOnce(u64) -> Result<()>) -> Result<Vec<u8>> {
    let (count, stride) = (number(packing, "count")?, number(packing, "byteStride")?);
    let size = count.saturating_mul(stride);
    ensure!(size <= source.len() as u64 * MAX_MESHOPT_RATIO, "its count of {count} is larger than its data holds");
    limits::check(count, 3 * limits::TRIANGLES, "elements")?;
    spend(size)?;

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
