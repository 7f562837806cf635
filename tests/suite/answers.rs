//! What `bench`, `stats` and `diff` tell beyond a pass's time.

use crate::support::Folder;
use crate::support::model::Model;
use crate::support::pixels::encoded;
use inkpass::measure::Report;
use serde_json::{Value, json};

fn bench(folder: &Folder, flags: &str) -> Report {
    folder.succeeds(&format!("inkpass bench --size 48x48 --validate --json r.json {flags}"));
    Report::read(&folder.path("r.json")).unwrap()
}

#[test]
fn every_vs_says_whether_the_picture_changed() {
    let folder = Folder::new();
    folder.write("m.glb", Model::cube().glb());
    let same = bench(&folder, "m.glb --frames 1 --vs prepass=on").pictures.remove(0);
    assert_eq!((same.baseline, same.run, same.differing_share, same.largest_difference), (0, 1, 0.0, 0));
    let table = folder.succeeds("inkpass bench m.glb --size 64x64 --frames 1 --vs prepass=on");
    assert!(table.lines().any(|line| line.contains("depth") && line.ends_with("added")), "{table}");
    let changed = bench(&folder, "m.glb --frames 1 --vs outline.width=0 --html r.html").pictures.remove(0);
    assert!((0.02..0.5).contains(&changed.differing_share) && changed.largest_difference > 100);
    let page = folder.text("r.html");
    assert!(page.matches("<img").count() == 3 && page.contains("the picture changed in"));
}

#[test]
fn costs_name_what_is_drawn_for_each_pass_that_draws_it() {
    let folder = Folder::new();
    let nodes = json!([
        { "mesh": 0, "name": "near" },
        { "mesh": 1, "name": "far", "translation": [3, 0, -3] },
        { "mesh": 1, "name": "behind the camera", "translation": [0, -90, 90] },
    ]);
    folder.write(
        "m.glb",
        Model::cube().and(Model::cube().with("materials/0/name", json!("<blue>"))).with_nodes(nodes).glb(),
    );
    let view = "m.glb --frames 2 --set camera.position=0,0,14 --set camera.target=0,0,0";
    for (flags, expected) in
        [("--by material", ["<blue>", "red"]), ("--by object --set pipeline=deferred", ["far", "near"])]
    {
        let costs = bench(&folder, &format!("{view} {flags} --html r.html")).runs.remove(0).costs;
        assert!(costs.is_sorted_by(|a, b| a.ms >= b.ms) && !folder.text("r.html").contains("<blue>"));
        for pass in ["main", "outline"] {
            let mut names: Vec<&str> = costs.iter().filter(|it| it.timing == pass).map(|it| &it.name[..]).collect();
            names.sort();
            assert_eq!(names, expected, "{pass}");
        }
    }
}

#[test]
fn counts_follow_a_clip_and_its_worst_frame_comes_with_the_command_that_draws_it() {
    let folder = Folder::new();
    folder.write("-a b.glb", Model::cube().animated(0, "translation", "LINEAR", &[0., 0., 0., 40., 0., 0.]).glb());
    let view = "--set ground=false --set camera.position=0,0,9 --set camera.target=0,0,0";
    let report = bench(&folder, &format!("--preset newsprint --frames 4 --step 0.25 {view} --csv r.csv -- '-a b.glb'"));
    let run = &report.runs[0];
    assert_eq!((&run.label[..], &run.work["main"].triangles_by_frame[..]), ("newsprint", &[12, 0, 0, 0][..]));
    assert!(report.warnings.iter().any(|it| it.contains("only 1.00 s of the clip's 2.00")));
    assert!(
        folder
            .text("r.csv")
            .lines()
            .filter(|row| row.contains(",main,"))
            .map(|row| row.split(',').rev().nth(3).unwrap())
            .eq(["12", "0", "0", "0"])
    );

    let worst = run.worst_frame.as_ref().unwrap();
    folder.succeeds(&worst.command);
    folder.succeeds(&format!(
        "inkpass render './-a b.glb' --preset newsprint --size 48x48 {view} --set time={} -o own.png",
        worst.time
    ));
    assert_eq!(folder.picture("worst.png"), folder.picture("own.png"));
}

#[test]
fn a_report_has_its_setup_and_the_csv_its_swept_keys() {
    let folder = Folder::new();
    let runs = bench(&folder, "--frames 1 --set shadow.size=0 --sweep msaa=1,4 --csv r.csv").runs;
    let [one, four] = [0, 1].map(|at| runs[at].setup.clone().unwrap());
    assert!(
        one.pipelines > 1 && one.pipelines_ms > 0.0 && one.scene_bytes > 1 << 20 && one.scene_bytes == four.scene_bytes
    );
    assert!(one.attachment_bytes >= 48 * 48 * 6 && four.attachment_bytes > one.attachment_bytes);
    let csv = folder.text("r.csv");
    assert!(
        csv.lines().next().unwrap().ends_with("fragment_invocations,msaa")
            && csv.lines().last().unwrap().ends_with(",4")
    );
}

#[test]
fn stats_counts_a_models_own_shaders_as_they_are_specialized() {
    let folder = Folder::new();
    folder.write("m.glb", Model::cube().glb());
    let stats = |flags: &str| {
        serde_json::from_str::<Value>(&folder.succeeds(&format!("inkpass stats --json {flags}"))).unwrap()
    };
    let reads = |stats: &Value| {
        let is_main = |it: &&Value| it["pass"] == "main" && it["stage"] == "fragment";
        stats["shaders"].as_array().unwrap().iter().find(is_main).unwrap()["spirv"]["texture reads"].as_u64().unwrap()
    };
    // A colour texture and three shadow taps; the cube has no texture.
    let cube = stats("m.glb --style cel --vs shadow.size=0");
    assert_eq!([reads(&stats("--style cel")), reads(&cube), reads(&cube["vs"])], [4, 3, 0]);
    assert!(folder.succeeds("inkpass stats m.glb --style cel --vs shadow.size=0").contains("3 → 0"));
}

#[test]
fn diff_counts_the_pixels_that_are_within_some_levels() {
    let folder = Folder::new();
    let write = |name: &str, width: u32, off_by: fn(u32, u32) -> u8| {
        let picture = image::RgbImage::from_fn(width, 100, |x, y| image::Rgb([100, 100 + off_by(x, y), 100]));
        folder.write(name, encoded(picture, image::ImageFormat::Png));
    };
    write("a.png", 100, |_, _| 0);
    write("b.png", 100, |x, y| if y == 0 && x < 10 { 9 } else { 2 });
    write("wide.png", 101, |_, _| 0);
    assert!(folder.succeeds("inkpass diff a.png b.png -o d.png").starts_with("match: 99.9% of pixels are within 2"));
    assert_ne!(folder.picture("d.png")[(0, 0)], folder.picture("d.png")[(50, 50)]);
    for (flags, code) in
        [("--share 99.91", 3), ("--within 1", 3), ("--within 9 --share 100", 0), ("--share 101", 2), ("-o b.png", 1)]
    {
        assert_eq!(folder.shell(&format!("inkpass diff a.png b.png {flags}")).code, code, "{flags}");
    }
    folder.fails("inkpass diff a.png wide.png", 1, &["wide.png is 101x100"]);
}
