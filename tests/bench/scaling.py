#!/usr/bin/python3
"""Check that ten times the input costs at most twelve times the processor time and memory.

Each conversion writes a format and reads it back, so it covers that format's writer and its reader.
"""
from __future__ import annotations

import argparse
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

import numpy as np

from make_workloads import Glb, Rng, blob, spin, tiles_png

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/cgscene"
JOBS = ["check", "info", "render", "glb", "gltf", "fbx", "dae", "obj", "stl", "ply", "diff"]


def wide(g: Glb, rng: Rng, scale: int) -> None:
    """Siblings that all have one name."""
    mesh, root = g.mesh(blob(rng, 1), g.material(rng)), g.node(None)
    for i in range(2000 * scale):
        g.node(root, name="same", mesh=mesh, translation=[i % 100, i // 100, 0])


def deep(g: Glb, rng: Rng, scale: int) -> None:
    mesh, node = g.mesh(blob(rng, 1), g.material(rng)), None
    for _ in range(2000 * scale):
        node = g.node(node, name="same", mesh=mesh, translation=[0.01, 0, 0.01])


def meshes(g: Glb, rng: Rng, scale: int) -> None:
    """Each node with its own mesh and material."""
    shape = blob(rng, 1)
    for i in range(1000 * scale):
        g.node(None, name="same", mesh=g.mesh(shape, g.material(rng)), translation=[i % 100, i // 100, 0])


def triangles(g: Glb, rng: Rng, scale: int) -> None:
    g.node(None, mesh=g.mesh(blob(rng, 200e3 * scale), g.material(rng)))


def textures(g: Glb, rng: Rng, scale: int) -> None:
    for i in range(20 * scale):
        g.node(None, mesh=g.mesh(blob(rng, 1), g.material(rng, textured=True)), translation=[i % 10, i // 10, 0])


def texels(g: Glb, rng: Rng, scale: int) -> None:
    """One large texture."""
    g.node(None, mesh=g.mesh(blob(rng, 100), g.material(rng, textured=True)))
    g.doc["images"][0]["bufferView"] = g.view(tiles_png(rng, 16 * round(160 * math.sqrt(scale))))


def keys(g: Glb, rng: Rng, scale: int) -> None:
    """Fifty nodes that turn and move, with a key in every frame."""
    def accessor(values: np.typing.NDArray[np.float64], kind: str) -> int:
        view = g.view(values.astype("<f4").tobytes())
        return g.add("accessors", {"bufferView": view, "componentType": 5126, "count": len(values), "type": kind})

    count, mesh = 1000 * scale, g.mesh(blob(rng, 1), g.material(rng))
    times = accessor(np.arange(count) / 30, "SCALAR")
    clip = g.doc["animations"] = [{"samplers": [], "channels": []}]
    for _ in range(50):
        node = g.node(None, mesh=mesh)
        turns = spin(rng) + rng.normal(0, 0.01, (count, 4)).cumsum(0)
        for path, output in (("rotation", accessor(turns / np.linalg.norm(turns, axis=1, keepdims=True), "VEC4")),
                             ("translation", accessor(rng.normal(0, 0.1, (count, 3)).cumsum(0), "VEC3"))):
            clip[0]["channels"].append({"sampler": len(clip[0]["samplers"]), "target": {"node": node, "path": path}})
            clip[0]["samplers"].append({"input": times, "output": output})


SHAPES: dict[str, Callable[[Glb, Rng, int], None]] = {
    f.__name__: f for f in (wide, deep, meshes, triangles, textures, texels, keys)}


def cost(program: Path, source: Path, job: str) -> tuple[float, float]:
    """Processor seconds and peak megabytes, the worker's included."""
    folder = source.parent
    words: dict[str, list[str | Path]] = {
        "check": ["check", source], "info": ["info", "--json", source],
        "render": ["render", source, "--time", "1", "-o", folder / "picture.png"],
        "diff": ["diff", source, folder / "out.fbx"]}
    before = os.times()
    subprocess.run(["time", "-f", "%M", "-o", folder / "usage", program,
                    *words.get(job, ["convert", source, folder / f"out.{job}"])], check=True, capture_output=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return max(seconds, 0.01), float((folder / "usage").read_text()) / 1000


def costs(program: Path, shape: str, scale: int, seed: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        source, glb = Path(scratch, "scene.glb"), Glb(None)
        SHAPES[shape](glb, np.random.default_rng(seed), scale)
        glb.write(source)
        return [cost(program, source, job) for job in JOBS]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    args = parser.parse_args()
    worst = 0.0
    for shape in args.shapes:
        for job, small, large in zip(JOBS, *(costs(args.program, shape, scale, args.seed) for scale in (1, 10))):
            time, memory = large[0] / small[0], large[1] / small[1]
            print(f"{shape:10}{job:7}{large[0]:6.2f} s {time:5.1f}x {large[1]:6.0f} MB {memory:5.1f}x", flush=True)
            worst = max(worst, time, memory)
    return int(worst > 12)


if __name__ == "__main__":
    sys.exit(main())
