//! What the camera can see.

use crate::scene::{Aabb, Camera};
use glam::{Vec2, Vec3, Vec3A, Vec4};

/// The camera's view, with a margin.
pub struct Frustum {
    pub camera: Camera,
    /// Half the width and height where clip w is 1.
    half_size: Vec2,
    /// The four sides' outward normals and offsets, one side in each lane.
    sides: [Vec4; 4],
    /// A pixel's size where clip w is 1.
    pub pixel_size: f32,
}

impl Frustum {
    pub fn new(camera: Camera, size: [u32; 2], margin_pixels: f32) -> Self {
        let pixel_size = 2.0 * camera.half_height() / size[1] as f32;
        let half_size = (0.5 * Vec2::new(size[0] as f32, size[1] as f32) + margin_pixels + 1.0) * pixel_size;
        let (right, up) = (camera.axes.x_axis, camera.axes.y_axis);
        let planes = [(right, half_size.x), (-right, half_size.x), (up, half_size.y), (-up, half_size.y)].map(
            |(outward, half)| {
                if camera.is_perspective() {
                    (outward - half * camera.forward()).normalize().extend(0.0)
                } else {
                    outward.extend(-half)
                }
            },
        );
        let sides = [0, 1, 2, 3].map(|component| Vec4::from(planes.map(|plane| plane[component])));
        Self { camera, half_size, sides, pixel_size }
    }

    /// How far outside each side a point is.
    fn beyond(&self, point: Vec3A) -> Vec4 {
        let ([x, y, z, offset], point) = (self.sides, point - Vec3A::from(self.camera.eye));
        x * point.x + y * point.y + z * point.z + offset
    }

    pub fn touches(&self, bounds: &Aabb) -> bool {
        let ([x, y, z, _], half) = (self.sides, bounds.half_size());
        self.beyond(bounds.centre()).cmple(x.abs() * half.x + y.abs() * half.y + z.abs() * half.z).all()
    }

    pub fn depth(&self, point: Vec3A) -> f32 {
        (point - Vec3A::from(self.camera.eye)).dot(self.camera.forward().into())
    }

    pub fn depth_range(&self, bounds: &Aabb) -> [f32; 2] {
        let reach = bounds.half_size().dot(Vec3A::from(self.camera.forward()).abs());
        [-reach, reach].map(|offset| (self.depth(bounds.centre()) + offset).max(0.0))
    }

    /// A pixel's size in the world, at the nearest point of a box.
    pub fn pixel_size_at(&self, bounds: &Aabb) -> f32 {
        self.pixel_size_at_depth(self.depth_range(bounds)[0])
    }

    pub fn pixel_size_at_depth(&self, depth: f32) -> f32 {
        self.pixel_size * if self.camera.is_perspective() { depth } else { 1.0 }
    }

    /// The corners of the slice of the view that holds a box.
    pub fn corners_around(&self, bounds: &Aabb) -> [Vec3; 8] {
        let [near, far] = self.depth_range(bounds);
        self.corners(Aabb { min: Vec3A::new(0.0, 0.0, near), max: Vec3A::new(1.0, 1.0, far) })
    }

    /// Those of a part of the view, which is given from 0 to 1 across and down, and by distance ahead.
    pub fn corners(&self, part: Aabb) -> [Vec3; 8] {
        part.corners().map(|corner| {
            let across = (2.0 * corner.truncate() - 1.0)
                * Vec2::new(1.0, -1.0)
                * self.half_size
                * if self.camera.is_perspective() { corner.z } else { 1.0 };
            self.camera.eye + self.camera.axes * across.extend(-corner.z)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Lens;

    #[test]
    fn no_box_with_a_corner_in_the_picture_is_culled_and_most_others_are() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = |reach: f32| Vec3::from([(); 3].map(|()| reach * (2.0 * random.f32() - 1.0)));
        let (mut outside, mut culled) = (0, 0);
        for lens in [Lens::Perspective(1.0), Lens::Orthographic(4.0)].repeat(1000) {
            let (camera, centre) = (Camera::looking(point(9.0), point(1.0), lens), point(9.0));
            let bounds = Aabb::around([centre, centre + point(1.0)]);
            let is_seen = bounds.corners().iter().any(|&corner| {
                let clip = camera.view_proj(2.0, &bounds) * (corner - camera.eye).extend(1.0);
                clip.x.abs().max(clip.y.abs()) < clip.w
            });
            let is_kept = Frustum::new(camera, [200, 100], 0.0).touches(&bounds);
            assert!(is_kept || !is_seen);
            (outside, culled) = (outside + u32::from(!is_seen), culled + u32::from(!is_kept));
        }
        assert!(culled > 500 && 10 * culled > 9 * outside, "{culled} of {outside}");
    }
}
