//! Models and pictures on the CPU: import, meshes, animation and cameras. Nothing here knows of Vulkan.

mod animation;
mod bounds;
mod box_tree;
mod built_in;
mod camera;
mod channel;
mod cluster;
mod deform;
mod detail;
mod edge;
mod figures;
mod framing;
pub(crate) mod image_file;
mod import;
mod light;
pub(crate) mod limits;
mod material;
mod mesh;
mod morph;
mod occluder;
mod prepare;
mod simplify;
mod survey;
mod texture;
mod topology;

pub use built_in::BuiltIn;
pub use prepare::Effort;

pub(crate) use animation::{AnimationTime, Clip, Playing, Pose};
pub(crate) use bounds::Aabb;
pub(crate) use box_tree::{BoxTree, leaves};
pub(crate) use built_in::color_chart;
pub(crate) use camera::{Camera, Lens, level_axes};
pub(crate) use deform::{Joint, JointBounds};
pub(crate) use detail::{LARGEST_ERROR, UNSEEN_ERROR};
pub(crate) use edge::{CREASE_DEGREES, Edge, EdgeList, Edges, Junctions, ObjectKey};
pub(crate) use framing::Framing;
pub(crate) use light::{FileLight, Light, MAX_LIGHTS};
pub(crate) use material::{Alpha, Material, Mipmaps, OutlineWidth, SOLID_ALPHA, Sampling, Slot, TextureRef, Wrap};
pub(crate) use mesh::{Cluster, FaceKind, Form, Level, Mesh, Occluder, Part, Topology, Vertices};
pub(crate) use morph::Morpher;
pub(crate) use occluder::keep_largest;
pub(crate) use texture::{Texture, linear_texels, to_linear, to_stored};
pub(crate) use topology::{LEAST_WELDED, MAX_MITRE};

use glam::{Affine3A, DVec3, Quat, Vec3};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A node, mesh or material whose name ends in this is a hull made by an artist. Plain "hull" would catch every boat.
const HULL_MARK: &str = "_inkhull";

/// A model or a picture, checked and ready to be drawn.
#[derive(Debug, Default)]
pub struct Scene {
    /// The file it came from, or a built-in scene's name.
    pub name: String,
    /// What the user should know about how it was read, such as a missing texture.
    pub notes: Vec<String>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) materials: Vec<Material>,
    pub(crate) textures: Vec<Texture>,
    /// Parents come before their children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) joints: Vec<Joint>,
    /// Runs of `joints`, none of them empty.
    pub(crate) skins: Vec<Range<usize>>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) cameras: Vec<FileCamera>,
    /// The names of all the scenes in the file.
    pub(crate) file_scenes: Vec<String>,
    pub(crate) lights: Vec<FileLight>,
    pub(crate) junctions: Junctions,
    /// The size of the picture, if this is one.
    pub(crate) picture: Option<[u32; 2]>,
    /// The view that a built-in scene is composed for: eye, target and direction toward the light.
    pub(crate) composition: Option<[Vec3; 3]>,
    /// What is subtracted from the file's coordinates, if they are so large that 32 bits would lose their detail.
    pub(crate) origin: DVec3,
    /// Whether the format's custom is that Z is up.
    pub(crate) z_up: bool,
    /// Whether the format's custom is that models face -Z.
    pub(crate) faces_away: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    /// Added to its translation: what 32 bits cannot hold of that.
    pub remainder: DVec3,
    pub morph_weights: Vec<f32>,
    /// Whether nothing that shows follows it, as with a rig's controls. It is then not posed.
    pub is_idle: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Transform {
    /// Kept whole, since taking a matrix apart loses any shear.
    Matrix(Affine3A),
    Parts {
        scale: Vec3,
        rotation: Quat,
        translation: Vec3,
    },
}

impl Default for Transform {
    fn default() -> Self {
        Self::Matrix(Affine3A::IDENTITY)
    }
}

/// One appearance of a mesh.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub node: usize,
    /// Its place within the node.
    pub local: Affine3A,
    pub mesh: usize,
    /// A material for each part of the mesh.
    pub materials: Arc<[usize]>,
    pub skin: Option<usize>,
    /// The first of the skin's joints that any vertex follows.
    pub first_joint: usize,
    /// Drawn as it is in the outline pass, and in no other.
    pub is_hull: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct FileCamera {
    pub name: String,
    pub node: usize,
    pub lens: Lens,
    pub near: f32,
}

/// What `inkpass info` prints.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Info {
    /// The file or built-in scene.
    pub name: String,
    /// Triangles as the file gives them, once for each node and instance.
    pub triangles: u64,
    /// Parts of meshes, once for each node and instance.
    pub draws: u64,
    /// Vertices stored.
    pub vertices: u64,
    /// Corners of the box around the model at rest, in the file's axes.
    pub bounds: Corners,
    /// The size of a picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    /// Textures in use.
    pub textures: usize,
    /// Names of the materials that have one.
    pub materials: Vec<String>,
    /// The file's scenes.
    pub scenes: Vec<String>,
    /// The file's cameras.
    pub cameras: Vec<String>,
    /// Its animations.
    pub clips: Vec<ClipInfo>,
}

/// The least and greatest corner of a box.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Corners {
    /// The least.
    pub min: [f32; 3],
    /// The greatest.
    pub max: [f32; 3],
}

/// An animation's name and length.
#[derive(Clone, Debug, serde::Serialize)]
pub struct ClipInfo {
    /// Its name, or its index if it has none.
    pub name: String,
    /// Its length.
    pub seconds: f32,
}

impl Scene {
    /// The file that it was loaded from, then those that the file refers to.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// Counts and names.
    pub fn info(&self) -> Info {
        let Aabb { min, max } = self.exact_bounds(&self.pose(AnimationTime::default()));
        let in_file = |point: glam::Vec3A| (point.as_dvec3() + self.origin).as_vec3().to_array();
        Info {
            name: self.name.clone(),
            triangles: self.triangles(),
            draws: self.instances.iter().map(|instance| instance.materials.len() as u64).sum(),
            vertices: self.meshes.iter().map(|mesh| mesh.vertices.len() as u64).sum(),
            bounds: Corners { min: in_file(min), max: in_file(max) },
            size: self.picture,
            textures: self.textures.len(),
            materials: self.materials.iter().map(|it| it.name.clone()).filter(|name| !name.is_empty()).collect(),
            scenes: self.file_scenes.clone(),
            cameras: self.cameras.iter().map(|camera| camera.name.clone()).collect(),
            clips: self.clips.iter().map(|clip| ClipInfo { name: clip.name.clone(), seconds: clip.duration }).collect(),
        }
    }

    pub(crate) fn triangles(&self) -> u64 {
        self.instances.iter().map(|instance| self.meshes[instance.mesh].triangles()).sum()
    }

    /// For each texture, whether some material reads its alpha.
    pub(crate) fn textures_with_alpha_in_use(&self) -> Vec<bool> {
        let mut in_use = vec![false; self.textures.len()];
        let translucent = self.materials.iter().filter(|material| material.alpha != Alpha::Opaque);
        translucent.filter_map(|material| material.texture).for_each(|base| in_use[base.texture] = true);
        in_use
    }

    /// Adds a mesh that appears once, with a material for each of its parts.
    pub(crate) fn place(&mut self, mesh: Mesh, materials: &[usize], local: Affine3A) {
        if self.nodes.is_empty() {
            self.nodes.push(Node::default());
        }
        let (index, materials) = (self.meshes.len(), materials.into());
        self.instances.push(Instance {
            node: 0,
            local,
            mesh: index,
            materials,
            skin: None,
            first_joint: 0,
            is_hull: false,
        });
        self.meshes.push(mesh);
    }

    pub(crate) fn add_material(&mut self, material: Material) -> usize {
        self.materials.push(material);
        self.materials.len() - 1
    }

    pub(crate) fn add_texture(&mut self, texture: Texture) -> TextureRef {
        self.textures.push(texture);
        TextureRef::to(self.textures.len() - 1)
    }
}

/// Whether a name marks a hull: it ends in `_inkhull`, in any case, with or without Blender's `.001`.
pub(crate) fn marks_hull(name: &str) -> bool {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.').to_lowercase().ends_with(HULL_MARK)
}
