//! `manifest.json`, from the descriptions that the renderer builds its own pipelines from.

use super::job::Job;
use super::specialization::{Constant, constants};
use super::templates::numbers;
use crate::gpu::{BindingDesc, Blend, DrawCommand, LoadOp, SamplerDesc, Stream};
use crate::param::Value as Setting;
use crate::render::interface::{
    BASIC_BINDINGS, FRAME_SET, Field, FrameUniforms, InstanceData, MaterialConstants, NORMAL_TEXTURE, STYLE_TEXTURES,
    TABLE_TEXTURE,
};
use crate::render::{AttachmentPlan, Capture, CapturedPass, STYLE_SAMPLER, Target};
use crate::settings::KEY;
use crate::shader::constants::Scalar;
use anyhow::{Result, ensure};
use ash::vk;
use serde_json::{Map, Value, json};

/// Stands in for the textures that are bound but not read.
pub const WHITE: &str = "white.png";

/// A pass, with the names of its modules' files.
pub struct ExportedPass<'a> {
    pub pass: &'a CapturedPass,
    /// False if the settings skip it.
    pub is_enabled: bool,
    pub vertex: String,
    pub fragment: Option<String>,
    pub cutout_fragment: Option<String>,
}

/// A Vulkan value by its name in the specification, less the prefix.
fn named(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

pub fn describe(job: &Job<'_>, frame: &Capture, passes: &[ExportedPass<'_>], buffers: Value) -> Result<Value> {
    let setting = |name: &String| (name.clone(), job.styled.values.get(name).to_json());
    let mut settings: Map<_, _> = job.styled.params().map(|param| setting(&param.name)).collect();
    // A user's path is no business of whoever gets the export.
    let style = std::path::Path::new(&job.styled.style.name).file_name().unwrap_or_default().to_string_lossy();
    settings.insert(KEY.style.into(), style.into());
    settings.extend(job.texture_names().into_iter().map(|name| (name.into(), format!("texture_{name}.png").into())));
    let binding =
        |it: &BindingDesc| json!({ "set": it.set, "binding": it.binding, "name": it.name, "type": named(it.kind) });
    Ok(json!({
        "format": 1,
        "license": job.facts["license"],
        "settings": settings,
        "bindings": BASIC_BINDINGS.iter().chain(&STYLE_TEXTURES[..job.styled.textures.len()]).map(binding).collect::<Vec<_>>(),
        "structs": {
            "frame": layout(FrameUniforms::FIELDS, size_of::<FrameUniforms>()),
            "push_constants": layout(MaterialConstants::FIELDS, size_of::<MaterialConstants>()),
            "instance": layout(InstanceData::FIELDS, size_of::<InstanceData>()),
        },
        "images": images(job, frame),
        "passes": passes.iter().map(|it| pass(job, it)).collect::<Result<Vec<_>>>()?,
        "reference": { "expected": "expected.png", "index_type": "UINT32", "buffers": buffers },
    }))
}

fn layout(fields: &[Field], size: usize) -> Value {
    let member = |field: &Field| json!({ "name": field.name, "offset": field.offset, "floats": field.floats });
    json!({ "size": size, "members": fields.iter().map(member).collect::<Vec<_>>() })
}

fn sampler(spec: SamplerDesc) -> Value {
    json!({ "filter": named(spec.magnify), "address_mode": named(spec.wrap[0]), "compare": spec.compare.map(named) })
}

fn images(job: &Job<'_>, frame: &Capture) -> Value {
    let mut images = json!({});
    for &(Target { name, size, format, .. }, read_with) in frame.targets.values() {
        images[name] = json!({ "format": named(format), "size": size });
        if let Some(desc) = read_with {
            images[name]["sampler"] = sampler(desc);
        }
    }
    for &binding in BASIC_BINDINGS.iter().filter(|binding| binding.set != FRAME_SET) {
        let is_data = [NORMAL_TEXTURE, TABLE_TEXTURE].contains(&binding);
        let format = if is_data { vk::Format::R8G8B8A8_UNORM } else { vk::Format::R8G8B8A8_SRGB };
        let file = if binding == TABLE_TEXTURE && job.has_table { "table.png" } else { WHITE };
        images[binding.name] = json!({ "format": named(format), "file": file, "sampler": sampler(frame.lut_sampler) });
    }
    for (binding, name) in STYLE_TEXTURES.iter().zip(job.texture_names()) {
        let (format, file) = (named(vk::Format::R8G8B8A8_SRGB), format!("texture_{name}.png"));
        images[binding.name] = json!({ "format": format, "file": file, "sampler": sampler(STYLE_SAMPLER) });
    }
    images
}

/// `clear_value` picks what an attachment of its kind takes from four numbers.
fn attachment(plan: AttachmentPlan, clear_value: fn([f32; 4]) -> Value) -> Value {
    let (load, clear) =
        if let LoadOp::Clear(value) = plan.load { ("CLEAR", Some(clear_value(value))) } else { ("LOAD", None) };
    json!({ "image": plan.target.name, "format": named(plan.target.format), "load": load, "clear": clear })
}

fn pass(job: &Job<'_>, exported: &ExportedPass<'_>) -> Result<Value> {
    let CapturedPass { name, color, depth, state, draws, .. } = exported.pass;
    let (pipeline, draws) = (&state.pipeline, if exported.is_enabled { &draws[..] } else { &[] });
    ensure!(
        color.is_none() || pipeline.blend == Blend::Replace,
        "the manifest cannot describe the blending of the {name} pass"
    );
    let pushed: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&state.constants));
    let push = |field: &Field| json!({ "name": field.name, "offset": field.offset, "default": numbers(&pushed[field.offset / 4..][..field.floats]) });
    let draw = |it: &DrawCommand| {
        json!({
            "index_count": it.index_count, "instance_count": it.instance_count, "first_index": it.first_index,
            "vertex_offset": it.vertex_offset, "first_instance": it.first_instance,
        })
    };
    Ok(json!({
        "name": name,
        "enabled": exported.is_enabled,
        "vertex": exported.vertex,
        "fragment": exported.fragment,
        "cutout_fragment": exported.cutout_fragment,
        "color_attachment": color.map(|it| attachment(it, numbers)),
        "depth_attachment": depth.map(|it| attachment(it, |[depth, ..]| json!(depth))),
        "topology": named(pipeline.topology),
        "cull_mode": if state.cull.is_empty() { "NONE".into() } else { named(state.cull) },
        "front_face": named(vk::FrontFace::COUNTER_CLOCKWISE),
        "samples": pipeline.samples,
        "blend": false,
        "depth_compare": named(pipeline.depth_test),
        "depth_write": pipeline.depth_write,
        "depth_bias": { "constant": pipeline.depth_bias[0], "slope": pipeline.depth_bias[1] },
        "vertex_bindings": pipeline.streams.iter().enumerate().map(vertex_binding).collect::<Vec<_>>(),
        "push_constants": MaterialConstants::FIELDS.iter().map(push).collect::<Vec<_>>(),
        "specialization": constants(pipeline, &job.styled.style.header).iter().map(constant).collect::<Vec<_>>(),
        "reference_draws": draws.iter().map(draw).collect::<Vec<_>>(),
    }))
}

fn vertex_binding((binding, stream): (usize, &Stream)) -> Value {
    let attribute = |at: u32| json!({ "location": stream.location + at, "format": named(stream.format), "offset": at * stream.attribute_bytes });
    json!({
        "binding": binding,
        "name": stream.name,
        "stride": stream.stride(),
        "input_rate": if stream.per_instance { "INSTANCE" } else { "VERTEX" },
        "attributes": (0..stream.attributes).map(attribute).collect::<Vec<_>>(),
    })
}

fn constant(Constant { name, first_id, values, is_of_style }: &Constant) -> Value {
    let number = |scalar: &Scalar| match *scalar {
        Scalar::Float(number) => Setting::Float(number).to_json(),
        other => other.bits().cast_signed().into(),
    };
    json!({
        "name": name,
        "owner": if *is_of_style { "style" } else { "pass" },
        "id": first_id,
        "offset": 4 * first_id,
        "type": values[0].glsl_type(),
        "default": values.iter().map(number).collect::<Vec<_>>(),
    })
}
