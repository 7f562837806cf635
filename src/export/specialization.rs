//! The names and values of a pipeline's specialization constants.

use crate::gpu::PipelineDesc;
use crate::render::interface::Features;
use crate::shader::Header;
use crate::shader::constants::{Scalar, scalars};

/// A pass's constant, or a style's parameter with a constant for each component.
pub struct Constant {
    pub name: String,
    pub first_id: usize,
    pub values: Vec<Scalar>,
    pub is_of_style: bool,
}

pub fn constants(pipeline: &PipelineDesc, header: &Header) -> Vec<Constant> {
    let of_passes =
        Features::default().constants().into_iter().map(|(name, scalar)| (name.to_owned(), vec![scalar], false));
    let of_style =
        header.value_params().into_iter().map(|param| (param.name.clone(), scalars(&param, &param.default), true));
    let mut next_id = 0;
    let with_values = |(name, types, is_of_style): (String, Vec<Scalar>, bool)| {
        let first_id = next_id;
        next_id += types.len();
        let value = |(kind, &bits): (&Scalar, &u32)| match kind {
            Scalar::Float(_) => Scalar::Float(f32::from_bits(bits)),
            Scalar::Int(_) => Scalar::Int(bits.cast_signed()),
            Scalar::Bool(_) => Scalar::Bool(bits != 0),
        };
        let values = types.iter().zip(pipeline.constants.get(first_id..next_id)?).map(value).collect();
        Some(Constant { name, first_id, values, is_of_style })
    };
    of_passes.chain(of_style).map_while(with_values).collect()
}
