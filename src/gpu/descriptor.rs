//! Samplers, the pipeline layout and descriptor sets.

use super::device::Owned;
use super::error::Explain;
use super::usage::Usage;
use super::{BindingDesc, Buffer, Gpu, Image};
use anyhow::{Result, ensure};
use ash::vk;
use std::sync::Arc;

pub const BOTH_STAGES: vk::ShaderStageFlags =
    vk::ShaderStageFlags::from_raw(vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerDesc {
    pub magnify: vk::Filter,
    pub minify: vk::Filter,
    pub mipmaps: Option<vk::SamplerMipmapMode>,
    pub wrap: [vk::SamplerAddressMode; 2],
    pub compare: Option<vk::CompareOp>,
    /// 1 for none, and at most `Gpu::most_anisotropy`.
    pub anisotropy: u32,
}

pub struct Sampler(Owned<vk::Sampler>);

impl Sampler {
    pub fn new(gpu: &Gpu, desc: SamplerDesc) -> Result<Self> {
        let most = gpu.most_anisotropy();
        ensure!(desc.anisotropy <= most, "anisotropy cannot be over {most} on {}", gpu.info().name);
        let info = (vk::SamplerCreateInfo::default().mag_filter(desc.magnify).min_filter(desc.minify))
            .mipmap_mode(desc.mipmaps.unwrap_or(vk::SamplerMipmapMode::NEAREST))
            // The specification's recipe for no mipmaps that still tells magnifying from minifying.
            .max_lod(if desc.mipmaps.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
            .address_mode_u(desc.wrap[0])
            .address_mode_v(desc.wrap[1])
            .anisotropy_enable(desc.anisotropy > 1)
            .max_anisotropy(desc.anisotropy as f32)
            .compare_enable(desc.compare.is_some())
            .compare_op(desc.compare.unwrap_or_default());
        // SAFETY: plain creation, and anisotropy is on wherever the device has it.
        gpu.own(unsafe { gpu.0.raw.create_sampler(&info, None) }, "a sampler", ash::Device::destroy_sampler).map(Self)
    }
}

pub struct PipelineLayout {
    pub(super) handle: Owned<vk::PipelineLayout>,
    sets: Vec<(Owned<vk::DescriptorSetLayout>, Vec<vk::DescriptorType>)>,
}

impl PipelineLayout {
    pub fn new(gpu: &Gpu, bindings: &[BindingDesc], stages: vk::ShaderStageFlags, push_bytes: usize) -> Result<Self> {
        let device = &gpu.0.raw;
        let set_layout = |set: u32| {
            let binding = |it: &BindingDesc| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(it.binding)
                    .descriptor_type(it.kind)
                    .descriptor_count(1)
                    .stage_flags(stages)
            };
            let own: Vec<_> = bindings.iter().filter(|it| it.set == set).map(binding).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&own);
            // SAFETY: plain creation, from locals.
            let made = unsafe { device.create_descriptor_set_layout(&info, None) };
            let types = own.iter().map(|it| it.descriptor_type).collect();
            Ok((gpu.own(made, "a descriptor set layout", ash::Device::destroy_descriptor_set_layout)?, types))
        };
        let last_set = bindings.iter().map(|it| it.set).max().unwrap_or(0);
        let sets: Vec<_> = (0..=last_set).map(set_layout).collect::<Result<_>>()?;
        let raw_sets: Vec<_> = sets.iter().map(|(layout, _)| layout.raw).collect();
        let push = Vec::from_iter(
            (push_bytes > 0).then(|| vk::PushConstantRange::default().stage_flags(stages).size(push_bytes as u32)),
        );
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&raw_sets).push_constant_ranges(&push);
        // SAFETY: plain creation; the set layouts are kept with it.
        let made = unsafe { device.create_pipeline_layout(&info, None) };
        Ok(Self { handle: gpu.own(made, "the pipeline layout", ash::Device::destroy_pipeline_layout)?, sets })
    }

    /// Makes `count` descriptor sets for set number `index`, from one pool.
    pub fn allocate(&self, index: u32, count: usize) -> Result<Vec<DescriptorSet>> {
        let (gpu, (layout, types)) = (&self.handle.gpu, &self.sets[index as usize]);
        let sizes: Vec<_> =
            types.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: count as u32 }).collect();
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(count as u32).pool_sizes(&sizes);
        let layouts = vec![layout.raw; count];
        // SAFETY: the pool is sized for exactly these sets, and each of them keeps it alive.
        unsafe {
            let pool = Arc::new(gpu.own(
                gpu.0.raw.create_descriptor_pool(&pool, None),
                "a descriptor pool",
                ash::Device::destroy_descriptor_pool,
            )?);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw).set_layouts(&layouts);
            let sets = gpu.0.raw.allocate_descriptor_sets(&info).trying_to("allocate descriptor sets")?;
            Ok(sets.into_iter().map(|raw| DescriptorSet { raw, index, pool: pool.clone() }).collect())
        }
    }
}

/// What one binding of a set holds.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// A uniform or a storage buffer.
    Buffer(&'a Buffer),
    Texture(&'a Image, &'a Sampler),
}

pub struct DescriptorSet {
    pub(super) raw: vk::DescriptorSet,
    pub(super) index: u32,
    pool: Arc<Owned<vk::DescriptorPool>>,
}

impl DescriptorSet {
    /// No running submission may be using the set.
    pub fn write<'a>(&mut self, bindings: impl IntoIterator<Item = (BindingDesc, Binding<'a>)>) {
        for (place, binding) in bindings {
            assert_eq!(place.set, self.index);
            let write = vk::WriteDescriptorSet::default().dst_set(self.raw).dst_binding(place.binding);
            let (buffer, image);
            let write = match binding {
                Binding::Buffer(whole) => {
                    let range = whole.size.min(self.pool.gpu.limits().max_storage_buffer_range as usize);
                    buffer = [vk::DescriptorBufferInfo::default().buffer(whole.handle.raw).range(range as u64)];
                    write.descriptor_type(place.kind).buffer_info(&buffer)
                }
                Binding::Texture(texture, sampler) => {
                    let image_layout = Usage::Sampled.layout();
                    image = [vk::DescriptorImageInfo {
                        sampler: sampler.0.raw,
                        image_view: texture.view.raw,
                        image_layout,
                    }];
                    write.descriptor_type(place.kind).image_info(&image)
                }
            };
            // SAFETY: the set is borrowed exclusively, and all handles are alive.
            unsafe { self.pool.gpu.0.raw.update_descriptor_sets(&[write], &[]) };
        }
    }
}
