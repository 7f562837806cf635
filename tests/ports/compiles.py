"""What must compile with outside compilers, without being drawn."""

from pathlib import Path

import webgl_host
import wgpu_host
from tools import run

LIBRARY = Path(__file__).resolve().parents[2] / "glsl/lib"
VULKAN = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
ES = "#version 300 es\nprecision highp float;\nprecision highp int;\n"


def with_includes(path: Path) -> str:
    lines = path.read_text().splitlines()
    return "\n".join(with_includes(LIBRARY / it.split('"')[1]) if it.startswith("#include") else it for it in lines)


def library_files(scratch: Path) -> int:
    """Each file in glsl/lib alone, as Vulkan GLSL and as GLSL ES 3.00."""
    files = sorted(LIBRARY.glob("*.glsl"))
    shader = scratch / "alone.frag"
    for path in files:
        shader.write_text(f'{VULKAN}#include "{path.name}"\nvoid main() {{}}\n')
        run("glslangValidator", "-V", f"-I{LIBRARY}", shader, "-o", scratch / "alone.spv")
        shader.write_text(f"{ES}{with_includes(path)}\nvoid main() {{}}\n")
        run("glslangValidator", shader)
    return len(files)


def headers(folders: list[Path], scratch: Path) -> None:
    """Each header alone and all together, as C and as C++."""
    lines = [f'#include "{next(folder.glob("*.h")).resolve()}"\n' for folder in folders]
    source = scratch / "headers.c"
    for text in [*lines, "".join(lines)]:
        source.write_text(text)
        for compiler in (["gcc", "-std=c11"], ["g++", "-std=c++11", "-x", "c++"]):
            run(*compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", source)


def together(target: str, folders: list[Path], scratch: Path) -> None:
    """One shader that has, and calls, the style of every folder."""
    files = [next(folder.glob(f"inkpass_*.{target}")) for folder in folders]
    code = "\n".join(path.read_text() for path in files)
    vec = "float" if target == "hlsl" else "vec"
    inputs = f"{vec}3(0.5, 0.5, 0.5), {vec}2(0.5, 0.5)"
    color = f"{vec}4({' + '.join(f'{it.stem}_shade({it.stem}_reference_surface({inputs}))' for it in files)}, 1.0)"
    glsl_main = f"layout(location = 0) out vec4 target;\nvoid main() {{ target = {color}; }}\n"
    shader, module = scratch / f"together-{target}.frag", scratch / "together.spv"
    if target == "wgsl":
        wgpu_host.compile_module(f"{code}@fragment fn main() -> @location(0) vec4<f32> {{ return {color}; }}")
    elif target == "essl":
        webgl_host.link({"all styles together": f"#version 300 es\n{code}{glsl_main}"})
    elif target == "hlsl":
        shader.write_text(f"{code}float4 main() : SV_Target {{ return {color}; }}\n")
        run("glslangValidator", "-V", "-D", "-e", "main", shader, "-o", module)
    else:
        shader.write_text(f"{VULKAN}{code}{glsl_main}")
        run("glslangValidator", "-V", shader, "-o", module)
