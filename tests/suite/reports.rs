//! What `bench` writes and `compare` reads. No test here depends on how long anything takes.

use crate::support::Folder;
use crate::support::model::Model;
use serde_json::Value;

const FORMAT_1: &str = include_str!("../fixtures/report-format-1.json");
const QUICK: &str = "inkpass bench --size 64x64 --set shadow.size=64 --frames 5 --validate";

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_report_has_each_pass_that_ran_and_they_fit_within_the_cpus_wait() {
    let folder = Folder::new();
    folder.succeeds(&format!(
        "{QUICK} --vs outline.width=0 --vs shadow.size=0 --vs msaa=1 --json r.json --trace t.json --github g.json"
    ));
    let report: Value = serde_json::from_str(&folder.text("r.json")).unwrap();
    let [first, second] = [0, 1].map(|run| &report["runs"][run]["timings"]);
    assert_eq!(
        (keys(first), keys(second)),
        (vec!["frame", "main", "outline", "resolve", "shadow", "wall"], vec!["frame", "main", "wall"])
    );
    // The GPU's clock against the CPU's: a wrong period, mask or query would put the frame outside its own submission.
    let run = &report["runs"][0];
    assert_eq!(run["rejected_frames"], 0);
    // A queued frame's `wall` is another frame's.
    for at in (0..5).filter(|_| run["conditions"]["queued"] == false) {
        let sample = |timing: &Value| timing["samples_ms"][at].as_f64().unwrap();
        let passes = ["shadow", "main", "outline", "resolve"].map(|name| sample(&first[name]));
        assert!(passes.iter().sum::<f64>() < sample(&first["wall"]) - sample(&run["record"]));
    }
    assert_eq!(
        report["comparisons"].as_array().unwrap().iter().map(|it| &it["timing"]).collect::<Vec<_>>(),
        ["main", "frame", "wall"]
    );
    assert!(report["warnings"].to_string().contains("validation layer"));

    let trace: Value = serde_json::from_str(&folder.text("t.json")).unwrap();
    assert_eq!(trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == "main").count(), 10);
    assert_eq!(serde_json::from_str::<Value>(&folder.text("g.json")).unwrap()[0]["unit"], "ms");
}

#[test]
fn sweeps_are_crossed_and_sizes_are_fitted() {
    let folder = Folder::new();
    folder.succeeds(&format!(
        "{QUICK} --set msaa=1 --set grain=0 --sweep size=32x32,64x64 --sweep style=unlit,mono --json r.json"
    ));
    let report = inkpass::measure::Report::read(&folder.path("r.json")).unwrap();
    let labels: Vec<&str> = report.runs.iter().map(|run| run.label.as_str()).collect();
    assert_eq!(
        labels,
        ["size=32x32 style=unlit", "size=32x32 style=mono", "size=64x64 style=unlit", "size=64x64 style=mono"]
    );
    assert_eq!(
        report.fits.iter().filter(|fit| fit.timing == "main").map(|fit| &fit.runs[..]).collect::<Vec<_>>(),
        [[0, 2], [1, 3]]
    );
}

#[test]
fn names_from_files_stay_text() {
    let (folder, name) = (Folder::new(), "=cmd(),\"<script>.glb");
    folder.write(name, Model::cube().glb());
    folder.succeeds(&format!(
        "{QUICK} '{name}' --set 'materials.<script>.cell=3' --json r.json --csv r.csv --html r.html"
    ));
    assert_eq!(serde_json::from_str::<Value>(&folder.text("r.json")).unwrap()["runs"][0]["scene"], name);
    let page = folder.text("r.html");
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;") && page.contains("<svg"));
    let first_row = csv::Reader::from_path(folder.path("r.csv")).unwrap().records().next().unwrap().unwrap();
    assert_eq!((&first_row[3], first_row.len()), (format!("'{name}").as_str(), 14));
}

#[test]
fn an_interrupted_run_leaves_earlier_outputs_whole() {
    let folder = Folder::new();
    folder.write("r.json", "earlier");
    folder.fails("timeout -s INT 2 inkpass bench --size 64x64 --frames 1000000 --json r.json", 124, &[]);
    assert_eq!((folder.text("r.json"), folder.succeeds("ls -A")), ("earlier".into(), "r.json\n".into()));
}

#[test]
fn a_format_1_report_opens_whole() {
    let folder = Folder::new();
    let read = inkpass::measure::Report::read(&folder.write("r.json", FORMAT_1)).unwrap();
    let rewritten: Value = serde_json::from_str(&serde_json::to_string(&read).unwrap()).unwrap();
    assert_eq!(rewritten, serde_json::from_str::<Value>(FORMAT_1).unwrap());
}

#[test]
fn compare_fails_only_on_a_significant_slowdown_past_the_limit() {
    let folder = Folder::new();
    folder.write("base.json", FORMAT_1);
    let slowed = |factor: f64| {
        let mut report: Value = serde_json::from_str(FORMAT_1).unwrap();
        for sample in report["runs"][0]["timings"]["main"]["samples_ms"].as_array_mut().unwrap() {
            *sample = (sample.as_f64().unwrap() * factor).into();
        }
        (report["device"]["driver"], report["runs"][0]["settings"]["cell"]) = ("newer driver".into(), 77.into());
        folder.write("new.json", report.to_string());
    };
    for (factor, limit, code) in [(1.0, 0, 0), (0.5, 5, 0), (1.03, 1, 0), (1.6, 10, 3), (1.6, 80, 0)] {
        slowed(factor);
        let outcome = folder.shell(&format!("inkpass compare base.json new.json --fail-above {limit}"));
        assert_eq!(outcome.code, code, "{factor} against {limit}%");
        assert!(outcome.stdout.contains("newer driver") && outcome.stdout.contains("77"));
    }
    for (text, message) in
        [(&FORMAT_1[..500], "cut short"), ("{\"format\": 2, \"runs\": 1}", "format 2"), ("{}", "no format")]
    {
        folder.write("new.json", text);
        folder.fails("inkpass compare base.json new.json", 1, &["new.json", message]);
    }
}

#[test]
fn a_view_of_nothing_can_be_measured() {
    let folder = Folder::new();
    folder.write("sheet.glb", Model::square().glb());
    folder.write("cube.glb", Model::cube().glb());
    for input in ["sheet.glb", "cube.glb", "cube.glb --set pipeline=deferred"] {
        let away = "--set camera.position=0,0,9 --set camera.target=0,0,99";
        assert!(folder.succeeds(&format!("{QUICK} {input} {away}")).contains("main"));
    }
    assert!(folder.succeeds(&format!("{QUICK} sheet.glb --set ground=false")).contains("outline"));
}

#[test]
fn compare_names_a_different_model_or_step_and_fails_on_a_missing_run() {
    let folder = Folder::new();
    let moving = |to: f32| Model::cube().animated(0, "translation", "LINEAR", &[0., 0., 0., to, 0., 0.]).glb();
    let bench = |flags: &str| folder.succeeds(&format!("inkpass bench --size 8x8 --frames 1 {flags}"));
    let compare = "inkpass compare --fail-above 1e9 a.json b.json";
    folder.write("m.glb", moving(1.0));
    folder.write("other.glb", moving(1.0));
    bench("m.glb --step 0.25 --json a.json");
    bench("other.glb --step 0.75 --json b.json");
    let shown = folder.succeeds(compare);
    assert!(["m.glb", "other.glb", "--step", "0.25", "0.75"].iter().all(|word| shown.contains(word)), "{shown}");
    assert!(!shown.contains("hash"));
    folder.write("m.glb", moving(2.0));
    bench("m.glb --step 0.25 --json b.json");
    assert!(folder.succeeds(compare).contains("the input's hash"));

    bench("m.glb --sweep cell=3,4,5 --json a.json");
    bench("m.glb --sweep cell=3,4 --json b.json");
    let outcome = folder.shell(compare);
    assert!(outcome.code == 3 && outcome.stdout.contains("missing: b.json has no run cell=5"));

    folder.write("a.json", FORMAT_1);
    folder.write("b.json", FORMAT_1.replace("\"--frames\",", "\"--step=0.125\", \"--frames\","));
    assert!(folder.succeeds(compare).contains("0.125"));
}

#[test]
fn too_few_samples_get_no_interval_and_the_page_leads_with_the_frame() {
    let folder = Folder::new();
    let shown = folder.succeeds("inkpass bench --size 8x8 --frames 1 --vs cell=3 --json r.json --github g.json");
    assert!(shown.contains("too few") && !shown.contains(" - "), "{shown}");
    assert!(!folder.text("r.json").contains("\"interval") && !folder.text("g.json").contains("range"));
    assert!(!folder.succeeds("inkpass compare r.json r.json").contains(" - "));

    let mut report = inkpass::measure::Report::read(&folder.write("r.json", FORMAT_1)).unwrap();
    report.runs[0].timings.get_mut("frame").unwrap().median_ms = 777.0;
    assert!(report.to_html(&image::RgbImage::new(1, 1)).unwrap().contains(">frame 777.0 ms<"));
}

/// Lavapipe 22 compiles a shader that branches on a uniform again at every bind, and leaks 150 kB each time.
#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_frames() {
    let folder = Folder::new();
    folder.write("m.glb", Model::cube().glb());
    let branches =
        "if (surface.light.y > 0.1) return surface.color; return sin(surface.pixel.xyx * tan(surface.normal));";
    folder.write("s.glsl", format!("vec3 style(Surface surface, Params params) {{ {branches} }}"));
    for style in ["halftone", "riso", "s.glsl", "cmyk --set parameters=uniforms"] {
        let peak_kib = |frames: u32| {
            // The report comes last and overfills the pipe, which keeps the process alive to be measured.
            let bench = format!("inkpass bench m.glb --size 8x8 --style {style} --frames {frames} --json pipe");
            let peak = "exec 3< pipe; grep VmHWM /proc/$!/status; cat <&3 > /dev/null; wait";
            let line = folder.succeeds(&format!("rm -f pipe; mkfifo pipe; {bench} > /dev/null & {peak}"));
            line.split_whitespace().nth(1).unwrap().parse::<i64>().unwrap()
        };
        let (few, many) = (peak_kib(500), peak_kib(1000));
        assert!(many - few < 20_000, "{style}: {few} KiB, then {many} KiB");
    }
}
