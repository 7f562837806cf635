//! Clips, and the pose that they give the nodes.

use super::channel::{Channel, Property};
use super::{Mesh, Scene, Transform};
use crate::files::nearest;
use anyhow::{Context, Result};
use glam::{Affine3A, DVec3, Mat3A, Quat, Vec3};
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub duration: f32,
    /// Once the scene is prepared, those that change something come first, in the order of their nodes.
    pub channels: Vec<Channel>,
    /// How many at the end only hold a node as it rests. Exporters key every joint, so that is often most of them.
    pub resting: usize,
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
    /// Each node's place in the world; zero if it is idle.
    pub world: Vec<Affine3A>,
    /// For each joint of each skin, from its meshes' space to the world.
    pub joints: Vec<Affine3A>,
    /// The morph weights of the nodes where a clip sets them.
    pub morph_weights: HashMap<usize, Vec<f32>>,
}

impl Transform {
    /// Its matrix, with any parts that a clip sets in place of its own.
    fn with(&self, scale: Option<Vec3>, rotation: Option<Quat>, translation: Option<Vec3>) -> Affine3A {
        let own = match *self {
            Self::Matrix(matrix) if scale.or(translation).is_none() && rotation.is_none() => return matrix,
            Self::Matrix(matrix) => matrix.to_scale_rotation_translation(),
            Self::Parts { scale, rotation, translation } => (scale, rotation, translation),
        };
        let (scale, rotation) = (scale.unwrap_or(own.0), rotation.unwrap_or(own.1));
        Affine3A::from_scale_rotation_translation(scale, rotation, translation.unwrap_or(own.2))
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
            let usual: Vec<Vec<f32>> = sampled.iter().map(|&time| channel.numbers_at(time)).collect();
            let apart = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            let spread = usual.iter().map(|it| apart(it, &usual[0])).fold(1e-6, f32::max);
            let keys = channel.times.iter().map(|&time| {
                let value = channel.numbers_at(time);
                (usual.iter().map(|it| apart(it, &value)).fold(f32::INFINITY, f32::min), time)
            });
            outlying.extend(keys.filter(|(distance, _)| *distance > 0.3 * spread));
        }
        outlying.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = HashSet::new();
        outlying.into_iter().map(|(_, time)| time).filter(|time| seen.insert(time.to_bits())).collect()
    }

    /// Finds the idle nodes, drops their channels, and orders the rest for `pose`.
    pub(super) fn prepare_clips(&mut self) {
        if self.clips.is_empty() {
            return;
        }
        let mut shows = vec![false; self.nodes.len()];
        let others = self.cameras.iter().map(|it| it.node).chain(self.lights.iter().map(|it| it.node));
        self.instances.iter().map(|it| it.node).chain(others).for_each(|node| shows[node] = true);
        let followed: Vec<BTreeSet<usize>> = self.meshes.iter().map(Mesh::joints_in_use).collect();
        for (skin, mesh) in self.instances.iter().filter_map(|it| Some((&self.skins[it.skin?], it.mesh))) {
            followed[mesh].iter().for_each(|&joint| shows[self.joints[skin.start + joint].node] = true);
        }
        for (index, node) in self.nodes.iter_mut().enumerate().rev() {
            node.is_idle = !shows[index];
            node.parent.into_iter().for_each(|parent| shows[parent] |= shows[index]);
        }
        for Clip { channels, resting, .. } in &mut self.clips {
            channels.retain(|channel| shows[channel.node]);
            channels.sort_by_cached_key(|channel| (channel.rests(&self.nodes), channel.node));
            *resting = channels.len() - channels.partition_point(|channel| !channel.rests(&self.nodes));
        }
    }

    pub(crate) fn pose(&self, animation: AnimationTime) -> Pose {
        // Only another clip's work can be undone by a channel that rests.
        let (clips, time) = (self.clips_playing(animation.playing), animation.time);
        let skipped = |clip: &Clip| if clips.len() == 1 { clip.resting } else { 0 };
        let mut channels: Vec<&Channel> = Vec::new();
        clips.iter().for_each(|clip| channels.extend(&clip.channels[..clip.channels.len() - skipped(clip)]));
        channels.sort_by_key(|channel| channel.node);
        let mut channels = channels.into_iter().peekable();

        // Translations are in 64 bits until the origin is taken away, since a survey's are vast.
        let upright = Mat3A::from_quat(animation.upright());
        let root = (upright, upright.as_dmat3() * -self.origin);
        let mut places: Vec<DVec3> = Vec::with_capacity(self.nodes.len());
        let (mut world, mut morph_weights) = (Vec::<Affine3A>::with_capacity(self.nodes.len()), HashMap::new());
        for (index, node) in self.nodes.iter().enumerate() {
            if node.is_idle {
                places.push(DVec3::ZERO);
                world.push(Affine3A::ZERO);
                continue;
            }
            let (mut scale, mut rotation, mut translation) = (None, None, None);
            while let Some(channel) = channels.next_if(|channel| channel.node == index) {
                match channel.property {
                    Property::Scale => scale = Some(channel.vector_at(time)),
                    Property::Rotation => rotation = Some(channel.rotation_at(time)),
                    Property::Translation => translation = Some(channel.vector_at(time)),
                    Property::MorphWeights => _ = morph_weights.insert(index, channel.numbers_at(time)),
                }
            }
            let local = node.transform.with(scale, rotation, translation);
            let (axes, place) = node.parent.map_or(root, |parent| (world[parent].matrix3, places[parent]));
            let place = place + axes.as_dmat3() * (local.translation.as_dvec3() + node.remainder);
            places.push(place);
            world.push(Affine3A { matrix3: axes * local.matrix3, translation: place.as_vec3a() });
        }
        let joints = self.joints.iter().map(|it| world[it.node] * it.inverse_bind).collect();
        Pose { world, joints, morph_weights }
    }
}
