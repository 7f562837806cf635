"""Draws exports' example.frag with WebGL 2, in one run of headless Chromium."""

from pathlib import Path

import browser

MESA = ["--use-angle=gles-egl", "--enable-gpu", "--ignore-gpu-blocklist"]
SWIFTSHADER = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


def job(folder: Path) -> browser.Job:
    images = {f"{it.stem}_texture": it for it in (folder / "input.png", folder / "table.png") if it.exists()}
    images |= {it.stem: it for it in folder.glob("texture_*.png")}
    uniforms = folder / "uniforms.bin"
    return {
        "shader": (folder / "example.frag").read_text(),
        "textures": [{"name": name, **browser.picture(path)} for name, path in images.items()],
        "uniforms": browser.encoded(uniforms) if uniforms.exists() else None,
    }


def draw(folders: list[Path], driver: list[str]) -> None:
    browser.draw("webgl.js", {folder: job(folder) for folder in folders}, driver)


def link(shaders: dict[str, str]) -> None:
    jobs: list[browser.Job] = [{"name": name, "shader": shader, "textures": []} for name, shader in shaders.items()]
    browser.run_jobs("webgl.js", jobs, MESA)
