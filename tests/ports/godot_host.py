"""Runs a Godot export's own check, on Vulkan."""

import subprocess
from pathlib import Path

from tools import NEWER


def draw(folder: Path) -> None:
    flags = ["--rendering-driver", "vulkan", "--audio-driver", "Dummy", "--path", str(folder), "-s", "check.gd"]
    command = ["xvfb-run", "--auto-servernum", str(NEWER), "lavapipe", "godot", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=300)
    # Godot carries on after a script or a shader fails to compile.
    if done.returncode != 0 or "ERROR" in done.stderr:
        raise RuntimeError(f"{folder}:\n{done.stdout}{done.stderr}")
    (folder / "got.png").rename(folder / "drawn.png")
