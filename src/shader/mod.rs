//! Style files: their headers, includes and compilation.

pub(crate) mod compile;
pub(crate) mod constants;
pub(crate) mod embedded;
mod header;
mod post;
pub(crate) mod reflect;
pub(crate) mod specialize;
mod style;
mod user_files;

pub use header::Header;
pub(crate) use header::MAX_TEXTURES;
pub(crate) use post::{PostResource, PostShader};
pub use style::Style;
