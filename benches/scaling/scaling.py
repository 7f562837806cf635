"""Time and peak memory against the size of the input, in each format and for each command: python3 benches/scaling/scaling.py

It writes its own inputs to a temporary folder, and needs NumPy, GNU time and a release build.
"""

import os
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import gltf_files
import numpy
from gltf_files import Faces, Glb, Points, terrain

INKPASS = Path(__file__).resolve().parents[2] / "target" / "release" / "inkpass"


def write_glb(path: Path, points: Points, faces: Faces) -> None:
    Glb(points, faces).write(path)


def write_obj(path: Path, points: Points, faces: Faces) -> None:
    with path.open("w") as file:
        for line, rows in (("v %.6f %.6f %.6f\n", points), ("f %d %d %d\n", faces + 1)):
            for start in range(0, len(rows), 100_000):
                chunk = rows[start : start + 100_000]
                file.write(line * len(chunk) % tuple(chunk.ravel().tolist()))


def write_ply(path: Path, points: Points, faces: Faces) -> None:
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
    records = numpy.zeros(len(faces), [("count", "u1"), ("corners", "<u4", 3)])
    records["count"], records["corners"] = 3, faces
    path.write_bytes(header.encode() + points.tobytes() + records.tobytes())


def write_stl(path: Path, points: Points, faces: Faces) -> None:
    records = numpy.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = points[faces]
    path.write_bytes(bytes(80) + struct.pack("<I", len(faces)) + records.tobytes())


def cost(*arguments: object) -> str:
    """Seconds and peak megabytes. GNU time measures the peak, since a forked child would start at this process's."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", INKPASS, *map(str, arguments)], capture_output=True, text=True, check=False)
    return "refused in " * (done.returncode != 0) + f"{time.perf_counter() - start:.2f} | {int(done.stderr.split()[-1]) * 1024 / 1e6:.0f}"


def row(title: str, decoded: str, model: Path) -> None:
    picture = cost("render", model, "--size", "640x360", "-o", model.with_suffix(".png"))
    print(f"| {title} | {decoded} | {cost('info', model)} | {picture} |", flush=True)
    os.remove(model)


def commands(folder: Path) -> None:
    """The commands that read or write files and need no window, on a small model and picture, and on large ones."""
    columns = []
    for triangles, size in ((20_000, "640x360"), (2_000_000, "3840x2160")):
        write_glb(model := folder / "model.glb", *terrain(triangles))
        picture, report = folder / f"{size}.png", folder / f"{size}.json"
        jobs: dict[str, list[object]] = {
            "info": [model],
            "render": [model, "--size", size, "-o", picture],
            "render --turntable 4": [model, "--size", size, "-o", folder / "turn.png"],
            "bench --frames 1": [model, "--size", size, "--json", report],
            "stats": [model],
            "diff": [picture, picture],
            "compare": [report, report],
            "export --target godot": ["-o", folder / size],
        }
        columns.append([cost(*command.split(), *arguments) for command, arguments in jobs.items()])
    print("| Command | Small, s | MB | Large, s | MB |\n|---|--:|--:|--:|--:|")
    for command, small, large in zip(jobs, *columns):
        print(f"| `{command}` | {small} | {large} |")


def main() -> None:
    print("| Input | Decoded MB | `info` s | MB | `render` s | MB |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write in (("glb", write_glb), ("obj", write_obj), ("ply", write_ply), ("stl", write_stl)):
            for millions in (1, 10):
                points, faces = terrain(millions * 1_000_000)
                write(model := Path(folder) / f"terrain.{suffix}", points, faces)
                row(f"{suffix.upper()}, {millions}M triangles", f"{(2 * points.nbytes + faces.nbytes) / 1e6:.0f}", model)
        for make, usual in (
            (gltf_files.nodes, 10_000),
            (gltf_files.hull_nodes, 100_000),
            (gltf_files.instances, 400_000),
            (gltf_files.images_of_one_file, 400),
            (gltf_files.sparse_targets, 5_000),
            (gltf_files.meshes_of_one_accessor, 1_000),
            (gltf_files.vertices_with_no_data, 10_000_000),
        ):
            for count in (usual, 10 * usual):
                make(count, Path(folder)).write(model := Path(folder) / "model.glb")
                row(f"GLB, {count:,} {make.__name__.replace('_', ' ')}", "", model)
        print()
        commands(Path(folder))


if __name__ == "__main__":
    main()
