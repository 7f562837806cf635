//! The commands' outputs, messages and exit statuses.

use crate::support::Folder;
use serde_json::Value;

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn mistakes_are_named_and_leave_an_earlier_picture_whole() {
    let folder = Folder::new();
    folder.write("out.png", "earlier");
    let cases: [(&str, &[&str]); 12] = [
        ("gone.glb", &["gone.glb"]),
        ("--set outline.widht=2", &["outline.widht", "did you mean 'outline.width'"]),
        ("--set grain=0", &["halftone has no key 'grain'", "cmyk"]),
        ("--set cell=0", &["cell", "1 to 512"]),
        ("--set cell=nan", &["cell"]),
        ("--set paper=red", &["paper", "#rrggbb"]),
        ("--set msaa=3", &["msaa"]),
        ("--size 0x5", &["size"]),
        ("--style cmky", &["did you mean 'cmyk'"]),
        ("--preset comci", &["did you mean 'comic'"]),
        ("--device abacus", &["abacus"]),
        ("--set camera.position=1,1,1 --set camera.target=1,1,1", &["camera.position"]),
    ];
    for (flags, words) in cases {
        folder.fails(&format!("inkpass render {flags} -o out.png"), 1, words);
    }
    folder.fails("inkpass render -o out.png/out.png", 1, &["cannot write out.png/out.png"]);
    folder.fails("inkpass render out.png -o ./out.png", 1, &["it is the input"]);
    folder.fails("inkpass render --set cell -o out.png", 2, &["KEY=VALUE"]);
    folder.fails("VK_DRIVER_FILES=/none VK_ICD_FILENAMES=/none inkpass render -o out.png", 1, &["install", "driver"]);
    assert_eq!((folder.text("out.png"), folder.succeeds("ls -A")), ("earlier".into(), "out.png\n".into()));
}

#[test]
fn listings_are_json_on_request() {
    let folder = Folder::new();
    assert!(json(&folder.succeeds("inkpass info --json"))["triangles"].as_u64().unwrap() > 10_000);
    assert!(json(&folder.succeeds("inkpass devices --json"))[0]["name"].is_string());
    assert_eq!(json(&folder.succeeds("inkpass styles --json")).as_array().unwrap().len(), 7);
    let mono = json(&folder.succeeds("inkpass styles mono --json"));
    let cell = mono["settings"].as_array().unwrap().iter().find(|it| it["key"] == "cell").unwrap();
    assert_eq!((&cell["range"][1], &cell["unit"]), (&512.0.into(), &"px".into()));
}

#[test]
fn the_settings_reference_is_current() {
    let written = Folder::new().succeeds("inkpass styles --markdown");
    assert!(written == include_str!("../../docs/settings.md"), "run: inkpass styles --markdown > docs/settings.md");
}

#[test]
fn every_preset_and_debug_view_draws_its_own_picture() {
    let folder = Folder::new();
    let presets = inkpass::preset_names().map(|name| format!("--preset {name}"));
    let mut seen = Vec::new();
    for flags in presets.chain(["normals", "overdraw", "shadow"].map(|view| format!("--set show={view}"))) {
        folder.succeeds(&format!(
            "inkpass render {flags} --size 96x54 --set msaa=1 --set shadow.size=128 --validate -o a.png"
        ));
        assert!(!seen.contains(&folder.picture("a.png")), "{flags}");
        seen.push(folder.picture("a.png"));
    }
}

#[test]
fn stats_counts_spirv_everywhere_and_instructions_on_radv_without_a_card() {
    let folder = Folder::new();
    let main_fragment = |line: &str| {
        let shaders = json(&folder.succeeds(line))["shaders"].take();
        shaders.as_array().unwrap().iter().find(|it| it["pass"] == "main" && it["stage"] == "fragment").unwrap().clone()
    };
    assert!(main_fragment("inkpass stats --json --validate")["spirv"]["texture reads"].as_u64().unwrap() > 0);

    let radv = "RADV_FORCE_FAMILY=navi21 inkpass";
    if !folder.succeeds(&format!("{radv} devices")).contains("radv") {
        assert!(std::env::var_os("INKPASS_REQUIRE_RADV").is_none(), "RADV's compile-only device is missing");
        return;
    }
    let instructions = |style| {
        main_fragment(&format!("{radv} stats --json --device radv --style {style}"))["driver"]["Instructions"]
            .as_u64()
            .unwrap()
    };
    assert!(instructions("unlit") < instructions("mono") && instructions("mono") < instructions("cmyk"));
    folder.write("m.glb", crate::support::model::Model::cube().glb());
    assert!(folder.succeeds(&format!("{radv} stats m.glb --device radv --disassemble")).contains("v_interp"));
}

#[test]
fn bash_completes_a_commands_flags() {
    let complete = "COMP_WORDS=(inkpass bench --bud); COMP_CWORD=2; _inkpass inkpass --bud bench; echo ${COMPREPLY[@]}";
    let line = format!("inkpass completions bash > c.sh && bash -c '. ./c.sh; {complete}'");
    assert_eq!(Folder::new().succeeds(&line), "--budget\n");
}
