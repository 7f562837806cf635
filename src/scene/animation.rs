//! Clips, and the pose that they give the nodes.

use super::{Node, Scene, Transform};
use crate::files::nearest;
use anyhow::{Context, Result};
use glam::{Affine3A, DAffine3, Quat, Vec3};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub duration: f32,
    /// Those that change something come first.
    pub channels: Vec<Channel>,
    /// How many at the end only hold a node as it rests. Exporters key every joint, so that is often most of them.
    pub resting: usize,
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never empty, and never falling.
    pub times: Vec<f32>,
    /// The same count of numbers for each time: a value, or for a spline its in-tangent, value and out-tangent.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

/// Which clips move the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Playing {
    #[default]
    Nothing,
    One(usize),
    All,
}

/// All that decides a pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AnimationTime {
    pub playing: Playing,
    pub time: f32,
    /// Stands a Z-up model upright, since everything downstream takes Y as up.
    pub z_up: bool,
}

impl AnimationTime {
    /// From the file's axes to the world's.
    pub fn upright(&self) -> Quat {
        if self.z_up { Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2) } else { Quat::IDENTITY }
    }
}

#[derive(Clone, Debug)]
pub struct Pose {
    /// Each node's place in the world.
    pub world: Vec<Affine3A>,
    /// The morph weights of the nodes where a clip sets them.
    pub morph_weights: HashMap<usize, Vec<f32>>,
}

impl Channel {
    fn rests(&self, nodes: &[Node]) -> bool {
        let Transform::Parts { scale, rotation, translation } = nodes[self.node].transform else { return false };
        let rest = match self.property {
            Property::Translation => translation.as_ref().as_slice(),
            Property::Rotation => rotation.as_ref(),
            Property::Scale => scale.as_ref(),
            Property::MorphWeights => return false,
        };
        let size = rest.iter().fold(0.0, |size: f32, it| size.max(it.abs()));
        let is_at_rest = |(value, rest): (&f32, &f32)| (value - rest).abs() <= 1e-6 * size;
        self.interpolation != Interpolation::CubicSpline && self.values.iter().zip(rest.iter().cycle()).all(is_at_rest)
    }

    fn sample(&self, time: f32) -> Vec<f32> {
        let mut value = Vec::new();
        self.sample_into(time, &mut value);
        value
    }

    fn sample_into(&self, time: f32, result: &mut Vec<f32>) {
        let stride = self.values.len() / self.times.len();
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        let width = if is_spline { stride / 3 } else { stride };
        let slot = |key: usize, slot: usize| &self.values[key * stride + slot * width..][..width];
        let value = |key: usize| slot(key, usize::from(is_spline));

        result.clear();
        let next = self.times.partition_point(|&key_time| key_time <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return result.extend(value(next.saturating_sub(1)));
        }
        let (from, to) = (value(next - 1), value(next));
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        if is_spline {
            let (leaving, arriving) = (slot(next - 1, 2), slot(next, 0));
            let ease = t * t * (3.0 - 2.0 * t);
            let bend = |at: usize| span * t * (1.0 - t) * ((1.0 - t) * leaving[at] - t * arriving[at]);
            result.extend((0..width).map(|at| from[at] + ease * (to[at] - from[at]) + bend(at)));
        } else if self.property == Property::Rotation {
            result.extend(unit_rotation(from).slerp(unit_rotation(to), t).to_array());
        } else {
            result.extend(from.iter().zip(to).map(|(from, to)| from + t * (to - from)));
        }
    }
}

impl Clip {
    pub fn set_resting_channels_aside(&mut self, nodes: &[Node]) {
        self.channels.sort_by_cached_key(|channel| channel.rests(nodes));
        self.resting = self.channels.len() - self.channels.partition_point(|channel| !channel.rests(nodes));
    }
}

pub fn unit_rotation(xyzw: &[f32]) -> Quat {
    glam::Vec4::from_slice(xyzw).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

impl Transform {
    fn matrix(self) -> Affine3A {
        match self {
            Self::Matrix(matrix) => matrix,
            Self::Parts { scale, rotation, translation } => {
                Affine3A::from_scale_rotation_translation(scale, rotation, translation)
            }
        }
    }

    fn set(&mut self, property: Property, value: &[f32]) {
        let (mut scale, mut rotation, mut translation) = match *self {
            Self::Matrix(matrix) => matrix.to_scale_rotation_translation(),
            Self::Parts { scale, rotation, translation } => (scale, rotation, translation),
        };
        match property {
            Property::Translation => translation = Vec3::from_slice(value),
            Property::Rotation => rotation = unit_rotation(value),
            Property::Scale => scale = Vec3::from_slice(value),
            Property::MorphWeights => return,
        }
        *self = Self::Parts { scale, rotation, translation };
    }
}

/// The index of the item that `wanted` names, by name or else by index.
pub fn find_named<'a>(names: impl Iterator<Item = &'a str>, wanted: &str, what: &str) -> Result<usize> {
    let names: Vec<&str> = names.collect();
    let by_index = || wanted.parse().ok().filter(|&index: &usize| index < names.len());
    names.iter().position(|name| *name == wanted).or_else(by_index).with_context(|| match names.len() {
        0 => format!("there is no {what} '{wanted}': the input has none"),
        count => format!("there is no {what} '{wanted}'{}; 'inkpass info' lists all {count}", nearest(wanted, &names)),
    })
}

impl Scene {
    pub(crate) fn find_clip(&self, name: &str) -> Result<Playing> {
        match find_named(self.clips.iter().map(|clip| clip.name.as_str()), name, "clip") {
            Err(_) if name == "all" => Ok(Playing::All),
            found => found.map(Playing::One),
        }
    }

    fn clips_playing(&self, playing: Playing) -> &[Clip] {
        match playing {
            Playing::Nothing => &[],
            Playing::One(index) => &self.clips[index..=index],
            Playing::All => &self.clips,
        }
    }

    pub(crate) fn duration(&self, playing: Playing) -> f32 {
        self.clips_playing(playing).iter().map(|clip| clip.duration).fold(0.0, f32::max)
    }

    /// Times at which a key takes a node far outside where it is at any of `sampled`, the furthest first.
    pub(crate) fn outlying_times(&self, playing: Playing, sampled: &[f32]) -> Vec<f32> {
        let mut outlying = Vec::new();
        for channel in self.clips_playing(playing).iter().flat_map(|clip| &clip.channels) {
            let usual: Vec<Vec<f32>> = sampled.iter().map(|&time| channel.sample(time)).collect();
            let apart = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            let spread = usual.iter().map(|it| apart(it, &usual[0])).fold(1e-6, f32::max);
            let keys = channel.times.iter().map(|&time| {
                let value = channel.sample(time);
                (usual.iter().map(|it| apart(it, &value)).fold(f32::INFINITY, f32::min), time)
            });
            outlying.extend(keys.filter(|(distance, _)| *distance > 0.3 * spread));
        }
        outlying.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = HashSet::new();
        outlying.into_iter().map(|(_, time)| time).filter(|time| seen.insert(time.to_bits())).collect()
    }

    pub(crate) fn pose(&self, animation: AnimationTime) -> Pose {
        let mut transforms: Vec<Transform> = self.nodes.iter().map(|node| node.transform).collect();
        let (mut morph_weights, mut value) = (HashMap::new(), Vec::new());
        // Only another clip's work can be undone by a channel that rests.
        let clips = self.clips_playing(animation.playing);
        let skipped = |clip: &Clip| if clips.len() == 1 { clip.resting } else { 0 };
        for channel in clips.iter().flat_map(|clip| &clip.channels[..clip.channels.len() - skipped(clip)]) {
            channel.sample_into(animation.time, &mut value);
            if channel.property == Property::MorphWeights {
                morph_weights.insert(channel.node, value.clone());
            } else {
                transforms[channel.node].set(channel.property, &value);
            }
        }
        // In 64 bits until the origin is taken away, since a survey's translations are vast.
        let upright = Affine3A::from_quat(animation.upright()).as_daffine3();
        let root = upright * DAffine3::from_translation(-self.origin);
        let mut world: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for (node, transform) in self.nodes.iter().zip(transforms) {
            let mut local = transform.matrix().as_daffine3();
            local.translation += node.remainder;
            world.push(node.parent.map_or(root, |parent| world[parent]) * local);
        }
        Pose { world: world.iter().map(DAffine3::as_affine3a).collect(), morph_weights }
    }
}
