"""Draws exports' example.wgsl with WebGPU, in one run of headless Chromium."""

from pathlib import Path

import browser
import wgsl
from tools import rgba

SWIFTSHADER = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]


def contents(resource: wgsl.Resource) -> dict[str, object]:
    if resource.kind == "buffer":
        return {"data": browser.encoded(resource.file)}
    if resource.kind == "sampler":
        return {"filter": resource.filter, "addressMode": resource.address_mode}
    return {"format": resource.format, **browser.picture(resource.file)}


def job(folder: Path) -> browser.Job:
    return {
        "vertex": wgsl.TRIANGLE,
        "fragment": (folder / "example.wgsl").read_text(),
        "size": rgba(folder / "input.png").size,
        "resources": [
            {"group": it.group, "binding": it.binding, "kind": it.kind, **contents(it)} for it in wgsl.resources(folder)
        ],
    }


def draw(folders: list[Path]) -> None:
    browser.draw("webgpu.js", {folder: job(folder) for folder in folders}, SWIFTSHADER)
