//! What every way of drawing a material's outline starts from.

use crate::gpu::Blend;
use crate::render::config::RenderConfig;
use crate::render::interface::Features;
use crate::render::resources::{DrawStateDesc, Hull, MaterialVariant};
use crate::scene::OutlineWidth;
use crate::settings::{Show, Styled};
use glam::{Vec3, Vec4, Vec4Swizzles};

/// The `outline.width` at which a toon material's own width is drawn as it is.
const USUAL_WIDTH: f32 = 2.0;

/// In the order in which they are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Edges,
    Hull,
    /// The unseen backs of one-sided sheets, in depth only, so that their hulls stay hidden behind them.
    SheetBacks,
    SheetHull,
}

pub struct Pen {
    /// As `MaterialConstants::outline`.
    pub shape: Vec4,
    pub features: Features,
    color: Vec3,
    is_overdraw: bool,
}

impl Pen {
    /// `None` if the material has no outline.
    pub fn new(material: &MaterialVariant, styled: &Styled, config: &RenderConfig) -> Option<Self> {
        let own = &styled.common;
        let asked = material.outline_width.map(|width| match width {
            OutlineWidth::World(length) => length / config.pixel_size,
            OutlineWidth::ShareOfHeight(share) => share * config.size[1] as f32,
        });
        let share =
            asked.map_or(1.0, |it| if it > 0.0 { it.clamp(1.0, 64.0) / (USUAL_WIDTH * own.scale) } else { 0.0 });
        let shape = Vec4::new(share * own.outline_width, own.outline_slip.x, own.outline_slip.y, own.outline_warp);
        let Features { scale, show, .. } = config.features(Features::default());
        (material.is_surface() && material.hull != Hull::Modelled && shape.x > 0.0).then(|| Self {
            shape,
            features: Features { follows_offsets: shape.yzw() != Vec3::ZERO, scale, show, ..Features::default() },
            color: config.outline_color(styled),
            is_overdraw: config.common().show == Show::Overdraw,
        })
    }

    pub fn draws(&self, mut state: DrawStateDesc, layer: Layer, blend: Blend) -> DrawStateDesc {
        state.pipeline.blend = if self.is_overdraw { Blend::Add } else { blend };
        state.constants.color = self.color.extend(state.constants.color.w);
        state.constants.outline = self.shape;
        // A corner's welded normal is up to twice as long, and the warp runs in both axes.
        let margin = self.features.scale * (2.0 * self.shape.x + self.shape.yz().length() + 1.5 * self.shape.w);
        DrawStateDesc { layer: layer as u8, margin, ..state }
    }
}
