//! What a hull cannot draw: creases, borders, where things meet, and the silhouettes of surfaces that have no hull.

use super::pen::{Layer, Pen};
use crate::gpu::Blend;
use crate::render::interface::{AlphaMode, INSTANCES};
use crate::render::passes::surfaces::UNSHADED_STREAMS;
use crate::render::resources::{DrawStateDesc, Hull, LEAST_ROOM, MaterialVariant, Primitives, pass_module};
use crate::scene::{CREASE_DEGREES, EdgeList};

/// A quad along each edge that is sharper than `creases` degrees, or if `has_silhouettes`, on the silhouette.
pub fn edges(material: &MaterialVariant, pen: &Pen, creases: f32, has_silhouettes: bool) -> Vec<DrawStateDesc> {
    let has_silhouettes = has_silhouettes && material.hull != Hull::Replaced;
    let mut state = DrawStateDesc::new("outline_edges.vert", Some(pass_module("outline_edges.frag")), pen.features);
    state.pipeline.constants.extend([creases.to_bits(), has_silhouettes.into(), LEAST_ROOM.to_bits()]);
    (state.pipeline.streams, state.pipeline.depth_write) = (&[INSTANCES], false);
    let state = pen.draws(state, Layer::Edges, Blend::Over);
    let lists = [
        (EdgeList::Silhouettes, creases > 0.0 || has_silhouettes),
        (EdgeList::Lines, creases > 0.0),
        (EdgeList::Folds, creases > 0.0 && creases < CREASE_DEGREES),
    ];
    let shown = lists.into_iter().filter(|(_, is_shown)| *is_shown && !matches!(material.hull, Hull::Drawn { .. }));
    shown.map(|(list, _)| DrawStateDesc { primitives: Primitives::Edges(list), ..state.clone() }).collect()
}

/// A cut-out again, inked just inside its holes.
pub fn cut_borders(material: &MaterialVariant, pen: &Pen) -> Option<DrawStateDesc> {
    let own = material.features;
    let has_borders = own.texture && (own.alpha == AlphaMode::Mask || own.alpha_is_coverage);
    (has_borders && !material.is_decal && !material.is_see_through && !matches!(material.hull, Hull::Drawn { .. }))
        .then(|| {
            let mut state = material.unshaded_state("depth.vert", None, "outline_borders.frag", pen.features);
            (state.pipeline.streams, state.pipeline.depth_write) = (UNSHADED_STREAMS, false);
            DrawStateDesc { cull: material.cull(), margin: 0.0, ..pen.draws(state, Layer::Edges, Blend::Over) }
        })
}
