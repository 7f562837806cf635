//! A report as one page that needs no other file.

use super::charts::{self, Line};
use super::pictures::PixelDifferences;
use super::report::{Finding, PictureChange, Report, Run, Timing};
use super::tables::{Table, comparison_table, figure};
use crate::files::encode_png;
use crate::render::Pass;
use crate::settings::KEY;
use anyhow::Result;
use base64::Engine;
use image::RgbImage;
use serde_json::{Value, json};

const TEMPLATES: [(&str, &str); 4] = [
    ("page.html", include_str!("../../assets/pages/page.html")),
    ("bench.html", include_str!("../../assets/pages/bench.html")),
    ("compare.html", include_str!("../../assets/pages/compare.html")),
    ("table.html", include_str!("../../assets/pages/table.html")),
];
/// The difference picture is grey up to this many levels.
const SLIGHT: u8 = 2;
/// More points than this in a line add bytes and show nothing more.
const MOST_POINTS: usize = 400;

pub(super) fn fill(name: &str, values: &Value) -> Result<String> {
    // The names' extension turns escaping on.
    let mut pages = minijinja::Environment::new();
    TEMPLATES.into_iter().try_for_each(|(name, text)| pages.add_template(name, text))?;
    Ok(pages.get_template(name)?.render(minijinja::value::Serde(values))?)
}

/// Nothing, for a table with no rows.
pub(super) fn table_markup(table: &Table) -> Result<String> {
    if table.rows.is_empty() { Ok(String::new()) } else { fill("table.html", &json!({ "table": table })) }
}

fn swatch(timing: &str) -> String {
    let [red, green, blue] = Pass::color_of(timing);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn worst_first(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|it| std::cmp::Reverse(it.outcome));
    findings
}

fn base64_png(picture: &RgbImage) -> Result<String> {
    Ok(base64::engine::general_purpose::STANDARD.encode(encode_png(picture.clone())?))
}

/// A run's bar, for a chart in which the longest is of `longest` milliseconds.
pub(super) fn bar(label: &str, run: &Run, longest: f64) -> Value {
    let timings = charted(run);
    // Medians do not add up, so the bar is as long as the frame's own, and the passes share it.
    let (whole_name, whole) = run.whole_frame().map_or(("", 0.0), |(name, timing)| (name, timing.median_ms));
    let percent_per_ms = 100.0 * whole / longest / timings.iter().map(|(_, timing)| timing.median_ms).sum::<f64>();
    let part = |&(name, it): &(&str, &Timing)| json!({ "name": name, "color": swatch(name), "ms": figure(it.median_ms), "percent": percent_per_ms * it.median_ms });
    json!({ "label": label, "total": format!("{whole_name} {} ms", figure(whole)), "parts": Value::from_iter(timings.iter().map(part)) })
}

pub(super) fn longest_frame<'a>(runs: impl IntoIterator<Item = &'a Run>) -> f64 {
    runs.into_iter().filter_map(Run::whole_frame).map(|(_, it)| it.median_ms).fold(0.0, f64::max)
}

/// The passes, or on a device that cannot time them, the wall time.
fn charted(run: &Run) -> Vec<(&str, &Timing)> {
    if run.passes().next().is_some() { run.passes().collect() } else { run.ordered_timings().collect() }
}

impl Report {
    /// The page, with `picture` as what was drawn.
    pub fn to_html(&self, picture: &RgbImage) -> Result<String> {
        let longest = longest_frame(&self.runs);
        let pictures = self.pictures.iter().filter_map(|change| Some((change, change.shown.as_ref()?)));
        let pair = |(change, both): (&PictureChange, &[RgbImage; 2])| {
            let difference = PixelDifferences::new(both.each_ref()).picture(SLIGHT);
            let captions = [&self.runs[change.baseline].label, &self.runs[change.run].label, &change.to_string()];
            let figure = |(caption, picture)| Ok(json!({ "caption": caption, "png": base64_png(picture)? }));
            captions.into_iter().zip([&both[0], &both[1], &difference]).map(figure).collect::<Result<Value>>()
        };
        let page = json!({
            "title": self.tag.is_empty().then(|| self.runs.first().map(|run| &run.scene)).flatten().unwrap_or(&self.tag),
            "date": self.date,
            "findings": worst_first(self.findings.clone()),
            "conclusions": self.conclusions(),
            "warnings": Value::from_iter(self.warnings.iter().chain(&self.notes).cloned()),
            "device": self.device.to_string(),
            "inkpass": self.inkpass,
            "command": shlex::try_join(self.command.iter().map(String::as_str)).unwrap_or_default(),
            "picture": base64_png(picture)?,
            "pictures": pictures.map(pair).collect::<Result<Value>>()?,
            "bars": Value::from_iter(self.runs.iter().map(|run| bar(&run.label, run, longest))),
            "runs": self.runs.iter().map(run_section).collect::<Result<Value>>()?,
            "comparisons": table_markup(&comparison_table(self, self, &self.comparisons))?,
            "fits": table_markup(&self.fit_table())?,
            "sweeps": self.sweeps()?,
        });
        fill("bench.html", &page)
    }

    /// A chart for each set of runs that differ in one numeric setting alone.
    fn sweeps(&self) -> Result<Vec<Value>> {
        let mut sweeps = Vec::new();
        for (first, run) in self.runs.iter().enumerate() {
            for key in run.settings.keys() {
                let x_of = |run: &Run| {
                    if key == KEY.size { Some(run.pixels as f64 / 1e6) } else { run.settings.get(key)?.as_f64() }
                };
                let is_alike = |other: &Run| run.is_like(other, key);
                if self.runs[..first].iter().any(is_alike) {
                    continue;
                }
                let mut points: Vec<(f64, &Run)> = self
                    .runs
                    .iter()
                    .filter(|other| is_alike(other))
                    .filter_map(|other| Some((x_of(other)?, other)))
                    .collect();
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                if points.first().map(|point| point.0) != points.last().map(|point| point.0) {
                    let line = |(name, _): (&str, _)| -> Line {
                        (
                            charts::color(name),
                            points.iter().filter_map(|(x, run)| Some((*x, run.timings.get(name)?.median_ms))).collect(),
                        )
                    };
                    let lines: Vec<Line> = charted(points[points.len() - 1].1).into_iter().map(line).collect();
                    let chart = charts::lines(
                        &lines,
                        (540, 260),
                        [if key == KEY.size { "megapixels" } else { "" }, "median ms"],
                        true,
                    )?;
                    sweeps.push(json!({ "key": key, "from": run.label, "chart": chart }));
                }
            }
        }
        Ok(sweeps)
    }
}

fn run_section(run: &Run) -> Result<Value> {
    let timings = charted(run);
    let pass = |&(name, timing): &(&str, &Timing)| {
        Ok(json!({ "name": name, "distribution": charts::distribution(name, timing)? }))
    };
    let over_time = |&(name, timing): &(&str, &Timing)| -> Line {
        // The slowest of each stretch, so that thinning hides no stall.
        let stride = timing.samples_ms.len().div_ceil(MOST_POINTS);
        let slowest = timing.samples_ms.chunks(stride).map(|stretch| stretch.iter().copied().fold(0.0, f64::max));
        (charts::color(name), slowest.enumerate().map(|(at, time)| ((at * stride) as f64, time)).collect())
    };
    Ok(json!({
        "label": run.label,
        "caption": run.caption(),
        "details": run.details(),
        "costs": table_markup(&run.cost_table())?,
        "used": run.used_line(|_| true),
        "table": table_markup(&run.table())?,
        "passes": timings.iter().map(pass).collect::<Result<Value>>()?,
        "over_time": charts::lines(&timings.iter().map(over_time).collect::<Vec<_>>(), (1100, 220), ["frame", "ms"], false)?,
        "settings": run.settings.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>(),
    }))
}
