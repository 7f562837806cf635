//! A mesh's faces, joined wherever they share positions, whatever their other attributes.

use crate::scene::mesh::at_corners;
use crate::scene::{Aabb, Mesh, Topology};
use glam::Vec3;
use std::ops::Range;

/// A face's index times three, plus the corner that the edge leaves.
pub type HalfEdge = usize;

pub struct Faces {
    pub corners: Vec<[u32; 3]>,
    /// Zero for a face with no area.
    pub normals: Vec<Vec3>,
    pub areas: Vec<f32>,
    /// The faces of each part.
    pub parts: Vec<Range<usize>>,
    /// A number for each vertex that is the same wherever positions are, give or take rounding.
    pub ids: Vec<u32>,
    pub id_count: usize,
    /// For each half-edge, the next one in a ring of all that lie on its edge.
    next: Vec<u32>,
}

impl Faces {
    pub fn new(mesh: &Mesh) -> Self {
        let mut faces = Self::unlinked(mesh, &mesh.vertices.positions);
        faces.link();
        faces
    }

    /// With its vertices at `positions`, and no rings.
    pub fn unlinked(mesh: &Mesh, positions: &[Vec3]) -> Self {
        let (mut corners, mut parts) = (Vec::<[u32; 3]>::new(), Vec::new());
        for part in &mesh.parts {
            let start = corners.len();
            if part.topology == Topology::Triangles {
                corners.extend(mesh.indices_of(&part.levels[0]).as_chunks::<3>().0);
            }
            parts.push(start..corners.len());
        }
        let normal_and_area = |corners: &[u32; 3]| {
            let [a, b, c] = at_corners(positions, corners);
            let doubled = (b - a).as_dvec3().cross((c - a).as_dvec3());
            (doubled.normalize_or_zero().as_vec3(), (0.5 * doubled.length()) as f32)
        };
        let ((normals, areas), (id_count, ids)) =
            rayon::join(|| corners.iter().map(normal_and_area).unzip(), || position_ids(positions));
        Self { corners, normals, areas, parts, ids, id_count, next: Vec::new() }
    }

    /// Makes the rings: a counting sort by an edge's lower end, then a sort of the few that share it.
    pub fn link(&mut self) {
        let all =
            || (0..self.corners.len()).filter(|&face| !self.is_collapsed(face)).flat_map(|face| 3 * face..3 * face + 3);
        let mut ends = vec![0u32; self.id_count + 1];
        all().for_each(|half| ends[self.ends(half).into_iter().min().unwrap_or(0) as usize + 1] += 1);
        (1..ends.len()).for_each(|id| ends[id] += ends[id - 1]);
        let mut sorted = vec![(0, 0); ends[self.id_count] as usize];
        all().for_each(|half| {
            let [from, to] = self.ends(half);
            let end = &mut ends[from.min(to) as usize];
            sorted[*end as usize] = (from.max(to), half as u32);
            *end += 1;
        });
        self.next = (0..3 * self.corners.len() as u32).collect();
        let mut start = 0;
        for end in ends {
            let at_one_end = &mut sorted[std::mem::replace(&mut start, end as usize)..end as usize];
            at_one_end.sort_unstable();
            for ring in at_one_end.chunk_by(|a, b| a.0 == b.0) {
                ring.windows(2).for_each(|pair| self.next[pair[0].1 as usize] = pair[1].1);
                self.next[ring[ring.len() - 1].1 as usize] = ring[0].1;
            }
        }
    }

    /// Whether two of its corners are at one position.
    #[inline]
    pub fn is_collapsed(&self, face: usize) -> bool {
        let [a, b, c] = at_corners(&self.ids, &self.corners[face]);
        a == b || b == c || c == a
    }

    /// The vertices that a half-edge leaves and reaches, then its face's third.
    #[inline]
    pub fn vertices(&self, half: HalfEdge) -> [u32; 3] {
        let (corners, first) = (&self.corners[half / 3], half % 3);
        [corners[first], corners[(first + 1) % 3], corners[(first + 2) % 3]]
    }

    /// The ids of the first two.
    #[inline]
    pub fn ends(&self, half: HalfEdge) -> [u32; 2] {
        let [from, to, _] = self.vertices(half);
        [self.ids[from as usize], self.ids[to as usize]]
    }

    /// All on the same edge, starting with this one.
    pub fn ring(&self, half: HalfEdge) -> impl Iterator<Item = HalfEdge> + Clone {
        std::iter::successors(Some(half), move |&at| Some(self.next[at] as usize).filter(|&next| next != half))
    }

    /// True for just one half-edge of each ring.
    #[inline]
    pub fn ends_ring(&self, half: HalfEdge) -> bool {
        self.next[half] as usize <= half
    }

    /// The other half-edge, if just two faces meet here and one is not a copy of the other.
    #[inline]
    pub fn twin(&self, half: HalfEdge) -> Option<HalfEdge> {
        let other = self.next[half] as usize;
        let third = |half: HalfEdge| self.ids[self.vertices(half)[2] as usize];
        (self.next[other] as usize == half && third(half) != third(other)).then_some(other)
    }

    pub fn part_of(&self, face: usize) -> usize {
        self.parts.partition_point(|part| part.end <= face)
    }

    /// Puts the corners back in the mesh.
    pub fn store(&self, mesh: &mut Mesh) {
        for (part, faces) in mesh.parts.iter().zip(&self.parts) {
            let corners = self.corners[faces.clone()].as_flattened();
            mesh.indices[part.levels[0].indices.start as usize..][..corners.len()].copy_from_slice(corners);
        }
    }
}

/// How many distinct positions there are, give or take rounding, and each one's number.
fn position_ids(positions: &[Vec3]) -> (usize, Vec<u32>) {
    let bounds = Aabb::around(positions.iter().copied());
    // A power of two puts round coordinates, where seams tend to lie, in the middle of a step.
    let per_unit = (18.0 - bounds.half_size().max_element().max(1e-30).log2().ceil()).exp2();
    let origin = (Vec3::from(bounds.min) * per_unit).round();
    let keys: Vec<[i32; 3]> = positions
        .iter()
        .map(|position| (*position * per_unit - origin + 1.5).to_array().map(|step| step as i32))
        .collect();
    meshopt::generate_vertex_remap(&keys, None)
}

/// Disjoint sets of small numbers.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
