//! The pipelines, images and rendering scopes for one set of settings on one scene.

use super::scopes::{self, Scope};
use crate::gpu::{CacheFlush, Image, ImageDesc, Probe, Sampler, SamplerDesc};
use crate::render::config::{RenderConfig, Target};
use crate::render::interface::{INSTANCES, STYLE_SLOTS};
use crate::render::passes::{PASSES, Pass, PassWork, Step};
use crate::render::resources::{Batching, DrawStateDesc, DrawStates, GpuScene, MaterialSets};
use crate::settings::GpuCache;
use anyhow::{Result, ensure};
use ash::vk::ImageUsageFlags;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub struct ViewResources {
    pub gpu_scene: Arc<GpuScene>,
    pub config: RenderConfig,
    /// Each pass that the settings do not skip, with its place among the steps.
    pub passes: Vec<(&'static Pass, Range<usize>)>,
    pub steps: Vec<Step>,
    pub states: DrawStates,
    pub material_sets: Arc<MaterialSets>,
    pub samplers: HashMap<SamplerDesc, Arc<Sampler>>,
    pub cache_flush: Option<Arc<CacheFlush>>,
    /// Each pass has scopes of its own, so that it can be timed.
    pub separate: FrameLayout,
    /// Passes that share attachments share a scope, as they would in an engine.
    pub merged: FrameLayout,
}

/// One way to record the frame.
pub struct FrameLayout {
    pub scopes: Vec<Scope>,
    pub images: HashMap<Target, Arc<Image>>,
}

impl ViewResources {
    /// Those whose `output_name` is the same share the image of their finished picture.
    pub fn new(gpu_scene: &Arc<GpuScene>, config: RenderConfig, output_name: &'static str) -> Result<Self> {
        check_limits(&config, gpu_scene.objects.len())?;
        let (mut passes, mut steps) = (Vec::new(), Vec::new());
        for &pass in PASSES {
            let start = steps.len();
            steps.extend(pass.steps(&config)?);
            if steps.len() > start || matches!(pass.work, PassWork::Pose { .. }) {
                passes.push((pass, start..steps.len()));
            }
        }
        let output = config.picture();
        let separate = scopes::plan(&steps, output, |step| passes.iter().any(|(_, own)| own.start == step));
        let merged = scopes::plan(&steps, output, |step| passes.iter().any(|(_, own)| *own == (step..step)));

        let images = |scopes: &[Scope]| {
            let attached =
                steps.iter().flat_map(Step::attachments).flat_map(|it| it.resolve.into_iter().chain([it.target]));
            let sampled = steps.iter().flat_map(|step| &step.inputs).map(|input| input.target);
            let image = |target: Target| {
                let usage = scopes::image_usage(&steps, scopes, target, output);
                let desc = ImageDesc { samples: target.samples, ..ImageDesc::new(target.size, target.format, usage) };
                Ok((target, gpu_scene.image(if target == output { output_name } else { target.name }, desc)?))
            };
            attached.chain(sampled).map(image).collect::<Result<HashMap<_, _>>>()
        };
        let merged = FrameLayout { images: images(&merged)?, scopes: merged };
        // A transient image can be stored like any other unless its memory is lazy, so mostly one set serves both.
        let is_lazy = |image: &Arc<Image>| {
            config.gpu.has_lazy_memory() && image.desc.usage.contains(ImageUsageFlags::TRANSIENT_ATTACHMENT)
        };
        let own_images = if merged.images.values().any(is_lazy) { images(&separate)? } else { merged.images.clone() };
        let separate = FrameLayout { images: own_images, scopes: separate };

        let samplers =
            steps.iter().flat_map(|step| &step.inputs).map(|it| Ok((it.sampler, gpu_scene.sampler(it.sampler)?)));
        let samplers = samplers.collect::<Result<_>>()?;
        let material_sets = gpu_scene.textures.sets(&config.gpu, &gpu_scene.layout, config.anisotropy)?;
        let states = draw_states(gpu_scene, &config, &steps)?;
        Ok(Self {
            cache_flush: (config.common().gpu_cache == GpuCache::Cold).then(|| gpu_scene.cache_flush()).transpose()?,
            gpu_scene: gpu_scene.clone(),
            config,
            passes,
            steps,
            states,
            material_sets,
            samplers,
            separate,
            merged,
        })
    }

    pub fn layout(&self, probe: Probe) -> &FrameLayout {
        if probe == Probe::FreeRunning { &self.merged } else { &self.separate }
    }

    /// The finished picture, whichever way it was drawn.
    pub fn output(&self) -> &Arc<Image> {
        &self.merged.images[&self.config.picture()]
    }
}

fn check_limits(config: &RenderConfig, objects: usize) -> Result<()> {
    let (RenderConfig { size: [width, height], samples, .. }, device, limits) =
        (config, config.gpu.info(), config.gpu.limits());
    ensure!(
        device.samples.contains(samples),
        "msaa cannot be {samples} on {}; it has {:?}",
        device.name,
        device.samples
    );
    let most = limits.max_framebuffer_width.min(limits.max_framebuffer_height);
    ensure!(
        *width.max(height) <= most,
        "size cannot be {width}x{height} on {}; its limit is {most} a side",
        device.name
    );
    let (count, most) = (config.cascades.count, most / config.cascades.tiles()[0]);
    ensure!(
        config.shadow_size <= most,
        "shadow.size cannot be over {most} on {} with shadow.cascades={count}",
        device.name
    );
    let most = limits.max_storage_buffer_range as usize / INSTANCES.stride();
    ensure!(
        !config.is_deferred() || objects <= most,
        "pipeline=deferred takes at most {most} objects on {}",
        device.name
    );
    let has_slots = config.settings.materials.len() < STYLE_SLOTS || !(config.is_deferred() || config.keeps_surfaces());
    ensure!(has_slots, "with these settings, fewer than {STYLE_SLOTS} materials can have settings of their own");
    Ok(())
}

/// Materials that a step draws alike share a state, and so a batch.
fn draw_states(gpu_scene: &GpuScene, config: &RenderConfig, steps: &[Step]) -> Result<DrawStates> {
    let (mut descs, mut batching, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    let mut style_sets = Vec::new();
    let mut of_material = vec![Vec::new(); gpu_scene.variants.len()];
    for (index, step) in steps.iter().enumerate() {
        let mut add = |desc: DrawStateDesc| {
            let style_set = style_sets.iter().position(|known| *known == desc.style_set).unwrap_or_else(|| {
                style_sets.push(desc.style_set.clone());
                style_sets.len() - 1
            });
            let constants = bytemuck::bytes_of(&desc.constants).to_vec();
            let pipeline = desc.pipeline.clone();
            let key = (index, desc.layer, desc.primitives, pipeline, desc.cull, constants, desc.textures, style_set);
            *known.entry(key).or_insert_with(|| {
                batching.push(Batching::new(&desc, index, step.view));
                descs.push(desc);
                descs.len() as u32 - 1
            })
        };
        for (material, own) in gpu_scene.variants.iter().zip(&mut of_material) {
            own.extend(step.states(Some(material), config)?.into_iter().map(&mut add));
        }
        for desc in step.states(None, config)? {
            add(desc);
        }
    }
    Ok(DrawStates { all: gpu_scene.draw_states(descs)?, batching, of_material })
}
