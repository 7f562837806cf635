"""Draws an export's example.wgsl with wgpu."""

from functools import cache
from pathlib import Path

import wgpu
from PIL import Image
from wgpu._classes import GPUDevice, GPUShaderModule, GPUTextureView

from tools import rgba

TRIANGLE = """@vertex fn main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4<f32>(select(-1.0, 3.0, index == 1u), select(-1.0, 3.0, index == 2u), 0.0, 1.0);
}"""
FORMAT = "rgba8unorm"


@cache
def open_device() -> GPUDevice:
    device: GPUDevice = wgpu.gpu.request_adapter_sync().request_device_sync()
    return device


def compile_module(code: str) -> GPUShaderModule:
    return open_device().create_shader_module(code=code)


def texture(path: Path, kind: str = FORMAT) -> GPUTextureView:
    device, image = open_device(), rgba(path)
    size = (*image.size, 1)
    made = device.create_texture(size=size, format=kind, usage="TEXTURE_BINDING|COPY_DST")
    device.queue.write_texture({"texture": made}, image.tobytes(), {"bytes_per_row": 4 * image.width}, size)
    return made.create_view()


def draw(folder: Path) -> None:
    device = open_device()
    pipeline = device.create_render_pipeline(
        layout="auto",
        vertex={"module": compile_module(TRIANGLE)},
        fragment={"module": compile_module((folder / "example.wgsl").read_text()), "targets": [{"format": FORMAT}]},
    )
    inputs: list[object] = [texture(folder / "input.png")]
    if (folder / "uniforms.bin").exists():
        uniforms = device.create_buffer_with_data(data=(folder / "uniforms.bin").read_bytes(), usage="UNIFORM")
        inputs.append({"buffer": uniforms})
    bound = [dict(enumerate(inputs)), {}]
    if (folder / "table.png").exists():
        bound[1] |= {0: texture(folder / "table.png"), 1: device.create_sampler()}
    for index, path in enumerate(sorted(folder.glob("texture_*.png"))):
        repeating = device.create_sampler(
            address_mode_u="repeat", address_mode_v="repeat", mag_filter="linear", min_filter="linear"
        )
        bound[1] |= {2 + 2 * index: texture(path, f"{FORMAT}-srgb"), 3 + 2 * index: repeating}

    width, height = rgba(folder / "input.png").size
    target = device.create_texture(size=(width, height, 1), format=FORMAT, usage="RENDER_ATTACHMENT|COPY_SRC")
    encoder = device.create_command_encoder()
    attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
    drawing = encoder.begin_render_pass(color_attachments=[attachment])
    drawing.set_pipeline(pipeline)
    for index, resources in enumerate(filter(None, bound)):
        entries = [{"binding": binding, "resource": resource} for binding, resource in resources.items()]
        group = device.create_bind_group(layout=pipeline.get_bind_group_layout(index), entries=entries)
        drawing.set_bind_group(index, group)
    drawing.draw(3)
    drawing.end()
    device.queue.submit([encoder.finish()])
    pixels = device.queue.read_texture({"texture": target}, {"bytes_per_row": 4 * width}, target.size)
    Image.frombytes("RGBA", (width, height), bytes(pixels)).save(folder / "drawn.png")
