//! Writes the values of specialization constants into a module.

use super::compile::{Mode, Source, compile};
use super::reflect;
use anyhow::Result;
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use spirv_cross2::compile::{CompilableTarget, glsl::GlslVersion};
use spirv_cross2::targets::Glsl;
use spirv_cross2::{Compiler, Module};
use std::collections::HashMap;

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

/// The module with `values` as plain constants, less the code that they make dead. `extension` names its stage.
pub fn specialized(words: &[u32], values: &[u32], extension: &str) -> Result<Vec<u32>> {
    let mut module = reflect::parse(&with_defaults(words, values)?)?;
    module.annotations.retain(|it| !it.operands.contains(&Operand::Decoration(Decoration::SpecId)));
    // shaderc optimizes only what it compiles, so the module goes by way of GLSL.
    let mut options = Glsl::options();
    (options.version, options.vulkan_semantics) = (GlslVersion::Glsl450, true);
    let text = Compiler::<Glsl>::new(Module::from_words(&module.assemble()))?.compile(&options)?.to_string();
    compile(&Source { name: format!("specialized.{extension}"), text }, &|_, _| None, Mode::Optimized)
}
