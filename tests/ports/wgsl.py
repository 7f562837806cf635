"""What both WGSL hosts need to know of an export's example.wgsl."""

import re
from dataclasses import dataclass
from pathlib import Path

TRIANGLE = """@vertex fn main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4<f32>(select(-1.0, 3.0, index == 1u), select(-1.0, 3.0, index == 2u), 0.0, 1.0);
}"""
DECLARATION = re.compile(r"@group\((\d+)\)\s*@binding\((\d+)\)\s*var\s*(<uniform>)?\s*(\w+)\s*:\s*(\w+)")


@dataclass
class Resource:
    group: int
    binding: int
    kind: str  # buffer, texture or sampler
    file: Path  # for a sampler, its texture's

    @property
    def format(self) -> str:
        return "rgba8unorm-srgb" if self.file.name.startswith("texture_") else "rgba8unorm"

    @property
    def filter(self) -> str:
        return "linear" if self.file.name.startswith("texture_") else "nearest"

    @property
    def address_mode(self) -> str:
        return "repeat" if self.file.name.startswith("texture_") else "clamp-to-edge"


def names_reached(code: str) -> set[str]:
    """Every name in `main` and in the functions that it calls, however indirectly."""
    functions = re.findall(r"\bfn\s+(\w+)(.*?)(?=\bfn\s|@group|\Z)", code, re.DOTALL)
    names_in = {name: re.findall(r"\w+", text) for name, text in functions}
    reached, waiting = set(), ["main"]
    while waiting:
        reached.add(name := waiting.pop())
        waiting += names_in.pop(name, [])
    return reached


def resources(folder: Path) -> list[Resource]:
    """Only those in use: an automatic layout leaves out the rest, and refuses a bind group that has them."""
    code = re.sub(r"//.*", "", (folder / "example.wgsl").read_text())
    used = names_reached(code)
    # Each of these has two bindings, for itself and its sampler.
    of_style = [folder / "table.png", *sorted(folder.glob("texture_*.png"))]
    found = []
    for group, binding, is_uniform, name, type_name in DECLARATION.findall(code):
        if name not in used:
            continue
        if is_uniform:
            kind, file = "buffer", folder / "uniforms.bin"
        elif name == "input_texture":
            kind, file = "texture", folder / "input.png"
        else:
            kind, file = "sampler" if type_name == "sampler" else "texture", of_style[int(binding) // 2]
        found.append(Resource(int(group), int(binding), kind, file))
    return found
