//! What a pass says of itself.

use crate::gpu::{BindingDesc, Blend, Buffer, CommandBuffer, SamplerDesc};
use crate::render::config::{RenderConfig, Target};
use crate::render::interface::{DEPTH_INPUT, SURFACE_INPUT};
use crate::render::resources::{DrawStateDesc, MaterialVariant, NEAREST_SAMPLER, Skinning, ViewKind};
use crate::settings::{Show, Styled};
use anyhow::Result;
use ash::vk;

/// One timed part of the frame.
pub struct Pass {
    /// Of its timing, its debug label and its exported files.
    pub name: &'static str,
    /// In charts and debuggers, as sRGB.
    pub color: [u8; 3],
    pub work: PassWork,
}

pub enum PassWork {
    /// Commands outside any rendering scope, in the frames whose pose has changed.
    Pose { is_needed: fn(&PoseUpload<'_>) -> bool, record: fn(&CommandBuffer, &PoseUpload<'_>) },
    Render {
        /// What its cost mostly follows.
        unit: CostUnit,
        /// Gives no steps where the settings skip the pass.
        steps: fn(&RenderConfig) -> Result<Vec<Step>>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostUnit {
    Triangle,
    Pixel,
}

/// A new pose, staged and waiting to be copied.
pub struct PoseUpload<'a> {
    pub staging: &'a Buffer,
    pub copies: Vec<(&'a Buffer, vk::BufferCopy)>,
    pub skinning: Option<&'a Skinning>,
}

/// The ways in which a step draws a material: none, if it leaves it out.
pub type MaterialStates = fn(&MaterialVariant, &Styled, &RenderConfig) -> Result<Vec<DrawStateDesc>>;

/// Draws into one set of attachments. Whether they are cleared, loaded or stored follows from the steps around it.
#[derive(Clone, Default)]
pub struct Step {
    pub colors: Vec<Attachment>,
    pub depth: Option<Attachment>,
    pub inputs: Vec<Input>,
    pub view: ViewKind,
    pub materials: Option<MaterialStates>,
    /// Draws that need no mesh.
    pub procedural: Vec<DrawStateDesc>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    pub target: Target,
    pub access: Access,
    pub resolve: Option<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    /// Draws over what earlier steps left, or if there were none, over this value.
    DrawOver([f32; 4]),
    /// Writes every pixel.
    Overwrite,
    /// Only keeps it bound, so as to share a scope with a step that writes it.
    Idle,
}

/// An image that shaders sample.
#[derive(Clone, Copy)]
pub struct Input {
    pub binding: BindingDesc,
    pub target: Target,
    pub sampler: SamplerDesc,
}

impl Attachment {
    pub fn new(target: Target, clear: [f32; 4]) -> Self {
        Self { target, access: Access::DrawOver(clear), resolve: None }
    }

    pub fn overwritten(target: Target) -> Self {
        Self { target, access: Access::Overwrite, resolve: None }
    }

    /// The colour that the camera's passes share.
    pub fn color(config: &RenderConfig) -> Self {
        let is_bare = config.common().show == Show::Overdraw || config.is_transparent();
        Self::new(config.color(), if is_bare { [0.0; 4] } else { config.common().paper.extend(1.0).into() })
    }

    /// The same, with the surface target if a later pass reads that.
    pub fn shaded_colors(config: &RenderConfig) -> Vec<Self> {
        [Self::color(config)]
            .into_iter()
            .chain(config.keeps_surfaces().then(|| Self::new(config.surfaces(), [0.0; 4])))
            .collect()
    }

    /// The depth that the camera's passes share.
    pub fn depth(config: &RenderConfig) -> Option<Self> {
        Some(Self::new(config.depth()?, [0.0; 4]))
    }
}

impl Input {
    /// One that is fetched, and never filtered.
    pub fn texels(binding: BindingDesc, target: Target) -> Self {
        Self { binding, target, sampler: NEAREST_SAMPLER }
    }

    /// What `glsl/passes/screen_space.glsl` reads.
    pub fn depth_and_surfaces(config: &RenderConfig) -> Vec<Self> {
        let depth = config.depth().map(|depth| Self::texels(DEPTH_INPUT, depth));
        depth.into_iter().chain([Self::texels(SURFACE_INPUT, config.surfaces())]).collect()
    }
}

impl Pass {
    pub fn steps(&self, config: &RenderConfig) -> Result<Vec<Step>> {
        match self.work {
            PassWork::Pose { .. } => Ok(Vec::new()),
            PassWork::Render { steps, .. } => steps(config),
        }
    }

    pub fn cost_unit(&self) -> Option<CostUnit> {
        if let PassWork::Render { unit, .. } = self.work { Some(unit) } else { None }
    }
}

impl Step {
    pub fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.colors.iter().chain(&self.depth)
    }

    pub fn draws_nothing(&self) -> bool {
        self.materials.is_none() && self.procedural.is_empty()
    }

    /// Its states for a material, or with `None` its procedural ones, ready to be made into pipelines.
    pub fn states(&self, material: Option<&MaterialVariant>, config: &RenderConfig) -> Result<Vec<DrawStateDesc>> {
        let mut states = match (material, self.materials) {
            (Some(material), Some(states)) => states(material, config.settings.for_material(&material.name), config)?,
            (Some(_), None) => Vec::new(),
            (None, _) => self.procedural.clone(),
        };
        for DrawStateDesc { pipeline, .. } in &mut states {
            pipeline.color_formats = self.colors.iter().map(|it| it.target.format).collect();
            pipeline.depth_format = self.depth.map(|it| it.target.format);
            pipeline.samples = self.attachments().map(|it| it.target.samples).max().unwrap_or(1);
            if self.colors.iter().any(|it| it.access == Access::Idle) {
                (pipeline.blend, pipeline.writes_other_colors) = (Blend::NoColor, false);
            }
        }
        Ok(states)
    }
}
