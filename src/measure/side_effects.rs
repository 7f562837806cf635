//! How variants differ beyond the keys that were varied.

use super::report::{Report, Run, typed};
use crate::param::POST_PREFIX;
use std::collections::BTreeSet;

const MOST_LABELS: usize = 3;

/// Each other key whose value is not the baseline's. A key that only one style has is part of that style.
fn other_differences(baseline: &Run, run: &Run, varied: &[&str]) -> Vec<String> {
    let value = |run: &Run, key: &str| run.used.get(key).or(run.settings.get(key)).map(typed);
    let is_varied = |key: &str| varied.contains(&key) || varied.contains(&key.trim_start_matches(POST_PREFIX));
    let keys = run.settings.keys().chain(run.used.keys()).filter(|key| !is_varied(key));
    let difference = |key: &String| {
        let (before, after) = (value(baseline, key)?, value(run, key)?);
        (before != after).then(|| format!("{key} ({after}, from {before})"))
    };
    BTreeSet::from_iter(keys).into_iter().filter_map(difference).collect()
}

impl Report {
    /// Notes whatever else came with the `varied` keys, such as a style's own outline width.
    pub fn note_side_effects(&mut self, varied: &[&str]) {
        let pairs: BTreeSet<_> = self.comparisons.iter().map(|it| (it.run, it.baseline)).collect();
        let mut groups: Vec<(Vec<String>, Vec<&str>)> = Vec::new();
        for (run, baseline) in pairs {
            let differences = other_differences(&self.runs[baseline], &self.runs[run], varied);
            match groups.iter_mut().find(|(known, _)| *known == differences) {
                Some((_, labels)) => labels.push(&self.runs[run].label),
                None => groups.push((differences, vec![&self.runs[run].label])),
            }
        }
        let note = |(differences, labels): &(Vec<String>, Vec<&str>)| {
            let (named, rest) = labels.split_at(labels.len().min(MOST_LABELS));
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            format!("also different from the baseline in {}{more}: {}", named.join(", "), differences.join(", "))
        };
        self.notes = groups.iter().filter(|(differences, _)| !differences.is_empty()).map(note).collect();
    }
}
