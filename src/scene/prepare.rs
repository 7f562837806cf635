//! The CPU's share of getting a scene ready to draw.

use super::topology::find_junctions;
use super::{Alpha, Edge, Material, Mesh, Scene, Texture};
use rayon::prelude::*;

/// A mesh drawn this many times is drawn whole and instanced, and repays its levels of detail in one frame.
const MANY_INSTANCES: usize = 8;

/// How much work to put into meshes before the first frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Only what a single frame repays.
    OneFrame,
    /// Everything that makes frames faster.
    Full,
}

impl Scene {
    /// Does the CPU's share of getting ready. Once is enough; later calls do nothing.
    pub fn prepare(&mut self, effort: Effort) {
        if self.meshes.iter().any(|mesh| !mesh.vertices.welded.is_empty()) {
            return;
        }
        self.drop_needless_alpha();
        self.prepare_clips();
        // Instances share a mesh only if their materials agree in all that is read here.
        let mut uses: Vec<(usize, Vec<&Material>)> = vec![(0, Vec::new()); self.meshes.len()];
        for instance in &self.instances {
            let (count, materials) = &mut uses[instance.mesh];
            *count += 1;
            if materials.is_empty() {
                materials.extend(instance.materials.iter().map(|&material| &self.materials[material]));
            }
        }
        let analyze = |(mesh, (_, materials)): (&mut Mesh, &(usize, Vec<&Material>))| {
            let pieces = mesh.analyze(materials);
            for (part, material) in materials.iter().enumerate() {
                mesh.drop_edges_in_holes(part, material, &self.textures);
            }
            pieces
        };
        let pieces: Vec<_> = self.meshes.par_iter_mut().zip(&uses).map(analyze).collect();
        self.junctions = find_junctions(self, &pieces);

        let alpha_in_use = self.textures_with_alpha_in_use();
        let finish = |(mesh, (count, materials)): (&mut Mesh, &(usize, Vec<&Material>))| {
            let is_in_pieces = *count < MANY_INSTANCES;
            let is_sorted =
                |part: usize| is_in_pieces && materials.get(part).is_some_and(|it| it.alpha == Alpha::Blend);
            if effort == Effort::Full || !is_in_pieces {
                mesh.optimize(is_in_pieces, is_sorted);
            }
            for part in 0..mesh.parts.len() {
                if is_sorted(part) {
                    mesh.cut_for_sorting(part);
                } else if effort == Effort::OneFrame && is_in_pieces {
                    mesh.cut_for_culling(part);
                }
            }
            let opaque = materials.par_iter().enumerate().filter(|(_, material)| material.alpha == Alpha::Opaque);
            let occluders: Vec<_> = opaque.map(|(part, _)| (part, mesh.occluders(&mesh.parts[part]))).collect();
            occluders.into_iter().for_each(|(part, own)| mesh.parts[part].occluders = own);
        };
        rayon::join(
            || self.meshes.par_iter_mut().zip(&uses).for_each(finish),
            || self.textures.par_iter_mut().zip(alpha_in_use).for_each(|(it, is_cut_out)| it.build_mipmaps(is_cut_out)),
        );
    }

    /// Many files ask for blending or a cut-out where alpha is 1 throughout. Drawn opaque, they sort right and test depth early.
    fn drop_needless_alpha(&mut self) {
        let textures = self.textures.par_iter().zip(self.textures_with_alpha_in_use());
        let has_clear_texels: Vec<bool> = textures.map(|(texture, in_use)| in_use && texture.has_alpha()).collect();
        let is_clear = |color: &[u16; 4]| color[3] < u16::MAX;
        let has_clear_vertices: Vec<bool> =
            self.meshes.iter().map(|it| it.vertices.colors.iter().any(is_clear)).collect();
        let mut needs_alpha = vec![false; self.materials.len()];
        for instance in self.instances.iter().filter(|instance| has_clear_vertices[instance.mesh]) {
            instance.materials.iter().for_each(|&material| needs_alpha[material] = true);
        }
        for (material, needs_alpha) in self.materials.iter_mut().zip(needs_alpha) {
            let is_solid = material.color.w >= 1.0 && material.texture.is_none_or(|it| !has_clear_texels[it.texture]);
            if is_solid && !needs_alpha && !matches!(material.alpha, Alpha::Mask(cutoff) if cutoff > 1.0) {
                material.alpha = Alpha::Opaque;
            }
        }
    }
}

impl Mesh {
    /// The edges of a leaf's card are not the leaf's.
    fn drop_edges_in_holes(&mut self, part: usize, material: &Material, textures: &[Texture]) {
        let (factor, cutoff) = match material.alpha {
            Alpha::Opaque => return,
            Alpha::Mask(cutoff) => (material.color.w, cutoff),
            // Glass has edges however clear it is.
            Alpha::Blend => (1.0, 0.1),
        };
        let (vertices, part) = (&self.vertices, &mut self.parts[part]);
        let texture = material.texture.filter(|it| part.has.uvs[it.uv_set]);
        let is_solid_at = |edge: &Edge, along: f32| {
            // A little way into the face, clear of the texture's own edge.
            let corners = || edge.vertices.map(|it| it as usize).into_iter().zip([0.98 - along, along, 0.02]);
            let vertex_alpha = |(vertex, weight): (usize, f32)| {
                weight * vertices.colors.get(vertex).map_or(1.0, |color| f32::from(color[3]) / 65535.0)
            };
            let texel_alpha = texture.map_or(1.0, |it| {
                let uv = corners().map(|(vertex, weight)| weight * vertices.uvs[it.uv_set][vertex]).sum();
                textures[it.texture].alpha_at(it.transform.transform_point2(uv), it.sampling.wrap)
            });
            factor * texel_alpha * corners().map(vertex_alpha).sum::<f32>() >= cutoff - 1e-3
        };
        for list in &mut part.edges.0 {
            list.retain(|edge| [0.04, 0.19, 0.37, 0.5, 0.66, 0.79, 0.94].iter().all(|&along| is_solid_at(edge, along)));
        }
    }
}
