//! The failures that a caller may need to tell apart.

use std::path::PathBuf;

/// What kind of failure an `anyhow::Error` from this crate is. Find it with `error.downcast_ref::<inkpass::Error>()`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no Vulkan loader, no driver, or no device that fits.
    #[error("{0}")]
    NoDevice(String),
    /// The device was lost. Drop all that was made from it, and open it again.
    #[error("{0}")]
    DeviceLost(String),
    /// The host or the device has too little memory. A smaller job may still work.
    #[error("{0}")]
    OutOfMemory(String),
    /// A file or a setting cannot be used.
    #[error(transparent)]
    BadInput(anyhow::Error),
    /// A shader does not compile, or asks for what cannot be given.
    #[error("{message}")]
    Shader {
        /// The file at fault, which may be an include.
        file: PathBuf,
        /// The line of the first error, counting from 1, if it has one.
        line: Option<u32>,
        /// All that went wrong, with files and lines.
        message: String,
    },
}

impl Error {
    /// A fault in a shader as a whole.
    pub(crate) fn in_shader(file: &str, fault: impl std::fmt::Display) -> Self {
        Self::Shader { file: file.into(), line: None, message: format!("{file}: {fault}") }
    }

    /// Blames the input for an error that has no kind yet.
    pub(crate) fn or_bad_input(error: anyhow::Error) -> anyhow::Error {
        if error.is::<Self>() { error } else { Self::BadInput(error).into() }
    }
}
