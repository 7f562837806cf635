//! Meshes: shared vertices, and parts that each take one material.

use super::bounds::Aabb;
use super::edge::Edges;
use super::limits;
use anyhow::{Result, bail, ensure};
use glam::{Vec2, Vec3, Vec4};
use std::ops::Range;

/// One array for each attribute. An attribute that no vertex has is empty.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Normals shared by all vertices at one position, and lengthened at corners. The hull is extruded along them,
    /// and has no part where they are zero.
    pub welded: Vec<Vec3>,
    /// Whether all faces at its position are of shells whose backs show only through `Mesh::openings`.
    pub is_on_solid: Vec<bool>,
    /// With the sign of the bitangent in w.
    pub tangents: Vec<Vec4>,
    /// Linear, 0 to 65535.
    pub colors: Vec<[u16; 4]>,
    pub uvs: [Vec<Vec2>; 2],
    /// Sets of four joints with their weights.
    pub influences: Vec<Vec<Influence>>,
    /// For each morph target, the vertices whose position it changes and by how much, then the same for normals.
    pub morphs: Vec<[Vec<(u32, Vec3)>; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

pub fn pack_color(color: Vec4) -> [u16; 4] {
    color.to_array().map(|channel| (channel * 65535.0 + 0.5) as u16)
}

impl Vertices {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Appends `more`. Where only one side has an attribute, the other gets a neutral value.
    pub fn append(&mut self, mut more: Self) {
        fn join<T: Clone>(ours: &mut Vec<T>, theirs: Vec<T>, [before, after]: [usize; 2], neutral: T) {
            if before == 0 {
                *ours = theirs;
            } else if !ours.is_empty() || !theirs.is_empty() {
                ours.resize(before, neutral.clone());
                ours.extend(theirs);
                ours.resize(after, neutral);
            }
        }
        let counts = [self.len(), self.len() + more.len()];
        join(&mut self.positions, more.positions, counts, Vec3::ZERO);
        join(&mut self.normals, more.normals, counts, Vec3::ZERO);
        join(&mut self.tangents, more.tangents, counts, Vec4::ZERO);
        join(&mut self.colors, more.colors, counts, [u16::MAX; 4]);
        for (ours, theirs) in self.uvs.iter_mut().zip(more.uvs) {
            join(ours, theirs, counts, Vec2::ZERO);
        }
        let sets = self.influences.len().max(more.influences.len());
        self.influences.resize(sets, Vec::new());
        more.influences.resize(sets, Vec::new());
        for (ours, theirs) in self.influences.iter_mut().zip(more.influences) {
            join(ours, theirs, counts, Influence::default());
        }
        self.morphs.resize(self.morphs.len().max(more.morphs.len()), Default::default());
        for (ours, theirs) in self.morphs.iter_mut().flatten().zip(more.morphs.into_iter().flatten()) {
            ours.extend(theirs.into_iter().map(|(vertex, change)| (counts[0] as u32 + vertex, change)));
        }
    }

    /// Keeps the vertices that `order` names, in that order. It may name one twice, unless that morphs.
    /// Returns each old vertex's new number.
    pub fn gather(&mut self, order: &[u32]) -> Vec<Option<u32>> {
        fn pick<T: Copy>(values: &mut Vec<T>, order: &[u32]) {
            if !values.is_empty() {
                *values = order.iter().map(|&index| values[index as usize]).collect();
            }
        }
        let mut new_numbers = vec![None; self.len()];
        (0..).zip(order).for_each(|(new, &old)| new_numbers[old as usize] = Some(new));
        for changes in self.morphs.iter_mut().flatten() {
            changes.retain_mut(|(vertex, _)| new_numbers[*vertex as usize].map(|new| *vertex = new).is_some());
        }
        [&mut self.positions, &mut self.normals, &mut self.welded].into_iter().for_each(|values| pick(values, order));
        pick(&mut self.is_on_solid, order);
        pick(&mut self.tangents, order);
        pick(&mut self.colors, order);
        self.uvs.iter_mut().for_each(|values| pick(values, order));
        self.influences.iter_mut().for_each(|values| pick(values, order));
        new_numbers
    }

    pub fn has_hull(&self, triangle: [u32; 3]) -> bool {
        triangle.iter().all(|&vertex| self.welded[vertex as usize] != Vec3::ZERO)
    }

    pub fn kind_of(&self, triangle: [u32; 3]) -> FaceKind {
        FaceKind {
            is_on_solid: triangle.iter().all(|&it| self.is_on_solid[it as usize]),
            has_hull: self.has_hull(triangle),
        }
    }

    #[inline]
    pub fn corners(&self, triangle: &[u32]) -> [Vec3; 3] {
        at_corners(&self.positions, triangle)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

/// Which attributes a part's vertices really have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Attributes {
    pub normals: bool,
    pub tangents: bool,
    pub colors: bool,
    pub uvs: [bool; 2],
}

/// A run of a mesh's vertices.
#[derive(Clone, Debug)]
pub struct Span {
    pub vertices: Range<u32>,
    pub has: Attributes,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub topology: Topology,
    pub has: Attributes,
    pub bounds: Aabb,
    /// Levels of detail, from the part as the file gives it to the coarsest.
    pub levels: Vec<Level>,
    /// The same for passes that read only positions, and so need keep no seam. Empty if it has few seams.
    pub shapes: Vec<Level>,
    pub occluders: Vec<Occluder>,
    /// Triangles as the file gives them.
    pub triangles: u32,
    /// That of those triangles, once the scene is prepared.
    pub area: f32,
    /// Units of the first UV set to a unit of length, on average.
    pub uv_density: f32,
    /// If its normals are still to be made, the angle in degrees up to which they are smooth.
    pub smooth_below: Option<f32>,
    /// Whether any of its faces has a hull.
    pub has_hull: bool,
    pub edges: Edges,
}

impl Part {
    pub fn has_clusters(&self) -> bool {
        !self.levels[0].clusters.is_empty()
    }

    pub fn levels_of_shape(&self) -> &[Level] {
        if self.shapes.is_empty() { &self.levels } else { &self.shapes }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub indices: Range<u32>,
    /// About how far it strays from the first level, in the mesh's units. A change of shading or texture counts too.
    pub error: f32,
    /// How many pixels that error may cover.
    pub tolerance: f32,
    /// Runs that together make up `indices`; none if it is only ever drawn whole.
    pub clusters: Vec<Cluster>,
}

/// Neighbouring triangles that face much the same way, culled as one.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub indices: Range<u32>,
    pub bounds: Aabb,
    pub cone_axis: Vec3,
    /// The sine of the angle within which all its normals lie around the axis.
    pub cone_cutoff: f32,
    pub kind: FaceKind,
}

/// Large faces that lie together, which are drawn on the CPU to find what they hide.
#[derive(Clone, Debug)]
pub struct Occluder {
    pub bounds: Aabb,
    pub largest_area: f32,
    pub faces: Vec<[u32; 3]>,
}

/// What a cluster's faces have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FaceKind {
    pub is_on_solid: bool,
    pub has_hull: bool,
}

/// What the faces of a mesh add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    /// Closed and facing outward.
    Solid,
    /// One plane.
    Flat,
    /// Facing inward on the whole, as a room does.
    InsideOut,
    #[default]
    Open,
}

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub vertices: Vertices,
    /// Copies that coarser levels have moved. Indices count on from `vertices` into them.
    pub moved: Vertices,
    pub indices: Vec<u32>,
    pub parts: Vec<Part>,
    pub form: Form,
    /// The mean of its faces' normals, by area: zero if it is closed, and toward the opening of a room.
    pub facing: Vec3,
    /// Around the holes in shells that are otherwise solid.
    pub openings: Vec<Aabb>,
    /// How many vertices were NaN or infinite, and were dropped with whatever used them.
    pub lost_vertices: usize,
}

impl Mesh {
    /// A mesh of one part, from vertices and triangles that are known to be valid.
    pub fn of_triangles(vertices: Vertices, indices: Vec<u32>) -> Self {
        let mut mesh = Self::default();
        let added = mesh.add_vertices(vertices).and_then(|span| mesh.add_part(&span, Topology::Triangles, indices));
        added.expect("generated meshes are valid");
        mesh
    }

    pub fn add_vertices(&mut self, mut vertices: Vertices) -> Result<Span> {
        let (start, count) = (self.vertices.len(), vertices.len());
        limits::check((start + count) as u64, limits::TRIANGLES, "vertices")?;
        self.lost_vertices += vertices.positions.iter().filter(|position| !position.is_finite()).count();
        let lengths = [
            vertices.normals.len(),
            vertices.tangents.len(),
            vertices.colors.len(),
            vertices.uvs[0].len(),
            vertices.uvs[1].len(),
        ];
        let mut all_lengths = lengths.into_iter().chain(vertices.influences.iter().map(Vec::len));
        ensure!(all_lengths.all(|length| length == 0 || length == count), "its attributes differ in count");

        vertices.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        vertices.uvs.iter_mut().flatten().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Vec2::ZERO);
        let [normals, tangents, colors, first_uv, second_uv] = lengths.map(|length| length > 0);
        self.vertices.append(vertices);
        Ok(Span {
            vertices: start as u32..(start + count) as u32,
            has: Attributes { normals, tangents: tangents && normals, colors, uvs: [first_uv, second_uv] },
        })
    }

    /// Adds a part whose `indices` count from the start of `span`.
    pub fn add_part(&mut self, span: &Span, topology: Topology, mut indices: Vec<u32>) -> Result<()> {
        let count = span.vertices.len();
        if let Some(bad) = indices.iter().find(|&&index| index as usize >= count) {
            bail!("index {bad} is out of range for {count} vertices");
        }
        limits::check((self.indices.len() + indices.len()) as u64 / 3, limits::TRIANGLES, "triangles")?;
        indices.iter_mut().for_each(|index| *index += span.vertices.start);
        if self.lost_vertices > 0 {
            let is_whole =
                |corners: &&[u32]| corners.iter().all(|&it| self.vertices.positions[it as usize].is_finite());
            indices = indices.chunks_exact(3 - topology as usize).filter(is_whole).flatten().copied().collect();
            ensure!(!indices.is_empty(), "all that it draws has a position that is NaN or infinite");
        }
        let is_faces = topology == Topology::Triangles;
        if is_faces && span.has.normals {
            self.mend_normals(&indices);
        }
        let start = self.indices.len() as u32;
        self.parts.push(Part {
            topology,
            has: span.has,
            bounds: Aabb::around(indices.iter().map(|&index| self.vertices.positions[index as usize])),
            levels: vec![Level { indices: start..start + indices.len() as u32, ..Level::default() }],
            shapes: Vec::new(),
            occluders: Vec::new(),
            triangles: if is_faces { indices.len() as u32 / 3 } else { 0 },
            area: 0.0,
            uv_density: if is_faces && span.has.uvs[0] { self.uv_density(&indices) } else { 0.0 },
            smooth_below: None,
            has_hull: false,
            edges: Edges::default(),
        });
        if self.indices.is_empty() {
            self.indices = indices;
        } else {
            self.indices.extend(indices);
        }
        Ok(())
    }

    /// Drops the vertices that no part uses, which would otherwise count in the bounds.
    pub fn without_unused_vertices(mut self) -> Self {
        let mut is_used = vec![false; self.vertices.len()];
        self.indices.iter().for_each(|&index| is_used[index as usize] = true);
        if is_used.contains(&false) {
            let order = renumber(&mut self.indices);
            self.vertices.gather(&order);
        }
        self
    }

    /// Gives a vertex whose normal was zero or NaN that of a face it belongs to.
    fn mend_normals(&mut self, indices: &[u32]) {
        for triangle in indices.as_chunks::<3>().0 {
            for &index in triangle {
                if self.vertices.normals[index as usize] == Vec3::ZERO {
                    self.vertices.normals[index as usize] = face_normal(self.vertices.corners(triangle));
                }
            }
        }
    }

    fn uv_density(&self, indices: &[u32]) -> f32 {
        let (mut area, mut uv_area) = (0.0, 0.0);
        for triangle in indices.as_chunks::<3>().0.iter().step_by(1 + indices.len() / 3000) {
            let [a, b, c] = self.vertices.corners(triangle);
            area += (b - a).cross(c - a).length();
            let [a, b, c] = at_corners(&self.vertices.uvs[0], triangle);
            uv_area += (b - a).perp_dot(c - a).abs();
        }
        (uv_area / area.max(f32::MIN_POSITIVE)).sqrt()
    }

    /// Has the last part's normals made when the scene is prepared.
    pub fn smooth_last_part(&mut self, below_degrees: f32) {
        if let Some(part) = self.parts.last_mut() {
            (part.smooth_below, part.has.normals) = (Some(below_degrees), true);
        }
    }

    pub fn triangles(&self) -> u64 {
        self.parts.iter().map(|part| u64::from(part.triangles)).sum()
    }

    pub fn bounds(&self) -> Aabb {
        self.parts.iter().map(|part| part.bounds).collect()
    }

    /// Those of a triangle of any level.
    #[inline]
    pub fn corners(&self, &[a, b, c]: &[u32; 3]) -> [Vec3; 3] {
        let position = |vertex: u32| match (vertex as usize).checked_sub(self.vertices.len()) {
            Some(copy) => self.moved.positions[copy],
            None => self.vertices.positions[vertex as usize],
        };
        [position(a), position(b), position(c)]
    }

    pub fn indices_of(&self, level: &Level) -> &[u32] {
        &self.indices[level.indices.start as usize..level.indices.end as usize]
    }
}

/// Written out, since `array::map` is not inlined in the hottest loops.
#[inline]
pub fn at_corners<T: Copy>(values: &[T], triangle: &[u32]) -> [T; 3] {
    [values[triangle[0] as usize], values[triangle[1] as usize], values[triangle[2] as usize]]
}

pub fn face_area([a, b, c]: [Vec3; 3]) -> f32 {
    0.5 * (b - a).cross(c - a).length()
}

/// The unit normal of an anticlockwise triangle of any size; zero if it has no area.
pub fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).normalize_or_zero().cross(c - a).normalize_or_zero()
}

/// Numbers vertices in the order of their first use, which is the best order to fetch them in. Returns the old numbers.
pub fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let (Some(&lowest), Some(&highest)) = (indices.iter().min(), indices.iter().max()) else { return Vec::new() };
    indices.iter_mut().for_each(|index| *index -= lowest);
    meshopt::optimize_vertex_fetch(indices, &(lowest..=highest).collect::<Vec<u32>>())
}

/// A strip's triangles, with every other one turned so that all face the same way.
pub fn strip_triangles(strip: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    strip.windows(3).enumerate().map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]])
}
