//! A report's tables as text, for the terminal and the page alike.

use super::report::{Comparison, Report, Run, TOTALS, Timing, Verdict, WorstFrame, typed};
use crate::render::{CostUnit, Pass};
use std::collections::BTreeSet;

const NO_INTERVAL: &str = "too few";

/// Rows of text. A heading that starts with `>` is over numbers.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Table {
    /// One for each column.
    pub headings: Vec<String>,
    /// The cells.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub(super) fn new(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self { headings: headings.iter().map(|heading| heading.to_string()).collect(), rows: rows.collect() }
    }
}

/// Three or four significant digits, whether a pass takes microseconds or seconds.
pub fn figure(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let decimals = (2.0 - value.abs().max(1e-4).log10().floor()).clamp(1.0, 4.0) as usize;
    format!("{value:.decimals$}")
}

impl Run {
    /// A row for each pass, then the totals.
    pub fn table(&self) -> Table {
        let passes_total: f64 = self.passes().map(|(_, timing)| timing.median_ms).sum();
        let row = |(name, timing): (String, &Timing)| {
            let interval = timing.interval_ms.map(|ends| ends.map(figure).join(" - "));
            let mut cells = vec![
                figure(timing.median_ms),
                interval.unwrap_or(NO_INTERVAL.into()),
                figure(timing.p95_ms),
                figure(timing.p99_ms),
            ];
            if let Some(work) = self.work.get(&name) {
                let is_fullscreen = work.draws > 0 && work.triangles == work.draws;
                let rate = Pass::find(&name).and_then(|(_, pass)| pass.cost_unit()).and_then(|unit| {
                    let (count, unit) = if unit == CostUnit::Triangle && !is_fullscreen {
                        (work.triangles, "tri")
                    } else {
                        (self.pixels, "px")
                    };
                    (count > 0).then(|| format!("{} ns/{unit}", figure(timing.median_ms * 1e6 / count as f64)))
                });
                cells.extend([format!("{:.0}%", 100.0 * timing.median_ms / passes_total), rate.unwrap_or_default()]);
                cells.extend([work.draws, work.triangles].iter().filter(|_| work.draws > 0).map(u64::to_string));
                cells.extend(
                    ["vertex_invocations", "fragment_invocations"]
                        .iter()
                        .filter_map(|name| Some(work.counters.get(*name)?.to_string())),
                );
            }
            let clock = if name.ends_with("wall") || name == "record" { " (CPU)" } else { "" };
            [format!("{name}{clock}")].into_iter().chain(cells).collect()
        };
        let headings = [
            "",
            ">median ms",
            ">99% interval",
            ">p95",
            ">p99",
            ">share",
            ">rate",
            ">draws",
            ">triangles",
            ">vertices",
            ">fragments",
        ];
        let mut table = Table::new(&headings, self.all_series().map(row));
        let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
        table.headings.truncate(width);
        table.rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        table
    }

    /// One line on what was drawn and how often.
    pub fn caption(&self) -> String {
        let (frames, warm_up) = (self.cpu_starts_ms.len(), self.warm_up_frames);
        format!(
            "{}, {} triangles ({} drawn in a frame); {frames} frames after {warm_up} to warm up",
            self.scene,
            self.scene_triangles,
            self.triangles_drawn()
        )
    }

    /// A line each on its setup, the device's state and the worst frame, as far as it has them.
    pub fn details(&self) -> Vec<String> {
        let setup = self.setup.as_ref().map(|it| {
            let [scene, attachments] = [it.scene_bytes, it.attachment_bytes].map(|bytes| figure(bytes as f64 / 1e6));
            let [built, first] = [it.pipelines_ms, it.first_frame_ms].map(figure);
            format!(
                "{} pipelines built in {built} ms, first frame {first} ms; GPU memory {scene} MB of scene and {attachments} MB of attachments",
                it.pipelines
            )
        });
        let conditions = self.conditions.as_ref().and_then(|it| {
            let [empty, yardstick] = [it.empty_pass_ms?, it.yardstick_for("frame")?.median_ms].map(figure);
            let busy = 100.0 * it.busy_share?;
            Some(format!(
                "GPU busy {busy:.0}% of the time; an empty pass takes {empty} ms, and the yardstick {yardstick}"
            ))
        });
        let worst = self.worst_frame.as_ref().zip(self.whole_frame()).and_then(|(it, (whole, _))| {
            let (ms, WorstFrame { time, triangles, command, .. }) = (figure(*it.ms.get(whole)?), it);
            Some(format!("worst frame {ms} ms, at {time:.2} s, with {triangles} triangles: {command}"))
        });
        [setup, conditions, worst].into_iter().flatten().collect()
    }

    /// A row for each material or object, dearest first.
    pub fn cost_table(&self) -> Table {
        let passes: Vec<_> =
            self.ordered_timings().filter(|(name, _)| self.costs.iter().any(|it| it.timing == *name)).collect();
        let mut rows: Vec<(&str, Vec<f64>)> = Vec::new();
        for cost in &self.costs {
            if rows.iter().all(|(name, _)| *name != cost.name) {
                let own = |pass: &str| self.costs.iter().find(|it| it.name == cost.name && it.timing == pass);
                rows.push((&cost.name, passes.iter().map(|(pass, _)| own(pass).map_or(0.0, |it| it.ms)).collect()));
            }
        }
        rows.sort_by(|a, b| b.1.iter().sum::<f64>().total_cmp(&a.1.iter().sum()));
        let row = |(name, times): (&str, Vec<f64>)| {
            let own = self.costs.iter().filter(|it| it.name == name);
            let squares: Option<f64> =
                own.map(|it| it.interval_ms.map(|[low, high]| (0.5 * (high - low)).powi(2))).sum();
            let doubt = squares.map_or(NO_INTERVAL.into(), |it| figure(it.sqrt()));
            [name.to_owned(), figure(times.iter().sum()), doubt]
                .into_iter()
                .chain(times.into_iter().map(figure))
                .collect()
        };
        let columns: Vec<String> = passes.iter().map(|(name, _)| format!(">{name}")).collect();
        let headings: Vec<&str> =
            ["adds, in ms", ">all", ">give or take"].into_iter().chain(columns.iter().map(String::as_str)).collect();
        Table::new(&headings, rows.into_iter().map(row))
    }

    /// One line on the values that were really used, of the keys that `is_wanted`.
    pub fn used_line(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let used = self.used.iter().filter(|(key, _)| is_wanted(key));
        used.map(|(key, value)| format!("{key}={}", typed(value))).collect::<Vec<_>>().join(" ")
    }
}

impl Comparison {
    pub(super) fn in_words(&self) -> String {
        let (name, percent) = (&self.timing, 100.0 * (self.ratio - 1.0));
        match self.verdict {
            Verdict::Faster => format!("{name} takes {:.1}% less time", -percent),
            Verdict::Slower => format!("{name} takes {percent:.1}% more time"),
            Verdict::Same => format!("{name} takes the same time"),
            Verdict::Inconclusive => format!("{name} differs by {percent:+.1}%, which may be noise"),
        }
    }
}

/// Comparisons of the runs of `new` with those of `base`, which may be one report.
pub fn comparison_table<'a>(
    base: &Report,
    new: &Report,
    comparisons: impl IntoIterator<Item = &'a Comparison>,
) -> Table {
    let row = |it: &Comparison| {
        let [before, after] = [&base.runs[it.baseline], &new.runs[it.run]]
            .map(|run| figure(super::statistics::median(&run.timings[&it.timing].samples_ms)));
        let interval = it.interval.map_or(NO_INTERVAL.into(), |[low, high]| format!("{low:.3} - {high:.3}"));
        vec![
            new.runs[it.run].label.clone(),
            it.timing.clone(),
            before,
            after,
            format!("{:.3}", it.ratio),
            interval,
            it.verdict.to_string(),
        ]
    };
    let rows = |of_run: &[&Comparison]| {
        let (before, after) = (&base.runs[of_run[0].baseline], &new.runs[of_run[0].run]);
        let only_in = |own: &Run, other: &Run, column: usize, word: &str| {
            let row = |(name, timing): (&str, &Timing)| {
                let mut cells = [&after.label, name, "", "", "", "", word].map(String::from);
                cells[column] = figure(timing.median_ms);
                cells.to_vec()
            };
            own.passes().filter(|(name, _)| !other.timings.contains_key(*name)).map(row).collect::<Vec<_>>()
        };
        [
            only_in(after, before, 3, "added"),
            only_in(before, after, 2, "gone"),
            of_run.iter().map(|it| row(it)).collect(),
        ]
        .concat()
    };
    let comparisons = Vec::from_iter(comparisons);
    Table::new(
        &["run", "timing", ">baseline ms", ">ms", ">ratio", ">99% interval", "verdict"],
        comparisons.chunk_by(|a, b| a.run == b.run).flat_map(rows),
    )
}

impl Report {
    /// A row of medians for each run, with the pass that differs from its baseline's by the most time.
    pub fn overview(&self) -> Table {
        let mut names: Vec<&str> = self.runs.iter().flat_map(|run| run.timings.keys().map(String::as_str)).collect();
        names.sort_by_key(|name| (super::report::order_of(name), *name));
        names.dedup();
        let row = |(index, run): (usize, &Run)| {
            let medians = names
                .iter()
                .map(|name| run.timings.get(*name).map_or_else(String::new, |timing| figure(timing.median_ms)));
            let change =
                |it: &Comparison| (it.ratio - 1.0).abs() * self.runs[it.baseline].timings[&it.timing].median_ms;
            let of_passes =
                self.comparisons.iter().filter(|it| it.run == index && !TOTALS.contains(&it.timing.as_str()));
            // A change that is sure outranks a larger one that may be noise.
            let is_sure = |it: &Comparison| matches!(it.verdict, Verdict::Faster | Verdict::Slower);
            let largest = of_passes.max_by(|a, b| is_sure(a).cmp(&is_sure(b)).then(change(a).total_cmp(&change(b))));
            let against =
                largest.map_or_else(String::new, |it| format!("{} {:.3} {}", it.timing, it.ratio, it.verdict));
            [run.label.clone()].into_iter().chain(medians).chain([figure(run.record.median_ms), against]).collect()
        };
        let columns: Vec<String> = names.iter().map(|name| format!(">{name}")).collect();
        let headings: Vec<&str> = ["median ms"]
            .into_iter()
            .chain(columns.iter().map(String::as_str))
            .chain([">record", "largest change from baseline"])
            .collect();
        Table::new(&headings, self.runs.iter().enumerate().map(row))
    }

    /// For each run with a baseline, what became of the whole frame and of the picture; or the time of the only run.
    pub fn conclusions(&self) -> Vec<String> {
        let is_of_whole = |it: &&Comparison| self.runs[it.run].whole_frame().is_some_and(|(name, _)| name == it.timing);
        let against = |it: &Comparison| {
            let picture = self.pictures.iter().find(|picture| picture.run == it.run);
            let [run, baseline] = [it.run, it.baseline].map(|at| &self.runs[at].label);
            format!(
                "{run} against {baseline}: {}{}",
                it.in_words(),
                picture.map_or_else(String::new, |it| format!(", and {it}"))
            )
        };
        let alone = |run: &Run| {
            let (name, timing) = run.whole_frame()?;
            let dearest = run.passes().max_by(|a, b| a.1.median_ms.total_cmp(&b.1.median_ms));
            let most =
                dearest.map_or_else(String::new, |(name, it)| format!(", of which {name} is {}", figure(it.median_ms)));
            Some(format!("{}: {name} takes {} ms{most}", run.label, figure(timing.median_ms)))
        };
        self.runs
            .first()
            .and_then(alone)
            .into_iter()
            .chain(self.comparisons.iter().filter(is_of_whole).map(against))
            .collect()
    }

    /// Whether every run used one value for a key.
    pub fn all_used_same(&self, key: &str) -> bool {
        self.runs.iter().all(|run| run.used.get(key) == self.runs[0].used.get(key))
    }

    /// A row for each run, with the triangles that it drew and the values that it used where runs differ in them.
    pub fn used_table(&self) -> Table {
        let keys: BTreeSet<&str> = self.runs.iter().flat_map(|run| run.used.keys()).map(String::as_str).collect();
        let keys: Vec<&str> = keys.into_iter().filter(|key| !self.all_used_same(key)).collect();
        let row = |run: &Run| {
            let values = keys.iter().map(|key| run.used.get(*key).map_or_else(String::new, typed));
            [run.label.clone(), run.triangles_drawn().to_string()].into_iter().chain(values).collect()
        };
        Table::new(&[&["used", ">triangles drawn"], &keys[..]].concat(), self.runs.iter().map(row))
    }

    /// Fixed cost and cost per megapixel.
    pub fn fit_table(&self) -> Table {
        let row = |fit: &super::Fit| {
            vec![
                self.runs[fit.runs[0]].label.clone(),
                fit.timing.clone(),
                figure(fit.fixed_ms),
                figure(fit.ms_per_megapixel),
            ]
        };
        Table::new(&["over size, from", "timing", ">fixed ms", ">ms per megapixel"], self.fits.iter().map(row))
    }
}
