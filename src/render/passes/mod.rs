//! The passes, one file each. Whatever times, shows or exports a pass learns of it from here.

mod depth;
mod description;
mod gbuffer;
mod main;
mod outline;
mod post;
mod resolve;
mod shadow;
mod skinning;
mod surfaces;
mod upload;

pub use description::{Access, Attachment, CostUnit, Pass, PassWork, PoseUpload, Step};

/// The frame, from top to bottom.
pub static PASSES: &[&Pass] = &[
    &upload::PASS,
    &skinning::PASS,
    &shadow::PASS,
    &depth::PASS,
    &gbuffer::PASS,
    &main::PASS,
    &outline::PASS,
    &resolve::PASS,
    &post::PASS,
];

impl Pass {
    pub fn names() -> impl Iterator<Item = &'static str> {
        PASSES.iter().map(|pass| pass.name)
    }

    /// The pass of this name, and its place in the frame.
    pub fn find(name: &str) -> Option<(usize, &'static Self)> {
        PASSES.iter().copied().enumerate().find(|(_, pass)| pass.name == name)
    }

    /// The colour of a timing in charts. One that is not a pass's is grey.
    pub fn color_of(name: &str) -> [u8; 3] {
        Self::find(name).map_or([120, 116, 134], |(_, pass)| pass.color)
    }
}
