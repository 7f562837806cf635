"""Exports each case to each target, draws it on an outside host, and compares that with inkpass's picture."""

import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import compiles
import godot_host
import libplacebo_host
import slang_host
import vulkan_host
import webgl_host
import webgpu_host
import wgpu_host
from tools import LEAST_SHARE, TOLERANCE, compare, run

HERE = Path(__file__).resolve().parent
FUNCTION_TARGETS = ["glsl", "hlsl", "wgsl", "essl"]
COLUMNS = ["spirv", "defaults", *FUNCTION_TARGETS, "swiftshader", "webgpu", "slang", "godot", "mpv"]
# Columns that draw a copy of another's export.
COPIES = {"defaults": "spirv", "swiftshader": "essl", "webgpu": "wgsl", "slang": "hlsl"}


def sets(*assignments: str) -> list[str]:
    return [f"--set={assignment}" for assignment in assignments]


def all_cases() -> dict[str, list[str]]:
    """The flags of each case, by name."""
    styles = {path.stem: [f"--style={path.stem}"] for path in sorted((HERE / "../../glsl/styles").glob("*.glsl"))}
    user = [f"--style={HERE / 'styles/hatch.glsl'}"]
    return {
        **styles,
        "cmyk-press": [*styles["cmyk"], *sets("inks=press", "cyan_offset=1.5,-1", "paper=#e8f0ff")],
        "mono-rough": [*styles["mono"], *sets("grain=1", "angle=-117", "shape=ellipse", "space=object", "scale=1.5")],
        "halftone-bare": [*styles["halftone"], *sets("space=uv", "shadow.size=0", "outline.width=0")],
        "user": user,
        "constructs": [f"--style={HERE / 'styles/constructs.glsl'}"],
        "textured": [f"--style={HERE / 'styles/stamped.glsl'}"],
        "halftone-surface": [*styles["halftone"], *sets("space=surface", "outline.width=5", "outline.slip=-2,3")],
        "cmyk-uniforms": [*styles["cmyk"], *sets("inks=press"), "--parameters=uniforms"],
        "riso-uniforms": [*styles["riso"], "--parameters=uniforms"],
        "user-uniforms": [*user, *sets("crossed=false"), "--parameters=uniforms"],
    }


def export_and_draw(inkpass: Path, player: Path, output: Path, case: str, flags: list[str]) -> None:
    """Draws on all hosts but the browser's, which take every case in one run."""
    folder = output / case
    has_modules = "--parameters=uniforms" not in flags
    for target in FUNCTION_TARGETS + (["spirv", "godot", "mpv"] if has_modules else []):
        run(inkpass, "export", *flags, f"--name={case}", f"--target={target}", "-o", folder / target)
    for column, target in COPIES.items():
        if (folder / target).exists():
            shutil.copytree(folder / target, folder / column)
    if has_modules:
        vulkan_host.play(player, folder / "spirv")
        vulkan_host.play_unspecialized(player, folder / "defaults")
        godot_host.draw(folder / "godot")
        libplacebo_host.draw(folder / "mpv")
    vulkan_host.play_example(player, folder / "glsl")
    vulkan_host.play_example(player, folder / "hlsl")
    slang_host.draw(player, folder / "slang")
    wgpu_host.draw(folder / "wgsl")


def draw_all(inkpass: Path, player: Path, output: Path, cases: dict[str, list[str]]) -> None:
    """Two at a time, in processes, since threads cannot share Slang's compiler."""
    folders = {column: [output / case / column for case in cases] for column in COLUMNS}
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(partial(export_and_draw, inkpass, player, output), cases, cases.values()))
        browsers = [
            pool.submit(webgpu_host.draw, folders["webgpu"]),
            # On Mesa, as inkpass is, and again on a second driver.
            pool.submit(webgl_host.draw, folders["essl"], webgl_host.MESA),
            pool.submit(webgl_host.draw, folders["swiftshader"], webgl_host.SWIFTSHADER),
        ]
        for browser in browsers:
            browser.result()


def report(output: Path, cases: list[str]) -> int:
    """Prints a table, and returns how many pictures fall short."""
    print(f"Share of pixels within {TOLERANCE}/255, and the largest difference")
    print(f"{'':16}" + "".join(f"{column:>17}" for column in COLUMNS))
    failures = 0
    for case in cases:
        cells = []
        for folder in (output / case / column for column in COLUMNS):
            if not folder.exists():
                cells.append("-")
                continue
            share, largest = compare(folder / "drawn.png", folder / "expected.png")
            failures += share < LEAST_SHARE
            cells.append(f"{'FAIL ' if share < LEAST_SHARE else ''}{share:.3%} {largest:3}")
        print(f"{case:16}" + "".join(f"{cell:>17}" for cell in cells))
    return failures


def main() -> int:
    inkpass, player, output = (Path(argument).resolve() for argument in sys.argv[1:4])
    known = all_cases()
    cases = sys.argv[4:] or list(known)
    if unknown := set(cases) - set(known):
        print(f"unknown cases {', '.join(unknown)}; there are {', '.join(known)}", file=sys.stderr)
        return 2
    draw_all(inkpass, player, output, {case: known[case] for case in cases})
    failures = report(output, cases)

    print(f"{compiles.library_files(output)} library files compile alone")
    with_constants = [output / case for case in cases if (output / case / "spirv").exists()]
    compiles.headers([folder / "spirv" for folder in with_constants], output)
    print(f"{len(with_constants)} headers compile as C and as C++")
    if unbound := [folder for folder in with_constants if not any((folder / "glsl").glob("t*.png"))]:
        for target in FUNCTION_TARGETS:
            compiles.together(target, [folder / target for folder in unbound], output)
        print(f"{len(unbound)} styles compile in one shader, in each language")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
