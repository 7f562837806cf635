//! Where results go, and what they must never replace.

use crate::support::Folder;
use crate::support::model::Model;
use crate::support::pixels::{GREEN, png};
use serde_json::{Value, json};

const RENDER: &str = "inkpass render --size 16x16";
const BENCH: &str = "inkpass bench --size 16x16 --frames 1";
const TRIANGLE: &str = "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

fn checksums(folder: &Folder) -> String {
    folder.succeeds("find . -type f | sort | xargs cksum; find . | sort")
}

#[test]
fn no_output_replaces_an_input_however_it_is_spelled() {
    let folder = Folder::new();
    folder.write("m.obj", TRIANGLE);
    folder.write("m.mtl", "newmtl a\nmap_Kd M.PNG\nmap_Bump -bm 2 bump.png\n");
    for name in ["m.png", "bump.png", "shot-0001.png", "rough.png"] {
        folder.write(name, png(GREEN));
    }
    let model = Model::textured("m.png").with("images", json!([{ "uri": "m.png" }, { "uri": "rough.png" }]));
    folder.write("data", &model.binary);
    let buffers = json!([{ "uri": "data", "byteLength": model.binary.len() }]);
    folder.write("m.gltf", model.with("buffers", buffers).json.to_string());
    folder.write("look.txt", "style = \"my.style\"");
    folder.write("my.style", "#include \"part\"");
    folder.write("part", "vec3 style(Surface surface, Params params) { return surface.color; }");
    folder.succeeds("ln -s m.png soft.png; ln m.png hard.png; ln -s . here");

    let before = checksums(&folder);
    let spellings = ["m.png", "./m.png", "\"$PWD/m.png\"", "soft.png", "hard.png", "here/m.png", "new/../m.png"];
    for output in spellings.into_iter().chain(["bump.png"]) {
        folder.fails(&format!("{RENDER} m.obj -o {output}"), 1, &["it is the input"]);
    }
    for line in [
        format!("{RENDER} m.gltf -o rough.png"),
        format!("{RENDER} shot-0001.png --turntable 2 -o shot.png"),
        format!("{RENDER} --style my.style -o part"),
        format!("{BENCH} m.gltf --csv data"),
        format!("{BENCH} --preset look.txt --json look.txt"),
        format!("{BENCH} --preset look.txt --style cel --json my.style"),
        format!("{BENCH} --vs style=my.style --html part"),
    ] {
        folder.fails(&line, 1, &["it is the input"]);
    }
    assert_eq!(checksums(&folder), before);
}

#[test]
fn no_report_replaces_another_output_or_a_file_of_another_kind() {
    let folder = Folder::new();
    let sources = [
        ("model.glb", Model::cube().glb(), "a model"),
        ("renamed.json", Model::cube().glb(), "a model"),
        ("M.OBJ", TRIANGLE.into(), "a model"),
        ("photo.png", png(GREEN), "an image"),
        ("my.glsl", Vec::new(), "a shader"),
    ];
    for (name, bytes, kind) in &sources {
        folder.write(name, bytes);
        folder.fails(&format!("{BENCH} --json {name}"), 1, &[name, kind]);
        assert_eq!(&std::fs::read(folder.path(name)).unwrap(), bytes);
    }
    folder.succeeds("ln -s r.json dangling");
    for second in ["./r.json", "dangling", "new/../r.json"] {
        folder.fails(&format!("{BENCH} --json r.json --csv {second}"), 1, &["named twice"]);
    }
    folder.fails(&format!("{BENCH} --json - --csv /dev/stdout"), 1, &["named twice"]);
}

#[test]
fn folders_are_made_and_permissions_are_kept() {
    let folder = Folder::new();
    folder.succeeds(&format!("{RENDER} -o a/b/c.png; chmod 600 a/b/c.png; {RENDER} -o a/b/c.png"));
    assert!(folder.succeeds("ls -l a/b/c.png").starts_with("-rw-------"));

    folder.write("r.json", "earlier");
    // A million frames would outlast any test, so the refusal comes first.
    folder.fails("chmod 444 r.json; inkpass bench --frames 1000000 --json r.json", 1, &["r.json", "read-only"]);
    folder.fails("inkpass bench --frames 1000000 --csv /proc/none/r.csv", 1, &["cannot write /proc/none/r.csv"]);
    assert_eq!(folder.text("r.json"), "earlier");
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_that_fails_late_costs_no_other_result() {
    let folder = Folder::new();
    let outcome = folder.shell(&format!("{BENCH} --json /dev/full --csv r.csv --html r.html"));
    assert!(outcome.code == 1 && outcome.stderr.contains("/dev/full") && outcome.stdout.contains("median ms"));
    assert!(folder.text("r.csv").contains("main") && folder.text("r.html").contains("<svg"));
}

#[test]
fn stdout_carries_an_output_and_nothing_else() {
    let folder = Folder::new();
    for name in ["-", "/dev/stdout"] {
        let outcome = folder.shell(&format!("echo 1 > log; {BENCH} --json {name} >> log"));
        let report: Value = serde_json::from_str(folder.text("log").strip_prefix("1\n").unwrap()).unwrap();
        assert!(report["format"] == 1 && outcome.stderr.contains("median ms"));
    }
    folder.succeeds(&format!("{RENDER} -o - > piped.png; {RENDER} -o named.png; cmp piped.png named.png"));
    folder
        .succeeds(&format!("{RENDER} --turntable 2 -o - > both; {RENDER} --turntable 2 -o t.png; cat t-* | cmp both"));
    folder.fails("inkpass export --target glsl -o -", 1, &["folder"]);
    assert!(!folder.path("-").exists());
}

#[test]
fn frames_left_from_a_longer_sequence_are_named() {
    let folder = Folder::new();
    assert!(!folder.shell(&format!("{RENDER} --turntable 4 -o t.png")).stderr.contains("left from"));
    let said = folder.shell(&format!("{RENDER} --turntable 2 -o t.png")).stderr;
    assert!(said.contains("t-0002.png to t-0003.png are left from") && folder.path("t-0003.png").exists(), "{said}");
}

#[test]
fn escape_codes_in_names_never_reach_the_terminal() {
    let (folder, name) = (Folder::new(), "a\u{1b}]0;b\u{7}\u{9b}2J\r");
    folder.write("m.glb", Model::textured(name).with("materials/0/name", json!(name)).glb());
    for line in ["inkpass info m.glb", "inkpass info m.glb --json", &format!("{RENDER} m.glb -o a.png")] {
        let outcome = folder.shell(line);
        let said = outcome.stdout + &outcome.stderr;
        assert!(said.contains("\\u001b") && !said.contains(['\u{1b}', '\u{7}', '\u{9b}', '\r']), "{said:?}");
    }
    let info: Value = serde_json::from_str(&folder.succeeds("inkpass info m.glb --json")).unwrap();
    assert_eq!(info["materials"][0], name);
}
