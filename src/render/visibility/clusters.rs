//! Culls an object's clusters by the view and by their normal cones.

use super::frustum::Frustum;
use super::shadow_fit::ShadowFit;
use crate::scene::Cluster;
use ash::vk::CullModeFlags as Cull;
use glam::{Affine3A, Vec3, Vec4};

/// A hull's faces tilt a little from those that it was extruded from.
const HULL_CONE_MARGIN: f32 = 0.1;

/// The camera or the light, as one object's clusters see it.
pub struct ClusterCuller<'a> {
    /// In the object's space: a position if w is 1, or a unit direction toward it if it is 0.
    place: Vec4,
    /// For testing clusters against the view: the frustum, the object's placement and its stretch.
    view: Option<(&'a Frustum, &'a Affine3A, f32)>,
}

impl<'a> ClusterCuller<'a> {
    fn distant(toward: Vec3, placement: &Affine3A) -> Vec4 {
        (placement.matrix3.inverse() * toward).normalize().extend(0.0)
    }

    pub fn camera(frustum: &'a Frustum, placement: &'a Affine3A, stretch: f32) -> Self {
        let camera = &frustum.camera;
        let place = if camera.is_perspective() {
            placement.inverse().transform_point3(camera.eye).extend(1.0)
        } else {
            Self::distant(-camera.forward(), placement)
        };
        Self { place, view: Some((frustum, placement, stretch)) }
    }

    pub fn light(fit: &ShadowFit, placement: &Affine3A) -> Self {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Camera, Lens};

    #[test]
    fn a_cluster_goes_only_if_all_of_it_faces_away_or_is_out_of_view() {
        let frustum = Frustum::new(Camera::looking(10.0 * Vec3::Z, Vec3::ZERO, Lens::Perspective(0.2)), [99, 99], 0.0);
        let needs = |centre: Vec3, cone_axis: Vec3, placement: Affine3A| {
            let cluster = Cluster { indices: 0..3, centre, radius: 0.1, cone_axis, cone_cutoff: 0.5 };
            [Cull::BACK, Cull::FRONT, Cull::NONE]
                .map(|cull| ClusterCuller::camera(&frustum, &placement, 1.0).needs(&cluster, cull))
        };
        assert_eq!(needs(Vec3::ZERO, Vec3::Z, Affine3A::IDENTITY), [true, false, true]);
        assert_eq!(needs(Vec3::ZERO, Vec3::Z, Affine3A::from_rotation_y(3.1)), [false, true, true]);
        assert_eq!(needs(Vec3::ZERO, Vec3::new(0.9, 0.0, -0.436), Affine3A::IDENTITY), [true; 3]);
        assert_eq!(needs(1.1 * Vec3::X, Vec3::X, Affine3A::IDENTITY), [true; 3]);
        assert_eq!(needs(1.2 * Vec3::X, Vec3::X, Affine3A::IDENTITY), [false; 3]);
    }
}
