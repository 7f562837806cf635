"""Time and peak memory against the size of the input, in each format: python3 benches/scaling.py

It writes its own inputs to a temporary folder, and needs NumPy, GNU time and a release build.
"""

import json
import os
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import numpy
from numpy.typing import NDArray

INKPASS = Path(__file__).resolve().parents[1] / "target" / "release" / "inkpass"
Points = NDArray[numpy.float32]
Faces = NDArray[numpy.uint32]


def terrain(triangles: int) -> tuple[Points, Faces]:
    side = int((triangles / 2) ** 0.5) + 1
    z, x = numpy.mgrid[0:side, 0:side].astype(numpy.float32) / side
    points = numpy.stack([x, 0.05 * numpy.sin(20 * x) * numpy.cos(17 * z), z], -1).reshape(-1, 3).astype(numpy.float32)
    at = numpy.arange(side * side, dtype=numpy.uint32).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return points, (at + numpy.array([0, side, side + 1, 0, side + 1, 1], numpy.uint32)).reshape(-1, 3)


def write_glb(path: Path, points: Points, faces: Faces, nodes: int = 1) -> None:
    arrays = [points, numpy.tile(numpy.array([0, 1, 0], numpy.float32), (len(points), 1)), faces]
    starts = numpy.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    kinds = [(5126, "VEC3", len(points)), (5126, "VEC3", len(points)), (5125, "SCALAR", faces.size)]
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "translation": [at % 300, 0, at // 300]} for at in range(nodes)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "accessors": [dict(bufferView=at, componentType=part, type=kind, count=n) for at, (part, kind, n) in enumerate(kinds)],
        "bufferViews": [dict(buffer=0, byteOffset=start, byteLength=it.nbytes) for start, it in zip(starts, arrays)],
        "buffers": [{"byteLength": starts[-1]}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    with path.open("wb") as file:
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + starts[-1], len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", starts[-1], b"BIN"))
        file.writelines(array.tobytes() for array in arrays)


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
    done = subprocess.run(["time", "-f", "%M", INKPASS, *map(str, arguments)], capture_output=True, text=True, check=True)
    return f"{time.perf_counter() - start:.2f} | {int(done.stderr.split()[-1]) * 1024 / 1e6:.0f}"


def row(title: str, decoded: str, model: Path) -> None:
    picture = cost("render", model, "--size", "640x360", "-o", model.with_suffix(".png"))
    print(f"| {title} | {decoded} | {cost('info', model)} | {picture} |", flush=True)
    os.remove(model)


def main() -> None:
    print("| Input | Decoded MB | `info` s | MB | `render` s | MB |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write in (("glb", write_glb), ("obj", write_obj), ("ply", write_ply), ("stl", write_stl)):
            for millions in (1, 10):
                points, faces = terrain(millions * 1_000_000)
                write(model := Path(folder) / f"terrain.{suffix}", points, faces)
                row(f"{suffix.upper()}, {millions}M triangles", f"{(2 * points.nbytes + faces.nbytes) / 1e6:.0f}", model)
        for nodes in (1_000, 10_000, 100_000):
            write_glb(model := Path(folder) / "nodes.glb", *terrain(8), nodes)
            row(f"GLB, {nodes:,} nodes", "", model)


if __name__ == "__main__":
    main()
