//! What a SPIR-V module declares.

use anyhow::{Context, Result, ensure};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass, Word};
use std::collections::{BTreeSet, HashSet};

const HEADER_WORDS: usize = 5;
const INVALID: &str = "it is not valid SPIR-V";

pub fn parse(words: &[u32]) -> Result<Module> {
    // rspirv panics on an instruction that runs past the end. Each gives its length in its top half.
    let starts = std::iter::successors(Some(HEADER_WORDS), |&at| Some(at + (words.get(at)? >> 16).max(1) as usize));
    ensure!(starts.last() == Some(words.len()), "{INVALID}: it is cut short");
    let module = rspirv::dr::load_words(words).map_err(|error| anyhow::anyhow!("{error}")).context(INVALID)?;
    // A type that holds itself would never let a walk through it end.
    let mut known = HashSet::new();
    for it in module.types_global_values.iter().filter(|it| it.class.opname.starts_with("Type")) {
        let is_known =
            |id: Word| known.contains(&id) || !definition(&module, Some(id)).is_ok_and(|it| it.result_type.is_none());
        ensure!(it.result_id.is_none() || it.operands.iter().filter_map(Operand::id_ref_any).all(is_known), INVALID);
        known.extend(it.result_id.or(it.operands.first().and_then(Operand::id_ref_any)));
    }
    Ok(module)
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

/// The operands that follow an id, and its member's index if one is given, in each instruction about it.
fn about(instructions: &[Instruction], id: Word, member: Option<u32>) -> impl Iterator<Item = &[Operand]> {
    let subject = Vec::from_iter([Operand::IdRef(id)].into_iter().chain(member.map(Operand::LiteralBit32)));
    instructions.iter().filter_map(move |it| it.operands.strip_prefix(&subject[..]))
}

pub fn name_of(module: &Module, id: Word, member: Option<u32>) -> Option<&str> {
    about(&module.debug_names, id, member).find_map(|operands| match operands {
        [Operand::LiteralString(name)] if !name.is_empty() => Some(&name[..]),
        _ => None,
    })
}

/// The number that a decoration gives, or 0 if it gives none.
pub fn decoration(module: &Module, id: Word, member: Option<u32>, wanted: Decoration) -> Option<u32> {
    let own = about(&module.annotations, id, member).find(|it| it.first() == Some(&Operand::Decoration(wanted)))?;
    Some(if let [_, Operand::LiteralBit32(number)] = own { *number } else { 0 })
}

pub fn definition(module: &Module, id: Option<Word>) -> Result<&Instruction> {
    module.types_global_values.iter().find(|it| id.is_some() && it.result_id == id).context(INVALID)
}

/// What a pointer points to, or what a vector, matrix, array or image holds.
pub fn inner_type<'a>(module: &'a Module, kind: &Instruction) -> Result<&'a Instruction> {
    definition(module, kind.operands.iter().find_map(Operand::id_ref_any))
}

/// A block with no instance name goes by the name of its type, and a stripped variable by its id.
pub fn variable_name(module: &Module, variable: &Instruction) -> String {
    let kind = definition(module, variable.result_type).and_then(|pointer| inner_type(module, pointer));
    let ids = [variable.result_id, kind.ok().and_then(|it| it.result_id)];
    let name = ids.into_iter().flatten().find_map(|id| name_of(module, id, None));
    name.map_or_else(|| format!("%{}", variable.result_id.unwrap_or_default()), str::to_owned)
}

/// The variables that only a host can supply: resources, and the stage's inputs and outputs other than built-ins.
/// The module must have kept its names. With `only_used`, those that no function touches are left out.
pub fn interface_variables(module: &Module, only_used: bool) -> BTreeSet<String> {
    let used: HashSet<Word> = code(module).flat_map(|it| &it.operands).filter_map(Operand::id_ref_any).collect();
    let is_wanted = |variable: &&Instruction| {
        let id = variable.result_id.unwrap_or_default();
        variable.class.opcode == Op::Variable
            && variable.operands[0] != Operand::StorageClass(StorageClass::Private)
            && decoration(module, id, None, Decoration::BuiltIn).is_none()
            && (used.contains(&id) || !only_used)
    };
    module.types_global_values.iter().filter(is_wanted).map(|it| variable_name(module, it)).collect()
}
