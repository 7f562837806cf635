//! What a library's caller can tell of a failure, and what is left after one.

use crate::support::model::Model;
use crate::support::{FLAT, Folder, Studio, recipe};
use inkpass::{Error, Gpu, GpuOptions, Recipe, Renderer, Scene};

fn kind<T>(outcome: anyhow::Result<T>) -> Error {
    outcome.err().unwrap().downcast().unwrap()
}

#[test]
fn each_kind_of_failure_has_its_type() {
    let folder = Folder::new();
    assert!(matches!(
        kind(Gpu::open(&GpuOptions { device: Some("abacus".into()), validate: false })),
        Error::NoDevice(_)
    ));
    assert!(matches!(kind(Scene::load(folder.write("a.glb", "nonsense"))), Error::BadInput(_)));
    assert!(matches!(kind(Recipe::new().preset("gone.toml")), Error::BadInput(_)));
    for settings in ["cell=0", "cel=4", "style=cmky"] {
        assert!(matches!(kind(recipe(settings).resolve()), Error::BadInput(_)));
    }

    let (style, include) = (folder.path("a:1.glsl"), folder.write("part.glsl", "\n\nfloat oops = missing;"));
    for (source, blamed, at) in
        [("#include \"part.glsl\"", &include, Some(3)), ("\n//! use nothing", &style, Some(2)), ("", &style, None)]
    {
        folder.write("a:1.glsl", source);
        let Error::Shader { file, line, .. } = kind(Recipe::new().set("style", style.display()).resolve()) else {
            panic!()
        };
        assert_eq!((&file, line), (blamed, at));
    }
}

#[test]
fn a_failed_call_leaves_the_renderer_as_it_was() {
    let (mut studio, other) = (Studio::new(Model::cube().scene()), Studio::new(Model::square().scene()));
    let before = studio.draw(FLAT);
    assert!(studio.0.picture(&other.look(FLAT)).is_err());
    assert!(matches!(kind(studio.0.look(&recipe("clip=gone").resolve().unwrap())), Error::BadInput(_)));
    let empty = Renderer::new(studio.0.gpu(), Scene::from_image(image::RgbaImage::new(0, 0)));
    assert!(matches!(kind(empty), Error::BadInput(_)));
    assert!(studio.draw(FLAT) == before);
}
