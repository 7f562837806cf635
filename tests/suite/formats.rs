//! OBJ, PLY, STL and images, clean and as people save them.

use crate::support::model::{Model, SQUARE};
use crate::support::pixels::{GREEN, RED, WHITE, at, count, encoded, patches, png};
use crate::support::{Folder, head_on};
use image::{ImageFormat, Rgba, RgbaImage};

pub const OBJ: &str = "# a square\nmtllib my paints.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl Paint #2\nf 1/1 2/1 3/1 4/1\n";
const MTL: &str =
    "# paints\nnewmtl Paint #1\nKd 1 0 0\nnewmtl Paint #2\nKd 0 0 0\nTr 1\nmap_Kd -s 1 1 1 maps\\a leaf.png\n";
pub const PLY: &str = "ply\nformat ascii 1.0\ncomment a square\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
    element face 1\nproperty list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n\
    -1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3 0 255 0\n";
pub const STL: &str = "solid a\nfacet normal 0 0 1\nouter loop\nvertex -1 -1 0\nvertex 1 -1 0\nvertex 1 1 0\nendloop\nendfacet\nendsolid a\n";

/// The triangle of `STL`, under a header that starts as a text file does.
pub fn binary_stl() -> Vec<u8> {
    [
        format!("{:79}\n", "solid by a careless exporter").as_bytes(),
        &[1, 0, 0, 0],
        &[0; 12],
        bytemuck::cast_slice(&SQUARE[..9]),
        &[0; 2],
    ]
    .concat()
}

pub fn binary_ply() -> Vec<u8> {
    let header = PLY[..PLY.find("-1 -1").unwrap()].replace("ascii", "binary_big_endian");
    let (positions, corners) = (SQUARE.map(f32::to_be_bytes), [0, 1, 2, 3].map(i32::to_be_bytes));
    [header.as_bytes(), positions.as_flattened(), &[4], corners.as_flattened(), &GREEN].concat()
}

/// With a byte-order mark and CRLF; with tabs; and with a Latin-1 byte in a comment or name.
fn as_people_save(text: &str) -> [Vec<u8>; 3] {
    let tabbed = text.lines().map(|line| line.replacen(' ', "\t", 1) + "\n").collect::<String>();
    let latin = text.replace("a square", "a squ\0re").replace("# paints", "# p\0ints").replace("solid a", "solid \0");
    [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        tabbed.into(),
        latin.bytes().map(|byte| if byte == 0 { 0xE4 } else { byte }).collect(),
    ]
}

#[test]
fn obj_finds_its_material_and_texture_however_it_was_saved() {
    let folder = Folder::new();
    folder.write("maps/a leaf.png", png(GREEN));
    let clean = [OBJ, MTL].map(|text| text.as_bytes().to_vec());
    for [obj, mtl] in as_people_save(OBJ).into_iter().zip(as_people_save(MTL)).map(Into::into).chain([clean]) {
        folder.write("my paints.mtl", mtl);
        assert_eq!(count(&head_on(folder.load("SQUARE.OBJ", obj), ""), GREEN), 64 * 64);
    }
}

#[test]
fn a_missing_mtl_is_named_and_the_model_is_drawn() {
    let scene = Folder::new().load("m.obj", OBJ);
    assert!(scene.notes[0].contains("my paints.mtl"));
    assert_eq!(count(&head_on(scene, ""), WHITE), 128 * 128 - 64 * 64);
}

#[test]
fn concave_and_many_sided_faces_have_no_holes_and_no_bridges() {
    let notched = "v -1 1 0\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv 0 -0.5 0\nf -5 -4 -3 -2 -1\n";
    let picture = head_on(Folder::new().load("m.obj", notched), "");
    assert!(at(&picture, 0.0, 0.3) == WHITE && [-0.8, 0.8].iter().all(|&x| at(&picture, x, 0.3) != WHITE));

    let point = |at: u32| {
        let (angle, radius) = (at as f32 * std::f32::consts::TAU / 400.0, if at % 100 < 50 { 1.0 } else { 1.5 });
        format!("v {} {} 0\n", radius * angle.cos(), radius * angle.sin())
    };
    let cog =
        (0..400).map(point).collect::<String>() + "f " + &(1..=400).map(|at| format!("{at} ")).collect::<String>();
    let scene = Folder::new().load("m.obj", cog);
    assert_eq!(scene.info().triangles, 398);
    let area = (128 * 128 - count(&head_on(scene, ""), WHITE)) as f32 / 1024.0;
    assert!((area - std::f32::consts::PI * 1.625).abs() < 0.05, "{area}");
}

#[test]
fn ply_stl_and_gltf_give_one_picture_however_they_were_saved() {
    let (folder, gltf) = (Folder::new(), Model::square().text());
    for (name, text, binary) in
        [("M.PLY", PLY, binary_ply()), ("M.STL", STL, binary_stl()), ("M.GLTF", &gltf, Model::square().glb())]
    {
        let clean = head_on(folder.load(name, text), "up=y");
        assert!(count(&clean, WHITE) < 128 * 128 - 2000);
        for bytes in as_people_save(text).into_iter().chain([binary]) {
            assert_eq!(head_on(folder.load(name, bytes), "up=y"), clean, "{name}");
        }
    }
    assert_eq!(count(&head_on(folder.load("m.ply", PLY), ""), GREEN), 64 * 64);
}

#[test]
fn surveyed_coordinates_keep_their_detail_and_stray_vertices_do_not_count() {
    let step = |east: f64, north: f64| {
        format!(
            "v {east} 0 {north}\rv {} 1 {north}\rv {east} 1 {}\rv 0 99 0\rvn -nan(ind) 0 0\rf 1//1 2//1 3//1",
            east + 0.2,
            north + 0.2
        )
    };
    let [near, far] = [step(0.0, 0.0), step(5e5, 5e6)].map(|text| Folder::new().load("m.obj", text));
    assert_eq!(near.info().bounds.max, [0.2, 1.0, 0.2]);
    let covered = |scene, at: &str| {
        128 * 128
            - count(
                &head_on(scene, &format!("camera.position={at} camera.target={}", at.replace(",100,", ",0,"))),
                WHITE,
            )
    };
    assert!(covered(far, "5e5,100,5e6").abs_diff(covered(near, "0,100,0")) <= 1);
}

#[test]
fn ply_strips_and_several_textures() {
    let folder = Folder::new();
    let header = &PLY[..PLY.find("element face").unwrap()];
    let corners = "end_header\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n";
    let strips = format!("{header}element tristrips 1\nproperty list int int vertex_indices\n{corners}5 0 1 3 2 -1\n");
    assert_eq!(folder.load("s.ply", strips).info().triangles, 2);

    folder.write("a.png", png(RED));
    folder.write("b.png", png(GREEN));
    let header = header.replace("comment a square", "comment TextureFile a.png\ncomment TextureFile b.png");
    let face = "element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\n";
    let picture = head_on(
        folder.load("t.ply", format!("{header}{face}{corners}3 0 1 2 6 0 0 0 0 0 0 0\n3 0 2 3 6 0 0 0 0 0 0 1\n")),
        "",
    );
    assert_eq!([at(&picture, 0.5, -0.5), at(&picture, -0.5, 0.5)], [RED, GREEN]);
}

#[test]
fn obj_indices_may_point_forward_or_at_nothing_and_names_stay_distinct_in_any_encoding() {
    let folder = Folder::new();
    let corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
    for text in [format!("f 1 2 \\\n3 4\n{corners}"), format!("{corners}f 1/1/1 2/2/2 3/3/3 4/4/4 # no vt or vn")] {
        assert_eq!(folder.load("m.obj", text).info().triangles, 2);
    }
    folder.write("m.mtl", b"newmtl \xE4\nKd 1 0 0\nnewmtl \xF6\nKe spectral x\nKd 0 1 0\n");
    let scene = folder
        .load("m.obj", [b"mtllib m.mtl\n", corners.as_bytes(), b"usemtl \xE4\nf 1 2 3\nusemtl \xF6\nf 1 3 4"].concat());
    assert!(scene.notes.len() == 1 && scene.notes[0].contains("line 4 of m.mtl"));
    let picture = head_on(scene, "");
    assert_eq!([at(&picture, 0.5, -0.5), at(&picture, -0.5, 0.5)], [RED, GREEN]);
}

const CARD: &str = "mtllib m.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n";

#[test]
fn an_mtls_maps_are_drawn_and_what_is_not_is_named() {
    let folder = Folder::new();
    folder.write("green.png", png(GREEN));
    folder.write("Textures/moved.png", png(GREEN));
    folder.write("mask.png", encoded(patches(&[[255; 3], [0; 3]], 16), ImageFormat::Png));
    folder.write("grey.png", png([90; 3]));
    let half_clear = RgbaImage::from_fn(32, 2, |x, _| Rgba([0, 255, 0, 255 * u8::from(x < 16)]));
    folder.write("half.png", encoded(half_clear, ImageFormat::Png));
    for (mtl, right_half, note) in [
        ("map_Kd green.png\nmap_d mask.png", WHITE, ""),
        ("Kd 0 1 0\nmap_d half.png", WHITE, ""),
        ("map_Kd half.png", WHITE, ""),
        ("Kd 0 0 0\nKe 0 0 0\nmap_Ke\t-s\t1\t1\tgreen.png", GREEN, ""),
        ("map_Kd D:\\art\\moved.png", GREEN, "Textures/moved.png stands in for D:"),
        ("Kd 0 1 0\nKd 1 1", GREEN, "line 3 of m.mtl"),
        ("Kd 0 1 0\nbump grey.png", GREEN, "heights"),
    ] {
        folder.write("m.mtl", format!("newmtl m\n{mtl}"));
        let scene = folder.load("m.obj", CARD);
        assert!(
            scene.notes.len() == usize::from(!note.is_empty()) && scene.notes.concat().contains(note),
            "{:?}",
            scene.notes
        );
        let picture = head_on(scene, "");
        assert_eq!([at(&picture, -0.5, 0.0), at(&picture, 0.5, 0.0)], [GREEN, right_half], "{mtl}");
    }
    assert!(folder.load("m.obj", CARD.replace("usemtl m", "usemtl lost")).notes.concat().contains("'lost'"));
}

#[test]
fn utf16_and_cr_read_as_the_clean_file_does() {
    let folder = Folder::new();
    folder.write("m.mtl", "newmtl m\nKd 0 0 1");
    for (name, text) in [("a.obj", CARD), ("a.ply", PLY), ("a.stl", STL)] {
        let clean = head_on(folder.load(name, text), "up=y");
        let units = || format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>().into_iter();
        for bytes in [
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
            text.replace('\n', "\r").into_bytes(),
        ] {
            assert_eq!(head_on(folder.load(name, bytes), "up=y"), clean, "{name}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn file_names_are_matched_as_bytes() {
    use crate::support::pixels::BLUE;
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    for (name, color) in [(b"\xE4.png", RED), (b"\xF6.png", BLUE)] {
        std::fs::write(folder.path("").join(std::ffi::OsStr::from_bytes(name)), png(color)).unwrap();
    }
    folder.write("m.mtl", b"newmtl m\nmap_Kd \xF6.png");
    assert_eq!(at(&head_on(folder.load("m.obj", CARD), ""), 0.0, 0.0), BLUE);
}
