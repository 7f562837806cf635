//! An edge that may be inked. Whether it is, and how heavily, is settled for each view by `glsl/passes/outline_edges.vert`.

use glam::Vec3;
use std::collections::{BTreeMap, HashSet};

/// Faces that differ by more than this meet in a hard edge.
pub const CREASE_DEGREES: f32 = 40.0;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Its two ends, then the far corner of each of its faces. A border gives its one face twice.
    pub vertices: [u32; 4],
    /// For each face: 1 if its front runs from the first end to the second, -1 if the other way, 0 if both sides show.
    pub windings: [i8; 2],
    /// How sharp it is, from 0 for flat. A border's is 180.
    pub degrees: f32,
    /// How far it is to other lines, in the mesh's units. It thins as that shrinks on screen.
    pub line_room: f32,
    /// The same for when it is on the silhouette; 0 if a hull draws that.
    pub silhouette_room: f32,
}

impl Edge {
    pub fn is_border(&self) -> bool {
        self.vertices[2] == self.vertices[3] && self.degrees > 179.0
    }

    /// Whether it is inked by default, wherever it is seen from.
    pub fn is_line(&self) -> bool {
        self.degrees > CREASE_DEGREES
    }

    pub fn room(&self) -> f32 {
        self.line_room.max(self.silhouette_room)
    }
}

/// Edges are kept in lists, so that settings pay only for those that they can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeList {
    /// Those of surfaces that have no hull.
    Silhouettes,
    /// Other creases, and borders.
    Lines,
    /// Gentler than `CREASE_DEGREES`.
    Folds,
}

/// One list for each `EdgeList`.
#[derive(Clone, Debug, Default)]
pub struct Edges(pub [Vec<Edge>; 3]);

impl Edges {
    pub fn push(&mut self, edge: Edge) {
        let list = match edge {
            Edge { silhouette_room: f32::MIN_POSITIVE.., .. } => EdgeList::Silhouettes,
            _ if edge.is_line() => EdgeList::Lines,
            _ => EdgeList::Folds,
        };
        self.0[list as usize].push(edge);
    }

    pub fn all(&self) -> impl Iterator<Item = &Edge> {
        self.0.iter().flatten()
    }
}

/// An instance, and a part of its mesh.
pub type ObjectKey = (u32, u32);

/// Where the separate pieces of a scene meet.
#[derive(Debug, Default)]
pub struct Junctions {
    /// What the edges' vertices are, each in the space of its edge's instance.
    pub points: Vec<Vec3>,
    pub edges: BTreeMap<ObjectKey, Edges>,
    /// Those that lie on a larger one.
    pub decals: HashSet<ObjectKey>,
}
