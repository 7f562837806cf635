//! Shells: faces joined edge to edge. Each is wound one way on the whole, and either suits a hull or does not.

use super::adjacency::Faces;
use super::edges::FLAT_DEGREES;
use crate::scene::{Alpha, CREASE_DEGREES, Form, Material, Mesh};
use glam::{DVec3, Vec3};

/// An open shell that bulges this much hides its own backs from most places. A sphere's bulge is 1, and a room's about -1.
const LEAST_BULGE: f64 = 0.1;
/// Past this many faces, testing every edge costs so much more than a hull that any shell but a room takes one.
const DENSE: usize = 20_000;
const LEAST_DENSE_BULGE: f64 = -0.5;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub struct Shell {
    pub faces: usize,
    /// As its majority is wound.
    bulge: f64,
    pub is_open: bool,
    /// Whether any face has holes in it, or is wound against the rest.
    is_leaky: bool,
    has_one_sided: bool,
    is_see_through: bool,
    /// Whether it is open, one-sided and not dense, and most of the edges at which it bends are creases.
    is_faceted: bool,
}

impl Shell {
    /// Whether it faces outward and would hide its own backs, were its openings capped.
    pub fn could_be_solid(&self) -> bool {
        !self.is_leaky && self.bulge > if self.is_open { LEAST_BULGE } else { 1e-6 }
    }
}

fn is_faceted(faces: &Faces, members: &[u32]) -> bool {
    let halves = members.iter().flat_map(|&face| 3 * face as usize..3 * face as usize + 3);
    let cosines = halves.filter_map(|half| Some(faces.normals[half / 3].dot(faces.normals[faces.twin(half)? / 3])));
    let [flat, crease] = [FLAT_DEGREES, CREASE_DEGREES].map(|it| it.to_radians().cos());
    cosines.filter(|&it| it < flat).map(|it| if it < crease { 1 } else { -1 }).sum::<i64>() > 0
}

pub struct Shells {
    pub all: Vec<Shell>,
    /// Past the end of `all` for a face with no area.
    pub of_face: Vec<u32>,
    /// For each face, whether it is wound against most of its shell.
    is_against: Vec<bool>,
}

impl Shells {
    pub fn new(mesh: &Mesh, faces: &Faces, materials: &[&Material]) -> Self {
        let count = faces.corners.len();
        let mut shells = Self { all: Vec::new(), of_face: vec![NONE; count], is_against: vec![false; count] };
        let mut members = Vec::new();
        for first in (0..count).filter(|&face| !faces.is_collapsed(face)) {
            if shells.of_face[first] == NONE {
                let is_open = shells.flood(faces, first, &mut members);
                let bulge = shells.follow_majority(mesh, faces, &members);
                let mut shell = Shell { faces: members.len(), bulge, is_open, ..Shell::default() };
                for face in members.iter().map(|&face| face as usize) {
                    let material = materials[faces.part_of(face)];
                    shell.has_one_sided |= !material.double_sided;
                    shell.is_see_through |= material.is_see_through();
                    shell.is_leaky |= material.alpha != Alpha::Opaque || shells.is_against[face];
                }
                shell.is_faceted = is_open && shell.has_one_sided && shell.faces < DENSE && is_faceted(faces, &members);
                shells.all.push(shell);
            }
        }
        shells
    }

    /// Gathers the next shell's faces, each wound with or against the first. Returns whether it is open.
    fn flood(&mut self, faces: &Faces, first: usize, members: &mut Vec<u32>) -> bool {
        let (shell, mut is_open, mut done) = (self.all.len() as u32, false, 0);
        *members = vec![first as u32];
        self.of_face[first] = shell;
        while let Some(face) = members.get(done).map(|&face| face as usize) {
            for half in 3 * face..3 * face + 3 {
                match faces.twin(half) {
                    Some(twin) if self.of_face[twin / 3] == NONE => {
                        self.of_face[twin / 3] = shell;
                        self.is_against[twin / 3] = self.is_against[face] ^ (faces.ends(half) == faces.ends(twin));
                        members.push(twin as u32 / 3);
                    }
                    twin => is_open |= twin.is_none(),
                }
            }
            done += 1;
        }
        is_open
    }

    /// Makes `is_against` count from the winding that has more area. Returns the shell's bulge: its volume about its
    /// own centre, over that of a sphere of the same area.
    fn follow_majority(&mut self, mesh: &Mesh, faces: &Faces, members: &[u32]) -> f64 {
        let origin = mesh.vertices.corners(&faces.corners[members[0] as usize])[0];
        let (mut area, mut signed_area, mut moment, mut facing, mut volume) = (0.0, 0.0, DVec3::ZERO, DVec3::ZERO, 0.0);
        for face in members.iter().map(|&face| face as usize) {
            let [a, b, c] = mesh.vertices.corners(&faces.corners[face]);
            let centre = ((a - origin) + (b - origin) + (c - origin)) / 3.0;
            let (own, normal) = (f64::from(faces.areas[face]), faces.normals[face].as_dvec3());
            let signed = if self.is_against[face] { -own } else { own };
            (area, signed_area) = (area + own, signed_area + signed);
            (moment, facing) = (moment + own * centre.as_dvec3(), facing + signed * normal);
            volume += signed * normal.dot(centre.as_dvec3());
        }
        if signed_area < 0.0 {
            members.iter().for_each(|&face| self.is_against[face as usize] ^= true);
        }
        let area = f64::max(area, 1e-100);
        (volume - facing.dot(moment) / area) * f64::signum(signed_area)
            / (area * (area / (4.0 * std::f64::consts::PI)).sqrt())
    }

    fn of(&self, face: usize) -> Option<&Shell> {
        self.all.get(self.of_face[face] as usize)
    }

    /// Where both sides are drawn, winding means nothing, so it is made to agree and to face out. Returns whether any changed.
    pub fn turn_outward(&self, mesh: &mut Mesh, faces: &mut Faces) -> bool {
        let mut has_changed = false;
        for face in 0..faces.corners.len() {
            let is_inward = |shell: &Shell| self.is_against[face] != (!shell.is_open && shell.bulge < 0.0);
            if self.of(face).is_some_and(|shell| !shell.has_one_sided && is_inward(shell)) {
                faces.corners[face].swap(1, 2);
                faces.normals[face] *= -1.0;
                for vertex in faces.corners[face].map(|vertex| vertex as usize) {
                    if mesh.vertices.normals.get(vertex).is_some_and(|normal| normal.dot(faces.normals[face]) < 0.0) {
                        mesh.vertices.normals[vertex] *= -1.0;
                    }
                }
                has_changed = true;
            }
        }
        faces.store(mesh);
        has_changed
    }

    /// Where there is none, the silhouette is drawn from edges. `None` for a face that has no say.
    pub fn has_hull(&self, face: usize) -> Option<bool> {
        let shell = self.of(face)?;
        let least = match shell.faces {
            // By default its creases are drawn anyway, and as a one-sided sheet its hull would fill all its backs twice.
            _ if shell.is_faceted => return Some(false),
            DENSE.. => LEAST_DENSE_BULGE,
            _ if shell.is_open => LEAST_BULGE,
            _ => 1e-6,
        };
        Some(shell.bulge > least && !self.is_against[face] && !shell.is_see_through)
    }

    /// The mesh's form, and the mean of its faces' normals.
    pub fn form(&self, mesh: &Mesh, faces: &Faces) -> (Form, Vec3) {
        let centre = Vec3::from(mesh.bounds().centre());
        let (mut area, mut facing, mut volume) = (0.0, DVec3::ZERO, 0.0);
        for ((corners, normal), &own) in faces.corners.iter().zip(&faces.normals).zip(&faces.areas) {
            area += f64::from(own);
            facing += normal.as_dvec3() * f64::from(own);
            volume += f64::from(own) * f64::from(normal.dot(mesh.vertices.positions[corners[0] as usize] - centre));
        }
        // Along each edge of a closed mesh, as many faces run one way as the other.
        let is_balanced = |half: usize| {
            faces.ring(half).map(|it| if faces.ends(it) == faces.ends(half) { 1 } else { -1 }).sum::<i32>() == 0
        };
        let mut edges =
            (0..3 * faces.corners.len()).filter(|&half| faces.ends_ring(half) && self.of(half / 3).is_some());
        let form = if facing.length() >= 0.9999 * area && !mesh.deforms() {
            Form::Flat
        } else if volume < -1e-6 * area * area.sqrt() {
            Form::InsideOut
        } else if self.all.iter().all(|shell| shell.bulge > -1e-3) && edges.all(is_balanced) {
            Form::Solid
        } else {
            Form::Open
        };
        (form, (facing / area.max(f64::MIN_POSITIVE)).as_vec3())
    }
}
