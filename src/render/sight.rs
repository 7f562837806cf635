//! What the camera and the light can see.

use super::placed::Placed;
use super::shadow::Fit;
use crate::scene::{Aabb, Camera, Cluster};
use ash::vk::CullModeFlags as Cull;
use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};

/// A hull's faces tilt a little from those that it was extruded from.
const HULL_CONE_MARGIN: f32 = 0.1;

/// The camera's view, with a margin.
pub struct Frustum {
    camera: Camera,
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
                    (outward - half * camera.ahead()).normalize().extend(0.0)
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

    /// Whether the whole of a box lies ahead of the eye, so that nothing in it is seen from within.
    pub fn is_outside(&self, bounds: &Aabb) -> bool {
        self.depth_range(bounds)[0] > 0.0
    }

    pub fn depth(&self, point: Vec3A) -> f32 {
        (point - Vec3A::from(self.camera.eye)).dot(self.camera.ahead().into())
    }

    fn depth_range(&self, bounds: &Aabb) -> [f32; 2] {
        let reach = bounds.half_size().dot(Vec3A::from(self.camera.ahead()).abs());
        [-reach, reach].map(|offset| (self.depth(bounds.centre()) + offset).max(0.0))
    }

    /// A pixel's size in the world, at the nearest point of a box.
    pub fn pixel_size_at(&self, bounds: &Aabb) -> f32 {
        self.pixel_size * if self.camera.is_perspective() { self.depth_range(bounds)[0] } else { 1.0 }
    }

    /// The corners of the slice of the view that holds a box.
    pub fn corners_around(&self, bounds: &Aabb) -> [Vec3; 8] {
        let [near, far] = self.depth_range(bounds);
        let slice = Aabb { min: (-self.half_size).extend(near).into(), max: self.half_size.extend(far).into() };
        slice.corners().map(|corner| {
            let across = corner.truncate() * if self.camera.is_perspective() { corner.z } else { 1.0 };
            self.camera.eye + self.camera.axes * across.extend(-corner.z)
        })
    }
}

/// The camera or the light, as one object's clusters see it.
pub struct Observer<'a> {
    /// In the object's space: a position if w is 1, or a unit direction toward the observer if it is 0.
    place: Vec4,
    /// For testing clusters against the view: the frustum, the object's placement and its stretch.
    view: Option<(&'a Frustum, &'a Affine3A, f32)>,
}

impl<'a> Observer<'a> {
    fn distant(toward: Vec3, placement: &Affine3A) -> Vec4 {
        (placement.matrix3.inverse() * toward).normalize().extend(0.0)
    }

    pub fn camera(frustum: &'a Frustum, placement: &'a Affine3A, object: &Placed) -> Self {
        let camera = &frustum.camera;
        let place = if camera.is_perspective() {
            placement.inverse().transform_point3(camera.eye).extend(1.0)
        } else {
            Self::distant(-camera.ahead(), placement)
        };
        Self { place, view: Some((frustum, placement, object.stretch)) }
    }

    pub fn light(fit: &Fit, placement: &Affine3A) -> Self {
        Self { place: Self::distant(fit.to_light.matrix3.row(2).into(), placement), view: None }
    }

    fn ray_to(&self, cluster: &Cluster) -> Vec3 {
        cluster.centre * self.place.w - self.place.truncate()
    }

    /// Whether the cluster faces away on the whole.
    pub fn is_behind(&self, cluster: &Cluster) -> bool {
        self.ray_to(cluster).dot(cluster.cone_axis) > 0.0
    }

    /// False if the cluster is out of view, or if `cull` would drop every face in it.
    pub fn needs(&self, cluster: &Cluster, cull: Cull) -> bool {
        let ray = self.ray_to(cluster);
        let (turned_away, distance) = (ray.dot(cluster.cone_axis), ray.length());
        let threshold = cluster.cone_cutoff * distance + cluster.radius * self.place.w;
        let is_culled = match cull {
            Cull::BACK => turned_away > threshold,
            Cull::FRONT => -turned_away > threshold + HULL_CONE_MARGIN * distance,
            _ => false,
        };
        let is_in_view = |(frustum, placement, stretch): (&Frustum, &Affine3A, f32)| {
            frustum.beyond(placement.transform_point3a(cluster.centre.into())).max_element() <= cluster.radius * stretch
        };
        !is_culled && self.view.is_none_or(is_in_view)
    }
}
