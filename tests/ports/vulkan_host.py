"""Draws exports in examples/vulkan, under the validation layer."""

import json
import struct
from pathlib import Path

from tools import rgba, run

TRIANGLE = """#version 450
void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0, 0.0, 1.0); }
"""


def play(player: Path, folder: Path) -> None:
    for module in folder.glob("*.spv"):
        run("spirv-val", "--target-env", "vulkan1.1", module)
    layers = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}
    if messages := run(player, folder, folder / "drawn.png", env=layers):
        raise RuntimeError(f"{folder}: {messages}")


def play_unspecialized(player: Path, folder: Path) -> None:
    """Leaves every constant at its module's default, as an engine that cannot specialize does."""
    manifest = json.loads((folder / "manifest.json").read_text())
    for one_pass in manifest["passes"]:
        one_pass["specialization"] = []
    (folder / "manifest.json").write_text(json.dumps(manifest))
    play(player, folder)


def play_example(player: Path, folder: Path) -> None:
    """Compiles the example shader with glslangValidator, and draws it."""
    is_hlsl = (folder / "example.hlsl").exists()
    source = ["-D", "-e", "main", "-S", "frag", folder / "example.hlsl"] if is_hlsl else [folder / "example.frag"]
    run("glslangValidator", "-V", *map(str, source), "-o", folder / "example.spv")
    play_compiled_example(player, folder)


def play_compiled_example(player: Path, folder: Path) -> None:
    """Writes a manifest of one full-screen pass for example.spv, and draws it."""
    (folder / "triangle.vert").write_text(TRIANGLE)
    run("glslangValidator", "-V", folder / "triangle.vert", "-o", folder / "triangle.spv")
    (folder / "indices.bin").write_bytes(struct.pack("3I", 0, 1, 2))

    unorm = {"format": "R8G8B8A8_UNORM"}
    sampler = {"filter": "NEAREST", "address_mode": "CLAMP_TO_EDGE", "compare": None}
    textures = {path.stem: path.name for path in (folder / "input.png", folder / "table.png") if path.exists()}
    images = {name: {**unorm, "file": file, "sampler": sampler} for name, file in textures.items()}
    buffers = {path.stem: path.name for path in folder.glob("*.bin")}
    texture = "SAMPLED_IMAGE" if (folder / "example.hlsl").exists() else "COMBINED_IMAGE_SAMPLER"
    slots = [("input", texture), ("table", texture), ("table", "SAMPLER"), ("uniforms", "UNIFORM_BUFFER")]
    for path in sorted(folder.glob("texture_*.png")):
        repeating = {"filter": "LINEAR", "address_mode": "REPEAT", "compare": None}
        images[path.stem] = {"format": "R8G8B8A8_SRGB", "file": path.name, "sampler": repeating}
        slots += [(path.stem, texture), (path.stem, "SAMPLER")]
    draw = {"index_count": 3, "instance_count": 1, "first_index": 0, "vertex_offset": 0, "first_instance": 0}
    manifest = {
        "bindings": [
            {"set": 0, "binding": binding, "name": name, "type": kind}
            for binding, (name, kind) in enumerate(slots)
            if name in images or name in buffers
        ],
        "structs": {"push_constants": {"size": 4}},
        "images": {**images, "picture": {**unorm, "size": rgba(folder / "input.png").size}},
        "reference": {"index_type": "UINT32", "buffers": buffers},
        "passes": [
            {
                "enabled": True,
                "vertex": "triangle.spv",
                "fragment": "example.spv",
                "color_attachment": {**unorm, "image": "picture", "load": "CLEAR", "clear": [0, 0, 0, 0]},
                "topology": "TRIANGLE_LIST",
                "cull_mode": "NONE",
                "front_face": "COUNTER_CLOCKWISE",
                "samples": 1,
                "depth_bias": {"constant": 0, "slope": 0},
                "reference_draws": [draw],
            }
        ],
    }
    (folder / "manifest.json").write_text(json.dumps(manifest))
    play(player, folder)
