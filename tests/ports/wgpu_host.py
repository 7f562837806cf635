"""Draws an export's example.wgsl with wgpu."""

from functools import cache
from pathlib import Path

import wgpu
from PIL import Image
from wgpu._classes import GPUDevice, GPUShaderModule, GPUTextureView

import wgsl
from tools import rgba

FORMAT = "rgba8unorm"


@cache
def open_device() -> GPUDevice:
    device: GPUDevice = wgpu.gpu.request_adapter_sync().request_device_sync()
    return device


def compile_module(code: str) -> GPUShaderModule:
    return open_device().create_shader_module(code=code)


def texture(path: Path, kind: str) -> GPUTextureView:
    device, image = open_device(), rgba(path)
    size = (*image.size, 1)
    made = device.create_texture(size=size, format=kind, usage="TEXTURE_BINDING|COPY_DST")
    device.queue.write_texture({"texture": made}, image.tobytes(), {"bytes_per_row": 4 * image.width}, size)
    return made.create_view()


def create(resource: wgsl.Resource) -> object:
    device = open_device()
    if resource.kind == "buffer":
        return {"buffer": device.create_buffer_with_data(data=resource.file.read_bytes(), usage="UNIFORM")}
    if resource.kind == "sampler":
        wrap, blend = resource.address_mode, resource.filter
        return device.create_sampler(address_mode_u=wrap, address_mode_v=wrap, mag_filter=blend, min_filter=blend)
    return texture(resource.file, resource.format)


def draw(folder: Path) -> None:
    device = open_device()
    pipeline = device.create_render_pipeline(
        layout="auto",
        vertex={"module": compile_module(wgsl.TRIANGLE)},
        fragment={"module": compile_module((folder / "example.wgsl").read_text()), "targets": [{"format": FORMAT}]},
    )
    resources = wgsl.resources(folder)
    width, height = rgba(folder / "input.png").size
    target = device.create_texture(size=(width, height, 1), format=FORMAT, usage="RENDER_ATTACHMENT|COPY_SRC")
    encoder = device.create_command_encoder()
    attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
    drawing = encoder.begin_render_pass(color_attachments=[attachment])
    drawing.set_pipeline(pipeline)
    for index in {it.group for it in resources}:
        entries = [{"binding": it.binding, "resource": create(it)} for it in resources if it.group == index]
        group = device.create_bind_group(layout=pipeline.get_bind_group_layout(index), entries=entries)
        drawing.set_bind_group(index, group)
    drawing.draw(3)
    drawing.end()
    device.queue.submit([encoder.finish()])
    pixels = device.queue.read_texture({"texture": target}, {"bytes_per_row": 4 * width}, target.size)
    Image.frombytes("RGBA", (width, height), bytes(pixels)).save(folder / "drawn.png")
