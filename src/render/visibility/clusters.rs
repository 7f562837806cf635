//! Which sides of an object's clusters the camera or the light can see.

use crate::scene::{Aabb, Cluster};
use glam::{Affine3A, Vec3A, Vec4};

/// A hull's faces tilt a little from those that it was extruded from.
const HULL_CONE_MARGIN: f32 = 0.1;

/// The camera or the light, in one object's space.
pub struct Viewpoint {
    /// A position if w is 1, or a unit direction toward it if w is 0.
    place: Vec4,
}

/// How a cluster's faces are turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facing {
    pub has_fronts: bool,
    pub has_backs: bool,
    pub is_mostly_backs: bool,
}

impl Viewpoint {
    /// `place` is in the world.
    pub fn new(place: Vec4, placement: &Affine3A) -> Self {
        let (inverse, xyz) = (placement.inverse(), place.truncate());
        let own =
            if place.w == 0.0 { inverse.transform_vector3(xyz).normalize() } else { inverse.transform_point3(xyz) };
        Self { place: own.extend(place.w) }
    }

    fn toward(&self, bounds: &Aabb) -> Vec3A {
        Vec3A::from_vec4(self.place) - bounds.centre() * self.place.w
    }

    pub fn facing(&self, cluster: &Cluster) -> Facing {
        let ray = self.toward(&cluster.bounds);
        let (turned, distance) = (ray.dot(cluster.cone_axis.into()), ray.length());
        let threshold = cluster.cone_cutoff * distance + cluster.bounds.radius() * self.place.w;
        Facing {
            has_fronts: -turned <= threshold,
            has_backs: turned <= threshold + HULL_CONE_MARGIN * distance,
            is_mostly_backs: turned < 0.0,
        }
    }

    /// Whether a line from here to any of a box may pass through an opening.
    pub fn sees_through(&self, opening: &Aabb, bounds: &Aabb) -> bool {
        let (offset, reach) = (opening.centre() - bounds.centre(), opening.half_size() + bounds.half_size());
        let per_unit = self.toward(bounds).recip();
        let (low, high) = ((offset - reach) * per_unit, (offset + reach) * per_unit);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    const EYE: Vec4 = Vec4::new(0.0, 0.0, 10.0, 1.0);

    #[test]
    fn a_cluster_loses_a_side_only_if_all_of_it_faces_one_way() {
        let sides = |cone_axis: Vec3, placement: Affine3A| {
            let bounds = Aabb::around([Vec3::ZERO]).grown(0.05);
            let cluster = Cluster { indices: 0..3, bounds, cone_axis, cone_cutoff: 0.5, kind: Default::default() };
            let facing = Viewpoint::new(EYE, &placement).facing(&cluster);
            [facing.has_fronts, facing.has_backs]
        };
        assert_eq!(sides(Vec3::Z, Affine3A::IDENTITY), [true, false]);
        assert_eq!(sides(Vec3::Z, Affine3A::from_rotation_y(3.1)), [false, true]);
        assert_eq!(sides(Vec3::new(0.9, 0.0, -0.436), Affine3A::IDENTITY), [true; 2]);
    }

    #[test]
    fn only_what_is_behind_an_opening_is_seen_through_it() {
        let cube = |centre: Vec3| Aabb::around([centre]).grown(0.5);
        let seen = [-3.0 * Vec3::Z, 3.0 * Vec3::Z, 3.0 * Vec3::X, Vec3::new(1.1, 0.0, -3.0)]
            .map(|it| Viewpoint::new(EYE, &Affine3A::IDENTITY).sees_through(&cube(Vec3::ZERO), &cube(it)));
        assert_eq!(seen, [true, false, false, true]);
    }
}
