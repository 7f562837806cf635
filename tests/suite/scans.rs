//! Point clouds, surveys and CAD exports.

use crate::formats::binary_stl;
use crate::support::model::Model;
use crate::support::pixels::{WHITE, at, count, difference};
use crate::support::{FLAT, Folder, Studio, head_on};
use inkpass::Scene;
use serde_json::json;

const ORANGE: [u8; 3] = [255, 102, 0];

fn ply(properties: &str, rows: &[String], rest: (&str, &str)) -> String {
    let properties: String = properties.split(',').map(|it| format!("property {it}\n")).collect();
    format!(
        "ply\nformat ascii 1.0\nelement vertex {}\n{properties}{}end_header\n{}\n{}",
        rows.len(),
        rest.0,
        rows.join("\n"),
        rest.1
    )
}

/// A hundred points in a square, each followed by `more`.
fn grid(more: &str) -> Vec<String> {
    (0..100)
        .map(|at| format!("{} {} 0 {more}", f64::from(at % 10) / 4.0 - 1.0, f64::from(at / 10) / 4.0 - 1.0))
        .collect()
}

fn drawn(scene: Scene) -> usize {
    128 * 128 - count(&Studio::new(scene).draw(FLAT), WHITE)
}

#[test]
fn a_points_colour_is_read_in_every_spelling_and_range() {
    let folder = Folder::new();
    for (properties, values) in [
        ("uchar red,uchar green,uchar blue", "255 102 0"),
        ("uint8 R,uint8 G,uint8 B", "255 102 0"),
        ("ushort red,ushort green,ushort blue", "65535 26214 0"),
        ("ushort red,ushort green,ushort blue", "255 102 0"),
        ("float diffuse_red,float diffuse_green,float diffuse_blue", "1 0.4 0"),
        ("double red,double green,double blue", "255 102 0"),
        ("float f_dc_0,float f_dc_1,float f_dc_2", "9 -0.3545 -9"),
    ] {
        let text = ply(&format!("float x,float y,float z,{properties}"), &grid(values), ("", ""));
        assert_eq!(count(&head_on(folder.load("a.ply", text), ""), ORANGE), 400, "{properties}");
    }
    let obj: String = grid("1 0.4 0").iter().map(|row| format!("v {row}\n")).collect();
    assert_eq!(count(&head_on(folder.load("a.obj", obj), ""), ORANGE), 400);
}

#[test]
fn stray_and_nan_points_cost_only_themselves_and_points_are_drawn_beside_edges() {
    let folder = Folder::new();
    let cloud = |more: &[&str], rest| {
        let rows = [grid(""), more.iter().map(|it| it.to_string()).collect()].concat();
        folder.load("a.ply", ply("float x,float y,float z", &rows, rest))
    };
    let clean = drawn(cloud(&[], ("", "")));
    assert!(clean > 350 && drawn(cloud(&["900 -700 5", "-800 700 0"], ("", ""))) == clean);
    let with_nan = cloud(&["nan 0 0", "0 -1.#IND 0"], ("", ""));
    assert!(with_nan.notes.concat().ends_with(": 2") && drawn(with_nan) == clean);
    assert!(drawn(cloud(&[], ("element edge 1\nproperty int vertex1\nproperty int vertex2\n", "0 99"))) > clean);
}

#[test]
fn stl_facets_have_their_colours_in_both_conventions() {
    for (header, spare, color) in [
        (&b"COLOR=\0\0\0\xFF"[..], 31u16 << 5, [0, 255, 0]),
        (b"COLOR=\xFF\x66\0\xFF", 0x8000, ORANGE),
        (b"", 0x801F, [0, 0, 255]),
    ] {
        let mut stl = binary_stl();
        stl[..header.len()].copy_from_slice(header);
        stl[132..].copy_from_slice(&spare.to_le_bytes());
        assert_eq!(at(&head_on(Folder::new().load("a.stl", stl), "up=y"), 0.5, -0.5), color);
    }
}

#[test]
fn a_model_far_from_the_origin_is_drawn_as_it_is_near_it() {
    let folder = Folder::new();
    let pictures = [[0.0; 3], [500_000.3, 120.0, 5_000_000.2]].map(|[x, y, z]: [f64; 3]| {
        let corners = [[0.0, 0.0, 0.0], [0.3, 0.0, 0.1], [0.1, 0.2, 0.0]]
            .map(|[a, b, c]| format!("{} {} {}", x + a, y + b, z + c));
        let face = ("element face 1\nproperty list uchar int vertex_indices\n", "3 0 1 2");
        let nodes =
            [0.0, 0.23].map(|it| json!({ "mesh": 0, "scale": [0.1, 0.1, 0.1], "translation": [x + it, y, z + it] }));
        let scenes = [
            folder.load("a.ply", ply("double x,double y,double z", &corners, face)),
            folder.load("a.obj", format!("v 0 0 0\nv {}\nf 2 3 4", corners.join("\nv "))),
            folder.load("a.stl", format!("solid\nvertex {}\nendsolid", corners.join("\nvertex "))),
            Model::cube().with_nodes(nodes.into()).scene(),
        ];
        let typed = format!("camera.position={},{},{} camera.target={x},{y},{z}", x + 0.4, y + 0.3, z + 1.3);
        scenes
            .map(Studio::new)
            .map(|mut it| ["camera.orbit=25", &typed].map(|view| it.draw(&format!("{FLAT} up=y {view}"))))
    });
    for (case, (near, far)) in pictures[0].as_flattened().iter().zip(pictures[1].as_flattened()).enumerate() {
        assert!(count(near, WHITE) < 128 * 128 - 300 && difference(near, far, WHITE) < 1.0, "case {case}");
    }
}
