"""Checks that each crate's folders import in one direction. It prints each fault, and fails if there is one."""

import sys
from collections.abc import Iterator
from pathlib import Path

from rust_source import Crate, Import, Segments

# A folder may import only from those before it.
FOLDERS = {
    "core/src/lib.rs": "descriptor env scalar text matrix build ops solvers io fuzzing",
    "std-ext/src/lib.rs": "runtime matrix analysis build ops solvers io interop",
    "gpu-ext/src/lib.rs": "sys compile runtime analysis ops solvers",
    "cli/src/main.rs": "process terminal input compute output commands",
}
# The crate's error type may name any folder, and any folder may name it.
ERROR_FILES = {"lib.rs": "error.rs", "main.rs": "failure.rs"}


def loose_files(root: Path, order: list[str]) -> Iterator[str]:
    error_file = ERROR_FILES[root.name]
    for path in sorted(root.parent.iterdir()):
        if not path.is_dir():
            if path.name not in (root.name, error_file):
                yield f"{path}: a crate's root holds only {root.name}, {error_file} and folders"
        elif path.name not in order and any(path.rglob("*.rs")):
            yield f"{path}: this folder has no place in the order of {Path(__file__).name}"


def wrong_way(imports: list[Import], order: list[str]) -> Iterator[str]:
    rank: dict[Segments, int] = {(folder,): number for number, folder in enumerate(order)}
    for source, target, place in imports:
        if source[:1] in rank and rank.get(target[:1], 0) > rank[source[:1]]:
            yield f"{place}: {source[0]} imports {'::'.join(target)}, which comes after it"


def between_siblings(imports: list[Import]) -> Iterator[Import]:
    """The imports from one module directly inside a folder to another, cut to those two modules."""
    for source, target, place in imports:
        if len(source) > 1 and len(target) > 1 and source[0] == target[0] and source[1] != target[1]:
            yield Import(source[:2], target[:2], place)


def circles(imports: list[Import]) -> Iterator[str]:
    edges = {(source, target): place for source, target, place in reversed(list(between_siblings(imports)))}
    for (source, target), place in sorted(edges.items()):
        reached = [target]
        for module in reached:
            reached += [end for start, end in edges if start == module and end not in reached]
        if source in reached:
            yield f"{place}: {'::'.join(source)} imports {target[1]}, which leads back to it"


def command_faults(crate: Crate, imports: list[Import]) -> Iterator[str]:
    for source, target, place in between_siblings(imports):
        if source[0] == "commands":
            yield f"{place}: the command {source[1]} imports the command {target[1]}"
    for module in crate.modules.values():
        for path, line in module.mentions:
            if "internal" in path:
                yield f"{module.file}:{line}: the command line may use only public API, not `internal`"


def faults(root: Path, order: list[str]) -> list[str]:
    crate = Crate(root)
    imports = list(crate.imports())
    found = [*loose_files(root, order), *wrong_way(imports, order), *circles(imports)]
    if root.name == "main.rs":
        found += command_faults(crate, imports)
    return list(dict.fromkeys(found))


if __name__ == "__main__":
    found = [fault for root, order in FOLDERS.items() for fault in faults(Path(root), order.split())]
    sys.exit("\n".join(found) or None)
