//! A material on a kind of part: all that decides how it is drawn, short of the settings.

use super::draw_state::{DrawStateDesc, pass_module};
use super::textures::TextureSet;
use crate::render::interface::{AlphaMode, Features, MaterialConstants, OcclusionIn, Role, UvMap};
use crate::scene::{Alpha, Form, Material, Mipmaps, OutlineWidth, Part, Sampling, Scene, Slot, TextureRef, Topology};
use ash::vk::CullModeFlags;
use glam::{Affine2, Vec2, Vec3, Vec4};

/// Where an object's outline comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Hull {
    #[default]
    Generated,
    /// Its silhouette is drawn from its edges alone.
    None,
    /// An artist's hull around it stands in.
    Replaced,
    /// It is an artist's hull, whose faces may already have been turned inward.
    Drawn { inside_out: bool },
    /// It is an outline that was modelled and not marked as a hull. It is drawn unlit, and is no thing itself.
    Modelled,
}

#[derive(Clone, Debug, Default)]
pub struct MaterialVariant {
    pub name: String,
    pub topology: Topology,
    pub form: Form,
    pub hull: Hull,
    pub double_sided: bool,
    pub is_see_through: bool,
    /// It lies on another surface, and must win where their depths tie.
    pub is_decal: bool,
    /// It is a ceiling, or a room with one.
    pub is_overhead: bool,
    pub outline_width: Option<OutlineWidth>,
    /// Those that the material and vertices decide.
    pub features: Features,
    pub constants: MaterialConstants,
    pub bindings: TextureSet,
    /// Which descriptor set holds `bindings`.
    pub textures: usize,
    /// Base texels to a unit of length in the world, on its most stretched object; infinite if it is never filtered.
    pub texel_density: f32,
}

impl MaterialVariant {
    /// `is_coverage` is each texture's `alpha_is_coverage`.
    pub fn new(scene: &Scene, material: &Material, part: &Part, is_coverage: &[bool]) -> Self {
        let usable = |texture: Option<TextureRef>| texture.filter(|texture| part.has.uvs[texture.uv_set]);
        let [base, normal_map, emission_map] =
            [material.texture, material.normal_map, material.emission_map].map(usable);
        let (alpha, cutoff) = match material.alpha {
            Alpha::Opaque => (AlphaMode::Opaque, 0.0),
            Alpha::Mask(cutoff) => (AlphaMode::Mask, cutoff),
            // For its shadow, which is all or nothing.
            Alpha::Blend => (AlphaMode::Blend, 0.5),
        };
        let role = match part.topology {
            Topology::Triangles if scene.picture.is_some() => Role::Picture,
            Topology::Triangles if material.unlit => Role::Unlit,
            Topology::Triangles => Role::Lit,
            Topology::Lines | Topology::Points => Role::Stroke,
        };
        Self {
            name: material.name.clone(),
            topology: part.topology,
            double_sided: material.double_sided,
            is_see_through: material.is_see_through(),
            outline_width: material.outline_width,
            features: Features {
                texture: base.is_some(),
                normal_map: normal_map.is_some() && material.normal_strength != 0.0,
                emission: material.emission != Vec3::ZERO,
                vertex_color: part.has.colors,
                normals: part.has.normals,
                uv: base.or(emission_map).is_some() || part.has.uvs[0],
                alpha,
                role,
                occlusion: match material.occlusion_in {
                    Some(Slot::Normal) if normal_map.is_some() => OcclusionIn::NormalMap,
                    Some(Slot::Emission) if emission_map.is_some() => OcclusionIn::EmissionMap,
                    _ => OcclusionIn::Nothing,
                },
                tangents: normal_map.is_some() && part.has.tangents,
                toon: material.shade_color.is_some(),
                alpha_is_coverage: base.is_some_and(|it| is_coverage[it.texture]) && (0.05..0.95).contains(&cutoff),
                ..Features::default()
            },
            constants: MaterialConstants {
                base_map: uv_map(base, 0.0),
                normal_map: uv_map(normal_map, if normal_map.is_some() { material.normal_strength } else { 0.0 }),
                emission_map: uv_map(emission_map, 0.0),
                color: material.emission.extend(cutoff),
                outline: material.shade_color.map_or(Vec4::ZERO, |shade| toon_shade(material.color.truncate(), shade)),
            },
            // Blending two mipmaps doubles the taps, and in anything but the base colour print does not show it.
            bindings: [(base, Mipmaps::Blended), (normal_map, Mipmaps::Nearest), (emission_map, Mipmaps::Nearest)].map(
                |(map, best)| {
                    map.map(|map| (map.texture, Sampling { mipmaps: map.sampling.mipmaps.min(best), ..map.sampling }))
                },
            ),
            texel_density: f32::INFINITY,
            ..Self::default()
        }
    }

    /// A textured solid, for asking about the passes with no model at hand.
    pub fn typical(role: Role) -> Self {
        let features = Features { texture: true, uv: true, normals: true, role, ..Features::default() };
        Self { features, form: Form::Solid, texel_density: f32::INFINITY, ..Self::default() }
    }

    /// Whether it is made of lit or unlit triangles, and so can cast a shadow or have an outline.
    pub fn is_surface(&self) -> bool {
        matches!(self.features.role, Role::Lit | Role::Unlit)
    }

    /// The faces that the camera does not see.
    pub fn cull(&self) -> CullModeFlags {
        if self.double_sided { CullModeFlags::NONE } else { CullModeFlags::BACK }
    }

    /// For the camera's passes.
    pub fn depth_bias(&self) -> [u8; 2] {
        if self.is_decal { [16, 1] } else { [0, 0] }
    }

    /// A state for a pass that shades nothing. An opaque material adds nothing to it, so all of those share a batch.
    pub fn unshaded_state(
        &self,
        vertex: &str,
        opaque: Option<&str>,
        cutout: &str,
        features: Features,
    ) -> DrawStateDesc {
        let Features { texture, vertex_color, alpha, alpha_is_coverage, .. } = self.features;
        if alpha == AlphaMode::Opaque {
            return DrawStateDesc::new(vertex, opaque.map(pass_module), features);
        }
        let features = Features { texture, vertex_color, alpha: AlphaMode::Mask, alpha_is_coverage, ..features };
        let mut state = DrawStateDesc::new(vertex, Some(pass_module(cutout)), features);
        (state.constants.base_map, state.constants.color.w) = (self.constants.base_map, self.constants.color.w);
        DrawStateDesc { textures: self.textures, ..state }
    }
}

/// A style darkens the shade itself, by about half. So it gets the hue at full brightness, and the rest as ambient light.
fn toon_shade(lit: Vec3, shade: Vec3) -> Vec4 {
    let ratio = (shade.max_element() / lit.max_element().max(1e-4)).max(1e-4);
    (shade / ratio.clamp(0.25, 1.0)).extend((2.0 * ratio).clamp(0.5, 1.3))
}

fn uv_map(texture: Option<TextureRef>, strength: f32) -> UvMap {
    let (transform, set) = texture.map_or((Affine2::IDENTITY, 0), |texture| (texture.transform, texture.uv_set));
    UvMap {
        linear: transform.matrix2.to_cols_array().into(),
        shift: (transform.translation, Vec2::new(set as f32, strength)).into(),
    }
}
