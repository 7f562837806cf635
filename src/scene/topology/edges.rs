//! Finds the edges that may be inked: creases, borders, and every fold of a surface that has no hull.

use super::adjacency::{Faces, HalfEdge, Sets};
use crate::scene::mesh::at_corners;
use crate::scene::{CREASE_DEGREES, Edge, Material, Mesh};
use glam::Vec3;

/// Less than this is rounding.
pub const FLAT_DEGREES: f32 = 0.5;
/// An edge that the file shades smoothly counts as this much less sharp, so that a coarse body is not inked all over.
const SMOOTHED_SHARE: f32 = 0.6;
/// A face under this share of its neighbour's width is a bevel. Its edge counts twice, for the whole corner that it cuts.
const BEVEL_WIDTH: f32 = 0.2;
/// On a mesh with more faces, gentle folds are too close together to ink, whatever the setting.
const MOST_FACES_WITH_FOLDS: usize = 30_000;
/// Only this many of the faces around one edge are looked at.
const MOST_FINS: usize = 16;

/// Faces that are joined in any way.
#[derive(Clone, Copy)]
pub struct Piece {
    pub id: u32,
    /// The root of its area.
    pub size: f32,
}

/// The piece that each vertex is in.
pub fn pieces(faces: &Faces) -> Vec<Piece> {
    let (mut sets, mut areas) = (Sets::new(faces.id_count), vec![0.0; faces.id_count]);
    let ids = |corners: &[u32; 3]| at_corners(&faces.ids, corners);
    for [a, b, c] in faces.corners.iter().map(ids) {
        sets.join(a as usize, b as usize);
        sets.join(a as usize, c as usize);
    }
    faces
        .corners
        .iter()
        .zip(&faces.areas)
        .for_each(|(it, area)| areas[sets.root(ids(it)[0] as usize)] += f64::from(*area));
    let piece = |root: usize| Piece { id: root as u32, size: f64::sqrt(areas[root]) as f32 };
    faces.ids.iter().map(|&id| piece(sets.root(id as usize))).collect()
}

/// A face as one of its edges sees it.
#[derive(Clone, Copy)]
struct Fin {
    half: HalfEdge,
    /// In the face's plane, square to the edge.
    away: Vec3,
    /// As `Edge::windings`.
    winding: i8,
}

/// The angle by which two faces miss being one plane, given the way that each leaves their edge.
pub fn fold_degrees(away: Vec3, other_away: Vec3) -> f32 {
    away.cross(other_away).length().atan2(-away.dot(other_away)).to_degrees()
}

/// Gives each part its edges, and says whether it has a hull.
pub fn list(mesh: &mut Mesh, faces: &Faces, pieces: &[Piece], materials: &[&Material]) {
    let has_hull: Vec<bool> = faces.corners.iter().map(|&corners| mesh.vertices.has_hull(corners)).collect();
    let (keeps_folds, crease) = (has_hull.len() <= MOST_FACES_WITH_FOLDS, (0.5 * CREASE_DEGREES).to_radians().cos());
    let (mut found, mut fins, mut patches) = (Vec::new(), Vec::new(), Sets::new(has_hull.len()));
    for half in (0..3 * has_hull.len()).filter(|&half| faces.ends_ring(half) && !faces.is_collapsed(half / 3)) {
        let is_gentle = |face: usize| has_hull[face] && faces.normals[face].dot(faces.normals[half / 3]) > crease;
        if let Some(twin) = faces.twin(half).filter(|twin| !keeps_folds && has_hull[half / 3] && is_gentle(twin / 3)) {
            patches.join(half / 3, twin / 3);
            continue;
        }
        gather_fins(mesh, faces, half, materials, &mut fins);
        for pair in wedges(&fins) {
            let (mut edge, own) = (edge_between(mesh, faces, half, pair), pair.map(|fin| fin.half / 3));
            if !edge.is_line() {
                patches.join(own[0], own[1]);
            }
            if !edge.is_border() && own.iter().any(|&face| !has_hull[face]) {
                edge.silhouette_room = pieces[edge.vertices[0] as usize].size;
            }
            if edge.degrees > FLAT_DEGREES && (edge.is_line() || edge.silhouette_room > 0.0 || keeps_folds) {
                found.push((edge, own));
            }
        }
    }
    give_room(mesh, faces, &mut patches, &mut found);
    for (edge, [face, _]) in found {
        mesh.parts[faces.part_of(face)].edges.push(edge);
    }
    for (part, own) in mesh.parts.iter_mut().zip(&faces.parts) {
        part.has_hull = has_hull[own.clone()].contains(&true);
    }
}

/// The faces on an edge. Those that lie on each other count as one, and more than two are put in order around it.
fn gather_fins(mesh: &Mesh, faces: &Faces, first: HalfEdge, materials: &[&Material], fins: &mut Vec<Fin>) {
    let [from, to, _] = mesh.vertices.corners(&faces.vertices(first));
    let along = (to - from).normalize_or_zero();
    fins.clear();
    for half in faces.ring(first).take(MOST_FINS).filter(|half| faces.normals[half / 3] != Vec3::ZERO) {
        let way: i8 = if faces.ends(half) == faces.ends(first) { 1 } else { -1 };
        let away = faces.normals[half / 3].cross(along) * f32::from(way);
        let winding = if materials[faces.part_of(half / 3)].double_sided { 0 } else { way };
        match fins.iter_mut().find(|fin| fin.away.dot(away) > 0.9999) {
            Some(known) => known.winding *= i8::from(known.winding == winding),
            None => fins.push(Fin { half, away, winding }),
        }
    }
    if let [Fin { away: start, .. }, _, _, ..] = fins[..] {
        let turn = |fin: &Fin| start.cross(fin.away).dot(along).atan2(start.dot(fin.away));
        fins.sort_by(|a, b| turn(a).total_cmp(&turn(b)));
    }
}

/// The pairs of faces that can be seen together. A lone face is paired with itself.
fn wedges(fins: &[Fin]) -> impl Iterator<Item = [Fin; 2]> {
    (0..if fins.len() == 2 { 1 } else { fins.len() }).filter_map(move |at| {
        let pair @ [first, second] = [fins[at], fins[(at + 1) % fins.len()]];
        let wound = |windings: [i8; 2]| [0, 1].map(|side| Fin { winding: windings[side], ..pair[side] });
        match fins.len() {
            // One of the two is wound by mistake. The hole that it leaves is no shape to draw around.
            2 if first.winding == second.winding => Some(wound([0, 0])),
            1 | 2 => Some(pair),
            _ => (first.winding >= 0 && second.winding <= 0).then(|| wound([1, -1])),
        }
    })
}

fn edge_between(mesh: &Mesh, faces: &Faces, half: HalfEdge, [first, second]: [Fin; 2]) -> Edge {
    let ([from, to, _], [ours, theirs]) = (faces.vertices(half), [first, second].map(|fin| faces.vertices(fin.half)));
    let same_ends = if faces.ends(first.half) == faces.ends(second.half) { [0, 1] } else { [1, 0] };
    let normal = |vertex: u32| mesh.vertices.normals.get(vertex as usize).copied().unwrap_or_default();
    let is_smooth = (0..2).all(|end| normal(ours[end]).dot(normal(theirs[same_ends[end]])) > 0.97);
    let (degrees, areas) = (fold_degrees(first.away, second.away), [first, second].map(|it| faces.areas[it.half / 3]));
    let share = match degrees {
        ..50.0 if areas[0].min(areas[1]) < BEVEL_WIDTH * areas[0].max(areas[1]) => 2.0,
        _ if is_smooth && first.half != second.half => SMOOTHED_SHARE,
        _ => 1.0,
    };
    Edge {
        vertices: [from, to, ours[2], theirs[2]],
        windings: [first.winding, second.winding],
        degrees: share * degrees,
        line_room: 0.0,
        silhouette_room: 0.0,
    }
}

/// A line's room is the width of the wider patch beside it, so ink never covers more than a set share of any patch.
/// A speck that joins no other line has little room, wherever it is.
fn give_room(mesh: &Mesh, faces: &Faces, patches: &mut Sets, found: &mut [(Edge, [usize; 2])]) {
    let length = |edge: &Edge| {
        let [from, to, _] = mesh.vertices.corners(&edge.vertices);
        from.distance(to)
    };
    let end = |edge: &Edge, end: usize| faces.ids[edge.vertices[end] as usize] as usize;
    let (mut areas, mut perimeters) = (vec![0.0; faces.areas.len()], vec![0.0; faces.areas.len()]);
    let (mut strokes, mut stroke_lengths) = (Sets::new(faces.id_count), vec![0.0; faces.id_count]);
    faces.areas.iter().enumerate().for_each(|(face, area)| areas[patches.root(face)] += area);
    let lines = || found.iter().filter(|(edge, _)| edge.is_line());
    for (edge, own) in lines() {
        own[..if edge.is_border() { 1 } else { 2 }]
            .iter()
            .for_each(|&face| perimeters[patches.root(face)] += length(edge));
        strokes.join(end(edge, 0), end(edge, 1));
    }
    lines().for_each(|(edge, _)| stroke_lengths[strokes.root(end(edge, 0))] += length(edge));
    for (edge, own) in found {
        edge.line_room = if edge.is_line() {
            let [first, second] =
                own.map(|face| patches.root(face)).map(|patch| 2.0 * areas[patch] / perimeters[patch]);
            f32::max(first, second).min(0.25 * stroke_lengths[strokes.root(end(edge, 0))])
        } else {
            (faces.areas[own[0]].max(faces.areas[own[1]]) / length(edge)).min(length(edge))
        };
    }
}
