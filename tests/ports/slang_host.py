"""Compiles an export's example.hlsl to SPIR-V with Slang, and draws that in examples/vulkan."""

import os
from ctypes import CDLL, byref, c_char_p, c_size_t, c_void_p, string_at
from functools import cache
from importlib.metadata import files
from pathlib import Path

import vulkan_host

# The library writes no file, but only with -o does it keep code for the entry point.
OPTIONS = ["-entry", "main", "-stage", "fragment", "-target", "spirv", "-profile", "spirv_1_3", "-o", "unwritten.spv"]
# Each register's number becomes its binding, as in glslang.
BINDINGS = [word for kind in "tsb" for word in (f"-fvk-{kind}-shift", "0", "0")]


@cache
def open_slang() -> tuple[CDLL, c_void_p]:
    """slangpy has no slangc, and compiles only for a device of its own. The library in it takes slangc's arguments."""
    # Older spirv-val refuses a module that names Slang as its language.
    os.environ["SLANG_USE_SPV_SOURCE_LANGUAGE_UNKNOWN"] = "1"
    slang = CDLL(next(str(it.locate()) for it in files("slangpy") or [] if "slang-compiler" in it.name))
    slang.spCreateSession.restype = slang.spCreateCompileRequest.restype = slang.spGetEntryPointCode.restype = c_void_p
    slang.spGetDiagnosticOutput.restype = c_char_p
    return slang, c_void_p(slang.spCreateSession(None))


def compile_shader(source: Path) -> bytes:
    slang, compiler = open_slang()
    request = c_void_p(slang.spCreateCompileRequest(compiler))
    words = [word.encode() for word in (str(source), *OPTIONS, *BINDINGS)]
    try:
        refused = slang.spProcessCommandLineArguments(request, (c_char_p * len(words))(*words), len(words)) < 0
        failed = refused or slang.spCompile(request) < 0
        messages = slang.spGetDiagnosticOutput(request).decode()
        if failed or messages:
            raise RuntimeError(f"Slang did not compile {source}:\n{messages}")

        size = c_size_t()
        code = slang.spGetEntryPointCode(request, 0, byref(size))
        return string_at(code, size.value)
    finally:
        slang.spDestroyCompileRequest(request)


def draw(player: Path, folder: Path) -> None:
    (folder / "example.spv").write_bytes(compile_shader(folder / "example.hlsl"))
    vulkan_host.play_compiled_example(player, folder)
