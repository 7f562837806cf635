//! Where the shadow map lies, and how fine it is.

use crate::scene::Aabb;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

/// Texels left empty around the casters, both sides together.
const RIM_TEXELS: f32 = 6.0;
const DEPTH_STEPS: f32 = 65535.0;

/// The box of light space that the map covers.
#[derive(Clone, Copy, Debug)]
pub struct ShadowFit {
    /// From the world to light space, where +Z is toward the light.
    pub to_light: Affine3A,
    /// Casters that reach into this box matter.
    pub region: Aabb,
    /// The size of a texel in the world.
    pub texel: f32,
    /// The texels in use, from the map's corner. The rest is neither cleared nor read.
    pub area: [u32; 2],
}

/// One of the maps. The coarsest is the fit itself, and the others are squares within it.
#[derive(Clone, Copy, Debug)]
pub struct Cascade {
    /// Casters that reach into this box of light space matter.
    pub region: Aabb,
    /// As `FrameUniforms::shadow_cascades` has it.
    pub transform: Vec4,
    /// The part of it that is drawn, in the coarsest one's UV.
    pub window: Aabb,
    /// Where the picture reads only finer ones, likewise.
    pub hole: Aabb,
}

impl Cascade {
    pub fn new(region: Aabb, transform: Vec4, share: f32) -> Self {
        let whole = Self { region, transform, window: Aabb::default(), hole: Aabb::default() };
        Self { window: whole.square(share), ..whole }
    }

    /// The middle of its tile, `share` as wide, in the coarsest one's UV.
    pub fn square(&self, share: f32) -> Aabb {
        let corner = |own: f32| (own - self.transform.yz()) / self.transform.x;
        Aabb {
            min: corner(0.5 - 0.5 * share).extend(f32::MIN).into(),
            max: corner(0.5 + 0.5 * share).extend(f32::MAX).into(),
        }
    }

    pub fn is_read_at(&self, footprint: &Aabb) -> bool {
        let inside = footprint.intersection(self.window);
        !inside.is_empty() && inside.union(self.hole) != self.hole
    }

    /// The corner and size of its window, in its own texels.
    pub fn scissor(&self, area: [u32; 2]) -> [[u32; 2]; 2] {
        let own = |uv: Vec3A| (uv.truncate() * self.transform.x + self.transform.yz()) * UVec2::from(area).as_vec2();
        let [start, end] = [own(self.window.min), own(self.window.max).ceil()].map(|it| it.as_uvec2().min(area.into()));
        [start, end.max(start) - start].map(Into::into)
    }
}

impl ShadowFit {
    /// A square `scale` times as fine, around a point of the world, that is `share` as wide as its tile.
    /// It moves in whole texels, so edges do not crawl.
    pub fn cascade(&self, scale: f32, share: f32, centre: Vec3, casters: Aabb) -> Cascade {
        let (texel, texels) = (self.texel / scale, self.area[0] as f32);
        let from_middle =
            ((self.to_light.transform_point3a(centre.into()) - self.region.centre()).truncate() / texel).round();
        let (middle, half) = (self.region.centre().truncate() + from_middle * texel, 0.5 * share * texels * texel);
        let square =
            Aabb { min: (middle - half).extend(f32::MIN).into(), max: (middle + half).extend(f32::MAX).into() };
        let offset = 0.5 - 0.5 * scale - from_middle * Vec2::new(1.0, -1.0) / texels;
        let resolution = texel.max(self.depth_range() / DEPTH_STEPS);
        Cascade::new(casters.intersection(square), Vec4::new(scale, offset.x, offset.y, resolution), share)
    }

    /// Covers only where `casters` and `receivers`, both in light space, overlap as the light sees them.
    /// Texels are kept from being smaller than `finest`, which would be work that nobody sees.
    pub fn new(to_light: Affine3A, casters: Aabb, receivers: Aabb, size: u32, finest: f32) -> Self {
        let mut region = casters.intersection(Aabb { min: receivers.min, max: receivers.max.with_z(f32::INFINITY) });
        if region.is_empty() {
            region = Aabb::around([casters.max.min(Vec3A::splat(1e9)).max(Vec3A::splat(-1e9)).into()]);
        }
        let extent = (2.0 * region.half_size().truncate().max_element()).max(1e-6 * region.radius()).max(1e-12);
        let size = size.max(1) as f32;
        let texel = (extent / (size - RIM_TEXELS).max(0.5)).max(finest);
        let needed = (2.0 * region.half_size().truncate() / texel + RIM_TEXELS).ceil();
        let area = if finest > 0.0 { needed.min(Vec2::splat(size)) } else { Vec2::splat(size) };
        Self { to_light, region, texel, area: area.as_uvec2().into() }
    }

    fn depth_range(&self) -> f32 {
        2.0 * self.region.half_size().z + 8.0 * self.texel
    }

    /// From positions relative to `eye` to the map's clip space, with Y down as in the picture.
    pub fn view_proj(self, eye: Vec3) -> Mat4 {
        let from_centre = self.to_light.transform_point3(eye) - Vec3::from(self.region.centre());
        let scale =
            (Vec2::new(2.0, -2.0) / (self.texel * UVec2::from(self.area).as_vec2())).extend(-1.0 / self.depth_range());
        let placed = Mat4::from_translation(from_centre) * Mat4::from_mat3a(self.to_light.matrix3);
        Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(scale) * placed
    }

    /// The same with depth running down from one height to another, so that the near plane clips away a roof.
    pub fn view_proj_between(self, eye: Vec3, [floor, ceiling]: [f32; 2]) -> Mat4 {
        let mut rows = self.view_proj(eye).transpose();
        rows.z_axis = Vec4::new(0.0, -1.0, 0.0, ceiling - eye.y) / ((ceiling - floor).max(0.0) + 8.0 * self.texel);
        rows.transpose()
    }

    /// The smallest step that the map can tell apart, across it or in depth.
    pub fn resolution(&self) -> f32 {
        self.texel.max(self.depth_range() / DEPTH_STEPS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_map_holds_what_both_casts_and_receives_inside_its_rim() {
        let casters = Aabb::around([Vec3::new(0.0, 0.0, 1.0), Vec3::new(50.0, 2.0, 9.0)]);
        let receivers = Aabb::around([Vec3::splat(-5.0), Vec3::new(10.0, 5.0, 0.0)]);
        let [whole, capped] =
            [0.0, 1.0].map(|finest| ShadowFit::new(Affine3A::IDENTITY, casters, receivers, 106, finest));
        assert_eq!((whole.area, whole.texel, capped.area, capped.texel), ([106; 2], 0.1, [16, 8], 1.0));
        let eye = Vec3::new(7.0, 8.0, 9.0);
        let [near, far] =
            [Vec3::new(10.0, 2.0, 9.0), Vec3::Z].map(|it| capped.view_proj(eye).transform_point3(it - eye));
        assert!(
            near.abs_diff_eq(Vec3::new(0.625, -0.25, 0.25), 1e-5)
                && far.abs_diff_eq(Vec3::new(-0.625, 0.25, 0.75), 1e-5)
        );
    }
}
