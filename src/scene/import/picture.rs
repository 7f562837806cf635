//! An image as a scene: one textured rectangle.

use crate::files::read_limited;
use crate::scene::image_file::{Reading, decode};
use crate::scene::{Alpha, Material, Mesh, Scene, Texture, Vertices, limits};
use anyhow::Result;
use glam::{Affine3A, Vec2};
use image::RgbaImage;
use std::path::Path;

pub fn read(path: &Path) -> Result<Scene> {
    let decoded = decode(&read_limited(path, limits::FILE_BYTES)?, &path.to_string_lossy(), Reading::Picture)?;
    Ok(Scene { notes: Vec::from_iter(decoded.note), ..Scene::from_image(decoded.pixels) })
}

impl Scene {
    /// A picture to draw through a style. Its values are sRGB, and its alpha lets the paper through.
    pub fn from_image(image: RgbaImage) -> Self {
        let size = [image.width(), image.height()];
        let mut scene = Self { name: "image".into(), picture: Some(size), ..Self::default() };
        let texture = Texture::new("the picture", image, true);
        let alpha = if texture.has_alpha() { Alpha::Blend } else { Alpha::Opaque };
        let texture = Some(scene.add_texture(texture).clamped());
        let material = scene.add_material(Material { texture, alpha, ..Material::default() });
        scene.place(Mesh::rectangle(Vec2::new(size[0] as f32, size[1] as f32)), &[material], Affine3A::IDENTITY);
        scene
    }
}

impl Mesh {
    /// A centred rectangle that faces +Z, with a texture upright on it.
    pub fn rectangle(size: Vec2) -> Self {
        let uvs = vec![Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
        let positions = uvs.iter().map(|uv| (Vec2::new(uv.x - 0.5, 0.5 - uv.y) * size).extend(0.0)).collect();
        let vertices =
            Vertices { positions, normals: vec![glam::Vec3::Z; 4], uvs: [uvs, Vec::new()], ..Vertices::default() };
        Self::of_triangles(vertices, vec![0, 1, 2, 0, 2, 3])
    }
}
