//! Axis-aligned boxes.

use glam::{Affine3A, Vec3, Vec3A};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Aabb {
    fn default() -> Self {
        Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY }
    }
}

impl Aabb {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(|point| Self { min: point.into(), max: point.into() }).collect()
    }

    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn centre(&self) -> Vec3A {
        0.5 * (self.min + self.max)
    }

    pub fn half_size(&self) -> Vec3A {
        0.5 * (self.max - self.min)
    }

    pub fn radius(&self) -> f32 {
        self.half_size().length()
    }

    pub fn distance_to(&self, point: Vec3A) -> f32 {
        (point.max(self.min).min(self.max) - point).length()
    }

    /// The box around this one after a transform.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        let centre = transform.transform_point3a(self.centre());
        let reach = transform.matrix3.abs() * self.half_size();
        Self { min: centre - reach, max: centre + reach }
    }

    pub fn corners(self) -> [Vec3; 8] {
        let pick = |corner: usize, axis: usize| if corner >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] };
        std::array::from_fn(|corner| Vec3::new(pick(corner, 0), pick(corner, 1), pick(corner, 2)))
    }
}

impl FromIterator<Aabb> for Aabb {
    fn from_iter<I: IntoIterator<Item = Aabb>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::default(), Self::union)
    }
}
