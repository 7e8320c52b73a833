#!/usr/bin/python3
"""Check that ten times the input costs at most twelve times the processor time and memory.

Each conversion writes a format and reads it back, so it covers that format's writer and its reader.
The shape "field" runs only if it is named, since its flat exports take gigabytes.
"""
from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from make_shapes import SHAPES
from make_workloads import Glb

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/cgscene"
JOBS = ["check", "info", "render", "glb", "gltf", "fbx", "dae", "obj", "stl", "ply", "diff"]


def cost(program: Path, source: Path, job: str) -> tuple[float, float]:
    """Processor seconds and peak megabytes, the worker's included."""
    folder = source.parent
    words: dict[str, list[str | Path]] = {
        "check": ["check", source], "info": ["info", "--json", source],
        "render": ["render", source, "--time", "1", "-o", folder / "picture.png"],
        "diff": ["diff", folder / "out.glb", folder / "out.fbx"]}
    convert: list[str | Path] = ["convert", source, folder / f"out.{job}", "--drop-missing-textures"]
    before = os.times()
    subprocess.run(["time", "-f", "%M", "-o", folder / "usage", program,
                    *words.get(job, convert)], check=True, capture_output=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return max(seconds, 0.01), float((folder / "usage").read_text()) / 1000


def costs(program: Path, shape: str, scale: float, seed: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        source, glb = Path(scratch, "scene.glb"), Glb(None)
        SHAPES[shape](glb, np.random.default_rng(seed), scale)
        glb.write(source)
        return [cost(program, source, job) for job in JOBS]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=[name for name in SHAPES if name != "field"])
    parser.add_argument("--scale", type=float, default=1, help="of the larger scene; 1 is a usual size")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    args = parser.parse_args()
    worst, scales = 0.0, (args.scale / 10, args.scale)
    for shape in args.shapes:
        for job, small, large in zip(JOBS, *(costs(args.program, shape, scale, args.seed) for scale in scales)):
            time, memory = large[0] / small[0], large[1] / small[1]
            print(f"{shape:10}{job:7}{large[0]:6.2f} s {time:5.1f}x {large[1]:6.0f} MB {memory:5.1f}x", flush=True)
            worst = max(worst, time, memory)
    return int(worst > 12)


if __name__ == "__main__":
    sys.exit(main())
