//! A pipeline's specialization constants: their names, and their values as a module's defaults.

use crate::gpu::PipelineDesc;
use crate::render::interface::Features;
use crate::shader::constants::{Scalar, scalars};
use crate::shader::{Header, reflect};
use anyhow::Result;
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use std::collections::HashMap;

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

/// The module with `values`, by id, as its defaults, so that it draws right in an engine that cannot specialize.
pub fn with_defaults(words: &[u32], values: &[u32]) -> Result<Vec<u32>> {
    let mut module = reflect::parse(words)?;
    let value = |annotation: &Instruction| match annotation.operands[..] {
        [Operand::IdRef(constant), Operand::Decoration(Decoration::SpecId), Operand::LiteralBit32(id)] => {
            Some((constant, *values.get(id as usize)?))
        }
        _ => None,
    };
    let value_of: HashMap<Word, u32> = module.annotations.iter().filter_map(value).collect();
    for constant in &mut module.types_global_values {
        let Some(&value) = constant.result_id.and_then(|id| value_of.get(&id)) else { continue };
        let (opcode, operands) = match (constant.class.opcode, value) {
            (Op::SpecConstant, _) => (Op::SpecConstant, vec![Operand::LiteralBit32(value)]),
            (_, 0) => (Op::SpecConstantFalse, Vec::new()),
            _ => (Op::SpecConstantTrue, Vec::new()),
        };
        *constant = Instruction::new(opcode, constant.result_type, constant.result_id, operands);
    }
    Ok(module.assemble())
}
