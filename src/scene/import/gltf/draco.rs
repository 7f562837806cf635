//! Draco compression.

use super::accessor::normalizer;
use super::document::{Document, as_index};
use anyhow::{Context, Result, anyhow};
use draco_core::{DecoderBuffer, MeshDecoder};
use gltf::json::{Accessor, Value};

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
