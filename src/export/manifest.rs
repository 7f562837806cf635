//! `manifest.json`, from the descriptions that the renderer builds its own pipelines from.

use super::Job;
use super::specialization::{Constant, constants};
use crate::gpu::{Blend, Indirect, PipelineSpec, SamplerSpec, Stream};
use crate::param::Value as Setting;
use crate::render::capture::Capture;
use crate::render::interface::{
    BINDING_NAMES, COLOR_FORMAT, Field, FrameUniforms, InstanceData, MATERIAL_SET, MaterialConstants, SETS,
    SHADOW_FORMAT, TABLE_SET,
};
use crate::shader::constants::{FIRST_PARAM_ID, Scalar};
use anyhow::{Result, ensure};
use ash::vk;
use serde_json::{Map, Value, json};

/// Stands in for the textures that are bound but not read.
pub const WHITE: &str = "white.png";

pub struct Pass<'a> {
    pub name: &'static str,
    pub pipeline: &'a PipelineSpec,
    pub cull: vk::CullModeFlags,
    pub push: MaterialConstants,
    /// `None` if the settings skip the pass.
    pub draws: Option<&'a [Indirect]>,
}

/// A Vulkan value by its name in the specification, less the prefix.
fn named(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

pub fn describe(job: &Job<'_>, frame: &Capture, passes: &[Pass<'_>], buffers: Value) -> Result<Value> {
    let setting = |name: &String| (name.clone(), job.styled.values.get(name).to_json());
    let mut settings: Map<_, _> = job.styled.params().map(|param| setting(&param.name)).collect();
    // A user's path is no business of whoever gets the export.
    let style = std::path::Path::new(&job.styled.style.name).file_name().unwrap_or_default().to_string_lossy();
    settings.insert("style".into(), style.into());
    let bindings = (0..).zip(SETS.iter().zip(BINDING_NAMES)).flat_map(|(set, (types, names))| {
        (0..).zip(types.iter().zip(names)).map(
            move |(binding, (kind, name))| json!({ "set": set, "binding": binding, "name": name, "type": named(kind) }),
        )
    });
    Ok(json!({
        "format": 1,
        "license": job.license(),
        "settings": settings,
        "bindings": bindings.collect::<Vec<_>>(),
        "structs": {
            "frame": layout(FrameUniforms::FIELDS, size_of::<FrameUniforms>()),
            "push_constants": layout(MaterialConstants::FIELDS, size_of::<MaterialConstants>()),
            "instance": layout(InstanceData::FIELDS, size_of::<InstanceData>()),
        },
        "images": images(job, frame),
        "passes": passes.iter().map(|it| pass(job, frame, it)).collect::<Result<Vec<_>>>()?,
        "reference": { "expected": "expected.png", "index_type": "UINT32", "buffers": buffers },
    }))
}

fn layout(fields: &[Field], size: usize) -> Value {
    let member = |field: &Field| json!({ "name": field.name, "offset": field.offset, "floats": field.floats });
    json!({ "size": size, "members": fields.iter().map(member).collect::<Vec<_>>() })
}

fn sampler(spec: SamplerSpec) -> Value {
    json!({ "filter": named(spec.magnify), "address_mode": named(spec.wrap[0]), "compare": spec.compare.map(named) })
}

fn images(job: &Job<'_>, Capture { canvas, shadow_sampler, table_sampler, .. }: &Capture) -> Value {
    let shadow_side = canvas.shadow_size.max(1);
    let mut images = json!({
        "picture": { "format": named(COLOR_FORMAT), "size": canvas.size },
        "depth": { "format": canvas.depth_format.map(named), "size": canvas.size },
        "shadow_map": {
            "format": named(SHADOW_FORMAT), "size": [shadow_side, shadow_side], "sampler": sampler(*shadow_sampler),
        },
    });
    let texture = |format, file| json!({ "format": named(format), "file": file, "sampler": sampler(*table_sampler) });
    for &name in BINDING_NAMES[MATERIAL_SET as usize] {
        let is_color = name != "normal_texture";
        images[name] = texture(if is_color { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM }, WHITE);
    }
    images[BINDING_NAMES[TABLE_SET as usize][0]] =
        texture(vk::Format::R8G8B8A8_UNORM, if job.has_table { "table.png" } else { WHITE });
    images
}

fn pass(job: &Job<'_>, frame: &Capture, pass: &Pass<'_>) -> Result<Value> {
    let Pass { name, pipeline, .. } = *pass;
    ensure!(pipeline.blend == Blend::Replace, "the manifest cannot describe the blending of the {name} pass");
    let attachment = |image: &str, format: Option<vk::Format>, clear: Option<Value>| {
        let load = if clear.is_some() { "CLEAR" } else { "LOAD" };
        format.map(|format| json!({ "image": image, "format": named(format), "load": load, "clear": clear }))
    };
    let (color_clear, depth_image, depth_clear) = match name {
        "shadow" => (None, "shadow_map", Some(json!(1.0))),
        "main" => (Some(numbers(&frame.canvas.paper.extend(1.0).to_array())), "depth", Some(json!(0.0))),
        _ => (None, "depth", None),
    };
    let pushed: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&pass.push));
    let push = |field: &Field| json!({ "name": field.name, "offset": field.offset, "default": numbers(&pushed[field.offset / 4..][..field.floats]) });
    let draw = |it: &Indirect| {
        json!({
            "index_count": it.index_count, "instance_count": it.instance_count, "first_index": it.first_index,
            "vertex_offset": it.vertex_offset, "first_instance": it.first_instance,
        })
    };
    Ok(json!({
        "name": name,
        "enabled": pass.draws.is_some(),
        "vertex": format!("{name}.vert.spv"),
        "fragment": pipeline.fragment.as_ref().map(|_| format!("{name}.frag.spv")),
        "color_attachment": attachment("picture", pipeline.color_format, color_clear),
        "depth_attachment": attachment(depth_image, pipeline.depth_format, depth_clear),
        "topology": named(pipeline.topology),
        "cull_mode": if pass.cull.is_empty() { "NONE".into() } else { named(pass.cull) },
        "front_face": named(vk::FrontFace::COUNTER_CLOCKWISE),
        "samples": pipeline.samples,
        "blend": false,
        "depth_compare": named(pipeline.depth_test),
        "depth_write": pipeline.depth_write,
        "depth_bias": { "constant": pipeline.depth_bias[0], "slope": pipeline.depth_bias[1] },
        "vertex_bindings": pipeline.streams.iter().enumerate().map(vertex_binding).collect::<Vec<_>>(),
        "push_constants": MaterialConstants::FIELDS.iter().map(push).collect::<Vec<_>>(),
        "specialization": constants(pipeline, &job.styled.style.header).iter().map(constant).collect::<Vec<_>>(),
        "reference_draws": pass.draws.unwrap_or_default().iter().map(draw).collect::<Vec<_>>(),
    }))
}

fn numbers(floats: &[f32]) -> Value {
    Setting::Vector(floats.into()).to_json()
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

fn constant(Constant { name, first_id, values }: &Constant) -> Value {
    let number = |scalar: &Scalar| match *scalar {
        Scalar::Float(number) => Setting::Float(number).to_json(),
        other => other.bits().cast_signed().into(),
    };
    json!({
        "name": name,
        "owner": if *first_id < FIRST_PARAM_ID as usize { "pass" } else { "style" },
        "id": first_id,
        "offset": 4 * first_id,
        "type": values[0].glsl_type(),
        "default": values.iter().map(number).collect::<Vec<_>>(),
    })
}
