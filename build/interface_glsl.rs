//! Writes the shaders' side of `src/render/interface.rs`.

use crate::interface::{
    ATTRIBUTES, AlphaMode, DebugView, EdgeData, FRAME, Features, Field, FrameUniforms, INSTANCES, InfluenceData,
    InstanceData, JointData, MaterialConstants, OcclusionIn, RestVertex, Role, SKINNING_BINDINGS, SKINNING_GROUP,
    SkinningJob, UvMap, bindings,
};

/// Each file's name and text.
pub fn files() -> [(&'static str, String); 3] {
    [("host_interface.glsl", interface()), ("host_attributes.glsl", attributes()), ("host_skinning.glsl", skinning())]
}

fn members(fields: &[Field]) -> String {
    fields.iter().map(|field| format!("    {} {};\n", field.glsl_type, field.name)).collect()
}

fn interface() -> String {
    // The count of samples sizes arrays, so even its default cannot be 0.
    let constants = Features { samples: 1, ..Features::default() }.constants();
    let mut text = format!("const int PASS_CONSTANTS = {};\n", constants.len());
    for (id, (name, value)) in constants.iter().enumerate() {
        text += &format!("layout(constant_id = {id}) const {} {name} = {};\n", value.glsl_type(), value.literal());
    }
    for (value, name) in [AlphaMode::NAMES, Role::NAMES, DebugView::NAMES, OcclusionIn::NAMES]
        .iter()
        .flat_map(|it| it.iter().enumerate())
    {
        text += &format!("const int {name} = {value};\n");
    }
    text += &format!("struct PassInstance {{\n{}}};\n", members(InstanceData::FIELDS));
    text += &format!("struct PassEdge {{\n{}}};\n", members(EdgeData::FIELDS));
    text += &format!("struct UvMap {{\n{}}};\n", members(UvMap::FIELDS));
    text += &format!("layout(push_constant) uniform Material {{\n{}}} material;\n", members(MaterialConstants::FIELDS));
    for it in bindings() {
        let (layout, name) = (format!("layout(set = {}, binding = {})", it.set, it.binding), it.name);
        text += &match it.glsl_type {
            "" => format!("#define {name} {layout}\n"),
            block if it == FRAME => {
                format!("{layout} uniform {block} {{\n{}}} {name};\n", members(FrameUniforms::FIELDS))
            }
            sampler => format!("{layout} uniform {sampler} {name};\n"),
        };
    }
    text
}

fn attributes() -> String {
    let of_instance = (INSTANCES.location..).zip(InstanceData::FIELDS).map(|(at, it)| (at, it.glsl_type, it.name));
    let of_vertex = ATTRIBUTES.iter().map(|(stream, kind, name)| (stream.location, *kind, *name));
    of_instance
        .chain(of_vertex)
        .map(|(at, kind, name)| format!("layout(location = {at}) in {kind} {name};\n"))
        .collect()
}

fn skinning() -> String {
    let structs = [
        ("RestVertex", RestVertex::FIELDS),
        ("Influence", InfluenceData::FIELDS),
        ("Joint", JointData::FIELDS),
        ("Job", SkinningJob::FIELDS),
    ];
    let structs = structs.map(|(name, fields)| format!("struct {name} {{\n{}}};\n", members(fields)));
    let bindings = SKINNING_BINDINGS.map(|it| format!("#define {} layout(binding = {})\n", it.name, it.binding));
    format!("layout(local_size_x = {SKINNING_GROUP}) in;\n{}{}", structs.concat(), bindings.concat())
}
