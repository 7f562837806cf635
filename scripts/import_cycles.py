"""Fails if files under src import each other in a cycle. A re-export counts as the file that defines the name."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Name = tuple[str, ...]


def module_of(path: Path) -> Name:
    return tuple(part for part in path.relative_to("src").with_suffix("").parts if part not in ("mod", "lib"))


def expand(tree: str) -> Iterator[str]:
    """`a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`."""
    group = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if group is None:
        yield from filter(None, tree.split(","))
    else:
        flat = ",".join(group[1] + item for item in group[2].split(",") if item)
        yield from expand(tree[: group.start()] + flat + tree[group.end() :])


FILES = {module_of(path): path for path in Path("src").rglob("*.rs") if path != Path("src/main.rs")}
CODE = {module: re.sub(r"//.*", "", path.read_text().split("\n#[cfg(test)]\nmod tests {")[0]) for module, path in FILES.items()}


def paths_in(module: Name, statement: str) -> Iterator[Name]:
    for tree in re.findall(statement, CODE[module], re.MULTILINE):
        for path in expand(re.sub(r"\s+as\s+\w+|\s", "", tree)):
            first, *rest = (part for part in path.split("::") if part != "self")
            if first in ("crate", "super"):
                yield (*(module[:-1] if first == "super" else ()), *rest)
            elif (*module, first) in FILES:
                yield (*module, first, *rest)


def definition(path: Name) -> Name:
    length = max(length for length in range(len(path) + 1) if path[:length] in FILES)
    module, name = path[:length], path[length : length + 1]
    exported = (other for other in paths_in(module, r"^pub(?:\(\w+\))? use ([^;]+);") if other[-1:] == name)
    return next(map(definition, exported), module)


def imports(module: Name) -> set[Name]:
    used = [*paths_in(module, r"^\s*use ([^;]+);"), *paths_in(module, r"(?<!use )\b((?:crate|super)(?:::\w+)+)")]
    return set(map(definition, used)) - {module}


try:
    TopologicalSorter({module: imports(module) for module in FILES}).prepare()
except CycleError as error:
    sys.exit("these files import each other: " + " <- ".join(str(FILES[module]) for module in error.args[1]))
