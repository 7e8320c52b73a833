#!/usr/bin/env python3
"""Export scenes, import them in Blender, and check that every object is there by name and within 1 mm.

Without files it checks the room case as FBX and GLB, and as FBX a skinned and morphed character and the sample scene
in motion.
Needs Debian's blender and python3-numpy.
"""
from __future__ import annotations

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Iterator

from product import ROOT, Json, argument_parser, errors, run

TOLERANCE = 0.001
CASES = ROOT / "tests/cases/formats"
Pose = tuple[Path, float | None]
DEFAULT_CHECKS: list[tuple[Path, float | None, str]] = [
    *((CASES / "blender-room" / name, None, to) for name in ("room.glb", "room_zup.fbx") for to in ("fbx", "glb")),
    *((CASES / "blender-character/character.glb", time, "fbx") for time in (0.0, 0.3, 0.5416667)),
    (ROOT / "samples/windmill.glb", 0.7, "fbx"),
]


def measure_in_blender(poses: list[Pose], scratch: Path) -> list[Json]:
    jobs, results = scratch / "jobs.json", scratch / "results.json"
    jobs.write_text(json.dumps([(str(file), time) for file, time in poses]))
    blender = shutil.which("blender") or sys.exit("Install the package blender.")
    # Debian's Blender takes its libraries from the first Python on the path, which must be the system's.
    environment = {**os.environ, "PATH": os.path.dirname(blender) + os.pathsep + os.environ["PATH"]}
    done = subprocess.run([blender, "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                           Path(__file__).with_name("blender_measure.py"), "--", jobs, results],
                          env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"Blender failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return list(json.loads(results.read_text()))


def drift(node: Json, seen: Json) -> float:
    """Of what the node draws, else of its origin; for a camera or light, also of the point a metre behind it."""
    if node["tight_box"]:
        wanted = node["tight_box"]["min"] + node["tight_box"]["max"]
        return float(max(abs(a - b) for a, b in zip(wanted, seen["box"]))) if "box" in seen else math.inf
    moved = math.dist(node["world"][3:12:4], seen["origin"])
    if "backward" in seen:
        axes = [[x / math.hypot(*axis) for x in axis] for axis in (node["world"][2:12:4], seen["backward"])]
        return max(moved, math.dist(axes[0], axes[1]))
    return moved


def faults(source: Json, seen: Json) -> Iterator[str]:
    counts = Counter(node["name"] for node in source["nodes"])
    # Blender renames objects that have no name, or the same one.
    nodes = [node for node in source["nodes"] if node["name"] and counts[node["name"]] == 1]
    if not nodes:
        yield "no node has a name of its own to be found by"
    for node in nodes:
        if node["name"] not in seen["objects"]:
            yield f"{node['name']} is missing"
        elif not (distance := drift(node, seen["objects"][node["name"]])) <= TOLERANCE:
            yield f"{node['name']} is off by {distance * 1000:.1f} mm"
    if source["textures"]["found"] > 0 and seen["textures"] == 0:
        yield "the textures are missing"


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--time", type=float, help="pose the files at this time, in seconds")
    parser.add_argument("--animation", help="where several clips move one object: the first, which Blender plays")
    parser.add_argument("--to", nargs="+", choices=["fbx", "glb"], default=["fbx", "glb"])
    args = parser.parse_args()
    checks = [(file, args.time, extension) for file in args.files for extension in args.to] or DEFAULT_CHECKS

    with tempfile.TemporaryDirectory() as folder:
        exports: list[Pose] = []
        for number, (file, time, extension) in enumerate(checks):
            exports.append((Path(folder, f"{number}.{extension}"), time))
            for error in errors(run(args.cgscene, "convert", file, exports[-1][0], "--drop-missing-textures")):
                raise SystemExit(f"{file}: {error['message']}")
        results = measure_in_blender(exports, Path(folder))

    failed = 0
    for (file, time, extension), seen in zip(checks, results):
        clip = ["--animation", args.animation] if args.animation else []
        source = run(args.cgscene, "info", file, *([] if time is None else ["--time", time, *clip]))
        found = list(faults(source, seen))
        verdict = "; ".join(found[:5]) or f"{len(source['nodes'])} objects in place"
        print(f"{file.name}{'' if time is None else f' at {time} s'} as {extension}: {verdict}")
        failed += bool(found)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
