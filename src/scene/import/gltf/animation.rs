//! glTF skins and animations.

use super::accessor::valid;
use super::document::Document;
use super::nodes::Tree;
use crate::scene::animation::{Channel, Interpolation, Property};
use crate::scene::{Clip, Scene};
use anyhow::{Context, Result, ensure};
use gltf::json::{self, animation as written};

/// Checks that every weighted joint is in its skin, and takes the skin off a mesh that has no joints.
pub fn check_skins(scene: &mut Scene) -> Result<()> {
    let joints_in_use = |mesh: &crate::scene::Mesh| {
        let pairs = mesh.vertices.influences.iter().flatten().flat_map(|it| it.joints.into_iter().zip(it.weights));
        let joints = pairs.filter(|(_, weight)| *weight > 0.0).map(|(joint, _)| usize::from(joint));
        joints.clone().min().zip(joints.max())
    };
    let in_use: Vec<Option<(usize, usize)>> = scene.meshes.iter().map(joints_in_use).collect();
    for instance in &mut scene.instances {
        match (instance.skin, in_use[instance.mesh]) {
            (Some(skin), Some((first, joint))) => {
                instance.first_joint = first;
                let count = scene.skins[skin].joints.len();
                ensure!(joint < count, "joint index {joint} is out of range for a skin of {count} joints");
            }
            _ => instance.skin = None,
        }
    }
    Ok(())
}

pub fn clips(document: &Document, tree: &Tree) -> Result<Vec<Clip>> {
    let clip = |(index, animation): (usize, &json::Animation)| {
        let name = animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| index.to_string());
        let channels = animation.channels.iter().filter_map(|it| channel(document, tree, animation, it).transpose());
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
    animation: &json::Animation,
    channel: &written::Channel,
) -> Result<Option<Channel>> {
    let Ok(path) = valid(channel.target.path, "path") else { return Ok(None) };
    let sampler =
        animation.samplers.get(channel.sampler.value()).context("it refers to a sampler that does not exist")?;
    let (property, width, values) = match path {
        written::Property::Translation => {
            (Property::Translation, Some(3), document.floats::<3>(sampler.output)?.into_flattened())
        }
        written::Property::Rotation => {
            (Property::Rotation, Some(4), document.floats::<4>(sampler.output)?.into_flattened())
        }
        written::Property::Scale => (Property::Scale, Some(3), document.floats::<3>(sampler.output)?.into_flattened()),
        written::Property::MorphTargetWeights => {
            (Property::MorphWeights, None, document.floats::<1>(sampler.output)?.into_flattened())
        }
    };
    let (interpolation, slots) = match valid(sampler.interpolation, "interpolation")? {
        written::Interpolation::Step => (Interpolation::Step, 1),
        written::Interpolation::Linear => (Interpolation::Linear, 1),
        written::Interpolation::CubicSpline => (Interpolation::CubicSpline, 3),
    };
    let times = document.floats::<1>(sampler.input)?.into_flattened();
    if times.is_empty() {
        return Ok(None);
    }
    ensure!(times.iter().chain(&values).all(|number| number.is_finite()), "a key is NaN or infinite");
    ensure!(times.is_sorted(), "its times are out of order");
    let keys = times.len() * slots;
    ensure!(values.len() == keys * width.unwrap_or(values.len() / keys), "its times and values differ in count");
    Ok(Some(Channel { node: tree.place_of(channel.target.node)?, property, interpolation, times, values }))
}
