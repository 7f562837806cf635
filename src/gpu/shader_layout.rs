//! What shaders read, as plain data. The build script shares this file, to write the same in GLSL.

use ash::vk;

/// One binding of one descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingDesc {
    pub set: u32,
    pub binding: u32,
    pub name: &'static str,
    pub kind: vk::DescriptorType,
    pub glsl_type: &'static str,
}

/// A vertex buffer binding, and the attributes packed in it from location `location` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stream {
    pub name: &'static str,
    pub location: u32,
    pub format: vk::Format,
    pub attribute_bytes: u32,
    pub attributes: u32,
    pub per_instance: bool,
}

impl Stream {
    pub const fn stride(&self) -> usize {
        (self.attribute_bytes * self.attributes) as usize
    }
}
