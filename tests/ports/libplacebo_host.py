"""Runs an mpv export's hook in ffmpeg's libplacebo filter, on Vulkan."""

from pathlib import Path

from tools import NEWER, run


def draw(folder: Path) -> None:
    hook = next(folder.glob("*.hook"))
    flags: list[str | Path] = ["-v", "warning", "-init_hw_device", "vulkan", "-i", folder / "input.png"]
    graph = f"libplacebo=custom_shader_path={hook}:dithering=none"
    run(NEWER, "lavapipe", "ffmpeg", *flags, "-vf", graph, "-update", "1", folder / "drawn.png")
