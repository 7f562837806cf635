"""Running programs and comparing pictures."""

import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

TOLERANCE = 2
LEAST_SHARE = 0.999
NEWER = Path(__file__).resolve().parents[2] / "scripts/newer"
TIME_LIMIT = 600


def run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    """Returns a command's output, and raises with it if the command fails."""
    done = subprocess.run(
        command, capture_output=True, text=True, check=False, timeout=TIME_LIMIT, env=os.environ | (env or {})
    )
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def rgba(path: Path) -> Image.Image:
    return Image.open(path).convert("RGBA")


def compare(picture: Path, expected: Path) -> tuple[float, int]:
    """The share of pixels whose every channel is within the tolerance, and the largest difference."""
    ours, theirs = (np.asarray(rgba(path), dtype=np.int16)[..., :3] for path in (picture, expected))
    if len(np.unique(theirs)) < 16:
        raise RuntimeError(f"{expected} is too plain to prove anything")
    difference = np.abs(ours - theirs).max(axis=2)
    return float((difference <= TOLERANCE).mean()), int(difference.max())
