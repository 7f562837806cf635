//! What a SPIR-V module declares.

use anyhow::{Context, Result};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass, Word};
use std::collections::{BTreeSet, HashSet};

pub fn parse(words: &[u32]) -> Result<Module> {
    rspirv::dr::load_words(words).map_err(|error| anyhow::anyhow!("{error}")).context("it is not valid SPIR-V")
}

/// The instructions of all its functions.
pub fn code(module: &Module) -> impl Iterator<Item = &Instruction> {
    module.functions.iter().flat_map(|function| function.all_inst_iter())
}

/// Whether a fragment shader may drop a fragment or change its depth or coverage.
pub fn alters_depth(module: &Module) -> bool {
    let has =
        |instructions: &[Instruction], operand: Operand| instructions.iter().any(|it| it.operands.contains(&operand));
    code(module).any(|it| matches!(it.class.opcode, Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation))
        || has(&module.execution_modes, Operand::ExecutionMode(ExecutionMode::DepthReplacing))
        || has(&module.annotations, Operand::BuiltIn(rspirv::spirv::BuiltIn::SampleMask))
}

fn name_of(module: &Module, id: Word) -> Option<&str> {
    module.debug_names.iter().find_map(|instruction| match &instruction.operands[..] {
        [Operand::IdRef(named), Operand::LiteralString(name)] if *named == id && !name.is_empty() => Some(&name[..]),
        _ => None,
    })
}

/// The variables that only a host can supply: resources, and the stage's inputs and outputs other than built-ins.
/// The module must have kept its names. With `only_used`, those that no function touches are left out.
pub fn interface_variables(module: &Module, only_used: bool) -> BTreeSet<String> {
    let used: HashSet<Word> = code(module).flat_map(|it| &it.operands).filter_map(Operand::id_ref_any).collect();
    let is_built_in = |id: Word| {
        let marks = [Operand::IdRef(id), Operand::Decoration(Decoration::BuiltIn)];
        module.annotations.iter().any(|annotation| annotation.operands.starts_with(&marks))
    };
    let definition = |id: Word| module.types_global_values.iter().find(|it| it.result_id == Some(id));
    let name = |variable: &Instruction| {
        let id = variable.result_id?;
        let is_supplied = variable.operands[0] != Operand::StorageClass(StorageClass::Private) && !is_built_in(id);
        // A block with no instance name goes by the name of its type.
        let block = || name_of(module, definition(variable.result_type?)?.operands.get(1)?.id_ref_any()?);
        (is_supplied && (used.contains(&id) || !only_used))
            .then(|| name_of(module, id).or_else(block).unwrap_or("?").into())
    };
    module.types_global_values.iter().filter(|it| it.class.opcode == Op::Variable).filter_map(name).collect()
}
