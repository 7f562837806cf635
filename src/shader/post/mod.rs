//! A user's full-screen fragment shader, taken as it is.

mod resources;
mod uniforms;

pub use resources::PostResource;

use super::compile::{Mode, Source, compile};
use super::reflect;
use super::user_files::{find_include, spirv_in};
use crate::error::Error;
use crate::files::read_text;
use crate::param::{Param, Value};
use anyhow::Result;
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use uniforms::{PostValues, Uniforms};

/// A fragment shader with its own `main` and bindings, from GLSL or SPIR-V.
#[derive(Debug)]
pub struct PostShader {
    /// The path of its file.
    pub name: String,
    /// That file and its includes.
    pub files: Vec<PathBuf>,
    /// Whether it may leave a pixel unwritten.
    pub discards: bool,
    pub writes_alpha: bool,
    module: Module,
    resources: Vec<(Word, PostResource)>,
    uniforms: Uniforms,
}

impl PostShader {
    pub fn load(path: &str) -> Result<Self> {
        let files = RefCell::new(vec![PathBuf::from(path)]);
        let includer = |name: &str, asker: &str| {
            let found = find_include(name, asker)?;
            files.borrow_mut().extend(Some(PathBuf::from(&found.name)).filter(|it| it.is_file()));
            Some(found)
        };
        let words = match spirv_in(path)? {
            Some(words) => words,
            None => compile(&Source { name: path.into(), text: read_text(Path::new(path))? }, &includer, Mode::Post)?,
        };
        Self::reflect(path, files.take(), &words).map_err(|error| Error::in_shader(path, format!("{error:#}")).into())
    }

    fn reflect(name: &str, files: Vec<PathBuf>, words: &[u32]) -> Result<Self> {
        let mut module = reflect::parse(words)?;
        let variables = resources::keep_fragment_entry(&mut module)?;
        let mut uniforms = Uniforms::of_constants(&mut module)?;
        let resources = resources::assign(&module, &variables, &mut uniforms)?;
        let (discards, writes_alpha) = (reflect::alters_depth(&module), resources::writes_alpha(&module, &variables));
        Ok(Self { name: name.into(), files, discards, writes_alpha, module, resources, uniforms })
    }

    /// One for each of its uniforms and specialization constants.
    pub fn params(&self) -> impl Iterator<Item = &Param> {
        self.uniforms.params()
    }

    pub fn reads(&self, resource: PostResource) -> bool {
        self.resources.iter().any(|(_, own)| *own == resource)
    }

    /// The contents of its blocks and constants. `size` is the picture's.
    pub fn values<'a>(&self, value_of: impl Fn(&Param) -> &'a Value, size: [u32; 2]) -> PostValues {
        self.uniforms.fill(value_of, size)
    }

    /// Its SPIR-V, with each resource moved to the set and binding that `place` gives.
    pub fn bound_to(&self, place: impl Fn(PostResource) -> [u32; 2]) -> Vec<u32> {
        let mut module = self.module.clone();
        for &(id, resource) in &self.resources {
            for (decoration, number) in
                [Decoration::DescriptorSet, Decoration::Binding].into_iter().zip(place(resource))
            {
                let mut operands = vec![Operand::IdRef(id), Operand::Decoration(decoration)];
                module.annotations.retain(|it| !it.operands.starts_with(&operands));
                operands.push(Operand::LiteralBit32(number));
                module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
            }
        }
        module.assemble()
    }
}
