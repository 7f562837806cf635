//! Finds triangles that pass through each other, stand on each other or lie on each other.

use super::search::{Found, RigidObject};
use crate::scene::mesh::face_area;
use crate::scene::topology::edges::{Piece, fold_degrees};
use crate::scene::{Aabb, BoxTree, Edge};
use glam::Vec3;
use rayon::prelude::*;

/// Every triangle is tried against only this many of the largest, each at least this share of a typical object's area.
const MOST_LARGE: usize = 12_000;
const LEAST_LARGE: f32 = 1e-4;
/// A decal may lie this share of its size off the surface.
const DECAL_GAP: f32 = 2e-3;

#[derive(Clone, Copy)]
struct Triangle<'a> {
    object: &'a RigidObject<'a>,
    /// In the world, anticlockwise from the front.
    corners: [Vec3; 3],
    area: f32,
    first_vertex: u32,
}

impl<'a> Triangle<'a> {
    fn new(object: &'a RigidObject<'a>, &[a, b, c]: &[u32; 3]) -> Self {
        let (b, c) = if object.handedness() < 0 { (c, b) } else { (b, c) };
        let corners = [object.point(a), object.point(b), object.point(c)];
        Self { object, corners, area: face_area(corners), first_vertex: a }
    }

    fn piece(&self) -> Piece {
        self.object.pieces[self.first_vertex as usize]
    }

    fn piece_size(&self) -> f32 {
        self.piece().size * self.object.scale()
    }

    fn normal(&self) -> Vec3 {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0]) / (2.0 * self.area)
    }

    fn heights_over(&self, other: &Self) -> Vec3 {
        let normal = other.normal();
        let [a, b, c] = self.corners;
        Vec3::new(normal.dot(a - other.corners[0]), normal.dot(b - other.corners[0]), normal.dot(c - other.corners[0]))
    }

    fn bounds(&self) -> Aabb {
        Aabb::around(self.corners).grown(DECAL_GAP * self.area.sqrt())
    }

    fn is_one_piece_with(&self, other: &Self) -> bool {
        self.object.key.0 == other.object.key.0 && self.piece().id == other.piece().id
    }

    /// The segment where it rises from a plane, given its corners' heights. Touching counts.
    fn cut(&self, heights: Vec3, rounding: f32) -> Option<[Vec3; 2]> {
        if heights.min_element() > rounding || heights.max_element() <= rounding {
            return None;
        }
        let mut points =
            [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(a, b)| (heights[a] > rounding) != (heights[b] > rounding));
        let mut next = || {
            let (a, b) = points.next()?;
            Some(self.corners[a].lerp(self.corners[b], (heights[a] / (heights[a] - heights[b])).clamp(0.0, 1.0)))
        };
        Some([next()?, next()?])
    }

    fn surrounds(&self, point: Vec3) -> bool {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        [a.cross(b), b.cross(c), c.cross(a)].iter().all(|turn| turn.dot(self.normal()) >= 0.0)
    }
}

pub fn find<'a>(objects: &'a [RigidObject<'a>]) -> Vec<Found<'a>> {
    let triangles = |object: &'a RigidObject<'a>| object.triangles.iter().map(move |it| Triangle::new(object, it));
    // Most of a scene may be a vast floor, so the size that counts is the median object's.
    let mut sizes: Vec<f32> = objects.iter().filter_map(|it| Some(triangles(it).next()?.piece_size())).collect();
    sizes.sort_by(f32::total_cmp);
    let least = LEAST_LARGE * sizes.get(sizes.len() / 2).map_or(0.0, |size| size * size);
    let mut large: Vec<_> = objects.par_iter().flat_map_iter(|it| triangles(it).filter(|it| it.area > least)).collect();
    if large.len() > MOST_LARGE {
        large.select_nth_unstable_by(MOST_LARGE, |a, b| b.area.total_cmp(&a.area));
    }
    let (tree, large) = (&BoxTree::new(large.iter().take(MOST_LARGE).map(Triangle::bounds)), &large);

    let of_object = |object: &'a RigidObject<'a>| {
        // Within one piece, a junction that is no edge of the mesh comes with a border.
        let has_borders = object.edges.all().any(Edge::is_border);
        let own = object.triangles.par_iter().map(move |it| Triangle::new(object, it));
        own.filter(|it| it.area > 0.0).flat_map_iter(move |small| {
            tree.near(small.bounds()).map(|at| &large[at]).filter_map(move |other| {
                let rank = |it: &Triangle<'_>| (it.area, it.object.key, it.first_vertex);
                let shares_edge = || small.corners.iter().filter(|it| other.corners.contains(it)).count() > 1;
                let is_apart = || !small.is_one_piece_with(other) || (has_borders && !shares_edge());
                let may_meet = rank(&small) < rank(other) && object.group == other.object.group && is_apart();
                may_meet.then(|| meeting(&small, other))?
            })
        })
    };
    objects.par_iter().filter(|it| tree.near(it.bounds).next().is_some()).flat_map(of_object).collect()
}

fn meeting<'a>(small: &Triangle<'a>, large: &Triangle<'a>) -> Option<Found<'a>> {
    let (heights, normals) = (small.heights_over(large), [small.normal(), large.normal()]);
    if heights.abs().max_element() < DECAL_GAP * small.area.sqrt() {
        let is_over = large.surrounds(small.corners.iter().sum::<Vec3>() / 3.0) && small.object.key != large.object.key;
        let is_hidden = normals[0].dot(normals[1]) < 0.0 && !small.object.is_double_sided;
        let decal = if small.piece_size() <= large.piece_size() { small } else { large };
        return (is_over && !is_hidden).then_some(Found::Decal(decal.object.key));
    }
    let rounding = 1e-4 * small.area.sqrt() + 2e-6 * large.corners[0].abs().max_element().max(large.area.sqrt());
    let (ours, theirs) = (small.cut(heights, rounding)?, large.cut(large.heights_over(small), rounding)?);
    let along = normals[0].cross(normals[1]).try_normalize()?;
    let [first, second] = [ours, theirs].map(|cut| cut.map(|point| along.dot(point - ours[0])));
    let start = first[0].min(first[1]).max(second[0].min(second[1]));
    let end = first[0].max(first[1]).min(second[0].max(second[1]));
    if end - start < rounding || !small.object.is_opaque || !large.object.is_opaque {
        return None;
    }
    // Each face as it leaves the line in front of the other, which makes the two a valley.
    let (from, away) = (ours[0] + start * along, [along.cross(normals[0]), normals[1].cross(along)]);
    // What only stands on a sheet must not show through it.
    let shows_all_round =
        heights.min_element() < -rounding && small.object.is_double_sided && large.object.is_double_sided;
    let edge = Edge {
        vertices: [0; 4],
        windings: if shows_all_round { [0, 0] } else { [-1, 1] },
        // Two things that meet are told apart even at a shallow angle.
        degrees: 3.0 * fold_degrees(away[0], away[1]).min(59.0),
        line_room: match small.is_one_piece_with(large) {
            true => large.area.sqrt(),
            false => 0.3 * small.piece_size().min(large.piece_size()),
        },
        silhouette_room: 0.0,
    };
    let [left, right] = away.map(|away| from + away * small.area.sqrt());
    edge.is_line().then_some(Found::Line(small.object, edge, [from, ours[0] + end * along, left, right]))
}
