//! `inkpass bench`.

use super::options::{DeviceOptions, SettingsOptions, assignment, finish};
use super::outputs::{self, Content, Outputs};
use super::terminal::{note, notes, print, print_table, progress};
use crate::measure::{Report, Schedule, Variant, comparison_table, suite};
use crate::settings::KEY;
use crate::{BuiltIn, Effort, Recipe, Renderer, Scene};
use anyhow::{Result, bail, ensure};
use image::RgbImage;
use std::path::PathBuf;
use std::time::Duration;

const MAX_VARIANTS: usize = 256;
const SECONDS_FOR_A_VARIANT: f64 = 4.0;
const SECONDS_FOR_A_SUITE_SCENE: f64 = 25.0;

/// Measures the GPU time of each pass, compares variants, and sweeps settings
#[derive(clap::Args)]
pub struct Args {
    /// A model or an image [default: the demo scene]
    input: Option<PathBuf>,
    /// Samples exactly this many frames of each variant [default: until the intervals are tight]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    /// Stops sampling after this long [default: 4 a variant and at least 8; 25 a scene of the suite]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "frames")]
    time_limit: Option<f64>,
    /// Compares with a variant that has this setting; all --vs flags together describe one variant
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    vs: Vec<(String, String)>,
    /// Measures each value; several sweeps are crossed. Part vectors with semicolons
    #[arg(long, value_name = "KEY=V1,V2,...", value_parser = assignment)]
    sweep: Vec<(String, String)>,
    /// Plays the animation, this many seconds further in each frame [default: 1/60 if 'clip' is set and 'time' is not]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    step: Option<f64>,
    /// Runs every style on three built-in scenes at 1080p and 4K, then each technique on the demo scene
    #[arg(long, conflicts_with_all = ["input", "vs", "sweep", "step", "style", "preset", "size", "set"])]
    suite: bool,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    settings: SettingsOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs (- is stdout)")]
struct OutputOptions {
    /// The whole report, with raw samples, for 'inkpass compare'
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// One row for each sample
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// One self-contained page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// A Chrome trace, for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// JSON for github-action-benchmark's customSmallerIsBetter
    #[arg(long, value_name = "FILE")]
    github: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (1e-6..=1e6).contains(seconds)).ok_or("it takes a number of seconds above 0")
}

/// A variant before it is built: its label, recipe and baseline.
type Planned = (String, Recipe, Option<usize>);

pub fn run(args: &Args) -> Result<()> {
    let outputs = Outputs::check(args.outputs.paths(), Content::Report)?;
    outputs.protect(&args.input)?;
    let bar = progress(1000);
    let advance = |share: f64| bar.set_position((1000.0 * share) as u64);
    let deliver = |mut report: Report, picture: &mut dyn FnMut() -> Result<RgbImage>| {
        bar.finish_and_clear();
        report.command = std::env::args_os().map(|word| word.to_string_lossy().into()).collect();
        let mut outcomes = args.outputs.write(&report, picture);
        outcomes.push(show(&report, !args.vs.is_empty() || report.runs.len() == 2, !args.suite));
        let failures: Vec<String> = outcomes.into_iter().filter_map(Result::err).map(|it| format!("{it:#}")).collect();
        ensure!(failures.is_empty(), "{}", failures.join("; "));
        Ok(())
    };
    if args.suite {
        let gpu = args.device.open()?;
        deliver(suite(&gpu, args.schedule(SECONDS_FOR_A_SUITE_SCENE), &advance)?, &mut || {
            let mut renderer = Renderer::new(&gpu, Scene::built_in(BuiltIn::Triangles))?;
            renderer.picture(&renderer.look(&Recipe::new().resolve()?)?)
        })?;
        return gpu.close();
    }
    let (mut renderer, variants) = args.variants(&outputs)?;
    let (mut report, schedule) =
        (Report::default(), args.schedule(SECONDS_FOR_A_VARIANT * variants.len().max(2) as f64));
    report.measure(&mut renderer, &variants, schedule, &advance)?;
    report.note_side_effects(&args.varied_keys().collect::<Vec<_>>());
    let look = variants[0].look.clone();
    drop(variants);
    deliver(report, &mut || renderer.picture(&look))?;
    finish(&args.device, renderer, look)
}

impl Args {
    fn schedule(&self, usual_seconds: f64) -> Schedule {
        let time_limit = Duration::from_secs_f64(self.time_limit.unwrap_or(usual_seconds));
        Schedule {
            frames: self.frames.map(|frames| frames as usize),
            time_limit,
            step: self.step.map(|step| step as f32),
        }
    }

    fn varied_keys(&self) -> impl Iterator<Item = &str> {
        self.vs.iter().chain(&self.sweep).map(|(key, _)| key.as_str())
    }

    fn variants(&self, outputs: &Outputs) -> Result<(Renderer, Vec<Variant>)> {
        let planned = self.plan()?;
        let all = Recipe::resolve_all(&planned.iter().map(|(_, recipe, _)| recipe.clone()).collect::<Vec<_>>())?;
        let renderer = self.device.renderer(self.input.as_deref(), &all[0], Effort::Full)?;
        outputs.protect(renderer.scene().files())?;
        let mut variants = Vec::new();
        for ((label, recipe, baseline), settings) in planned.into_iter().zip(&all) {
            outputs.protect(recipe.files(settings))?;
            let look = renderer.look(settings)?;
            ensure!(
                self.step.is_none() || look.duration() > 0.0,
                "--step needs an animation, and {} has none",
                renderer.scene().name
            );
            variants.push(Variant {
                label: if label.is_empty() { settings.base.style.name.clone() } else { label },
                look,
                baseline,
            });
        }
        for key in self.varied_keys() {
            let reasons: Option<Vec<String>> = variants.iter().map(|variant| variant.look.why_unused(key)).collect();
            if let Some(reasons) = reasons {
                bail!("varying {key} would change nothing: {}", reasons[0]);
            }
        }
        notes(variants[0].look.notes());
        Ok((renderer, variants))
    }

    /// The sweeps crossed. With `--vs`, each point has its own variant to compare; without, all compare with the first.
    fn plan(&self) -> Result<Vec<Planned>> {
        let varies_scene = self.varied_keys().any(|key| key == KEY.scene);
        ensure!(!varies_scene, "scene cannot vary within one run; measure each, and use 'inkpass compare'");
        let mut recipe = self.settings.recipe()?;
        if self.step.is_some() && recipe.resolve_leniently()?.base.common.time.is_none() {
            recipe = recipe.set(KEY.time, 0);
        }
        let with = |(label, recipe): (String, Recipe), key: &str, value: &str| {
            (format!("{label} {key}={value}").trim().to_owned(), recipe.set(key, value))
        };
        let mut points = vec![(String::new(), recipe)];
        for (key, values) in &self.sweep {
            let values: Vec<&str> = values.split(if values.contains(';') { ';' } else { ',' }).map(str::trim).collect();
            ensure!(
                points.len() * values.len() <= MAX_VARIANTS,
                "the sweeps cross to more than the limit of {MAX_VARIANTS} variants"
            );
            points =
                points.iter().flat_map(|point| values.iter().map(|value| with(point.clone(), key, value))).collect();
        }
        let mut planned = Vec::new();
        for point in points {
            let own = planned.len();
            let other = self.vs.iter().fold(point.clone(), |point, (key, value)| with(point, key, value));
            planned.push((point.0, point.1, (self.vs.is_empty() && own > 0).then_some(0)));
            planned.extend((!self.vs.is_empty()).then_some((other.0, other.1, Some(own))));
        }
        Ok(planned)
    }
}

impl OutputOptions {
    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.csv, &self.trace, &self.github, &self.html].into_iter().flatten()
    }

    /// Tries every output, since one that fails is no reason to lose the rest.
    fn write(&self, report: &Report, picture: impl FnOnce() -> Result<RgbImage>) -> Vec<Result<()>> {
        fn write(path: Option<&PathBuf>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
            path.map_or(Ok(()), |path| outputs::write(path, &make()?))
        }
        vec![
            write(self.json.as_ref(), || Ok(serde_json::to_vec_pretty(report)?)),
            write(self.csv.as_ref(), || report.to_csv()),
            write(self.trace.as_ref(), || Ok(serde_json::to_vec(&report.to_trace())?)),
            write(self.github.as_ref(), || Ok(serde_json::to_vec_pretty(&report.to_github_benchmark())?)),
            write(self.html.as_ref(), || Ok(report.to_html(&picture()?)?.into())),
        ]
    }
}

/// The overview of a long sweep already has each run's largest change; the files have the rest.
fn show(report: &Report, with_comparisons: bool, with_fits: bool) -> Result<()> {
    if report.runs.len() > 2 {
        print_table(&report.overview())?;
        print_table(&report.used_table())?;
        print(format_args!("all used {}\n", report.runs[0].used_line(|key| report.all_used_same(key))))?;
    } else {
        for run in &report.runs {
            print(format_args!("{}: {}\nused {}\n", run.label, run.caption(), run.used_line(|_| true)))?;
            print_table(&run.table())?;
        }
    }
    if with_comparisons {
        print_table(&comparison_table(report, report, &report.comparisons))?;
    }
    if with_fits {
        print_table(&report.fit_table())?;
    }
    notes(&report.notes);
    report.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    Ok(())
}
