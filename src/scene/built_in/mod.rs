//! The scenes that are made in code, so that the binary needs no files.

mod shapes;
mod still_life;
mod street;
mod workloads;

pub(crate) use workloads::color_chart;

use super::Scene;

/// A scene that comes with inkpass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    /// A still life: the first thing that anyone sees.
    Demo,
    /// A picture that covers every pixel once.
    Fill,
    /// A million triangles in sixteen meshes.
    Triangles,
    /// Ten thousand small meshes, no two alike, so that none can be instanced.
    Draws,
    /// A ball and a block on a slab, in one mesh: the reference input of an export.
    Reference,
    /// A square in a small town, seen from within.
    Street,
}

impl Scene {
    /// Makes a built-in scene.
    pub fn built_in(which: BuiltIn) -> Self {
        let (name, scene) = match which {
            BuiltIn::Demo => ("demo", still_life::scene()),
            BuiltIn::Street => ("street", street::scene()),
            BuiltIn::Fill => ("fill", workloads::fill()),
            BuiltIn::Triangles => ("triangles", workloads::triangles()),
            BuiltIn::Draws => ("draws", workloads::draws()),
            BuiltIn::Reference => ("reference", workloads::reference()),
        };
        let choices = scene.composition.map(|_| vec!["demo".into(), "street".into()]);
        Self { name: name.into(), file_scenes: choices.unwrap_or_default(), ..scene }
    }
}
