"""GLB files that are small, and would be dear to read naively."""

import json
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

Points = NDArray[numpy.float32]
Faces = NDArray[numpy.uint32]


def terrain(triangles: int) -> tuple[Points, Faces]:
    side = int((triangles / 2) ** 0.5) + 1
    z, x = numpy.mgrid[0:side, 0:side].astype(numpy.float32) / side
    points = numpy.stack([x, 0.05 * numpy.sin(20 * x) * numpy.cos(17 * z), z], -1).reshape(-1, 3).astype(numpy.float32)
    at = numpy.arange(side * side, dtype=numpy.uint32).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return points, (at + numpy.array([0, side, side + 1, 0, side + 1, 1], numpy.uint32)).reshape(-1, 3)


class Glb:
    """One node with one mesh. Accessors 0 to 2 are its positions, normals and indices."""

    def __init__(self, points: Points, faces: Faces) -> None:
        self.chunks: list[bytes] = []
        self.length = 0
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": [{"mesh": 0}]}
        normals = numpy.tile(numpy.array([0, 1, 0], numpy.float32), (len(points), 1))
        attributes = {"POSITION": self.accessor(points), "NORMAL": self.accessor(normals)}
        self.primitive: dict[str, Any] = {"attributes": attributes, "indices": self.accessor(faces.reshape(-1, 1))}
        self.json["meshes"] = [{"primitives": [self.primitive]}]

    def add(self, key: str, item: dict[str, Any]) -> int:
        self.json.setdefault(key, []).append(item)
        return len(self.json[key]) - 1

    def view(self, array: NDArray[Any]) -> int:
        self.chunks.append(array.tobytes())
        self.length += array.nbytes
        return self.add("bufferViews", {"buffer": 0, "byteOffset": self.length - array.nbytes, "byteLength": array.nbytes})

    def accessor(self, array: NDArray[Any]) -> int:
        kind, component = ["SCALAR", "VEC2", "VEC3"][array.shape[1] - 1], 5126 if array.dtype == numpy.float32 else 5125
        return self.add("accessors", {"bufferView": self.view(array), "componentType": component, "type": kind, "count": len(array)})

    def write(self, path: Path) -> None:
        text = json.dumps({**self.json, "buffers": [{"byteLength": self.length}]}).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as file:
            file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + self.length, len(text), b"JSON") + text)
            file.write(struct.pack("<I4s", self.length, b"BIN"))
            file.writelines(self.chunks)


def place(at: int) -> list[int]:
    return [at % 300, 0, at // 300]


def nodes(count: int, _: Path) -> Glb:
    glb = Glb(*terrain(8))
    glb.json["nodes"] = [{"mesh": 0, "translation": place(at)} for at in range(count)]
    return glb


def hull_nodes(count: int, folder: Path) -> Glb:
    glb = nodes(count, folder)
    for node in glb.json["nodes"][::2]:
        node["name"] = "tile_inkhull"
    return glb


def instances(count: int, _: Path) -> Glb:
    glb = Glb(*terrain(2))
    z, x = numpy.divmod(numpy.arange(count), int(count**0.5))
    places = glb.accessor(numpy.stack([x, 0 * x, z], -1).astype(numpy.float32))
    glb.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}}
    return glb


def images_of_one_file(count: int, folder: Path) -> Glb:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header, rows = struct.pack(">II5B", 2048, 2048, 8, 0, 0, 0, 0), zlib.compress(bytes(2049 * 2048))
    (folder / "one.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b""))
    points, faces = terrain(2)
    glb = Glb(points, faces)
    glb.primitive["attributes"]["TEXCOORD_0"] = glb.accessor(points[:, ::2])
    for at in range(count):
        texture = {"index": glb.add("textures", {"source": glb.add("images", {"uri": "one.png"})})}
        material = glb.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": texture}})
        mesh = glb.add("meshes", {"primitives": [{**glb.primitive, "material": material}]})
        glb.add("nodes", {"mesh": mesh, "translation": place(at)})
    return glb


def sparse_targets(count: int, _: Path) -> Glb:
    points, faces = terrain(80_000)
    glb = Glb(points, faces)
    values = {"bufferView": glb.view(numpy.ones(3, numpy.float32))}
    for at in range(count):
        indices = {"bufferView": glb.view(numpy.array([at % len(points)], numpy.uint32)), "componentType": 5125}
        sparse = {"count": 1, "indices": indices, "values": values}
        accessor = glb.add("accessors", {"componentType": 5126, "type": "VEC3", "count": len(points), "sparse": sparse})
        glb.primitive.setdefault("targets", []).append({"POSITION": accessor})
    return glb


def meshes_of_one_accessor(count: int, _: Path) -> Glb:
    points, faces = terrain(200 * count)
    glb = Glb(points, faces[:1])
    for own in numpy.array_split(faces, count):
        mesh = glb.add("meshes", {"primitives": [{**glb.primitive, "indices": glb.accessor(own.reshape(-1, 1))}]})
        glb.add("nodes", {"mesh": mesh})
    return glb


def vertices_with_no_data(count: int, _: Path) -> Glb:
    glb = Glb(*terrain(2))
    glb.json["accessors"][0] = {"componentType": 5126, "type": "VEC3", "count": count}
    glb.json["meshes"][0]["primitives"] = [{"attributes": {"POSITION": 0}}]
    return glb
