//! What a PLY element's properties mean, under all of their spellings.

use super::syntax::{Body, Element, Property, Scalar};
use crate::scene::mesh::Attributes;
use glam::{DVec3, Vec2, Vec3};

/// Where each group of numbers starts in a record.
const POSITION: usize = 0;
const NORMAL: usize = 3;
const COLOR: usize = 6;
const HARMONIC: usize = 9;
const UV: usize = 12;
const TEXTURE: usize = 14;
const UNUSED: usize = 15;
/// The first spherical harmonic, which a splat's colour is a multiple of.
const HARMONIC_SCALE: f32 = 0.282_094_8;

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Number(usize),
    Corners,
    CornerUvs,
}

fn meaning(Property { name, length, .. }: &Property) -> Meaning {
    let name =
        ["diffuse_", "texture_", "tex_", "color_"].iter().fold(name.as_str(), |name, it| name.trim_start_matches(it));
    Meaning::Number(match (name, length) {
        ("vertex_indices" | "vertex_index", Some(_)) | ("vertex1" | "vertex2", None) => return Meaning::Corners,
        ("texcoord" | "texcoords" | "uv", Some(_)) => return Meaning::CornerUvs,
        (_, Some(_)) => UNUSED,
        ("x", _) => POSITION,
        ("y", _) => POSITION + 1,
        ("z", _) => POSITION + 2,
        ("nx" | "normal_x", _) => NORMAL,
        ("ny" | "normal_y", _) => NORMAL + 1,
        ("nz" | "normal_z", _) => NORMAL + 2,
        ("red" | "r", _) => COLOR,
        ("green" | "g", _) => COLOR + 1,
        ("blue" | "b", _) => COLOR + 2,
        ("f_dc_0", _) => HARMONIC,
        ("f_dc_1", _) => HARMONIC + 1,
        ("f_dc_2", _) => HARMONIC + 2,
        ("s" | "u", _) => UV,
        ("t" | "v", _) => UV + 1,
        ("texnumber", _) => TEXTURE,
        _ => UNUSED,
    })
}

/// A vertex, a face or an edge. Each read takes the place of the last.
pub struct Record<'a> {
    properties: Vec<(&'a Property, Meaning)>,
    numbers: [f64; UNUSED + 1],
    pub corners: Vec<u32>,
    pub corner_uvs: Vec<f32>,
    pub has: Attributes,
    pub has_position: bool,
    pub is_splat: bool,
    /// The least that full intensity can be, going by the type of its colours.
    pub least_full: f32,
}

impl<'a> Record<'a> {
    pub fn new(element: &'a Element) -> Self {
        let properties: Vec<_> = element.properties.iter().map(|it| (it, meaning(it))).collect();
        let find = |at: usize| properties.iter().find(|(_, meaning)| *meaning == Meaning::Number(at)).map(|it| it.0);
        let has = |start: usize, count: usize| (start..start + count).all(|at| find(at).is_some());
        let is_whole = find(COLOR).is_some_and(|it| !matches!(it.scalar, Scalar::F32 | Scalar::F64));
        let is_splat = has(HARMONIC, 3) && !has(COLOR, 3);
        Self {
            has: Attributes {
                normals: has(NORMAL, 3),
                tangents: false,
                colors: has(COLOR, 3) || is_splat,
                uvs: [has(UV, 2), false],
            },
            has_position: has(POSITION, 2),
            is_splat,
            least_full: if is_whole { 255.0 } else { 1.0 },
            numbers: Default::default(),
            corners: Vec::new(),
            corner_uvs: Vec::new(),
            properties,
        }
    }

    pub fn read(&mut self, body: &mut Body<'_>) -> Option<()> {
        self.corners.clear();
        self.corner_uvs.clear();
        body.start_record();
        for &(property, meaning) in &self.properties {
            for _ in 0..property.length.map_or(Some(1.0), |length| body.number(length))? as usize {
                let number = body.number(property.scalar)?;
                match meaning {
                    Meaning::Number(at) => self.numbers[at] = number,
                    // A strip's -1 becomes the largest index.
                    Meaning::Corners => self.corners.push(number as i64 as u32),
                    Meaning::CornerUvs => self.corner_uvs.push(number as f32),
                }
            }
        }
        body.end_record();
        Some(())
    }

    fn vector(&self, start: usize) -> DVec3 {
        DVec3::from_slice(&self.numbers[start..])
    }

    pub fn position(&self) -> DVec3 {
        self.vector(POSITION)
    }

    pub fn normal(&self) -> Vec3 {
        self.vector(NORMAL).as_vec3()
    }

    pub fn color(&self) -> Vec3 {
        match self.is_splat {
            true => (0.5 + HARMONIC_SCALE * self.vector(HARMONIC).as_vec3()).max(Vec3::ZERO).min(Vec3::ONE),
            false => self.vector(COLOR).as_vec3(),
        }
    }

    pub fn uv(&self) -> Vec2 {
        Vec2::new(self.numbers[UV] as f32, 1.0 - self.numbers[UV + 1] as f32)
    }

    pub fn texture(&self) -> usize {
        self.numbers[TEXTURE] as usize
    }
}
