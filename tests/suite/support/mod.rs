//! Drawing with validation on, and running the command.

pub mod model;
pub mod pixels;

use image::RgbImage;
use inkpass::{Gpu, GpuOptions, Look, Recipe, Renderer, Scene};
use proptest::test_runner::{Config, RngSeed};
use std::path::PathBuf;

/// Plain colour on white, with nothing else in the picture.
pub const FLAT: &str = "style=unlit size=128x128 paper=#ffffff msaa=1 outline.width=0 shadow.size=0";
/// Looks down -Z at the square from -2 to 2, 32 pixels to a unit.
pub const HEAD_ON: &str = "camera.position=0,0,100 camera.target=0,0,0 camera.fov=2.2915";

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 32, ..Config::default() }
}

/// Reads `key=value key=value`.
pub fn recipe(settings: &str) -> Recipe {
    settings
        .split_whitespace()
        .map(|it| it.split_once('=').unwrap())
        .fold(Recipe::new(), |recipe, (key, value)| recipe.set(key, value))
}

pub struct Studio(pub Renderer);

impl Studio {
    pub fn new(scene: Scene) -> Self {
        let gpu = Gpu::open(&GpuOptions { validate: true, ..Default::default() }).unwrap();
        Self(Renderer::new(&gpu, scene).unwrap())
    }

    pub fn look(&self, settings: &str) -> Look {
        self.0.look(&recipe(settings).resolve().unwrap()).unwrap()
    }

    pub fn draw(&mut self, settings: &str) -> RgbImage {
        let picture = self.0.picture(&self.look(settings)).unwrap();
        self.0.gpu().check_validation().unwrap();
        picture
    }
}

/// Draws a scene flat and head-on.
pub fn head_on(scene: Scene, settings: &str) -> RgbImage {
    Studio::new(scene).draw(&format!("{FLAT} {HEAD_ON} {settings}"))
}

pub struct Folder(tempfile::TempDir);

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    pub fn load(&self, name: &str, bytes: impl AsRef<[u8]>) -> Scene {
        Scene::load(self.write(name, bytes)).unwrap()
    }

    /// Runs a shell line here, in which `inkpass` is the binary under test.
    pub fn shell(&self, line: &str) -> Outcome {
        let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_inkpass")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let output = std::process::Command::new("sh")
            .args(["-c", line])
            .env("PATH", path)
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn succeeds(&self, line: &str) -> String {
        let outcome = self.shell(line);
        assert_eq!(outcome.code, 0, "{line}: {}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, words: &[&str]) {
        let Outcome { code: got, stderr, .. } = self.shell(line);
        assert!(got == code && words.iter().all(|word| stderr.contains(word)), "{line} gave {got}: {stderr}");
    }
}
