//! A post shader's uniforms and specialization constants, as settings.

use crate::param::{Kind, POST_PREFIX, Param, Value};
use crate::shader::reflect::{decoration, definition, inner_type, name_of};
use anyhow::{Context, Result, bail, ensure};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op};

pub const MAX_BLOCKS: usize = 4;
const MAX_BLOCK_BYTES: u32 = 1 << 16;
/// What every device has.
const MAX_PUSH_BYTES: u32 = 128;
const MAX_UNIFORMS: usize = 4096;
/// Past this, a setting's float would round a whole number.
const MAX_WHOLE: f32 = 16_777_216.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Constants,
    PushConstants,
    Block(usize),
}

/// A number or a vector.
#[derive(Debug)]
struct Uniform {
    param: Param,
    place: Place,
    /// In words, of each component.
    offsets: Vec<usize>,
    is_float: bool,
}

#[derive(Debug, Default)]
pub struct Uniforms(Vec<Uniform>);

/// The words that a post shader reads.
#[derive(Default)]
pub struct PostValues {
    pub constants: Vec<u32>,
    pub push_constants: [u32; MAX_PUSH_BYTES as usize / 4],
    pub blocks: [Vec<u32>; MAX_BLOCKS],
}

/// Where a value of some type lies.
#[derive(Clone, Copy)]
struct Layout {
    place: Place,
    bytes: u64,
    /// From one column of a matrix to the next, and from one component of a vector to the next.
    strides: [u32; 2],
}

/// Of anything but a matrix.
const PACKED: [u32; 2] = [0, 4];

impl Uniforms {
    /// Also renumbers the module's constants from zero, as pipelines give them.
    pub fn of_constants(module: &mut Module) -> Result<Self> {
        let (mut all, mut renumbered) = (Self::default(), Vec::new());
        for constant in &module.types_global_values {
            let id = constant.result_id.unwrap_or_default();
            let Some(number) = decoration(module, id, None, Decoration::SpecId) else { continue };
            let name = name_of(module, id, None).map_or_else(|| format!("constant_{number}"), str::to_owned);
            let layout = Layout { place: Place::Constants, bytes: 4 * all.0.len() as u64, strides: PACKED };
            let own = all.add_numbers(module, &name, definition(module, constant.result_type)?, layout)?;
            own.param.default = match constant.operands.first() {
                Some(&Operand::LiteralBit32(bits)) if own.is_float => Value::Float(f32::from_bits(bits)),
                Some(&Operand::LiteralBit32(bits)) => Value::Int(bits.cast_signed()),
                _ => Value::Bool(constant.class.opcode == Op::SpecConstantTrue),
            };
            own.param.optional = false;
            renumbered.push(id);
        }
        for annotation in &mut module.annotations {
            if let [Operand::IdRef(id), Operand::Decoration(Decoration::SpecId), number] = &mut annotation.operands[..]
            {
                *number = Operand::LiteralBit32(renumbered.iter().position(|it| it == id).unwrap_or_default() as u32);
            }
        }
        Ok(all)
    }

    pub fn add_block(&mut self, module: &Module, kind: &Instruction, place: Place) -> Result<()> {
        self.add(module, "", kind, Layout { place, bytes: 0, strides: PACKED })
    }

    /// Adds each number or vector in a value, under the name that GLSL would give it.
    fn add(&mut self, module: &Module, name: &str, kind: &Instruction, layout: Layout) -> Result<()> {
        let id = kind.result_id.unwrap_or_default();
        let (count, stride) = match kind.class.opcode {
            Op::TypeStruct => {
                for (member, own) in (0..).zip(&kind.operands) {
                    let number = |wanted| decoration(module, id, Some(member), wanted).unwrap_or(0);
                    let bytes = layout.bytes + u64::from(number(Decoration::Offset));
                    let unnamed = || format!("uniform_{}", self.0.len());
                    let own_name = name_of(module, id, Some(member)).map_or_else(unnamed, str::to_owned);
                    let row_major = [Operand::IdRef(id), Operand::LiteralBit32(member), Decoration::RowMajor.into()];
                    let mut strides = [number(Decoration::MatrixStride), PACKED[1]];
                    if module.annotations.iter().any(|it| it.operands == row_major) && strides[0] > 0 {
                        strides.reverse();
                    }
                    self.add(
                        module,
                        format!("{name}.{own_name}").trim_start_matches('.'),
                        definition(module, own.id_ref_any())?,
                        Layout { bytes, strides, ..layout },
                    )?;
                }
                return Ok(());
            }
            Op::TypeMatrix => (kind.operands[1].unwrap_literal_bit32(), layout.strides[0]),
            Op::TypeArray => {
                let length = definition(module, kind.operands[1].id_ref_any())?;
                let (Op::Constant, [Operand::LiteralBit32(count)]) = (length.class.opcode, &length.operands[..]) else {
                    bail!("the length of '{name}' is not fixed");
                };
                (*count, decoration(module, id, None, Decoration::ArrayStride).unwrap_or(0))
            }
            _ => return self.add_numbers(module, name, kind, layout).map(drop),
        };
        ensure!(count as usize <= MAX_UNIFORMS, "there can be {MAX_UNIFORMS} uniforms");
        (0..count).try_for_each(|at| {
            let bytes = layout.bytes + u64::from(at) * u64::from(stride);
            self.add(module, &format!("{name}[{at}]"), inner_type(module, kind)?, Layout { bytes, ..layout })
        })
    }

    fn add_numbers(&mut self, module: &Module, name: &str, kind: &Instruction, layout: Layout) -> Result<&mut Uniform> {
        use Operand::LiteralBit32 as Number;
        let (scalar, count) = match (kind.class.opcode, &kind.operands[..]) {
            (Op::TypeVector, [_, Number(count @ 2..=4)]) => (inner_type(module, kind)?, *count as usize),
            _ => (kind, 1),
        };
        let (single, zero) = match (scalar.class.opcode, &scalar.operands[..]) {
            (Op::TypeFloat, [Number(32)]) => (Kind::Float(-1e12..=1e12), Value::Float(0.0)),
            (Op::TypeInt, [Number(32), Number(0)]) => (Kind::Int(0.0..=MAX_WHOLE), Value::Int(0)),
            (Op::TypeInt, [Number(32), _]) => (Kind::Int(-MAX_WHOLE..=MAX_WHOLE), Value::Int(0)),
            (Op::TypeBool, _) => (Kind::Bool, Value::Bool(false)),
            _ => bail!("'{name}' is not made of 32-bit numbers"),
        };
        let most = if layout.place == Place::PushConstants { MAX_PUSH_BYTES } else { MAX_BLOCK_BYTES };
        let starts = (0..count as u64).map(|at| layout.bytes + at * u64::from(layout.strides[1]));
        ensure!(starts.clone().all(|start| start + 4 <= most.into()), "'{name}' lies past the limit of {most} bytes");
        ensure!(self.0.len() < MAX_UNIFORMS, "there can be {MAX_UNIFORMS} uniforms");

        let is_float = matches!(single, Kind::Float(_));
        let (kind, zero) = match single.range().filter(|_| count > 1) {
            Some(range) => (Kind::Vector(count, range.clone()), Value::Vector(vec![0.0; count])),
            None => (single, zero),
        };
        let optional = count > 1 && name.to_lowercase().ends_with("resolution");
        // Two blocks may each have a member of one name.
        let candidates = (1..).map(|at| if at == 1 { name.to_owned() } else { format!("{name}_{at}") });
        let mut keys = candidates.map(|name| format!("{POST_PREFIX}{name}"));
        let param = Param {
            name: keys.find(|key| self.params().all(|it| it.name != *key)).unwrap_or_default(),
            kind,
            optional,
            default: if optional { Value::Auto } else { zero },
            unit: String::new(),
            meaning: match layout.place {
                _ if optional => "A uniform of the post shader; `auto` is the picture's size".into(),
                Place::Constants => "A specialization constant of the post shader".into(),
                _ => "A uniform of the post shader".into(),
            },
        };
        let offsets = starts.map(|start| start as usize / 4).collect();
        self.0.push(Uniform { param, place: layout.place, offsets, is_float });
        self.0.last_mut().context("one was just added")
    }

    pub fn params(&self) -> impl Iterator<Item = &Param> {
        self.0.iter().map(|it| &it.param)
    }

    pub fn fill<'a>(&self, value_of: impl Fn(&Param) -> &'a Value, [width, height]: [u32; 2]) -> PostValues {
        let mut values = PostValues::default();
        for &Uniform { ref param, place, ref offsets, is_float } in &self.0 {
            let bits = |number: f32| if is_float { number.to_bits() } else { (number.round() as i32).cast_unsigned() };
            let words: Vec<u32> = match value_of(param) {
                Value::Auto => [width as f32, height as f32, 1.0, 1.0].map(bits).into(),
                Value::Int(whole) => vec![whole.cast_unsigned()],
                other => other.numbers().into_iter().map(bits).collect(),
            };
            fn grown(words: &mut Vec<u32>, length: usize) -> &mut [u32] {
                words.resize(words.len().max(length), 0);
                words
            }
            let end = offsets.last().map_or(0, |last| last + 1);
            let target = match place {
                Place::Constants => grown(&mut values.constants, end),
                Place::Block(at) => grown(&mut values.blocks[at], end),
                Place::PushConstants => &mut values.push_constants,
            };
            offsets.iter().zip(words).for_each(|(&offset, word)| target[offset] = word);
        }
        values
    }
}
