//! Simple solids to build scenes from.

use crate::param::linear_from_srgb;
use crate::scene::mesh::pack_color;
use crate::scene::{CREASE_DEGREES, Mesh, Vertices};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// `0xRRGGBB` in linear light.
pub fn rgb(hex: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| linear_from_srgb((hex >> shift & 255) as f32 / 255.0)))
}

/// A place, and a turn about Y, X and Z in degrees.
pub fn at(position: [f32; 3], turns: [f32; 3]) -> Affine3A {
    let [yaw, pitch, roll] = turns.map(f32::to_radians);
    Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll), position.into())
}

/// A smooth curve through `knots`, for `along` from 0 to 1 (Catmull-Rom).
pub fn curve(knots: &[[f32; 2]], along: f32) -> Vec2 {
    let last = knots.len() - 1;
    let span = ((along * last as f32) as usize).min(last - 1);
    let t = along * last as f32 - span as f32;
    let [a, b, c, d] = [span.saturating_sub(1), span, span + 1, (span + 2).min(last)].map(|at| Vec2::from(knots[at]));
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

#[derive(Clone, Default)]
pub struct Shape {
    vertices: Vertices,
    indices: Vec<u32>,
}

impl Shape {
    /// A grid of quads bent by `place`, which takes u and v from 0 to 1. It faces the side from which u runs right and v up.
    pub fn surface([across, up]: [u32; 2], place: impl Fn(f32, f32) -> Vec3) -> Self {
        let grid = (0..=up).flat_map(|row| {
            (0..=across).map(move |column| Vec2::new(column as f32 / across as f32, row as f32 / up as f32))
        });
        let uvs: Vec<Vec2> = grid.collect();
        let positions = uvs.iter().map(|uv| place(uv.x, uv.y)).collect();
        let corners = (0..up).flat_map(|row| (0..across).map(move |column| row * (across + 1) + column));
        let indices =
            corners.flat_map(|at| [at, at + 1, at + across + 2, at, at + across + 2, at + across + 1]).collect();
        Self { vertices: Vertices { positions, uvs: [uvs, Vec::new()], ..Vertices::default() }, indices }
    }

    /// Turns a profile of radius and height, given from the bottom up, about the Y axis.
    pub fn lathe(steps: [u32; 2], profile: impl Fn(f32) -> Vec2) -> Self {
        Self::surface(steps, |u, v| {
            let ((sin, cos), at) = ((u.fract() * TAU).sin_cos(), profile(v));
            Vec3::new(at.x * sin, at.y, at.x * cos)
        })
    }

    /// A lathe whose profile runs straight from knot to knot.
    pub fn turned(sides: u32, knots: &[[f32; 2]]) -> Self {
        let spans = knots.len() as u32 - 1;
        Self::lathe([sides, spans], |v| knots[(v * spans as f32).round() as usize].into())
    }

    pub fn ball(radius: f32, rings: u32) -> Self {
        Self::lathe([2 * rings, rings], |v| radius * Vec2::new((v.min(1.0 - v) * PI).sin(), -(v * PI).cos()))
    }

    /// A tube along a curve in the XY plane.
    pub fn tube(knots: &[[f32; 2]], radius: f32) -> Self {
        Self::surface([12, 24], |u, v| {
            let heading = (curve(knots, (v + 0.01).min(1.0)) - curve(knots, (v - 0.01).max(0.0))).normalize();
            let (sin, cos) = (u.fract() * TAU).sin_cos();
            (curve(knots, v) - heading.perp() * radius * sin).extend(radius * cos)
        })
    }

    /// A box between two corners. Its UVs are in units of length.
    pub fn block(min: [f32; 3], max: [f32; 3]) -> Self {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        let mut block = Self::default();
        for (axis, side) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, 0.0), (axis, 1.0)]) {
            let (across, up) = ((axis + 1) % 3, (axis + 2) % 3);
            let mut face = Self::surface([1, 1], |u, v| {
                let share = Vec3::AXES[axis] * side
                    + Vec3::AXES[across] * if side > 0.0 { u } else { 1.0 - u }
                    + Vec3::AXES[up] * v;
                min * (1.0 - share) + max * share
            });
            face.vertices.uvs[0] = face.vertices.positions.iter().map(|at| Vec2::new(at[across], at[up])).collect();
            block = block.and(face);
        }
        block
    }

    pub fn painted(mut self, color_at: impl Fn(Vec3) -> Vec3) -> Self {
        self.vertices.colors = self.vertices.positions.iter().map(|&at| pack_color(color_at(at).extend(1.0))).collect();
        self
    }

    pub fn colored(self, hex: u32) -> Self {
        self.painted(|_| rgb(hex))
    }

    pub fn moved(mut self, transform: Affine3A) -> Self {
        self.vertices.positions.iter_mut().for_each(|at| *at = transform.transform_point3(*at));
        self
    }

    pub fn inside_out(mut self) -> Self {
        self.indices.reverse();
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.indices.extend(other.indices.iter().map(|index| index + self.vertices.len() as u32));
        self.vertices.append(other.vertices);
        self
    }

    pub fn mesh(self) -> Mesh {
        let mut mesh = Mesh::of_triangles(self.vertices, self.indices);
        mesh.smooth_last_part(CREASE_DEGREES);
        mesh
    }
}
