//! What each material or object costs: the time that it adds to a whole pass, drawn after all that come before it.
//!
//! Timestamps around draws would say nothing on a tiling GPU, which runs a scope's draws tile by tile.

use super::report::{Cost, Run, Timing};
use super::samples::Samples;
use super::sampling::{Schedule, Variant, sample};
use super::statistics::{FEWEST_FOR_A_MEDIAN, median, median_interval};
use crate::render::{Group, Grouping, Look, Pass, Renderer};
use anyhow::Result;

/// A round draws a frame for each, so the rest are measured as one.
const MOST_GROUPS: usize = 32;
/// The frames of a clip that are searched for what it draws.
const MOST_PLACES: usize = 16;

impl Run {
    /// Fills in `costs`. `look` is the one that this run measured.
    pub fn measure_costs(
        &mut self,
        renderer: &mut Renderer,
        look: &Look,
        by: Grouping,
        schedule: Schedule,
        progress: &dyn Fn(f64),
    ) -> Result<()> {
        let rounds = schedule.rounds_in_clip(look);
        let places = (0..rounds).step_by(rounds.div_ceil(MOST_PLACES));
        let groups = lumped(Look::groups(&Vec::from_iter(places.map(|round| schedule.in_round(look, round))), by));
        let variants = Vec::from_iter((0..=groups.len()).map(|count| Variant::of(look.with_only(&groups[..count]))));
        let sampled = sample(renderer, &variants, schedule, None, progress)?;
        let timings: Vec<_> = sampled.variants.iter().map(Samples::timings).collect();

        self.costs.clear();
        for (at, group) in groups.iter().enumerate() {
            let triangles = |variant: usize, name: &str| {
                let passes = sampled.variants[variant].frames.iter().flat_map(|frame| &frame.passes);
                passes.filter(|pass| pass.name == name).map(|pass| pass.triangles).sum::<u64>()
            };
            for (name, with) in &timings[at + 1] {
                // A deferred pass shades a group's pixels, and draws none of its triangles. With no timestamps there is only wall.
                let shades_it = Pass::find(name).map_or(timings[at].len() == 1, |(_, pass)| look.shades_in(pass));
                let Some(without) = timings[at].get(name) else { continue };
                if shades_it || triangles(at + 1, name) > triangles(at, name) {
                    self.costs.push(cost(&group.name, name, [without, with]));
                }
            }
        }
        self.costs.sort_by(|a, b| b.ms.total_cmp(&a.ms));
        Ok(())
    }
}

fn cost(name: &str, timing: &str, both: [&Timing; 2]) -> Cost {
    let [without, with] = Timing::paired(both);
    let added: Vec<f64> = with.iter().zip(without).map(|(with, without)| with - without).collect();
    let interval_ms = (added.len() >= FEWEST_FOR_A_MEDIAN).then(|| median_interval(&added).map(|end| end.max(0.0)));
    Cost { name: name.into(), timing: timing.into(), ms: median(&added).max(0.0), interval_ms }
}

fn lumped(groups: Vec<Group>) -> Vec<Group> {
    if groups.len() <= MOST_GROUPS {
        return groups;
    }
    let mut groups: Vec<(usize, Group)> = groups.into_iter().enumerate().collect();
    groups.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
    let rest = groups.split_off(MOST_GROUPS - 1);
    groups.sort_by_key(|(place, _)| *place);
    let name = format!("{} smaller ones", rest.len());
    let others = Group { name, weight: 0.0, objects: rest.into_iter().flat_map(|(_, it)| it.objects).collect() };
    groups.into_iter().map(|(_, group)| group).chain([others]).collect()
}
