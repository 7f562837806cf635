//! A pipeline's specialization constants: their names, and their values as a module's defaults.

use crate::gpu::PipelineSpec;
use crate::render::interface::Features;
use crate::shader::Header;
use crate::shader::constants::{Scalar, scalars};
use spirv::{Decoration, Op};
use std::collections::HashMap;

/// A pass's constant, or a style's parameter with a constant for each component.
pub struct Constant {
    pub name: String,
    pub first_id: usize,
    pub values: Vec<Scalar>,
}

pub fn constants(pipeline: &PipelineSpec, header: &Header) -> Vec<Constant> {
    let of_passes = Features::default().constants().map(|(name, scalar)| (name.to_owned(), vec![scalar]));
    let of_style = header.params.iter().map(|param| (param.name.clone(), scalars(param, &param.default)));
    let mut next_id = 0;
    let with_values = |(name, types): (String, Vec<Scalar>)| {
        let first_id = next_id;
        next_id += types.len();
        let value = |(kind, &bits): (&Scalar, &u32)| match kind {
            Scalar::Float(_) => Scalar::Float(f32::from_bits(bits)),
            Scalar::Int(_) => Scalar::Int(bits.cast_signed()),
            Scalar::Bool(_) => Scalar::Bool(bits != 0),
        };
        let values = types.iter().zip(pipeline.constants.get(first_id..next_id)?).map(value).collect();
        Some(Constant { name, first_id, values })
    };
    of_passes.into_iter().chain(of_style).map_while(with_values).collect()
}

/// The module with `values`, by id, as its defaults, so that it draws right in an engine that cannot specialize.
pub fn with_defaults(module: &[u32], values: &[u32]) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    let mut words = module.to_vec();
    let mut value_of = HashMap::new();
    let mut rest = &mut words[HEADER_WORDS..];
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at_mut((first >> 16) as usize);
        match (Op::from_u32(first & 0xffff), instruction) {
            (Some(Op::Decorate), [_, target, decoration, id]) if *decoration == Decoration::SpecId as u32 => {
                value_of.extend(values.get(*id as usize).map(|value| (*target, *value)));
            }
            (Some(Op::SpecConstant), [_, _, result, value]) => *value = *value_of.get(result).unwrap_or(value),
            (Some(Op::SpecConstantTrue | Op::SpecConstantFalse), [opcode, _, result]) => {
                if let Some(&value) = value_of.get(result) {
                    let op = if value == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
                    *opcode = (first & !0xffff) | op as u32;
                }
            }
            _ => {}
        }
    }
    words
}
