//! What GLSL can be translated to.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Essl,
    Hlsl,
    Wgsl,
    Godot,
    /// GLSL in one of mpv's user shaders.
    Hook,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Glsl => "GLSL",
            Self::Essl => "GLSL ES 3.00",
            Self::Hlsl => "HLSL",
            Self::Wgsl => "WGSL",
            Self::Godot => "Godot's shading language",
            Self::Hook => "a hook's GLSL",
        }
    }
}
