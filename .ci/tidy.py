#!/usr/bin/python3
"""Run clang-tidy on the given sources: tidy.py BUILD_DIR FILE...

Most of its time goes into library headers, so files of one folder are checked together as one translation unit. A group
that does not pass is checked again file by file, and only that verdict counts.
"""
from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = ["clang-tidy-16", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
MOST_IN_GROUP = 12
DEFINITION = re.compile(r"^(?!namespace|using namespace|template|#|//|\s|\})[^(={;\n]*?([\w:]+)\s*[(={;\[]", re.M)


@dataclass
class Group:
    folder: Path
    flags: list[str]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def flags_of(command: str) -> list[str]:
    words = shlex.split(command)
    return [*words[1:words.index("-o")], "-Wno-unknown-warning-option"]


def grouped(build: Path, files: list[Path]) -> list[Group]:
    commands = {Path(entry["file"]).resolve(): entry["command"]
                for entry in json.loads((build / "compile_commands.json").read_text())}
    groups: list[Group] = []
    for file in files:
        text, flags = file.read_text(), flags_of(commands[file])
        names = set(DEFINITION.findall(text))
        # Highway includes its kernels once for each processor, by their file's name.
        folder = file if "foreach_target" in text else file.parent
        fitting = (g for g in groups
                   if (g.folder, g.flags) == (folder, flags) and len(g.files) < MOST_IN_GROUP and not g.names & names)
        group = next(fitting, None)
        if group is None:
            groups.append(group := Group(folder, flags))
        group.files.append(file)
        group.names |= names
    return sorted(groups, key=lambda g: -len(g.files))


def findings(file: Path, flags: list[str], *options: str) -> str:
    done = subprocess.run([*TIDY, *options, str(file), "--", *flags], capture_output=True, text=True, check=False)
    return "" if done.returncode == 0 else f"{file}:\n{done.stdout}{done.stderr}"


def check(group: Group) -> str:
    if len(group.files) > 1:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
            joined.writelines(f'#include "{file}"\n' for file in group.files)
            joined.flush()
            if not findings(Path(joined.name), group.flags, "--checks=-bugprone-suspicious-include"):
                return ""
    return "".join(findings(file, group.flags) for file in group.files)


def main() -> int:
    groups = grouped(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]])
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for report in pool.map(check, groups):
            print(report, end="", flush=True)
            failed |= bool(report)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
