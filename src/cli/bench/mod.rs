//! `inkpass bench`.

mod results;

use super::options::{DeviceOptions, SettingsOptions, assignment, finish, percent};
use super::outputs::{Content, Outputs};
use super::terminal::{notes, progress, status_of};
use crate::measure::{Budget, Report, Schedule, Variant, judge_slowdowns, suite};
use crate::settings::{KEY, Optimize};
use crate::{BuiltIn, Effort, Grouping, Look, Recipe, Renderer, Scene};
use anyhow::{Result, bail, ensure};
use image::RgbImage;
use results::{OutputOptions, show};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

const MAX_VARIANTS: usize = 256;
const SECONDS_FOR_A_VARIANT: f64 = 4.0;
const SECONDS_FOR_COSTS: f64 = 20.0;
const SECONDS_FOR_A_SUITE_SCENE: f64 = 25.0;

/// Measures the GPU time of each pass, compares variants, and sweeps settings
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("variants").args(["vs", "sweep"]).multiple(true))]
pub struct Args {
    /// A model or an image [default: the demo scene]
    input: Option<PathBuf>,
    /// Samples exactly this many frames of each variant [default: until the intervals are tight]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    /// Stops sampling after this long [default: 4 a variant and 4 more, and at least 12; 20 more for --by; 25 a scene of the suite]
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
    /// Also finds what each material or object adds to each pass
    #[arg(long, value_name = "WHAT")]
    by: Option<Grouping>,
    /// Exits with 3 if the frame, or this timing, takes longer
    #[arg(long, value_name = "[TIMING=]MS")]
    budget: Vec<Budget>,
    /// Exits with 3 if a variant is slower than its baseline by more than this
    #[arg(long, value_name = "PERCENT", value_parser = percent, requires = "variants")]
    fail_above: Option<f64>,
    /// A name for the report, such as a commit
    #[arg(long, value_name = "TEXT")]
    tag: Option<String>,
    /// Runs every style on three built-in scenes at 1080p and 4K, then each technique on the street scene
    #[arg(long, conflicts_with_all = ["input", "by", "vs", "sweep", "step", "style", "preset", "size", "set"])]
    suite: bool,
    #[command(flatten)]
    outputs: OutputOptions,
    #[command(flatten)]
    settings: SettingsOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (1e-6..=1e6).contains(seconds)).ok_or("it takes a number of seconds above 0")
}

/// A variant before it is built: its label, recipe and baseline.
type Planned = (String, Recipe, Option<usize>);

pub fn run(args: &Args) -> Result<ExitCode> {
    let outputs = Outputs::check(args.outputs.paths(), Content::Report)?;
    outputs.protect(&args.input)?;
    let bar = progress(1000);
    let advance = |share: f64| bar.set_position((1000.0 * share) as u64);
    let deliver = |mut report: Report, picture: &mut dyn FnMut() -> Result<RgbImage>| {
        bar.finish_and_clear();
        report.command = std::env::args_os().map(|word| word.to_string_lossy().into()).collect();
        report.tag = args.tag.clone().unwrap_or_default();
        let slowdowns = args.fail_above.map(|percent| judge_slowdowns(&report, &report, &report.comparisons, percent));
        report.findings = args.budget.iter().map(|budget| budget.judge(&report)).chain(slowdowns).flatten().collect();
        let mut outcomes = args.outputs.write(&report, picture);
        outcomes.push(show(&report, !args.vs.is_empty() || report.runs.len() == 2, !args.suite));
        let failures: Vec<String> = outcomes.into_iter().filter_map(Result::err).map(|it| format!("{it:#}")).collect();
        ensure!(failures.is_empty(), "{}", failures.join("; "));
        Ok(status_of(report.findings.iter().map(|finding| finding.outcome)))
    };
    if args.suite {
        let gpu = args.device.open()?;
        let status = deliver(suite(&gpu, args.schedule(SECONDS_FOR_A_SUITE_SCENE), &advance)?, &mut || {
            let mut renderer = Renderer::new(&gpu, Scene::built_in(BuiltIn::Triangles))?;
            renderer.picture(&renderer.look(&Recipe::new().resolve()?)?)
        })?;
        return gpu.close().map(|()| status);
    }
    let planned = args.plan()?;
    let (mut renderer, variants) = args.variants(&planned, &outputs)?;
    let (mut report, schedule) =
        (Report::default(), args.schedule(SECONDS_FOR_A_VARIANT * (variants.len() + 1).max(3) as f64));
    report.measure(&mut renderer, &variants, schedule, &advance)?;
    report.note_side_effects(&args.varied_keys().collect::<Vec<_>>());
    if !args.vs.is_empty() {
        report.compare_pictures(&mut renderer, &variants, schedule)?;
    }
    for ((run, Variant { look, .. }), (_, recipe, _)) in report.runs.iter_mut().zip(&variants).zip(&planned) {
        if let Some(by) = args.by {
            run.measure_costs(&mut renderer, look, by, args.schedule(SECONDS_FOR_COSTS), &advance)?;
        }
        if let Some(worst) = &mut run.worst_frame {
            worst.command = args.render_command(recipe, look, worst.time);
        }
    }
    let look = variants[0].look.clone();
    drop(variants);
    let status = deliver(report, &mut || renderer.picture(&look))?;
    finish(&args.device, renderer, look).map(|()| status)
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

    /// The command that draws one frame of a variant's clip, with the meshes prepared as they are here.
    fn render_command(&self, recipe: &Recipe, look: &Look, time: f32) -> String {
        let mut recipe = recipe.clone().set(KEY.time, time);
        if look.settings().base.common.optimize == Optimize::Auto {
            recipe = recipe.set(KEY.optimize, "full");
        }
        let mut words = vec!["inkpass".to_owned(), "render".into()];
        // So that it cannot be taken for a flag.
        let input = self
            .input
            .iter()
            .map(|path| Path::new(if path.to_string_lossy().starts_with('-') { "." } else { "" }).join(path));
        words.extend(input.map(|path| path.display().to_string()));
        words.extend(self.settings.preset.iter().flat_map(|preset| ["--preset".into(), preset.clone()]));
        let own = recipe.overrides().filter(|(key, _)| look.settings().takes_key(key));
        words.extend(own.flat_map(|(key, value)| ["--set".into(), format!("{key}={value}")]));
        shlex::try_join(words.iter().map(String::as_str).chain(["-o", "worst.png"])).unwrap_or_default()
    }

    fn variants(&self, planned: &[Planned], outputs: &Outputs) -> Result<(Renderer, Vec<Variant>)> {
        let all = Recipe::resolve_all(&planned.iter().map(|(_, recipe, _)| recipe.clone()).collect::<Vec<_>>())?;
        let renderer = self.device.renderer(self.input.as_deref(), &all[0], Effort::Full)?;
        outputs.protect(renderer.scene().files())?;
        let mut variants = Vec::new();
        for ((label, recipe, baseline), settings) in planned.iter().zip(&all) {
            outputs.protect(recipe.files(settings))?;
            let look = renderer.look(settings)?;
            ensure!(
                self.step.is_none() || look.duration() > 0.0,
                "--step needs an animation, and {} has none",
                renderer.scene().name
            );
            let preset = self.settings.preset.as_ref().and_then(|name| Path::new(name).file_stem()?.to_str());
            let label = match (preset, label.is_empty()) {
                (Some(preset), _) => format!("{preset} {label}").trim_end().into(),
                (None, true) => settings.base.style.name.clone(),
                (None, false) => label.clone(),
            };
            variants.push(Variant { label, look, baseline: *baseline });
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
