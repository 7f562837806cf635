//! Edges in runs that are culled as one. All runs share two arrays, since a frame reads a little of each.

use crate::scene::{Aabb, Edge, EdgeList, Edges, Mesh, ObjectKey, Part, Scene, leaves};
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;

/// A list is cut into runs of at most this many neighbours.
const MOST_EDGES_IN_CLUSTER: usize = 48;

/// Edges that lie together in the buffer.
pub struct EdgeRun {
    /// `None` if it is a whole list, which is culled with its object.
    pub bounds: Option<Aabb>,
    /// Among those of its part.
    pub edges: Range<usize>,
}

/// The runs of each `EdgeList`.
type Lists = [Vec<EdgeRun>; 3];

/// Where the runs of a part, or of its junctions, are kept.
#[derive(Clone, Copy, Default)]
pub struct RunsOfPart {
    /// Where each list starts, then where the last ends.
    starts: [u32; 4],
    first_room: u32,
}

#[derive(Default)]
pub struct EdgeRuns {
    runs: Vec<EdgeRun>,
    /// `Edge::room` of each edge. Within a run, the largest comes first.
    rooms: Vec<f32>,
}

impl EdgeRuns {
    /// Sorts the edges of each part of each mesh.
    pub fn add_parts(&mut self, meshes: &mut [Mesh]) -> Vec<Vec<RunsOfPart>> {
        let of_mesh = |mesh: &mut Mesh| {
            let is_rigid = !mesh.deforms();
            let of_part = |part: &mut Part| {
                let is_clustered = is_rigid && part.has_clusters();
                sort_into_runs(&mut part.edges, &mesh.vertices.positions, is_clustered)
            };
            mesh.parts.par_iter_mut().map(of_part).collect()
        };
        let sorted: Vec<Vec<Lists>> = meshes.par_iter_mut().map(of_mesh).collect();
        let add = |(mesh, lists): (&Mesh, _)| self.add(mesh.parts.iter().map(|part| &part.edges), lists);
        meshes.iter().zip(sorted).map(add).collect()
    }

    /// Sorts those of each object's junctions. Only rigid objects have any.
    pub fn add_junctions(&mut self, Scene { junctions, meshes, instances, .. }: &mut Scene) -> Vec<RunsOfPart> {
        let of_object = |(&(instance, part), edges): (&ObjectKey, &mut Edges)| {
            let part = &meshes[instances[instance as usize].mesh].parts[part as usize];
            sort_into_runs(edges, &junctions.points, part.has_clusters())
        };
        let sorted = junctions.edges.par_iter_mut().map(of_object).collect();
        self.add(junctions.edges.values(), sorted)
    }

    fn add<'a>(&mut self, parts: impl Iterator<Item = &'a Edges>, sorted: Vec<Lists>) -> Vec<RunsOfPart> {
        let add = |(edges, lists): (&Edges, Lists)| {
            let mut part = RunsOfPart { starts: [self.runs.len() as u32; 4], first_room: self.rooms.len() as u32 };
            for (end, list) in part.starts[1..].iter_mut().zip(lists) {
                self.runs.extend(list);
                *end = self.runs.len() as u32;
            }
            self.rooms.extend(edges.all().map(Edge::room));
            part
        };
        parts.zip(sorted).map(add).collect()
    }

    /// Each run of one list, with its edges' rooms.
    pub fn of(&self, part: RunsOfPart, list: EdgeList) -> impl Iterator<Item = (&EdgeRun, &[f32])> {
        let [start, end] = [0, 1].map(|side| part.starts[list as usize + side] as usize);
        let rooms = &self.rooms[part.first_room as usize..];
        self.runs[start..end].iter().map(|run| (run, &rooms[run.edges.clone()]))
    }

    pub fn most_room(&self, part: RunsOfPart) -> f32 {
        let runs = &self.runs[part.starts[0] as usize..part.starts[3] as usize];
        runs.iter().map(|run| self.rooms[part.first_room as usize + run.edges.start]).fold(0.0, f32::max)
    }
}

/// Puts edges in the order that the buffer has them in.
fn sort_into_runs(edges: &mut Edges, positions: &[Vec3], is_clustered: bool) -> Lists {
    let boxed = |edge: Edge| (Aabb::around([0, 1].map(|end| positions[edge.vertices[end] as usize])), edge);
    let mut count = 0;
    edges.0.each_mut().map(|list| {
        let unsorted = std::mem::take(list);
        let mut run = |bounds: Option<Aabb>, mut own: Vec<Edge>| {
            own.sort_by(|a, b| b.room().total_cmp(&a.room()));
            let run = EdgeRun { bounds, edges: count..count + own.len() };
            count += own.len();
            list.extend(own);
            run
        };
        if is_clustered && unsorted.len() > MOST_EDGES_IN_CLUSTER {
            let clusters = leaves(&mut Vec::from_iter(unsorted.into_iter().map(boxed)), MOST_EDGES_IN_CLUSTER);
            clusters.into_iter().map(|(bounds, own)| run(Some(bounds), own)).collect()
        } else {
            Vec::from_iter((!unsorted.is_empty()).then(|| run(None, unsorted)))
        }
    })
}
