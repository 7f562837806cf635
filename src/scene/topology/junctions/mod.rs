//! Where surfaces meet without sharing an edge: one stands on another, passes through it, continues it, or lies on it.

mod borders;
mod crossings;
mod search;

use super::edges::Piece;
use crate::scene::{Junctions, Scene};
use search::{Found, rigid_objects};

/// A scene with more triangles than this is not searched, so that the search never holds up a picture.
const MOST_TRIANGLES: u64 = 3_000_000;

/// `pieces` are those of each mesh's vertices.
pub fn find_junctions(scene: &Scene, pieces: &[Vec<Piece>]) -> Junctions {
    let mut junctions = Junctions::default();
    if scene.triangles() > MOST_TRIANGLES {
        return junctions;
    }
    let objects = rigid_objects(scene, pieces);
    let (crossings, borders) = rayon::join(|| crossings::find(&objects), || borders::find(&objects));
    for found in crossings.into_iter().chain(borders) {
        match found {
            Found::Decal(key) => drop(junctions.decals.insert(key)),
            Found::Line(object, mut edge, points) => {
                let (first, inverse) = (junctions.points.len() as u32, object.placement.inverse());
                junctions.points.extend(points.map(|point| inverse.transform_point3(point)));
                edge.vertices = [0, 1, 2, 3].map(|at| first + at);
                edge.windings = edge.windings.map(|winding| winding * object.handedness());
                edge.line_room /= object.scale();
                edge.silhouette_room /= object.scale();
                junctions.edges.entry(object.key).or_default().push(edge);
            }
        }
    }
    junctions
}
