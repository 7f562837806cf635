//! The settings that every style has. One line gives each its field, key, check, slider and documentation.

use crate::param::{Param, Value};
use glam::{DVec3, Vec2, Vec3};
use std::sync::LazyLock;

/// The Rust type of a setting.
trait Setting: Sized {
    /// The words of a choice, as a declaration lists them.
    const WORDS: &str = "";

    fn read(value: &Value) -> Option<Self>;
}

macro_rules! setting_types {
    ($($kind:ty: $pattern:pat => $read:expr,)*) => {$(
        impl Setting for $kind {
            fn read(value: &Value) -> Option<Self> {
                if let $pattern = value { $read } else { None }
            }
        }
    )*};
}

setting_types! {
    bool: Value::Bool(on) => Some(*on),
    u32: Value::Int(number) => (*number).try_into().ok(),
    f32: Value::Float(number) => Some(*number),
    [u32; 2]: Value::Size(size) => Some(*size),
    String: Value::Text(text) => Some(text.clone()),
    Vec2: Value::Vector(numbers) => Some(Self::from_slice(numbers)),
}

impl Setting for Vec3 {
    fn read(value: &Value) -> Option<Self> {
        // The only word that stands for one is `paper=none`.
        if let Value::Text(_) = value { Some(Self::ONE) } else { value.numbers().as_array().copied().map(Self::from) }
    }
}

impl Setting for DVec3 {
    fn read(value: &Value) -> Option<Self> {
        if let Value::Far(numbers) = value { Some((*numbers).into()) } else { Vec3::read(value).map(Into::into) }
    }
}

/// `None` is `auto`.
impl<T: Setting> Setting for Option<T> {
    fn read(value: &Value) -> Option<Self> {
        if *value == Value::Auto { Some(None) } else { T::read(value).map(Some) }
    }
}

macro_rules! choices {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl Setting for $name {
            const WORDS: &str = stringify!([$($variant),*]);

            fn read(value: &Value) -> Option<Self> {
                let word = String::read(value)?;
                $(if word.eq_ignore_ascii_case(stringify!($variant)) { return Some(Self::$variant) })*
                None
            }
        }
    )*};
}

macro_rules! settings {
    ($($(#[doc = $meaning:literal])+ $field:ident: $kind:ty = $declaration:literal;)*) => {
        /// The common settings, typed. Colours are in linear light.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Common { $($(#[doc = $meaning])+ pub $field: $kind,)* }

        /// The key of each field of [`Common`].
        pub struct Keys { $(pub $field: &'static str,)* }

        pub static KEY: LazyLock<Keys> = LazyLock::new(|| Keys { $($field: key_in($declaration),)* });

        static PARAMS: LazyLock<Vec<Param>> =
            LazyLock::new(|| vec![$(declare::<$kind>($declaration, concat!($($meaning),+)),)*]);

        impl Common {
            pub(super) fn new<'a>(value_of: impl Fn(&str) -> &'a Value) -> Self {
                Self { $($field: Setting::read(value_of(KEY.$field)).expect("a value has its declared type"),)* }
            }
        }
    };
}

fn key_in(declaration: &'static str) -> &'static str {
    declaration.split(' ').nth(1).expect("a declaration has a type and a key")
}

fn declare<T: Setting>(declaration: &str, meaning: &str) -> Param {
    Param::declare(&format!("{declaration} {} --{meaning}", T::WORDS.to_lowercase())).expect("every test reads these")
}

/// The settings that every style has.
pub fn common_params() -> &'static [Param] {
    &PARAMS
}

choices! {
    Up { Auto, Y, Z }
    Optimize { Auto, Full, Off }
    Parameters { Constants, Uniforms }
    Pipeline { Forward, Deferred }
    OutlineMethod { Hull, Edges, Flood }
    OcclusionCulling { Auto, On, Off }
    Prepass { Auto, On, Off }
    GpuCache { Warm, Cold }
    Show { Picture, Normals, Overdraw, Shadow }
}

settings! {
    /// A built-in style's name, or a .glsl file
    style: String = "text style = halftone";
    /// Size of the picture; `auto` is 1920x1080 for a model, and an image's own size
    size: Option<[u32; 2]> = "size? size = auto px";
    /// Background colour; `none` is transparent, with inks as they are on white
    paper: Vec3 = "paper paper = #f6efdf";
    /// Multiplies every length in pixels
    scale: f32 = "float scale = 1 [0.05, 32]";
    /// Samples a pixel: 1, 2, 4, 8 or 16; `inkpass devices` lists those that a device has. Images take 1
    msaa: u32 = "int msaa = 4 [1, 16] samples";
    /// A floor that catches the model's shadow
    ground: bool = "bool ground = true";
    /// Lets materials' normal maps bend the light
    normal_maps: bool = "bool normal_maps = true";
    /// Anisotropic filtering of base colour textures. `auto` is 16, but 1 in software, where it is several times slower
    anisotropy: Option<u32> = "int? anisotropy = auto [1, 16]";
    /// Width of the outline; 0 skips the pass
    outline_width: f32 = "float outline.width = 2 [0, 64] px";
    /// An extruded `hull`; `edges` in depth, normal and object, widened row by row; or those widened by a jump `flood`
    outline_method: OutlineMethod = "choice outline.method = hull";
    /// Inks edges sharper than this, borders, and where things meet, more lightly; 0 leaves silhouettes only
    outline_creases: f32 = "float outline.creases = 40 [0, 180] degrees";
    /// Colour of the outline; `auto` is the paper's
    outline_color: Option<Vec3> = "color? outline.color = #1d1a26";
    /// Shifts the outline right and down, like a slipped stencil
    outline_slip: Vec2 = "vec2 outline.slip = 0,0 [-64, 64] px";
    /// Makes the outline wander
    outline_warp: f32 = "float outline.warp = 0 [0, 32] px";
    /// Side of the shadow map; 0 skips the pass. `auto` follows the view, up to 2048
    shadow_size: Option<u32> = "int? shadow.size = auto [0, 16384] texels";
    /// Only part of the map is drawn if its texels would be finer than this on screen. `auto` is 0.7, or 0 once
    /// `shadow.size` is set
    shadow_finest: Option<f32> = "float? shadow.finest = auto [0, 8] px";
    /// Shadow maps of `shadow.size` each, finer toward the eye. `auto` takes what the view needs
    shadow_cascades: Option<u32> = "int? shadow.cascades = auto [1, 4]";
    /// Anti-aliases shadow edges with three filtered taps in place of one
    shadow_smooth: bool = "bool shadow.smooth = true";
    /// Where the camera is; `auto` frames the model
    camera_position: Option<DVec3> = "vec3? camera.position = auto [-1e12, 1e12] units";
    /// What the camera looks at; `auto` is the model's centre
    camera_target: Option<DVec3> = "vec3? camera.target = auto [-1e12, 1e12] units";
    /// Vertical field of view; `auto` is 30, or that of the file's camera
    camera_fov: Option<f32> = "float? camera.fov = auto [1, 170] degrees";
    /// One of the file's cameras, by name or index
    camera_name: Option<String> = "text? camera.name = auto";
    /// Turns the model as on a turntable, and frames it for a whole turn
    camera_orbit: Option<f32> = "float? camera.orbit = auto [-3600, 3600] degrees";
    /// Toward the one light; `auto` is the file's lights, or from the upper left
    light_direction: Option<Vec3> = "vec3? light.direction = auto [-1e12, 1e12]";
    /// The model's axis that points up; `auto` is z for STL and y for the rest
    up: Up = "choice up = auto";
    /// One of a glTF file's scenes, by name or index. With no input, `demo` or `street`
    scene: Option<String> = "text? scene = auto";
    /// An animation by name or index, or `all`; `auto` is the first if `time` is set, or else the rest pose
    clip: Option<String> = "text? clip = auto";
    /// Seconds into the animation, which holds its last pose
    time: Option<f32> = "float? time = auto [0, 1e6] s";
    /// Culling and levels of detail. `auto` is `full`, except that a single picture prepares only what it repays
    optimize: Optimize = "choice optimize = auto";
    /// Skips what is hidden, at some ms of the CPU a frame. `auto` waits until that could save 5 million triangles, or 50,000 on a software device
    culling_occlusion: OcclusionCulling = "choice culling.occlusion = auto";
    /// Draws depth first, in a pass of its own, so that hidden pixels are not shaded. `auto` is `off`
    prepass: Prepass = "choice prepass = auto";
    /// Shades each fragment as it is drawn, or stores a G-buffer and then shades each pixel once
    pipeline: Pipeline = "choice pipeline = forward";
    /// How a style gets its parameters: compiled in, or from a uniform block as most engines pass them
    parameters: Parameters = "choice parameters = constants";
    /// A full-screen fragment shader of your own, as GLSL or SPIR-V, to run over the picture
    post: String = "text post = none";
    /// `cold` evicts the GPU's caches before each frame, as the rest of an engine's frame would. That is not timed
    gpu_cache: GpuCache = "choice gpu.cache = warm";
    /// The picture, or a view for debugging
    show: Show = "choice show = picture";
}
