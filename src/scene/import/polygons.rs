//! What OBJ, PLY and STL have in common: loose polygons, often with no normals and no material.

use crate::param::linear_from_srgb;
use crate::scene::mesh::{Attributes, Span, pack_color};
use crate::scene::{CREASE_DEGREES, Material, Mesh, Scene, Topology, Vertices, limits, to_linear};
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
    lists: BTreeMap<(Kind, Topology), Vec<u32>>,
    corners: u64,
    /// What has been added since the kind last changed. Most files have long runs, which then need no search.
    run: ((Kind, Topology), Vec<u32>),
}

/// For a vertex that has none, among others that have.
pub const NO_COLOR: Vec3 = Vec3::NEG_INFINITY;

/// Vertex colours from sRGB values, whose range is the least of 1, 255 and 65535 that holds them and is at least `least`.
pub fn stored_colors(colors: &[Vec3], least: f32) -> Vec<[u16; 4]> {
    let most = colors.iter().map(|color| color.max_element()).fold(least, f32::max);
    let full = [1.0, 255.0].into_iter().find(|full| most < 1.5 * full).unwrap_or(65535.0);
    let linear =
        |stored: f32| if full == 255.0 { to_linear((stored + 0.5) as u8) } else { linear_from_srgb(stored / full) };
    colors
        .iter()
        .map(|&color| if color == NO_COLOR { [u16::MAX; 4] } else { pack_color(color.map(linear).extend(1.0)) })
        .collect()
}

/// What is subtracted from a file's positions. A survey's are so large that 32 bits would lose their detail.
#[derive(Default)]
pub struct Origin {
    pub point: DVec3,
    /// How many more of the positions so far are near it than far.
    lead: u64,
    count: u64,
}

impl Origin {
    /// It settles where most of the first positions are, and `earlier` ones move with it.
    pub fn localize(&mut self, position: DVec3, earlier: &mut [&mut Vec<Vec3>]) -> Vec3 {
        let is_far = position.is_finite() && position.distance_squared(self.point) > 4096.0 * 4096.0;
        if is_far && self.lead == 0 && self.count < 1000 {
            let (from, to) = (self.point, position.round());
            earlier.iter_mut().flat_map(|it| it.iter_mut()).for_each(|it| *it = (it.as_dvec3() + from - to).as_vec3());
            (self.point, self.lead) = (to, 1);
        } else if position != DVec3::ZERO {
            // Scanners write zeros where they saw nothing, so those have no say.
            self.lead = if is_far { self.lead.saturating_sub(1) } else { self.lead + 1 };
        }
        self.count += 1;
        (position - self.point).as_vec3()
    }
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
        if self.run.0 != (kind, topology) {
            self.end_run();
            self.run.0 = (kind, topology);
        }
        let list = &mut self.run.1;
        if corners.len() <= 3 {
            list.extend(corners);
        } else {
            triangulate(corners, &self.vertices.positions, list);
        }
        Ok(())
    }

    fn end_run(&mut self) {
        let (key, run) = &mut self.run;
        match self.lists.get_mut(key) {
            Some(list) => list.append(run),
            None if run.is_empty() => {}
            None => drop(self.lists.insert(*key, std::mem::take(run))),
        }
    }

    /// Looks each material index up in `materials`.
    pub fn replace_materials(&mut self, materials: &[Option<usize>]) {
        self.end_run();
        for ((kind, topology), list) in std::mem::take(&mut self.lists) {
            let kind = Kind { material: kind.material.and_then(|index| materials[index]), ..kind };
            self.lists.entry((kind, topology)).and_modify(|known| known.extend(&list)).or_insert(list);
        }
    }

    /// Makes the polygons the one mesh of `scene`, which has their materials and their origin.
    pub fn finish(mut self, mut scene: Scene) -> Result<Scene> {
        self.end_run();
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
            scene.place(mesh.without_unused_vertices(), &materials, Affine3A::IDENTITY);
            scene.nodes[0].remainder = scene.origin;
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
