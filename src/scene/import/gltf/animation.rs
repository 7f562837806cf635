//! glTF skins and animations.

use super::accessor::valid;
use super::document::Document;
use super::nodes::Tree;
use crate::scene::channel::{Channel, Interpolation, Property};
use crate::scene::{Clip, Mesh, Scene};
use anyhow::{Context, Result, ensure};
use gltf::json::{self, animation as written};
use std::collections::BTreeSet;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

/// The accessors that have been read, by index and count of components. A rig's channels share their times, and a crowd's their values.
#[derive(Default)]
struct Keys(HashMap<(usize, usize), Arc<[f32]>>);

impl Keys {
    fn read<const N: usize>(&mut self, document: &Document, index: json::Index<json::Accessor>) -> Result<Arc<[f32]>> {
        Ok(match self.0.entry((index.value(), N)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let numbers = document.floats::<N>(index)?.into_flattened();
                ensure!(numbers.iter().all(|number| number.is_finite()), "a key is NaN or infinite");
                new.insert(numbers.into()).clone()
            }
        })
    }
}

/// Checks that every weighted joint is in its skin, and takes the skin off a mesh that has no joints.
pub fn check_skins(scene: &mut Scene) -> Result<()> {
    let ends = |joints: BTreeSet<usize>| joints.first().copied().zip(joints.last().copied());
    let in_use: Vec<Option<(usize, usize)>> = scene.meshes.iter().map(Mesh::joints_in_use).map(ends).collect();
    for instance in &mut scene.instances {
        match (instance.skin, in_use[instance.mesh]) {
            (Some(skin), Some((first, joint))) => {
                instance.first_joint = first;
                let count = scene.skins[skin].len();
                ensure!(joint < count, "joint index {joint} is out of range for a skin of {count} joints");
            }
            _ => instance.skin = None,
        }
    }
    Ok(())
}

pub fn clips(document: &Document, tree: &Tree) -> Result<Vec<Clip>> {
    let mut keys = Keys::default();
    let clip = |(index, animation): (usize, &json::Animation)| {
        let name = animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| index.to_string());
        let channels =
            animation.channels.iter().filter_map(|it| channel(document, tree, &mut keys, animation, it).transpose());
        let channels: Vec<Channel> = channels.collect::<Result<_>>().with_context(|| format!("animation {name}"))?;
        let duration = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        Ok(Clip { name, duration, channels, resting: 0 })
    };
    document.root.animations.iter().enumerate().map(clip).collect()
}

/// `None` for a channel that moves something other than a node's transform or morph weights.
fn channel(
    document: &Document,
    tree: &Tree,
    keys: &mut Keys,
    animation: &json::Animation,
    channel: &written::Channel,
) -> Result<Option<Channel>> {
    let Ok(path) = valid(channel.target.path, "path") else { return Ok(None) };
    let sampler =
        animation.samplers.get(channel.sampler.value()).context("it refers to a sampler that does not exist")?;
    let (property, width, values) = match path {
        written::Property::Translation => (Property::Translation, Some(3), keys.read::<3>(document, sampler.output)?),
        written::Property::Rotation => (Property::Rotation, Some(4), keys.read::<4>(document, sampler.output)?),
        written::Property::Scale => (Property::Scale, Some(3), keys.read::<3>(document, sampler.output)?),
        written::Property::MorphTargetWeights => {
            (Property::MorphWeights, None, keys.read::<1>(document, sampler.output)?)
        }
    };
    let (interpolation, slots) = match valid(sampler.interpolation, "interpolation")? {
        written::Interpolation::Step => (Interpolation::Step, 1),
        written::Interpolation::Linear => (Interpolation::Linear, 1),
        written::Interpolation::CubicSpline => (Interpolation::CubicSpline, 3),
    };
    let times = keys.read::<1>(document, sampler.input)?;
    if times.is_empty() {
        return Ok(None);
    }
    ensure!(times.is_sorted(), "its times are out of order");
    let count = times.len() * slots;
    ensure!(values.len() == count * width.unwrap_or(values.len() / count), "its times and values differ in count");
    Ok(Some(Channel { node: tree.place_of(channel.target.node)?, property, interpolation, times, values }))
}
