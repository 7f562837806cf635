"""Draws exports' example.frag with WebGL 2, in one run of headless Chromium."""

import html
import json
import os
import re
import tempfile
from base64 import b64decode, b64encode
from pathlib import Path

from tools import rgba, run

MESA = ["--use-angle=gles-egl", "--enable-gpu", "--ignore-gpu-blocklist"]
SWIFTSHADER = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
FLAGS = [
    "--headless",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def job(folder: Path) -> dict[str, object]:
    images = {f"{it.stem}_texture": rgba(it) for it in (folder / "input.png", folder / "table.png") if it.exists()}
    images |= {it.stem: rgba(it) for it in folder.glob("texture_*.png")}
    uniforms = folder / "uniforms.bin"
    return {
        "name": str(folder),
        "shader": (folder / "example.frag").read_text(),
        "textures": [
            {"name": name, "size": image.size, "pixels": b64encode(image.tobytes()).decode()}
            for name, image in images.items()
        ],
        "uniforms": b64encode(uniforms.read_bytes()).decode() if uniforms.exists() else None,
    }


def run_jobs(jobs: list[dict[str, object]], driver: list[str]) -> list[dict[str, str]]:
    script = Path(__file__).with_name("webgl.js").resolve()
    # Chromium will not start as root with its sandbox on.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch, "jobs.js").write_text(f"const jobs = {json.dumps(jobs)};")
        page = Path(scratch, "page.html")
        page.write_text(f'<body><script src="jobs.js"></script><script src="{script.as_uri()}"></script>')
        browser = os.environ.get("CHROMIUM", "chromium")
        dom = run(browser, *FLAGS, *driver, *as_root, f"--user-data-dir={scratch}/profile", "--dump-dom", page.as_uri())
    body = re.search(r"<body>(\[.*\])\s*</body>", dom, re.DOTALL)
    if not body:
        raise RuntimeError(f"the page gave no results: {dom[:500]}")
    results: list[dict[str, str]] = json.loads(html.unescape(body[1]))
    if errors := [result["error"] for result in results if "error" in result]:
        raise RuntimeError("\n".join(errors))
    return results


def draw(folders: list[Path], driver: list[str]) -> None:
    for folder, result in zip(folders, run_jobs([job(folder) for folder in folders], driver), strict=True):
        (folder / "drawn.png").write_bytes(b64decode(result["png"]))


def link(shaders: dict[str, str]) -> None:
    run_jobs([{"name": name, "shader": shader, "textures": []} for name, shader in shaders.items()], MESA)
