//! Groups a frame's steps into rendering scopes, and works out what each must load and store.

use crate::gpu::LoadOp;
use crate::render::config::Target;
use crate::render::passes::{Access, Attachment, Step};
use ash::vk::ImageUsageFlags as Usage;
use std::ops::Range;

/// Steps that are drawn between one `vkCmdBeginRendering` and its end.
#[derive(Clone, Debug)]
pub struct Scope {
    pub steps: Range<usize>,
    pub colors: Vec<AttachmentPlan>,
    pub depth: Option<AttachmentPlan>,
}

#[derive(Clone, Copy, Debug)]
pub struct AttachmentPlan {
    pub target: Target,
    pub load: LoadOp,
    pub store: bool,
    pub resolve: Option<Target>,
}

/// How each of these steps attaches a target, where it draws to it or resolves it.
fn uses(steps: &[Step], target: Target) -> impl Iterator<Item = &Attachment> {
    steps.iter().flat_map(Step::attachments).filter(move |it| it.target == target && it.access != Access::Idle)
}

fn is_sampled(steps: &[Step], target: Target) -> bool {
    steps.iter().flat_map(|step| &step.inputs).any(|input| input.target == target)
}

fn is_resolved_to(steps: &[Step], target: Target) -> bool {
    steps.iter().flat_map(Step::attachments).any(|it| it.resolve == Some(target))
}

/// Pipelines must match their scope's attachments, so only a step with no draws may lack its depth.
fn can_follow(last: &Step, next: &Step) -> bool {
    let targets = |attachments: &[Attachment]| attachments.iter().map(|it| it.target).collect::<Vec<_>>();
    let has_same_depth = targets(last.depth.as_slice()) == targets(next.depth.as_slice());
    targets(&last.colors) == targets(&next.colors)
        && (has_same_depth || next.draws_nothing())
        && last.attachments().all(|it| it.resolve.is_none())
}

/// A new scope starts at each step that `starts_scope`, and wherever the attachments change.
pub fn plan(steps: &[Step], output: Target, starts_scope: impl Fn(usize) -> bool) -> Vec<Scope> {
    let is_start = |&at: &usize| at == 0 || starts_scope(at) || !can_follow(&steps[at - 1], &steps[at]);
    let bounds: Vec<usize> = (0..steps.len()).filter(is_start).chain([steps.len()]).collect();
    let scope = |&[start, end]: &[usize; 2]| {
        let (before, own, after) = (&steps[..start], &steps[start..end], &steps[end..]);
        let attach = |&Attachment { target, .. }: &Attachment| {
            let has_contents = uses(before, target).next().is_some() || is_resolved_to(before, target);
            let is_needed_after = target == output || uses(after, target).next().is_some() || is_sampled(after, target);
            let load = match uses(own, target).next().map(|it| it.access) {
                Some(Access::Overwrite) => LoadOp::DontCare,
                Some(Access::DrawOver(value)) if !has_contents => LoadOp::Clear(value),
                access if has_contents && (access.is_some() || is_needed_after) => LoadOp::Load,
                _ => LoadOp::DontCare,
            };
            let store = is_needed_after && (has_contents || uses(own, target).next().is_some());
            AttachmentPlan { target, load, store, resolve: uses(own, target).find_map(|it| it.resolve) }
        };
        Scope {
            steps: start..end,
            colors: own[0].colors.iter().map(attach).collect(),
            depth: own[0].depth.as_ref().map(attach),
        }
    };
    bounds.array_windows().map(scope).collect()
}

/// What an image must be made for. One that is never stored is transient.
pub fn image_usage(steps: &[Step], scopes: &[Scope], target: Target, output: Target) -> Usage {
    let colors = || scopes.iter().flat_map(|scope| &scope.colors).filter(|it| it.target == target);
    let depths = || scopes.iter().flat_map(|scope| &scope.depth).filter(|it| it.target == target);
    let (is_resolved_to, is_sampled) = (is_resolved_to(steps, target), is_sampled(steps, target));
    let is_kept = is_resolved_to || is_sampled || colors().chain(depths()).any(|it| it.store);
    let flags = [
        (is_resolved_to || colors().next().is_some(), Usage::COLOR_ATTACHMENT),
        (depths().next().is_some(), Usage::DEPTH_STENCIL_ATTACHMENT),
        (is_sampled, Usage::SAMPLED),
        (target == output, Usage::TRANSFER_SRC),
        (!is_kept, Usage::TRANSIENT_ATTACHMENT),
    ];
    flags.into_iter().filter(|(applies, _)| *applies).fold(Usage::empty(), |all, (_, flag)| all | flag)
}
