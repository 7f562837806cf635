//! A frame as plain data, for export: what each pass attaches, binds and draws.

use crate::gpu::{DrawCommand, LoadOp, SamplerDesc, ShaderModule};
use crate::render::config::Target;
use crate::render::frame::AttachmentPlan;
use crate::render::interface::{AlphaMode, FrameUniforms, INSTANCES};
use crate::render::look::Look;
use crate::render::renderer::Renderer;
use crate::render::resources::{DrawStateDesc, NEAREST_SAMPLER, stream_bytes};
use crate::render::visibility::PosedScene;
use anyhow::{Result, bail};
use image::RgbImage;
use std::collections::BTreeMap;

/// The one frame of a scene with one rigid, untextured mesh.
pub struct Capture {
    pub picture: RgbImage,
    pub uniforms: FrameUniforms,
    /// Each stream that a pass binds, by name.
    pub streams: BTreeMap<&'static str, Vec<u8>>,
    pub indices: Vec<u32>,
    /// Each image that a pass attaches or samples, with its sampler if it has one.
    pub targets: BTreeMap<&'static str, (Target, Option<SamplerDesc>)>,
    pub lut_sampler: SamplerDesc,
    pub passes: Vec<CapturedPass>,
}

pub struct CapturedPass {
    pub name: &'static str,
    pub color: Option<AttachmentPlan>,
    pub depth: Option<AttachmentPlan>,
    pub state: DrawStateDesc,
    /// What takes the place of the fragment shader for a material with holes, if the pass draws those.
    pub cutout_fragment: Option<ShaderModule>,
    pub draws: Vec<DrawCommand>,
}

impl Renderer {
    pub(crate) fn capture(&mut self, look: &Look) -> Result<Capture> {
        let picture = self.picture(look)?;
        let (resources, mesh) = (&look.resources, &self.scene().meshes[0]);
        let mut cutout = self.gpu_scene.variants[0].clone();
        cutout.features.alpha = AlphaMode::Mask;
        let (mut passes, mut streams, mut targets) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for (pass, steps) in resources.passes.iter().filter(|(_, steps)| !steps.is_empty()) {
            let ([step], [batch]) = (&resources.steps[steps.clone()], self.list.batches(steps.start)) else {
                bail!("the {} pass is not one plain batch with these settings", pass.name);
            };
            let state = resources.states.all[batch.state].desc.clone();
            for &stream in state.pipeline.streams.iter().filter(|stream| **stream != INSTANCES) {
                let mut bytes = [&mesh.vertices, &mesh.moved].map(|it| stream_bytes(it, stream)).concat();
                // A stream that the mesh lacks is still bound.
                bytes.resize((mesh.vertices.len() + mesh.moved.len()) * stream.stride(), 0);
                streams.insert(stream.name, bytes);
            }
            for it in step.attachments() {
                targets.entry(it.target.name).or_insert((it.target, None));
            }
            targets.extend(step.inputs.iter().map(|it| (it.target.name, (it.target, Some(it.sampler)))));
            let scope =
                resources.separate.scopes.iter().find(|scope| scope.steps == *steps).expect("a step has a scope");
            passes.push(CapturedPass {
                name: pass.name,
                color: scope.colors.iter().find(|it| it.load != LoadOp::DontCare).copied(),
                depth: scope.depth,
                state,
                cutout_fragment: step
                    .states(Some(&cutout), &resources.config)?
                    .pop()
                    .and_then(|it| it.pipeline.fragment),
                draws: self.list.draws()[batch.draws.clone()].to_vec(),
            });
        }
        let (_, updates) = PosedScene::new(&self.gpu_scene, look.params.animation, None);
        streams.extend(updates.into_iter().map(|instances| (INSTANCES.name, instances.bytes.to_vec())));
        Ok(Capture {
            picture,
            uniforms: self.list.uniforms,
            streams,
            indices: mesh.indices.clone(),
            targets,
            lut_sampler: NEAREST_SAMPLER,
            passes,
        })
    }
}
