//! What OBJ, PLY and STL have in common: loose polygons, often with no normals and no material.

use crate::param::linear_from_srgb;
use crate::scene::mesh::{Attributes, Span, pack_color};
use crate::scene::{CREASE_DEGREES, Material, Mesh, Scene, Topology, Vertices, limits};
use anyhow::{Result, bail};
use glam::{Affine3A, DVec3, Vec3};
use std::collections::BTreeMap;

/// What sets one part of the mesh apart from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub material: Option<usize>,
    pub has: Attributes,
    /// The file turns smoothing off. Exporters say that of dense scans too, so it only halves the crease angle.
    pub flat: bool,
}

#[derive(Default)]
pub struct Polygons {
    pub vertices: Vertices,
    /// What was subtracted from every position.
    pub origin: DVec3,
    lists: BTreeMap<(Kind, Topology), Vec<u32>>,
    corners: u64,
}

/// A vertex colour from stored sRGB values, 0 to 1.
pub fn stored_color(rgb: [f32; 3]) -> [u16; 4] {
    pack_color(Vec3::from(rgb.map(linear_from_srgb)).extend(1.0))
}

/// What to subtract from a file's positions, given its first. A survey's are so large that 32 bits would lose their detail.
pub fn origin_near(first: DVec3) -> DVec3 {
    if first.is_finite() && first.abs().max_element() > 65536.0 { first.as_vec3().as_dvec3() } else { DVec3::ZERO }
}

impl Polygons {
    /// Adds a point, a line or a face of any shape.
    pub fn add(&mut self, kind: Kind, corners: &[u32]) -> Result<()> {
        let count = self.vertices.len();
        if let Some(bad) = corners.iter().find(|&&corner| corner as usize >= count) {
            bail!("index {bad} is out of range for {count} vertices");
        }
        let topology = match corners.len() {
            0 => return Ok(()),
            1 => Topology::Points,
            2 => Topology::Lines,
            _ => Topology::Triangles,
        };
        self.corners += corners.len() as u64;
        limits::check(self.corners / 3, limits::TRIANGLES, "triangles or more")?;
        let list = self.lists.entry((kind, topology)).or_default();
        if corners.len() <= 3 {
            list.extend(corners);
        } else {
            triangulate(corners, &self.vertices.positions, list);
        }
        Ok(())
    }

    /// Looks each material index up in `materials`.
    pub fn replace_materials(&mut self, materials: &[Option<usize>]) {
        for ((kind, topology), list) in std::mem::take(&mut self.lists) {
            let kind = Kind { material: kind.material.and_then(|index| materials[index]), ..kind };
            self.lists.entry((kind, topology)).and_modify(|known| known.extend(&list)).or_insert(list);
        }
    }

    /// Makes the polygons the one mesh of `scene`, which has their materials.
    pub fn finish(self, mut scene: Scene) -> Result<Scene> {
        let mut mesh = Mesh::default();
        let all = mesh.add_vertices(self.vertices)?;
        let mut materials = Vec::new();
        for ((kind @ Kind { has, .. }, topology), indices) in self.lists {
            mesh.add_part(&Span { has, ..all.clone() }, topology, indices)?;
            if topology == Topology::Triangles && !has.normals {
                mesh.smooth_last_part(if kind.flat { 0.5 * CREASE_DEGREES } else { CREASE_DEGREES });
            }
            materials.push(kind.material.unwrap_or_else(|| {
                scene.add_material(match topology {
                    _ if has.colors => Material { double_sided: true, ..Material::default() },
                    Topology::Triangles => Material::clay(),
                    _ => Material::pencil(),
                })
            }));
        }
        if !materials.is_empty() {
            scene.place(mesh.without_unused_vertices(), &materials, Affine3A::from_translation(self.origin.as_vec3()));
        }
        Ok(scene)
    }
}

/// Cuts a polygon of n corners into n - 2 triangles that keep its winding and stay within it.
fn triangulate(corners: &[u32], positions: &[Vec3], triangles: &mut Vec<u32>) {
    let point = |at: usize| positions[corners[at % corners.len()] as usize] - positions[corners[0] as usize];
    let normal = (1..corners.len()).map(|at| point(at).cross(point(at + 1))).sum::<Vec3>().normalize_or_zero();
    let turn = |[a, b, c]: [usize; 3]| (point(b) - point(a)).cross(point(c) - point(b)).dot(normal);
    if normal == Vec3::ZERO || (0..corners.len()).all(|at| turn([at, at + 1, at + 2]) >= 0.0) {
        triangles.extend((2..corners.len()).flat_map(|at| [corners[0], corners[at - 1], corners[at]]));
        return;
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flattened = (0..corners.len()).map(|at| [point(at).dot(across), point(at).dot(up)].map(f64::from));
    let mut ears: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flattened, &[], &mut ears);
    // Corners on a straight edge are skipped by the cutter; empty triangles keep the count that the file implies.
    ears.resize(3 * (corners.len() - 2), 0);
    for &[a, b, c] in ears.as_chunks().0 {
        triangles.extend(if turn([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] }.map(|at| corners[at]));
    }
}
