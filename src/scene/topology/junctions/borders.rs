//! Where two borders run along each other they are one edge, as between two meshes or at a T-junction.

use super::search::{Found, RigidObject};
use crate::scene::topology::edges::{FLAT_DEGREES, fold_degrees};
use crate::scene::{Aabb, BoxTree, Edge};
use glam::Vec3;
use rayon::prelude::*;
use std::collections::HashSet;

/// The longest this many are joined.
const MOST_BORDERS: usize = 40_000;

struct Border<'a> {
    object: &'a RigidObject<'a>,
    edge: &'a Edge,
    /// Its ends and its face's far corner, in the world.
    points: [Vec3; 3],
    length: f32,
}

impl Border<'_> {
    fn rounding(&self) -> f32 {
        1e-3 * self.length + 2e-6 * self.points[0].abs().max_element()
    }

    fn bounds(&self) -> Aabb {
        Aabb::around([self.points[0], self.points[1]]).grown(self.rounding())
    }
}

pub fn find<'a>(objects: &'a [RigidObject<'a>]) -> Vec<Found<'a>> {
    let of_object = |object: &'a RigidObject<'a>| {
        object.edges.all().filter(|edge| edge.is_border()).map(move |edge| {
            let points = [0, 1, 2].map(|at| object.point(edge.vertices[at]));
            Border { object, edge, points, length: points[0].distance(points[1]) }
        })
    };
    let mut borders: Vec<Border<'_>> = objects.iter().flat_map(of_object).collect();
    borders.sort_by(|a, b| b.length.total_cmp(&a.length));
    borders.truncate(MOST_BORDERS);
    let tree = BoxTree::new(borders.iter().map(Border::bounds));
    let of_border = |(index, short): (usize, &Border<'a>)| {
        let longer = tree.near(short.bounds()).filter(|&at| at < index);
        Vec::from_iter(longer.filter_map(|at| Some(([index, at], joined(short, &borders[at])?))))
    };
    let joints: Vec<_> = borders.par_iter().enumerate().flat_map_iter(of_border).collect();
    let carry_on: HashSet<usize> =
        joints.iter().filter(|(_, (edge, _))| edge.degrees < FLAT_DEGREES).flat_map(|(pair, _)| *pair).collect();
    let line = |(pair, (mut edge, points @ [a, b, c, d])): ([usize; 2], (Edge, [Vec3; 4]))| {
        // Where a flat surface carries on past it, an edge can be seen only from within its angle.
        if pair.iter().any(|border| carry_on.contains(border)) {
            let inward = (b - a).cross(c - a).dot(d - a).signum() as i8;
            edge.windings = [inward, -inward];
        }
        (FLAT_DEGREES..179.0).contains(&edge.degrees).then_some(Found::Line(borders[pair[0]].object, edge, points))
    };
    joints.into_iter().filter_map(line).collect()
}

/// The stretch that they share, with its vertices in the world.
fn joined(short: &Border<'_>, long: &Border<'_>) -> Option<(Edge, [Vec3; 4])> {
    let (origin, along) = (long.points[0], (long.points[1] - long.points[0]) / long.length);
    let aside = |point: Vec3| (point - origin).reject_from_normalized(along);
    let [from, to] = [0, 1].map(|end| along.dot(short.points[end] - origin).clamp(0.0, long.length));
    let is_along = short.points[..2].iter().all(|&end| aside(end).length() < short.rounding());
    if !is_along || (to - from).abs() <= short.rounding() || short.object.group != long.object.group {
        return None;
    }
    let [ours, theirs] = [short, long].map(|it| it.edge.windings[0] * it.object.handedness());
    let edge = Edge {
        windings: [ours, if to > from { theirs } else { -theirs }],
        degrees: fold_degrees(aside(short.points[2]).try_normalize()?, aside(long.points[2]).try_normalize()?),
        line_room: (short.edge.line_room * short.object.scale()).max(long.edge.line_room * long.object.scale()),
        silhouette_room: short.object.pieces[short.edge.vertices[0] as usize].size * short.object.scale(),
        ..*short.edge
    };
    Some((edge, [origin + from * along, origin + to * along, short.points[2], long.points[2]]))
}
