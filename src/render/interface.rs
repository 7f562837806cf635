//! The one source of what the host shares with the shaders: constants, bindings, structs and vertex locations.
//! The build script writes the GLSL side from this file.

use crate::gpu::{BindingDesc, Stream};
use crate::shader::constants::Scalar;
use ash::vk::{DescriptorType, Format};
use glam::{Mat4, UVec4, Vec3, Vec4};

/// A member of a struct that shaders read.
pub struct Field {
    pub name: &'static str,
    #[allow(dead_code, reason = "only the build script reads it")]
    pub glsl_type: &'static str,
    pub offset: usize,
    pub floats: usize,
}

trait GlslType {
    const NAME: &str;
}

impl GlslType for Vec4 {
    const NAME: &str = "vec4";
}

impl GlslType for UVec4 {
    const NAME: &str = "uvec4";
}

/// One for each light.
impl GlslType for [Vec4; 8] {
    const NAME: &str = "vec4[8]";
}

impl GlslType for Mat4 {
    const NAME: &str = "mat4";
}

/// Every member is a multiple of 16 bytes, so C's layout is also std140's and std430's.
macro_rules! shared_structs {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name { $($(#[$field_doc])* pub $field: $kind,)* }

        impl GlslType for $name {
            const NAME: &str = stringify!($name);
        }

        impl $name {
            #[allow(dead_code, reason = "some are read only by the build script")]
            pub const FIELDS: &[Field] = &[$(Field {
                name: stringify!($field),
                glsl_type: <$kind>::NAME,
                offset: std::mem::offset_of!($name, $field),
                floats: size_of::<$kind>() / 4,
            },)*];
        }
    )*};
}

shared_structs! {
    /// The uniform block `frame`. The matrices take positions relative to the eye, which stay precise far from the origin.
    FrameUniforms {
        view_proj: Mat4,
        shadow_view_proj: Mat4,
        /// xyz: in the world. w: 1 for perspective, 0 for orthographic.
        eye: Vec4,
        /// xyz: the camera's axis. w: a pixel's size where clip w is 1.
        forward: Vec4,
        /// xyz: toward the light. w: a shadow texel's size.
        light: Vec4,
        /// xy: size in pixels. z: samples a pixel. w: a tile's width over that of the finer cascade in it.
        viewport: Vec4,
        /// xy: the share of the shadow map in use. zw: the same, less a texel.
        shadow_area: Vec4,
        /// xyz: the ground's least corner, relative to the eye.
        ground_corner: Vec4,
        /// xyz: from there to its greatest.
        ground_size: Vec4,
        /// The subject's bounding sphere, which the ground's pattern moves with.
        ground_anchor: Vec4,
        inverse_view_proj: Mat4,
        /// A column for each cascade. x: the scale, and yz: the offset, from the coarsest one's UV to its own. w: its texel's size.
        shadow_cascades: Mat4,
        /// xyz: the way that the most ambient light comes from.
        fill: Vec4,
        /// xyz: what was subtracted from a file's coordinates to keep them small.
        origin: Vec4,
        /// The key first. xyz: its position relative to the eye if w is 1, or the direction toward it if w is 0.
        light_places: [Vec4; 8],
        /// rgb: colour times intensity. w: one over its range squared.
        light_powers: [Vec4; 8],
        /// A spot's strength is the dot product of this with the direction toward it and 1.
        light_cones: [Vec4; 8],
        /// `shadow_view_proj`, on to the map's UV and depth.
        shadow_lookup: Mat4,
    }
    /// Where a texture's coordinates come from.
    UvMap {
        /// A 2x2 matrix, by columns.
        linear: Vec4,
        /// xy: offset. z: which UV set. w: a normal map's strength.
        shift: Vec4,
    }
    /// The push constants, `material`.
    MaterialConstants {
        base_map: UvMap,
        normal_map: UvMap,
        emission_map: UvMap,
        /// rgb: emission in the main pass, and ink in the outline pass. a: the alpha cutoff.
        color: Vec4,
        /// In the outline pass, in pixels: width, slip in yz, and warp. In the main pass, a toon material's colour in
        /// the shade, and what its ambient light is multiplied by.
        outline: Vec4,
    }
    /// One element of the instance stream.
    InstanceData {
        /// Object to world, by rows.
        row_x: Vec4,
        row_y: Vec4,
        row_z: Vec4,
        base_color: Vec4,
        /// The object's bounding sphere in the world.
        anchor: Vec4,
    }
    /// One element of the edge buffer. `scene::Edge` describes the members.
    EdgeData {
        vertices: UVec4,
        /// x: line room. y: silhouette room. z: degrees. w: the first winding plus four times the second.
        shape: Vec4,
    }
    /// A vertex before it is skinned.
    RestVertex {
        position: Vec4,
        /// Its normal, welded normal and tangent, packed as their streams are.
        directions: UVec4,
    }
    InfluenceData {
        joints: UVec4,
        weights: Vec4,
    }
    /// An affine transform, by rows.
    JointData {
        row_x: Vec4,
        row_y: Vec4,
        row_z: Vec4,
    }
    /// The vertices that one workgroup skins.
    SkinningJob {
        /// x: the first rest vertex. y: the first in the streams. z: how many. w: a bit each if they have normals and tangents.
        vertices: UVec4,
        /// x: the first influence. y: how many sets a vertex has. z: the skin's first joint.
        /// w: a joint that leads from the world to the instance's space.
        skin: UVec4,
    }
}

/// The uniforms, and the images that earlier passes drew.
pub const FRAME_SET: u32 = 0;
pub const MATERIAL_SET: u32 = 1;
pub const STYLE_SET: u32 = 2;

const fn sampler(set: u32, binding: u32, glsl_type: &'static str, name: &'static str) -> BindingDesc {
    BindingDesc { set, binding, name, kind: DescriptorType::COMBINED_IMAGE_SAMPLER, glsl_type }
}

pub const FRAME: BindingDesc =
    BindingDesc { set: FRAME_SET, binding: 0, name: "frame", kind: DescriptorType::UNIFORM_BUFFER, glsl_type: "Frame" };
pub const SHADOW_MAP: BindingDesc = sampler(FRAME_SET, 1, "sampler2DShadow", "shadow_map");
pub const BASE_TEXTURE: BindingDesc = sampler(MATERIAL_SET, 0, "sampler2D", "base_texture");
pub const NORMAL_TEXTURE: BindingDesc = sampler(MATERIAL_SET, 1, "sampler2D", "normal_texture");
pub const EMISSION_TEXTURE: BindingDesc = sampler(MATERIAL_SET, 2, "sampler2D", "emission_texture");
pub const TABLE_TEXTURE: BindingDesc = sampler(STYLE_SET, 0, "sampler2D", "table_texture");
/// Those of the default frame, which an export describes.
pub const BASIC_BINDINGS: [BindingDesc; 6] =
    [FRAME, SHADOW_MAP, BASE_TEXTURE, NORMAL_TEXTURE, EMISSION_TEXTURE, TABLE_TEXTURE];

pub const STYLE_TEXTURES: [BindingDesc; 6] = [
    sampler(STYLE_SET, 1, "sampler2D", "pass_texture_0"),
    sampler(STYLE_SET, 2, "sampler2D", "pass_texture_1"),
    sampler(STYLE_SET, 3, "sampler2D", "pass_texture_2"),
    sampler(STYLE_SET, 4, "sampler2D", "pass_texture_3"),
    sampler(STYLE_SET, 5, "sampler2D", "pass_texture_4"),
    sampler(STYLE_SET, 6, "sampler2D", "pass_texture_5"),
];

/// A binding whose type each shader declares for itself. The name is a macro for its `layout`.
const fn open(set: u32, binding: u32, kind: DescriptorType, name: &'static str) -> BindingDesc {
    BindingDesc { set, binding, name, kind, glsl_type: "" }
}

const fn input(binding: u32, name: &'static str) -> BindingDesc {
    open(FRAME_SET, binding, DescriptorType::COMBINED_IMAGE_SAMPLER, name)
}

const fn block(binding: u32, name: &'static str) -> BindingDesc {
    open(STYLE_SET, binding, DescriptorType::UNIFORM_BUFFER, name)
}

pub const COLOR_INPUT: BindingDesc = input(2, "PASS_COLOR_INPUT");
pub const DEPTH_INPUT: BindingDesc = input(3, "PASS_DEPTH_INPUT");
pub const SURFACE_INPUT: BindingDesc = input(4, "PASS_SURFACE_INPUT");
pub const UV_INPUT: BindingDesc = input(5, "PASS_UV_INPUT");
pub const SEED_INPUT: BindingDesc = input(6, "PASS_SEED_INPUT");
/// The instance stream again, for passes that draw no mesh.
pub const INSTANCE_BUFFER: BindingDesc = open(FRAME_SET, 7, DescriptorType::STORAGE_BUFFER, "PASS_INSTANCES");
/// For a shader that reads four vertices at once.
pub const POSITION_BUFFER: BindingDesc = open(FRAME_SET, 8, DescriptorType::STORAGE_BUFFER, "PASS_POSITIONS");
pub const EDGE_BUFFER: BindingDesc = open(FRAME_SET, 9, DescriptorType::STORAGE_BUFFER, "PASS_EDGES");

pub const STYLE_UNIFORMS: [BindingDesc; 4] = [
    block(7, "PASS_UNIFORMS_0"),
    block(8, "PASS_UNIFORMS_1"),
    block(9, "PASS_UNIFORMS_2"),
    block(10, "PASS_UNIFORMS_3"),
];

pub fn bindings() -> impl Iterator<Item = BindingDesc> {
    let inputs =
        [COLOR_INPUT, DEPTH_INPUT, SURFACE_INPUT, UV_INPUT, SEED_INPUT, INSTANCE_BUFFER, POSITION_BUFFER, EDGE_BUFFER];
    BASIC_BINDINGS.into_iter().chain(inputs).chain(STYLE_TEXTURES).chain(STYLE_UNIFORMS)
}

/// The invocations in a workgroup of `skinning.comp`.
pub const SKINNING_GROUP: usize = 128;
/// That shader's own set: what it reads, then the streams that it writes.
pub const SKINNING_BINDINGS: [BindingDesc; 8] = [
    storage(0, "SKINNING_JOBS"),
    storage(1, "SKINNING_REST"),
    storage(2, "SKINNING_INFLUENCES"),
    storage(3, "SKINNING_JOINTS"),
    storage(4, "SKINNING_POSITIONS"),
    storage(5, "SKINNING_NORMALS"),
    storage(6, "SKINNING_WELDED"),
    storage(7, "SKINNING_TANGENTS"),
];

const fn storage(binding: u32, name: &'static str) -> BindingDesc {
    open(0, binding, DescriptorType::STORAGE_BUFFER, name)
}

const fn vertex_stream(name: &'static str, location: u32, format: Format, attribute_bytes: u32) -> Stream {
    Stream { name, location, format, attribute_bytes, attributes: 1, per_instance: false }
}

pub const INSTANCES: Stream = Stream {
    attributes: InstanceData::FIELDS.len() as u32,
    per_instance: true,
    ..vertex_stream("instances", 0, Format::R32G32B32A32_SFLOAT, 16)
};
pub const POSITIONS: Stream = vertex_stream("positions", 5, Format::R32G32B32_SFLOAT, 12);
pub const NORMALS: Stream = vertex_stream("normals", 6, Format::A2B10G10R10_UNORM_PACK32, 4);
/// The outline's, in place of `NORMALS`.
pub const WELDED: Stream = Stream { name: "welded_normals", ..NORMALS };
pub const COLORS: Stream = vertex_stream("colors", 7, Format::R16G16B16A16_UNORM, 8);
pub const FIRST_UVS: Stream = vertex_stream("first_uvs", 8, Format::R32G32_SFLOAT, 8);
pub const SECOND_UVS: Stream = vertex_stream("second_uvs", 9, Format::R32G32_SFLOAT, 8);
/// Packed as normals are, with 0 in alpha where the bitangent is reversed.
pub const TANGENTS: Stream = Stream { name: "tangents", location: 11, ..NORMALS };
/// Before skinning and morphing, for patterns that stick to the surface.
pub const REST_POSITIONS: Stream = Stream { name: "rest_positions", location: 10, ..POSITIONS };

/// Each vertex stream's type and name in GLSL.
#[allow(dead_code, reason = "only the build script reads it")]
pub const ATTRIBUTES: [(Stream, &str, &str); 7] = [
    (POSITIONS, "vec3", "local_position"),
    (NORMALS, "vec4", "packed_normal"),
    (COLORS, "vec4", "vertex_color"),
    (FIRST_UVS, "vec2", "first_uv"),
    (SECOND_UVS, "vec2", "second_uv"),
    (TANGENTS, "vec4", "pass_packed_tangent"),
    (REST_POSITIONS, "vec3", "pass_rest_position"),
];

/// The surface target has eight bits for a style.
pub const STYLE_SLOTS: usize = 256;

/// A vector within the cube from -1 to 1, in ten bits a component.
pub fn pack_direction(vector: Vec3) -> u32 {
    let steps = (vector.clamp(Vec3::NEG_ONE, Vec3::ONE) * 511.5 + 512.0).as_uvec3();
    steps.x | steps.y << 10 | steps.z << 20
}

macro_rules! shared_enums {
    ($($name:ident { $($(#[$attribute:meta])* $variant:ident = $glsl:ident,)* })*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$attribute])* $variant,)* }

        impl $name {
            #[allow(dead_code, reason = "only the build script reads it")]
            pub const NAMES: &[&str] = &[$(stringify!($glsl)),*];
        }

        impl From<$name> for Scalar {
            fn from(value: $name) -> Self {
                Self::Int(value as i32)
            }
        }
    )*};
}

shared_enums! {
    AlphaMode {
        #[default]
        Opaque = ALPHA_OPAQUE,
        Mask = ALPHA_MASK,
        Blend = ALPHA_BLEND,
    }
    Role {
        #[default]
        Lit = ROLE_LIT,
        Unlit = ROLE_UNLIT,
        Picture = ROLE_PICTURE,
        Ground = ROLE_GROUND,
        /// Points and lines.
        Stroke = ROLE_STROKE,
    }
    OcclusionIn {
        #[default]
        Nothing = PASS_NOWHERE,
        NormalMap = PASS_IN_NORMAL_MAP,
        EmissionMap = PASS_IN_EMISSION_MAP,
    }
    DebugView {
        #[default]
        None = SHOW_PICTURE,
        Normals = SHOW_NORMALS,
        Overdraw = SHOW_OVERDRAW,
    }
}

macro_rules! specialization_constants {
    ($($(#[$doc:meta])* $field:ident: $kind:ty = $glsl:ident,)*) => {
        /// The specialization constants that come before a style's own. Each pipeline pays only for what it has.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Features { $($(#[$doc])* pub $field: $kind,)* }

        impl Features {
            /// By constant id.
            pub fn constants(&self) -> Vec<(&'static str, Scalar)> {
                vec![$((stringify!($glsl), self.$field.into())),*]
            }
        }
    };
}

specialization_constants! {
    texture: bool = HAS_TEXTURE,
    normal_map: bool = HAS_NORMAL_MAP,
    emission: bool = HAS_EMISSION,
    vertex_color: bool = HAS_VERTEX_COLOR,
    normals: bool = HAS_NORMALS,
    uv: bool = HAS_UV,
    /// The base texture may be magnified past what samplers filter smoothly.
    magnified: bool = MAGNIFIED,
    /// A plate or an outline may be out of register.
    follows_offsets: bool = FOLLOWS_OFFSETS,
    alpha: AlphaMode = ALPHA_MODE,
    role: Role = ROLE,
    shadow_taps: i32 = SHADOW_TAPS,
    show: DebugView = SHOW,
    scale: f32 = SCALE,
    paper_red: f32 = PAPER_R,
    paper_green: f32 = PAPER_G,
    paper_blue: f32 = PAPER_B,
    cascades: i32 = PASS_CASCADES,
    /// The cascade in the shadow pass. 1 for a pixel's second surface in deferred shading, or for an artist's hull.
    part: i32 = PASS_PART,
    /// 0 for the picture's style, then one for each material that has settings of its own.
    style_slot: i32 = PASS_STYLE_SLOT,
    samples: i32 = PASS_SAMPLES,
    /// 0 if the only light is a directional one, which needs no sum.
    lights: i32 = PASS_LIGHTS,
    /// The map whose alpha holds ambient occlusion.
    occlusion: OcclusionIn = PASS_OCCLUSION,
    tangents: bool = PASS_TANGENTS,
    indoors: bool = PASS_INDOORS,
    toon: bool = PASS_TOON,
    /// A minified texel's alpha is the share of it that is solid.
    alpha_is_coverage: bool = PASS_ALPHA_IS_COVERAGE,
}

impl Features {
    pub fn bits(&self) -> Vec<u32> {
        self.constants().iter().map(|(_, scalar)| scalar.bits()).collect()
    }
}
