//! Budgets and limits on slowdowns, on reports whose times are made up.

use crate::support::Folder;
use crate::support::model::Model;
use inkpass::measure::{Report, Timing};

const FORMAT_1: &str = include_str!("../fixtures/report-format-1.json");
const QUICK: &str = "inkpass bench --size 16x16";

/// A real report of a clip, or of its first frame, whose times can be replaced.
struct Forge(Folder, Report);

impl Forge {
    fn new(flags: &str) -> Self {
        let folder = Folder::new();
        folder.write("m.glb", Model::cube().animated(0, "translation", "LINEAR", &[0., 0., 0., 2., 0., 0.]).glb());
        folder.succeeds(&format!("{QUICK} m.glb --frames 2 {flags} --json real.json"));
        let report = Report::read(&folder.path("real.json")).unwrap();
        Self(folder, report)
    }

    /// 60 rounds. Everything, the yardstick included, is multiplied by the machine's `slowness`.
    fn write(&self, name: &str, main: impl Fn(f64) -> f64, upload: f64, slowness: impl Fn(f64) -> f64) {
        let series =
            |ms: &dyn Fn(f64) -> f64| Timing::of((0..60).map(f64::from).map(|at| ms(at) * slowness(at)).collect());
        let mut report = self.1.clone();
        let frame = series(&|at| main(at) + upload);
        let timings = [("main", series(&main)), ("upload", series(&|_| upload)), ("frame", frame)];
        report.runs[0].timings = timings.map(|(name, timing)| (name.into(), timing)).into();
        report.runs[0].conditions.as_mut().unwrap().yardstick = [("frame".into(), series(&|_| 12.0))].into();
        self.0.write(name, serde_json::to_string(&report).unwrap());
    }

    fn expect(&self, code: i32, words: &str) {
        let outcome = self.0.shell("inkpass compare a.json b.json");
        assert!(outcome.code == code && outcome.stdout.contains(words), "{}: {}", outcome.code, outcome.stdout);
    }
}

#[test]
fn the_yardstick_tells_a_slower_machine_from_a_slower_pass() {
    let forge = Forge::new("");
    forge.write("a.json", |_| 10.0, 0.01, |_| 1.0);
    forge.write("b.json", |_| 10.0, 0.01, |at| 1.2 + at / 200.0);
    forge.expect(0, "passed");
    forge.write("b.json", |_| 10.7, 0.01, |_| 0.8);
    forge.expect(3, "regression: main of halftone is 7.0% slower");

    // A new driver may slow the yardstick too, and that is what the user wants to see.
    forge.write("b.json", |_| 10.0, 0.01, |_| 1.3);
    forge.0.write("b.json", forge.0.text("b.json").replace("\"driver\":\"", "\"driver\":\"newer "));
    forge.expect(3, "share no yardstick");
}

#[test]
fn an_older_report_fails_on_fifteen_percent() {
    let folder = Folder::new();
    let mut report = Report::read(&folder.write("a.json", FORMAT_1)).unwrap();
    report.runs[0].timings.values_mut().flat_map(|timing| &mut timing.samples_ms).for_each(|ms| *ms *= 1.15);
    folder.write("b.json", serde_json::to_string(&report).unwrap());
    assert_eq!(folder.shell("inkpass compare a.json b.json --fail-above 5").code, 3);
}

#[test]
fn a_clips_frames_are_paired_and_a_tiny_pass_fails_nothing() {
    let forge = Forge::new("--step 0.01");
    let leaving_town = |at: f64| 40.0 * 0.93f64.powf(at);
    forge.write("a.json", leaving_town, 0.012, |_| 1.0);
    forge.write("b.json", leaving_town, 0.024, |_| 1.0);
    forge.expect(0, "passed");
    forge.write("b.json", |at| 1.08 * leaving_town(at), 0.012, |_| 1.0);
    forge.expect(3, "regression: main of halftone is 8.0% slower\n");
}

#[test]
fn a_gate_that_cannot_tell_says_so() {
    let forge = Forge::new("");
    forge.write("a.json", |_| 10.0, 0.01, |_| 1.0);
    forge.write("b.json", |at| 10.3 + 3.0 * (at / 60.0 - 0.5), 0.01, |_| 1.0);
    forge.expect(0, "undecided: could not tell whether main");
    forge.write("b.json", |at| 12.0 + 9.0 * (at / 60.0 - 0.5), 0.01, |_| 1.0);
    forge.expect(3, "too much noise to rule that out");
}

#[test]
fn budgets_and_a_limit_on_a_variant_set_the_status_and_lead_the_page() {
    let folder = Folder::new();
    let status = |flags: &str| folder.shell(&format!("{QUICK} --frames 8 {flags}"));
    let held = status("--budget 1e6 --budget main=1e6ms --tag '<b>v2' --html r.html --json a.json");
    assert!(held.code == 0 && held.stdout.matches("within budget").count() == 2);
    let page = folder.text("r.html");
    let date = Report::read(&folder.path("a.json")).unwrap().date;
    let places = ["<h1>&lt;b&gt;v2", &date[..10], "within budget", "<h2>"].map(|text| page.find(text).expect(text));
    assert!(places.is_sorted());

    let over = status("--budget shadow=1e-9 --json b.json");
    assert!(over.code == 3 && over.stdout.contains("over budget: shadow") && folder.path("b.json").exists());
    assert_eq!(
        [status("--budget post=9").code, status("--budget mian=9").code, status("--fail-above 5").code],
        [3, 2, 2]
    );
    assert!(status("--vs cell=9 --fail-above 1e9").stdout.contains("passed: nothing that matters"));

    folder.succeeds("inkpass compare a.json b.json a.json --fail-above 1e9 --html all.html");
    let page = folder.text("all.html");
    assert!(
        page.contains("b.json, over budget") && page.matches("class=\"bar\"").count() == 3 && !page.contains("<b>")
    );
    folder.fails("inkpass compare a.json b.json --html b.json", 1, &["it is the input"]);
}
