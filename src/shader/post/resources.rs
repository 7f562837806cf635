//! What a post shader asks of its host, and which of that can be given.

use super::uniforms::{MAX_BLOCKS, Place, Uniforms};
use crate::shader::reflect::{code, decoration, definition, inner_type, variable_name};
use anyhow::{Context, Result, bail, ensure};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, ExecutionModel, Op, StorageClass, Word};
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PostResource {
    Picture,
    Depth,
    Normal,
    /// One with no image of its own, as HLSL has them.
    Sampler,
    Block(usize),
}

/// Leaves the fragment entry point as the only one, under the name `main`. Returns the variables that it uses.
pub fn keep_fragment_entry(module: &mut Module) -> Result<Vec<Instruction>> {
    module.entry_points.retain(|it| it.operands[0] == Operand::ExecutionModel(ExecutionModel::Fragment));
    let count = module.entry_points.len();
    let [entry] = &mut module.entry_points[..] else {
        bail!("it has {count} fragment entry points, and must have one")
    };
    let main = entry.operands[1].unwrap_id_ref();

    let (mut used, mut pending) = (HashSet::from([main]), vec![main]);
    while let Some(id) = pending.pop() {
        let code = module.functions.iter().filter(|it| it.def_id() == Some(id)).flat_map(|it| it.all_inst_iter());
        pending.extend(code.flat_map(|it| &it.operands).filter_map(Operand::id_ref_any).filter(|id| used.insert(*id)));
    }
    // An input that is listed must be supplied, even if nothing reads it.
    entry.operands.retain(|operand| operand.id_ref_any().is_none_or(|id| used.contains(&id)));
    entry.operands[2] = Operand::LiteralString("main".into());
    module.execution_modes.retain(|it| it.operands[0] == Operand::IdRef(main));
    let is_used =
        |it: &&Instruction| it.class.opcode == Op::Variable && it.result_id.is_some_and(|id| used.contains(&id));
    Ok(module.types_global_values.iter().filter(is_used).cloned().collect())
}

/// Gives each variable its resource, and adds the members of its blocks to `uniforms`.
pub fn assign(
    module: &Module,
    variables: &[Instruction],
    uniforms: &mut Uniforms,
) -> Result<Vec<(Word, PostResource)>> {
    let compares = code(module).any(|it| it.class.opname.contains("Dref"));
    let (mut resources, mut picture, mut blocks) = (Vec::new(), None, 0);
    for variable in variables {
        let (id, name) = (variable.result_id.unwrap_or_default(), variable_name(module, variable));
        let mut resource = || {
            let kind = inner_type(module, definition(module, variable.result_type)?)?;
            let is_first = decoration(module, id, None, Decoration::Location) == Some(0);
            let is_block = decoration(module, kind.result_id.unwrap_or_default(), None, Decoration::Block).is_some();
            match variable.operands[0].unwrap_storage_class() {
                _ if decoration(module, id, None, Decoration::BuiltIn).is_some() => {}
                StorageClass::Private => {}
                StorageClass::Input => {
                    ensure!(
                        is_first && float_count(module, kind) == 2,
                        "the only input is a vec2 at location 0, the UV"
                    )
                }
                StorageClass::Output => {
                    ensure!(is_first && float_count(module, kind) >= 3, "the only output is a colour at location 0")
                }
                StorageClass::PushConstant => uniforms.add_block(module, kind, Place::PushConstants)?,
                StorageClass::Uniform if is_block => {
                    ensure!(blocks < MAX_BLOCKS, "there can be {MAX_BLOCKS} uniform blocks");
                    uniforms.add_block(module, kind, Place::Block(blocks))?;
                    blocks += 1;
                    return Ok(Some(PostResource::Block(blocks - 1)));
                }
                StorageClass::UniformConstant if kind.class.opcode == Op::TypeSampler => {
                    return Ok(Some(PostResource::Sampler));
                }
                StorageClass::UniformConstant => {
                    ensure!(
                        is_plain_image(module, kind),
                        "the only images are 2D, of floats, with one sample, and sampled"
                    );
                    let resource = image_named(&name);
                    ensure!(!compares || resource != PostResource::Depth, "no sampler here compares depths");
                    if let Some(other) =
                        (resource == PostResource::Picture).then(|| picture.replace(name.clone())).flatten()
                    {
                        bail!("'{other}' gets the picture, and the only other images are those named depth and normal");
                    }
                    return Ok(Some(resource));
                }
                _ => bail!("there are no storage buffers, and no arrays of blocks"),
            }
            Ok(None)
        };
        resources.extend(resource().with_context(|| format!("cannot bind '{name}'"))?.map(|it| (id, it)));
    }
    ensure!(!compares, "it samples with a depth comparison, which no sampler here makes");
    let has_output = variables.iter().any(|it| it.operands[0] == Operand::StorageClass(StorageClass::Output));
    ensure!(has_output, "it writes no colour");
    Ok(resources)
}

/// Whether its output has four components. With three, alpha is undefined.
pub fn writes_alpha(module: &Module, variables: &[Instruction]) -> bool {
    let mut outputs = variables.iter().filter(|it| it.operands[0] == Operand::StorageClass(StorageClass::Output));
    let pointee = |variable: &Instruction| inner_type(module, definition(module, variable.result_type)?);
    outputs.any(|it| pointee(it).is_ok_and(|kind| float_count(module, kind) == 4))
}

fn image_named(name: &str) -> PostResource {
    let known = [("depth", PostResource::Depth), ("normal", PostResource::Normal)];
    known.into_iter().find(|(word, _)| name.to_lowercase().contains(word)).map_or(PostResource::Picture, |it| it.1)
}

fn holds_floats(module: &Module, kind: &Instruction) -> bool {
    inner_type(module, kind)
        .is_ok_and(|it| it.class.opcode == Op::TypeFloat && it.operands[0] == Operand::LiteralBit32(32))
}

/// 0 for anything but a vector of floats.
fn float_count(module: &Module, kind: &Instruction) -> u32 {
    if kind.class.opcode == Op::TypeVector && holds_floats(module, kind) {
        kind.operands[1].unwrap_literal_bit32()
    } else {
        0
    }
}

fn is_plain_image(module: &Module, kind: &Instruction) -> bool {
    use Operand::LiteralBit32 as Number;
    match (kind.class.opcode, &kind.operands[..]) {
        (Op::TypeSampledImage, _) => inner_type(module, kind).is_ok_and(|image| is_plain_image(module, image)),
        // Not arrayed, not multisampled, and sampled.
        (Op::TypeImage, [_, Operand::Dim(Dim::Dim2D), _, Number(0), Number(0), Number(1), ..]) => {
            holds_floats(module, kind)
        }
        _ => false,
    }
}
