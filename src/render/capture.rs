//! A frame as plain data, for export: what each pass binds and draws.

use super::frame::Renderer;
use super::geometry::stream_bytes;
use super::interface::{FrameUniforms, INSTANCES};
use super::look::Look;
use super::placed::Posed;
use super::state::{Canvas, Phase, Plan};
use super::textures::{self, Table};
use crate::gpu::{Indirect, SamplerSpec};
use anyhow::{Result, ensure};
use image::RgbImage;
use std::collections::BTreeMap;

/// The one frame of a scene with one rigid, untextured mesh.
pub struct Capture {
    pub picture: RgbImage,
    pub canvas: Canvas,
    pub uniforms: FrameUniforms,
    /// Each stream that a pass binds, by name.
    pub streams: BTreeMap<&'static str, Vec<u8>>,
    pub indices: Vec<u32>,
    /// The passes that ran, by name.
    pub passes: BTreeMap<&'static str, (Plan, Vec<Indirect>)>,
    pub shadow_sampler: SamplerSpec,
    pub table_sampler: SamplerSpec,
}

impl Renderer {
    pub(crate) fn capture(&mut self, look: &Look) -> Result<Capture> {
        let picture = self.picture(look)?;
        let mesh = &self.model.scene.meshes[0];
        let (mut passes, mut streams) = (BTreeMap::new(), BTreeMap::new());
        for batch in &self.list.batches {
            let plan = &look.built.states[batch.state].plan;
            let name = match plan.phase {
                Phase::Shadow => "shadow",
                phase if phase < Phase::Hull => "main",
                _ => "outline",
            };
            let earlier = passes.insert(name, (plan.clone(), self.list.draws[batch.draws.clone()].to_vec()));
            ensure!(earlier.is_none() && !batch.mirrored, "a captured {name} pass must have one plain batch");
            for &stream in plan.pipeline.streams.iter().filter(|stream| **stream != INSTANCES) {
                let mut bytes = stream_bytes(&mesh.vertices, stream).into_owned();
                // A stream that the mesh lacks is still bound.
                bytes.resize(mesh.vertices.len() * stream.stride(), 0);
                streams.insert(stream.name, bytes);
            }
        }
        let (_, updates) = Posed::new(&self.model, look.shot.moment);
        streams.extend(updates.into_iter().map(|update| (update.stream.name, update.bytes)));
        Ok(Capture {
            picture,
            canvas: look.built.canvas,
            uniforms: self.list.uniforms,
            streams,
            indices: mesh.indices.clone(),
            passes,
            shadow_sampler: super::shadow::sampler_spec(self.gpu()),
            table_sampler: textures::sampler_spec(Table::SAMPLING),
        })
    }
}
