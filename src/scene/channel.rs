//! The keys of one property of one node, and its value between them.

use super::{Node, Transform};
use glam::{Quat, Vec3, Vec4};
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

/// The cosine of half of 23°. Between rotations that are closer, a straight line is within 0.03° of the arc.
const CLOSE_KEYS: f32 = 0.98;

#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never empty, and never falling.
    pub times: Arc<[f32]>,
    /// The same count of numbers for each time: a value, or for a spline its in-tangent, value and out-tangent.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

pub fn unit_rotation(xyzw: Vec4) -> Quat {
    xyzw.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

impl Channel {
    /// Whether it only holds its node as that rests.
    pub fn rests(&self, nodes: &[Node]) -> bool {
        let Transform::Parts { scale, rotation, translation } = nodes[self.node].transform else { return false };
        let rest = match self.property {
            Property::Translation => translation.as_ref().as_slice(),
            Property::Rotation => rotation.as_ref(),
            Property::Scale => scale.as_ref(),
            Property::MorphWeights => return false,
        };
        let size = rest.iter().fold(0.0, |size: f32, it| size.max(it.abs()));
        let is_at_rest = |(value, rest): (&f32, &f32)| (value - rest).abs() <= 1e-6 * size;
        self.interpolation != Interpolation::CubicSpline && self.values.iter().zip(rest.iter().cycle()).all(is_at_rest)
    }

    fn slots_in_key(&self) -> usize {
        if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
    }

    /// `read` gives the Nth value or tangent, and `mix` interpolates linearly.
    fn sample<T>(&self, time: f32, read: impl Fn(usize) -> T, mix: impl Fn(T, T, f32) -> T) -> T
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
    {
        let slots = self.slots_in_key();
        let next = self.times.partition_point(|&key_time| key_time <= time);
        let from = read(next.saturating_sub(1) * slots + slots / 2);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return from;
        }
        let (to, span) = (read(next * slots + slots / 2), self.times[next] - self.times[next - 1]);
        let t = (time - self.times[next - 1]) / span;
        if self.interpolation == Interpolation::Linear {
            return mix(from, to, t);
        }
        let bend = (read(3 * next - 1) * (1.0 - t) - read(3 * next) * t) * (span * t * (1.0 - t));
        from + (to - from) * (t * t * (3.0 - 2.0 * t)) + bend
    }

    /// Of a translation or a scale.
    pub fn vector_at(&self, time: f32) -> Vec3 {
        self.sample(time, |slot| Vec3::from_slice(&self.values[3 * slot..]), Vec3::lerp)
    }

    pub fn rotation_at(&self, time: f32) -> Quat {
        let slerp = |from: Vec4, to: Vec4, t: f32| match from.dot(to) {
            CLOSE_KEYS..=1.001 => from.lerp(to, t),
            _ => unit_rotation(from).slerp(unit_rotation(to), t).into(),
        };
        unit_rotation(self.sample(time, |slot| Vec4::from_slice(&self.values[4 * slot..]), slerp))
    }

    /// Each of its numbers, interpolated on its own.
    pub fn numbers_at(&self, time: f32) -> Vec<f32> {
        let width = self.values.len() / (self.times.len() * self.slots_in_key());
        let number =
            |at| self.sample(time, |slot| self.values[width * slot + at], |from, to, t| from + t * (to - from));
        (0..width).map(number).collect()
    }
}
