//! A small depth buffer on the CPU, after Hasselgren, Andersson and Akenine-Möller's masked occlusion culling.
//! It keeps one depth for a tile of 8×8 pixels, but decides coverage at each pixel's centre, so a slit stays open.

use crate::scene::Aabb;
use ash::vk::CullModeFlags as Cull;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

const TILE: f32 = 8.0;
/// A larger view is scaled down to this many pixels a side.
const MOST_PIXELS: f32 = 2048.0;

/// Where a box lies in a view: from 0 to 1 across and down, and in depth, where greater is nearer.
pub type Footprint = Aabb;

#[derive(Default)]
pub struct OcclusionBuffer {
    /// From positions relative to `eye` to footprints, before the division by w.
    projection: Mat4,
    eye: Vec3A,
    size: Vec2,
    tiles: UVec2,
    /// For each tile, the depth beyond which nothing shows. Empty while nothing is hidden.
    depths: Vec<f32>,
    /// For each tile, the pixels that nearer triangles have covered so far, and the furthest of those.
    partial: Vec<(u64, f32)>,
}

impl OcclusionBuffer {
    /// `view_proj` takes positions relative to `eye`, and gives reversed depth.
    pub fn reset(&mut self, view_proj: Mat4, eye: Vec3, size: [u32; 2]) {
        let size = UVec2::from(size).max(UVec2::ONE).as_vec2();
        let to_unit = Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0)) * Mat4::from_scale(Vec3::new(0.5, 0.5, 1.0));
        (self.projection, self.eye) = (to_unit * view_proj, eye.into());
        self.size = size * (MOST_PIXELS / size.max_element()).min(1.0);
        self.tiles = (self.size / TILE).ceil().as_uvec2();
        self.depths.clear();
    }

    pub fn hides_nothing(&self) -> bool {
        self.depths.is_empty()
    }

    pub fn pixels(&self) -> f32 {
        self.size.element_product()
    }

    /// Starts every tile at one depth.
    pub fn fill(&mut self, depth: f32) {
        let count = self.tiles.element_product() as usize;
        self.depths.resize(count, depth);
        self.partial.clear();
        self.partial.resize(count, (0, f32::INFINITY));
    }

    pub fn project(&self, point: Vec3A) -> Vec4 {
        self.projection * (point - self.eye).extend(1.0)
    }

    /// Of a box in the world. One that reaches behind the eye covers the whole view.
    pub fn footprint(&self, bounds: &Aabb) -> Footprint {
        let (centre, half) = (self.project(bounds.centre()), bounds.half_size());
        let [x, y, z] =
            [self.projection.x_axis * half.x, self.projection.y_axis * half.y, self.projection.z_axis * half.z];
        if centre.w <= x.w.abs() + y.w.abs() + z.w.abs() {
            return Aabb { min: Vec3A::new(0.0, 0.0, f32::MIN), max: Vec3A::new(1.0, 1.0, f32::MAX) };
        }
        let mut footprint = Aabb::default();
        for offset in [x + y + z, x + y - z, x - y + z, x - y - z] {
            let [a, b] = [
                Vec3A::from_vec4(centre + offset) / (centre.w + offset.w),
                Vec3A::from_vec4(centre - offset) / (centre.w - offset.w),
            ];
            footprint = footprint.union(Aabb { min: a.min(b), max: a.max(b) });
        }
        footprint
    }

    /// The range of `depths` in each row of tiles that a footprint touches, with a margin in pixels.
    fn rows(&self, footprint: &Footprint, margin: f32) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let start = ((footprint.min.truncate() * self.size - margin) / TILE).as_uvec2().min(self.tiles);
        let end = ((footprint.max.truncate() * self.size + margin) / TILE + 1.0).as_uvec2().min(self.tiles).max(start);
        let width = self.tiles.x;
        (start.y..end.y).map(move |row| (row * width + start.x) as usize..(row * width + end.x) as usize)
    }

    /// Whether any of a footprint may be in front of what was drawn.
    pub fn shows(&self, footprint: &Footprint) -> bool {
        let is_open = |row: std::ops::Range<usize>| self.depths[row].iter().any(|&depth| depth <= footprint.max.z);
        self.hides_nothing() || self.rows(footprint, 0.0).any(is_open)
    }

    /// The furthest depth at which anything shows within a footprint.
    pub fn furthest(&self, footprint: &Footprint) -> f32 {
        let rows = self.rows(footprint, 0.0).map(|row| self.depths.get(row).unwrap_or(&[f32::MIN]));
        rows.flatten().copied().fold(f32::MAX, f32::min)
    }

    /// Lets everything show as far as the back of a footprint.
    pub fn open(&mut self, footprint: &Footprint, margin: f32) {
        for row in self.rows(footprint, margin) {
            self.depths[row].iter_mut().for_each(|depth| *depth = depth.min(footprint.min.z));
        }
    }

    /// Draws an object's faces, but for those that `cull` drops and those that cover fewer than `least_pixels`.
    pub fn draw(
        &mut self,
        faces: impl Iterator<Item = [Vec3; 3]>,
        placement: &Affine3A,
        cull: Cull,
        least_pixels: f32,
    ) {
        let from_eye = Affine3A { translation: placement.translation - self.eye, ..*placement };
        let projection = self.projection * Mat4::from(from_eye);
        let project = |corner: Vec3| projection * corner.extend(1.0);
        for [a, b, c] in faces {
            let (corners, count) = self.clipped([project(a), project(b), project(c)]);
            for pair in corners[1..count.max(1)].windows(2) {
                let area = 0.5 * (pair[0] - corners[0]).truncate().perp_dot((pair[1] - corners[0]).truncate());
                if -area > least_pixels && cull != Cull::FRONT {
                    self.rasterize([corners[0], pair[1], pair[0]]);
                } else if area > least_pixels && cull != Cull::BACK {
                    self.rasterize([corners[0], pair[0], pair[1]]);
                }
            }
        }
    }

    /// The part of a projected triangle that lies past the near plane, in pixels, and how many corners that has.
    fn clipped(&self, corners: [Vec4; 3]) -> ([Vec3; 4], usize) {
        let (mut kept, mut count) = ([Vec3::ZERO; 4], 0);
        let mut keep = |point: Vec4| (kept[count], count) = (point.xyz() / point.w * self.size.extend(1.0), count + 1);
        for (from, to) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])] {
            // Just in front of the eye, a point would lie too far off the screen for 32 bits.
            let inside = |it: Vec4| (it.w - it.z).min(it.w - 1e-3 * corners[0].w.max(corners[1].w).max(corners[2].w));
            let (here, there) = (inside(from), inside(to));
            if here >= 0.0 {
                keep(from);
            }
            if (here >= 0.0) != (there >= 0.0) {
                keep(from.lerp(to, here / (here - there)));
            }
        }
        (kept, count)
    }

    /// The corners run clockwise as seen.
    fn rasterize(&mut self, corners @ [a, b, c]: [Vec3; 3]) {
        if self.hides_nothing() {
            self.fill(f32::MIN);
        }
        let (low, high, normal) = (a.min(b).min(c), a.max(b).max(c), (b - a).cross(c - a));
        let to_unit = Vec3A::from(self.size.extend(1.0)).recip();
        if !self.shows(&Aabb { min: to_unit * Vec3A::from(low), max: to_unit * Vec3A::from(high) }) {
            return;
        }
        let slope = -normal.truncate() / normal.z;
        let furthest_corner = a.z - slope.dot(a.truncate()) + TILE * slope.min(Vec2::ZERO).element_sum();
        let width = self.tiles.x as f32 * TILE;
        for tile_row in (low.y / TILE) as u32..((high.y / TILE + 1.0) as u32).min(self.tiles.y) {
            let top = tile_row as f32 * TILE;
            let [upper, lower] = [spans(&corners, top, width), spans(&corners, top + 4.0, width)];
            let starts = |[start, end]: [Vec4; 2]| Vec4::select(start.cmplt(end), start, Vec4::INFINITY);
            let ends = |[start, end]: [Vec4; 2]| Vec4::select(start.cmplt(end), end, Vec4::NEG_INFINITY);
            let (first, last) =
                (starts(upper).min(starts(lower)).min_element(), ends(upper).max(ends(lower)).max_element());
            let whole = upper[0].max(lower[0]).max_element()..=upper[1].min(lower[1]).min_element() - TILE;
            for column in (first / TILE) as u32..((last / TILE + 1.0) as u32).min(self.tiles.x) {
                let (left, tile) = (column as f32 * TILE, (tile_row * self.tiles.x + column) as usize);
                let depth = (furthest_corner + slope.dot(Vec2::new(left, top))).max(low.z);
                if depth <= self.depths[tile] {
                    continue;
                } else if whole.contains(&left) {
                    self.cover(tile, u64::MAX, depth);
                    continue;
                }
                let with_column = |covered: u64, at: u8| {
                    let centre = Vec4::splat(left + 0.5 + f32::from(at));
                    let inside =
                        |[start, end]: [Vec4; 2]| u64::from((start.cmple(centre) & centre.cmplt(end)).bitmask());
                    covered << 8 | inside(upper) << 4 | inside(lower)
                };
                self.cover(tile, (0..8).fold(0, with_column), depth);
            }
        }
    }

    fn cover(&mut self, tile: usize, covered: u64, depth: f32) {
        let (pixels, furthest) = &mut self.partial[tile];
        if covered == u64::MAX {
            self.depths[tile] = depth;
        } else if covered & !*pixels != 0 {
            (*pixels, *furthest) = (*pixels | covered, furthest.min(depth));
        }
        if *pixels == u64::MAX {
            self.depths[tile] = self.depths[tile].max(*furthest);
        }
        if *furthest <= self.depths[tile] {
            (*pixels, *furthest) = (0, f32::INFINITY);
        }
    }
}

/// Where the centres of four rows of pixels, from `top` down, enter a triangle and leave it.
#[inline]
fn spans(corners: &[Vec3; 3], top: f32, width: f32) -> [Vec4; 2] {
    let (mut starts, mut ends) = (Vec4::ZERO, Vec4::splat(width));
    for (from, to) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])] {
        // Both triangles on an edge work it out from the same end, so that no pixel falls between them.
        let (upper, lower) = if from.y < to.y { (from, to) } else { (to, from) };
        let down = Vec4::new(0.5, 1.5, 2.5, 3.5) + (top - upper.y);
        let across = upper.x + (lower.x - upper.x) / (lower.y - upper.y) * down;
        if from.y == to.y {
            ends = Vec4::select(
                if to.x > from.x { down.cmpge(Vec4::ZERO) } else { down.cmplt(Vec4::ZERO) },
                ends,
                Vec4::ZERO,
            );
        } else if from.y < to.y {
            ends = ends.min(across);
        } else {
            starts = starts.max(across);
        }
    }
    [starts, ends]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn buffer_with(triangles: &[[Vec3; 3]]) -> OcclusionBuffer {
        let mut buffer = OcclusionBuffer::default();
        buffer.reset(Mat4::IDENTITY, Vec3::ZERO, [64, 64]);
        buffer.fill(f32::MIN);
        buffer.draw(triangles.iter().copied(), &Affine3A::IDENTITY, Cull::NONE, 0.0);
        buffer
    }

    #[test]
    fn a_wall_of_two_triangles_hides_what_is_behind_it_but_a_slit_does_not() {
        let wall = |left: f32, right: f32| {
            let [a, b, c, d] =
                [(left, -2.0), (right, -2.0), (right, 2.0), (left, 2.0)].map(|(x, y)| Vec3::new(x, y, 0.5));
            [[a, b, c], [a, d, c]]
        };
        let shows = |triangles: &[[Vec3; 3]], depth: f32| {
            let buffer = buffer_with(triangles);
            buffer.shows(&buffer.footprint(&Aabb::around([Vec3::new(-0.4, -0.4, 0.0), Vec3::new(0.4, 0.4, depth)])))
        };
        assert!(!shows(&wall(-2.0, 2.0), 0.4) && shows(&wall(-2.0, 2.0), 0.6));
        assert!(!shows(&[wall(-2.0, 0.1), wall(0.1, 2.0)].concat(), 0.4));
        assert!(shows(&[wall(-2.0, 0.1), wall(0.14, 2.0)].concat(), 0.4));
    }

    #[test]
    fn no_pixel_is_hidden_unless_a_triangle_is_in_front_of_it() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut hidden = 0;
        for _ in 0..40 {
            let mut corner = || Vec3::new(3.0 * random.f32() - 1.5, 3.0 * random.f32() - 1.5, random.f32());
            let triangles: Vec<[Vec3; 3]> = (0..12).map(|_| [corner(), corner(), corner()]).collect();
            let buffer = buffer_with(&triangles);
            for point in
                (0..64 * 64).map(|at| (Vec2::new((at % 64) as f32, (at / 64) as f32) / 32.0 - 63.0 / 64.0).extend(0.3))
            {
                let is_in_front = |&[a, b, c]: &[Vec3; 3]| {
                    let weights = glam::Mat3::from_cols(a.with_z(1.0), b.with_z(1.0), c.with_z(1.0)).inverse()
                        * point.with_z(1.0);
                    weights.min_element() > -1e-4 && weights.dot(Vec3::new(a.z, b.z, c.z)) > point.z
                };
                let shows = buffer.shows(&buffer.footprint(&Aabb::around([point])));
                assert!(shows || triangles.iter().any(is_in_front), "{point}");
                hidden += u32::from(!shows);
            }
        }
        assert!(hidden > 40 * 64 * 64 / 3, "{hidden}");
    }
}
