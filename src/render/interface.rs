//! What the host shares with the shaders. `glsl/passes/interface.glsl` and `vertex.glsl` are the other side,
//! and a test holds the two together.

use crate::gpu::{Gpu, Layout, Stream};
use crate::shader::constants::Scalar;
use anyhow::Result;
use ash::vk::{self, DescriptorType, Format};
use glam::{Mat4, Vec3, Vec4};

/// A member of a struct that shaders read.
pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub floats: usize,
}

/// Declares a struct of floats together with a list of its members, for the test and for export.
macro_rules! shared_struct {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name { $(pub $field: $kind,)* }

        impl $name {
            pub const FIELDS: &[Field] =
                &[$(Field { name: stringify!($field), offset: std::mem::offset_of!($name, $field), floats: size_of::<$kind>() / 4 },)*];
        }
    };
}

shared_struct! {
    /// The uniform block.
    FrameUniforms { to_clip: Mat4, to_shadow: Mat4, eye: Vec4, ahead: Vec4, light: Vec4, viewport: Vec4, shadow_area: Vec4, }
}
shared_struct! {
    /// The push constants. Each map is a 2x2 matrix, then an offset, a UV set and a strength.
    MaterialConstants { base_map: [Vec4; 2], normal_map: [Vec4; 2], emission_map: [Vec4; 2], color: Vec4, outline: Vec4, }
}
shared_struct! {
    /// One element of the instance stream.
    InstanceData { row_x: Vec4, row_y: Vec4, row_z: Vec4, base_color: Vec4, anchor: Vec4, }
}

pub const FRAME_SET: u32 = 0;
pub const MATERIAL_SET: u32 = 1;
pub const TABLE_SET: u32 = 2;
const TEXTURE: DescriptorType = DescriptorType::COMBINED_IMAGE_SAMPLER;
pub const SETS: [&[DescriptorType]; 3] = [&[DescriptorType::UNIFORM_BUFFER, TEXTURE], &[TEXTURE; 3], &[TEXTURE]];
pub const BINDING_NAMES: [&[&str]; 3] =
    [&["frame", "shadow_map"], &["base_texture", "normal_texture", "emission_texture"], &["table_texture"]];

pub fn layout(gpu: &Gpu) -> Result<Layout> {
    Layout::new(gpu, &SETS, size_of::<MaterialConstants>())
}

const fn vertex_stream(name: &'static str, location: u32, format: Format, attribute_bytes: u32) -> Stream {
    Stream { name, location, format, attribute_bytes, attributes: 1, per_instance: false }
}

pub const INSTANCES: Stream = Stream {
    name: "instances",
    location: 0,
    format: Format::R32G32B32A32_SFLOAT,
    attribute_bytes: 16,
    attributes: 5,
    per_instance: true,
};
pub const POSITIONS: Stream = vertex_stream("positions", 5, Format::R32G32B32_SFLOAT, 12);
pub const NORMALS: Stream = vertex_stream("normals", 6, Format::A2B10G10R10_UNORM_PACK32, 4);
pub const WELDED: Stream = vertex_stream("welded_normals", 6, Format::A2B10G10R10_UNORM_PACK32, 4);
pub const COLORS: Stream = vertex_stream("colors", 7, Format::R16G16B16A16_UNORM, 8);
pub const FIRST_UVS: Stream = vertex_stream("first_uvs", 8, Format::R32G32_SFLOAT, 8);
pub const SECOND_UVS: Stream = vertex_stream("second_uvs", 9, Format::R32G32_SFLOAT, 8);

/// A vector within the cube from -1 to 1, in ten bits a component.
pub fn pack_direction(vector: Vec3) -> u32 {
    let steps = (vector.clamp(Vec3::NEG_ONE, Vec3::ONE) * 511.5 + 512.0).as_uvec3();
    steps.x | steps.y << 10 | steps.z << 20
}

pub const COLOR_FORMAT: Format = Format::R8G8B8A8_SRGB;
/// The one depth format that every device has. It halves the shadow pass's writes, and a fitted map needs no more.
pub const SHADOW_FORMAT: Format = Format::D16_UNORM;

pub fn depth_format(gpu: &Gpu) -> Format {
    let is_usable = |format: &Format| gpu.supports(*format, vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
    [Format::D32_SFLOAT, Format::X8_D24_UNORM_PACK32].into_iter().find(is_usable).unwrap_or(Format::D16_UNORM)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    #[default]
    Lit,
    Unlit,
    Picture,
    Ground,
    /// Points and lines.
    Stroke,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    #[default]
    Picture,
    Normals,
    Overdraw,
    Shadow,
}

/// The specialization constants that come before a style's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Features {
    pub texture: bool,
    pub normal_map: bool,
    pub emission: bool,
    pub vertex_color: bool,
    pub normals: bool,
    pub uv: bool,
    pub magnified: bool,
    pub follows_offsets: bool,
    pub alpha: AlphaMode,
    pub role: Role,
    pub shadow_taps: i32,
    pub show: Show,
    pub scale: f32,
    pub paper: Vec3,
}

impl Features {
    /// By constant id.
    pub fn constants(&self) -> [(&'static str, Scalar); crate::shader::constants::FIRST_PARAM_ID as usize] {
        use Scalar::{Bool, Float, Int};
        [
            ("HAS_TEXTURE", Bool(self.texture)),
            ("HAS_NORMAL_MAP", Bool(self.normal_map)),
            ("HAS_EMISSION", Bool(self.emission)),
            ("HAS_VERTEX_COLOR", Bool(self.vertex_color)),
            ("HAS_NORMALS", Bool(self.normals)),
            ("HAS_UV", Bool(self.uv)),
            ("MAGNIFIED", Bool(self.magnified)),
            ("FOLLOWS_OFFSETS", Bool(self.follows_offsets)),
            ("ALPHA_MODE", Int(self.alpha as i32)),
            ("ROLE", Int(self.role as i32)),
            ("SHADOW_TAPS", Int(self.shadow_taps)),
            ("SHOW", Int(self.show as i32)),
            ("SCALE", Float(self.scale)),
            ("PAPER_R", Float(self.paper.x)),
            ("PAPER_G", Float(self.paper.y)),
            ("PAPER_B", Float(self.paper.z)),
        ]
    }

    pub fn bits(&self) -> Vec<u32> {
        self.constants().iter().map(|(_, scalar)| scalar.bits()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::{compile::compile, embedded};
    use spirv_cross2::reflect::{DecorationValue, ResourceType, TypeInner};
    use spirv_cross2::{Compiler, Module, targets};

    fn reflect(name: &str) -> Compiler<targets::None> {
        let words = compile(&embedded::source(name).unwrap(), &|name, _| embedded::include(name), false).unwrap();
        Compiler::new(Module::from_words(&words)).unwrap()
    }

    #[test]
    fn structs_match_the_spirv() {
        let compiler = reflect("passes/main.vert");
        let blocks = [
            (ResourceType::UniformBuffer, FrameUniforms::FIELDS, size_of::<FrameUniforms>()),
            (ResourceType::PushConstant, MaterialConstants::FIELDS, size_of::<MaterialConstants>()),
        ];
        for (kind, fields, size) in blocks {
            let block = compiler.shader_resources().unwrap().resources_for_type(kind).unwrap().next().unwrap();
            let TypeInner::Struct(layout) = compiler.type_description(block.base_type_id).unwrap().inner else {
                panic!()
            };
            let theirs: Vec<_> = layout
                .members
                .iter()
                .map(|it| (it.name.as_ref().unwrap().to_string(), it.offset as usize, it.size))
                .collect();
            let ours: Vec<_> = fields.iter().map(|it| (it.name.to_string(), it.offset, 4 * it.floats)).collect();
            assert_eq!((theirs, layout.size), (ours, size));
        }
        let inputs: Vec<_> =
            compiler.shader_resources().unwrap().resources_for_type(ResourceType::StageInput).unwrap().collect();
        for field in InstanceData::FIELDS {
            let input = inputs.iter().find(|input| input.name == field.name).unwrap();
            let location = compiler.decoration(input.id, spirv::Decoration::Location).unwrap();
            assert_eq!(location, Some(DecorationValue::Literal(field.offset as u32 / 16)));
        }
    }

    #[test]
    fn constants_match_the_spirv() {
        let compiler = reflect("passes/main.vert");
        let declared = compiler.specialization_constants().unwrap();
        let mut theirs: Vec<_> =
            declared.map(|it| (it.constant_id, compiler.name(it.id).unwrap().unwrap().to_string())).collect();
        theirs.sort();
        let ours: Vec<_> =
            (0..).zip(Features::default().constants()).map(|(id, (name, _))| (id, name.to_string())).collect();
        assert_eq!(theirs, ours);
    }
}
