//! Several reports, of commits or of machines, each held against the first.

use super::compare::{Verdicts, compare};
use super::gate::judge_slowdowns;
use super::html::{bar, fill, longest_frame, table_markup, worst_first};
use super::report::{Finding, Outcome, Report, now};
use super::tables::{Table, comparison_table};
use anyhow::{Context, Result};
use serde_json::{Value, json};

/// A report, and what to call it.
pub type Named = (String, Report);

/// One later report against the first.
pub struct Later<'a> {
    /// Its name.
    pub name: &'a str,
    /// In the device, the input, the settings and the shaders.
    pub differences: Table,
    /// Of each timing.
    pub comparisons: Table,
    /// What was done about drift between the two.
    pub yardstick: String,
    /// Slowdowns and missing runs.
    pub findings: Vec<Finding>,
    conclusions: Vec<String>,
}

impl<'a> Later<'a> {
    /// Fails slowdowns of over `percent`.
    pub fn new((base_name, base): &Named, (name, new): &'a Named, percent: f64) -> Result<Self> {
        let Verdicts { differences, comparisons, missing, yardstick_ratio } =
            compare(base, new).with_context(|| format!("cannot compare {name} with {base_name}"))?;
        let lacks = |label| Finding::new(Outcome::Failed, format!("missing: {name} has no run {label}"));
        let mut findings: Vec<Finding> = missing.iter().map(lacks).collect();
        let judged = judge_slowdowns(base, new, &comparisons, percent).into_iter();
        findings.extend(judged.filter(|it| missing.is_empty() || it.outcome != Outcome::Passed));
        let of_frames =
            comparisons.iter().filter(|it| new.runs[it.run].whole_frame().is_some_and(|own| own.0 == it.timing));
        Ok(Self {
            name,
            differences: Table::new(
                &["what differs", "base", "new"],
                differences.into_iter().map(|it| vec![it.what, it.base, it.new]),
            ),
            comparisons: comparison_table(base, new, &comparisons),
            yardstick: match yardstick_ratio {
                Some(ratio) => {
                    format!("the yardstick took {ratio:.3} times as long, and the ratios have that taken out")
                }
                None => "the two share no yardstick, so any change in the device's speed is in the ratios".into(),
            },
            findings,
            conclusions: of_frames.map(|it| format!("{name}, {}: {}", new.runs[it.run].label, it.in_words())).collect(),
        })
    }
}

/// One page, for `reports` and what came of all but the first.
pub fn series_page(reports: &[Named], laters: &[Later<'_>]) -> Result<String> {
    let named = |name: &str, it: &Finding| Finding::new(it.outcome, format!("{name}, {}", it.text));
    let of_gate = laters.iter().flat_map(|later| later.findings.iter().map(|it| named(later.name, it)));
    let of_budgets = reports.iter().flat_map(|(name, report)| report.findings.iter().map(|it| named(name, it)));
    let mut warnings: Vec<&String> = reports.iter().flat_map(|(_, report)| &report.warnings).collect();
    warnings.sort();
    warnings.dedup();

    let runs = || reports.iter().flat_map(|(name, report)| report.runs.iter().map(move |run| (name, run)));
    let longest = longest_frame(runs().map(|(_, run)| run));
    let about = |(name, it): &Named| vec![name.clone(), it.date.clone(), it.device.to_string(), it.inkpass.clone()];
    let section = |it: &Later<'_>| {
        let [comparisons, differences] = [&it.comparisons, &it.differences].map(table_markup);
        Ok(
            json!({ "name": it.name, "yardstick": it.yardstick, "comparisons": comparisons?, "differences": differences? }),
        )
    };
    let page = json!({
        "title": format!("Against {}", reports[0].0),
        "date": now(),
        "findings": worst_first(of_gate.chain(of_budgets).collect()),
        "conclusions": Vec::from_iter(laters.iter().flat_map(|it| &it.conclusions)),
        "warnings": warnings,
        "reports": table_markup(&Table::new(&["report", "measured", "device", "inkpass"], reports.iter().map(about)))?,
        "bars": Value::from_iter(runs().map(|(name, run)| bar(&format!("{name}, {}", run.label), run, longest))),
        "laters": laters.iter().map(section).collect::<Result<Value>>()?,
    });
    fill("compare.html", &page)
}
