//! What to export.

/// What an export is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// One commented include, for Vulkan GLSL or OpenGL
    Glsl,
    /// The modules of every pass, a manifest and a C header
    Spirv,
    /// Functions in GLSL ES 3.00, for WebGL 2
    Essl,
    /// Functions for Shader Model 5.0
    Hlsl,
    /// Functions for WebGPU
    Wgsl,
    /// A Godot 4 project, with materials, a post-process and a script that applies them
    Godot,
    /// One hook file, for mpv and for ffmpeg's libplacebo filter
    Mpv,
}

impl Target {
    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// How an exported function gets the style's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Parameters {
    /// Compiled in, which is fastest
    Constants,
    /// From a uniform block, so that they can change from draw to draw
    Uniforms,
}

/// What to export.
#[derive(Clone, Debug)]
pub struct ExportOptions {
    /// The language.
    pub target: Target,
    /// Constants or uniforms.
    pub parameters: Parameters,
    /// Stands in for the style's name in the names of files and functions.
    pub name: Option<String>,
}
