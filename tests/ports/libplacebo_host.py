"""Runs an mpv export's hook in ffmpeg's libplacebo filter, on Vulkan."""

from pathlib import Path

from tools import NEWER, run


def draw(folder: Path) -> None:
    hook = next(folder.glob("*.hook"))
    flags: list[str | Path] = ["-v", "warning", "-init_hw_device", "vulkan", "-i", folder / "input.png"]
    # By way of YUV, as a video is.
    to_video = f"libplacebo=custom_shader_path={hook}:dithering=none:format=yuv444p16:colorspace=bt709"
    graph = f"{to_video},libplacebo=dithering=none:format=rgba:colorspace=gbr"
    run(NEWER, "lavapipe", "ffmpeg", *flags, "-vf", graph, "-update", "1", folder / "drawn.png")
