//! The images that a frame is drawn into.

use super::interface::{COLOR_FORMAT, SHADOW_FORMAT};
use super::model::Model;
use super::state::Canvas;
use crate::gpu::{Image, ImageSpec};
use anyhow::{Result, ensure};
use ash::vk::ImageUsageFlags as Usage;
use std::sync::Arc;

pub struct Targets {
    /// The finished picture.
    pub output: Arc<Image>,
    /// What the passes draw into first, with more than one sample.
    pub multisampled: Option<Arc<Image>>,
    pub depth: Option<Arc<Image>>,
    /// One texel that is bound but never read, if there is no shadow pass.
    pub shadow_map: Arc<Image>,
}

impl Targets {
    /// Looks whose `output_name` is the same share their output.
    pub fn new(model: &Model, canvas: &Canvas, output_name: &'static str) -> Result<Self> {
        let (Canvas { size: size @ [width, height], samples, .. }, device, limits) =
            (*canvas, model.gpu.info(), model.gpu.limits());
        ensure!(
            device.samples.contains(&samples),
            "msaa cannot be {samples} on {}; it has {:?}",
            device.name,
            device.samples
        );
        let most = limits.max_framebuffer_width.min(limits.max_framebuffer_height);
        ensure!(
            width.max(height) <= most,
            "size cannot be {width}x{height} on {}; its limit is {most} a side",
            device.name
        );
        ensure!(canvas.shadow_size <= most, "shadow.size cannot be over {most} on {}", device.name);

        let image = |name: &'static str, spec: ImageSpec| {
            model.caches.images.get_or_make(&(name, spec), || Image::new(&model.gpu, name, spec))
        };
        let color =
            ImageSpec::new(size, COLOR_FORMAT, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let depth = |format| ImageSpec { samples, ..ImageSpec::new(size, format, Usage::DEPTH_STENCIL_ATTACHMENT) };
        let shadow = ImageSpec::new(
            [canvas.shadow_size.max(1); 2],
            SHADOW_FORMAT,
            Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
        );
        Ok(Self {
            output: image(output_name, color)?,
            multisampled: (samples > 1)
                .then(|| image("the multisampled picture", ImageSpec { samples, ..color }))
                .transpose()?,
            depth: canvas.depth_format.map(|format| image("the depth buffer", depth(format))).transpose()?,
            shadow_map: image("the shadow map", shadow)?,
        })
    }

    pub fn color(&self) -> &Image {
        self.multisampled.as_ref().unwrap_or(&self.output)
    }
}
