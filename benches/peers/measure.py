"""Alternates each peer with inkpass on the same view, and prints the ratios as a Markdown table."""

import argparse
import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

HERE = Path(__file__).resolve().parent
TARGET = HERE.parents[1] / "target"
PEERS = TARGET / "peers"
INKPASS = TARGET / "release" / "inkpass"
SOFTWARE = ["--device", "software"]
FOV = 35
INSIDE_FOV = 60
NEWER = [HERE.parents[1] / "scripts" / "newer", "lavapipe"]

Json = dict[str, Any]


def run(*command: object, **environment: str) -> str:
    done = subprocess.run([str(word) for word in command], check=False, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode != 0:
        sys.exit(f"{command[:2]} failed:\n{done.stderr}")
    return done.stdout


def view_of(model: Path) -> Json:
    """The model's bounding sphere fills the height of the picture."""
    bounds = json.loads(run(INKPASS, "info", model, "--json"))["bounds"]
    target = [(low + high) / 2 for low, high in zip(bounds["min"], bounds["max"])]
    radius = math.dist(bounds["min"], bounds["max"]) / 2
    back = (0.5, 0.35, 1.0)
    reach = radius / math.sin(math.radians(FOV / 2)) / math.hypot(*back)
    position = [centre + reach * step for centre, step in zip(target, back)]
    camera = {"fov": FOV, "target": target, "position": position}
    return dict(camera, size=[1920, 1080], centre=target, radius=radius, light=[-1, 2, 1.5], shadow_size=2048)


def settings(view: Json, **more: object) -> list[str]:
    vectors = {"camera.position": view["position"], "camera.target": view["target"], "light.direction": view["light"]}
    plain = {"camera.fov": view["fov"], "msaa": 1, "ground": "false", "shadow.size": view["shadow_size"], "shadow.finest": 0.7, "outline.width": 2}
    # The peers draw a hull and no creases.
    plain["outline.creases"] = 0
    every = {key: ",".join(map(str, vector)) for key, vector in vectors.items()} | plain | more
    return [f"{key}={value}" for key, value in every.items()]


def bench(source: Path, *flags: object) -> Json:
    report = PEERS / "report.json"
    run(INKPASS, "bench", source, *SOFTWARE, "--json", report, *flags)
    return dict(json.loads(report.read_text()))


def peer_frame(script: str, *arguments: object) -> float:
    result = json.loads(run(sys.executable, HERE / script, *arguments, WGPU_BACKEND_TYPE="Vulkan", PYGFX_WGPU_ADAPTER_NAME="llvmpipe"))
    if "llvmpipe" not in result["driver"]:
        sys.exit(f"{script} ran on {result['driver']}, which is not the rasteriser that inkpass is measured on")
    return float(median(result["times"]))


def whole_command(*command: object) -> float:
    start = time.perf_counter()
    run(*command)
    return 1000 * (time.perf_counter() - start)


def row(work: str, peer: str, theirs: float, ours: float) -> None:
    print(f"| {work} | {peer} | {theirs:.1f} | {ours:.1f} | {theirs / ours:.1f}× |", flush=True)


def alternate(work: str, peer: str, rounds: int, theirs: Callable[[], float], ours: Callable[[], float]) -> float:
    pairs = [(theirs(), ours()) for _ in range(rounds)]
    their_time, our_time = (median(times) for times in zip(*pairs))
    row(work, peer, their_time, our_time)
    return their_time / our_time


def against_godot(model: Path, inside: list[str], samples: int, rounds: int) -> float:
    """Both by GPU timestamps on a current lavapipe, with Godot in the faster of its two Vulkan renderers."""
    view = view_of(model) | {"msaa": samples}
    if inside:
        position, target = ([float(number) for number in point.split(",")] for point in inside)
        view |= {"position": position, "target": target, "fov": INSIDE_FOV}
    plain = PEERS / "plain.glb"
    run("node", HERE / "decompress.mjs", PEERS / "node_modules", model, plain)
    project = shutil.copytree(HERE / "godot", PEERS / "godot", dirs_exist_ok=True)

    def godot(method: str) -> float:
        options = ["--path", project, "--rendering-driver", "vulkan", "--rendering-method", method, "--audio-driver", "Dummy"]
        return float(median(json.loads(run(*NEWER, "godot", *options, "-s", "toon.gd", "--", plain, json.dumps(view)).splitlines()[-1])))

    def ours() -> float:
        matched = settings(view, **{"style": "cel", "msaa": samples, "shadow.size": "auto", "shadow.smooth": "false"})
        flags = [word for setting in matched for word in ("--set", setting)]
        report = json.loads(run(*NEWER, INKPASS, "bench", model, *flags, "--frames", 11, "--json", "-"))
        return float(report["runs"][0]["timings"]["frame"]["median_ms"])

    work = f"`cel` frame, `msaa={samples}`, {model.stem}, ms"
    return alternate(work, "Godot toon", rounds, lambda: min(godot("mobile"), godot("forward_plus")), ours)


def against_three(model: Path, style: str, look: str, rounds: int) -> None:
    view = view_of(model)
    flags = [word for setting in settings(view, style=style) for word in ("--set", setting)]
    alternate(
        f"`{style}` frame, {model.stem}, ms",
        f"three.js {look}",
        rounds,
        lambda: peer_frame("three_frames.py", PEERS / "node_modules", model, json.dumps(view), look, 7),
        lambda: bench(model, "--frames", 21, *flags)["runs"][0]["timings"]["wall"]["median_ms"],
    )


def against_pygfx(model: Path, rounds: int) -> None:
    view = view_of(model)
    # pygfx's shadow map is 1024 a side, and it has no outline.
    matched = settings(view, **{"style": "cel", "shadow.size": 1024, "outline.width": 0})
    alternate(
        f"`cel` frame and read-back, {model.stem}, ms",
        "pygfx toon",
        rounds,
        lambda: peer_frame("pygfx_frames.py", model, json.dumps(view), 9),
        lambda: float(run(TARGET / "release" / "examples" / "read_back", model, *matched)),
    )


def against_f3d(model: Path, rounds: int) -> None:
    picture = PEERS / "picture.png"
    alternate(
        f"Start to a `cmyk` PNG, {model.stem}, ms",
        "F3D",
        2 * rounds + 1,
        lambda: whole_command(sys.executable, HERE / "f3d_picture.py", model, picture),
        lambda: whole_command(INKPASS, "render", model, "--style", "cmyk", *SOFTWARE, "-o", picture),
    )


def wrapped_halftone() -> Path:
    """glsl-halftone as a user style, at cmyk's pitch. It takes its aastep from our library."""
    modules = PEERS / "node_modules"
    sources = [(modules / name).read_text() for name in ("glsl-noise/simplex/2d.glsl", "glsl-halftone/index.glsl")]
    entry = "vec3 style(Surface surface, Params params) { return halftone(surface.color, surface.pixel / 1080.0, 180.0); }"
    style = PEERS / "glsl-halftone.glsl"
    style.write_text(re.sub(r"#pragma glslify.*", "", "\n".join([*sources, entry])))
    return style


def against_shader(photo: Path) -> None:
    peer = wrapped_halftone()
    runs = bench(photo, "--size", "1920x1080", "--frames", 101, "--sweep", f"style=unlit,cmyk,{peer}")["runs"]
    floor, ours, theirs = (one["timings"]["main"]["median_ms"] for one in runs)
    row("`cmyk` main pass above `unlit`, photograph, ms", "glsl-halftone", theirs - floor, ours - floor)

    def instructions(style: object) -> float:
        stats = json.loads(run(INKPASS, "stats", "--style", style, "--device", "radv", "--json", RADV_FORCE_FAMILY="navi21"))
        return next(float(it["driver"]["Instructions"]) for it in stats["shaders"] if (it["pass"], it["stage"]) == ("image", "fragment"))

    row("`cmyk` fragment shader, RDNA2 instructions", "glsl-halftone", instructions(peer), instructions("cmyk"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a 16:9 photograph")
    parser.add_argument("models", nargs="+", help="glTF models; the first is also drawn in cmyk")
    parser.add_argument("--only", default="godot,three,halftone,shader,f3d,pygfx")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    only = given.only.split(",")
    print("| Work | Peer | Theirs | inkpass | Ratio |\n|---|---|--:|--:|--:|")
    views = [(Path(file).resolve(), inside) for file, *inside in (model.split("@") for model in given.models)]
    given.models = [model for model, _ in views]
    for samples in (1, 4) if "godot" in only else ():
        ratios = [against_godot(model, inside, samples, given.rounds) for model, inside in views]
        print(f"| Geometric mean, `msaa={samples}` | Godot toon | | | {geometric_mean(ratios):.1f}× |", flush=True)
    for model in given.models if "three" in only else []:
        against_three(model, "cel", "toon", given.rounds)
    if "halftone" in only:
        against_three(given.models[0], "cmyk", "halftone", given.rounds)
    if "shader" in only:
        against_shader(given.photo)
    for model in given.models if "f3d" in only else []:
        against_f3d(model, given.rounds)
    for model in given.models if "pygfx" in only else []:
        against_pygfx(model, given.rounds)


if __name__ == "__main__":
    main()
