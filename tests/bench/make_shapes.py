#!/usr/bin/python3
"""Write scenes that are extreme in one way each, for measure-window and scaling.py: make_shapes.py OUT_DIR [NAME ...]

NAME-1.glb has a usual size, and NAME-10.glb ten times that.
"""
from __future__ import annotations

import argparse
import math
from pathlib import Path
from typing import Any, Callable

import numpy as np

from make_workloads import Glb, Rng, Values, blob, photo, spin


def ball(g: Glb, rng: Rng, triangles: int = 36) -> int:
    return g.mesh(blob(rng, triangles), g.material(rng))


def place(index: int) -> list[int]:
    return [index % 100 * 3, index // 10000 * 3, index // 100 % 100 * 3]


def painted(g: Glb, rng: Rng, image: dict[str, Any]) -> int:
    texture = g.add("textures", {"source": g.add("images", image)})
    return g.mesh(blob(rng, 36), g.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}))


def accessor(g: Glb, values: Values, kind: str) -> int:
    return g.add("accessors", {"bufferView": g.view(values.astype("<f4").tobytes()), "componentType": 5126,
                               "count": len(values), "type": kind})


def wide(g: Glb, rng: Rng, scale: float) -> None:
    """100,000 siblings."""
    mesh, root = ball(g, rng), g.node(None)
    for index in range(round(100_000 * scale)):
        g.node(root, mesh=mesh, translation=place(index))


def deep(g: Glb, rng: Rng, scale: float) -> None:
    """A chain of 100,000."""
    mesh, parent = ball(g, rng), g.node(None)
    for index in range(round(100_000 * scale)):
        parent = g.node(parent, mesh=mesh, translation=[a - b for a, b in zip(place(index + 1), place(index))])


def names(g: Glb, rng: Rng, scale: float) -> None:
    """100,000 nodes of one long name, each with custom properties."""
    mesh, root = ball(g, rng), g.node(None)
    for index in range(round(100_000 * scale)):
        g.node(root, name="Basic Wall: Exterior, brick on block", mesh=mesh, translation=place(index),
               extras={"id": index})


def meshes(g: Glb, rng: Rng, scale: float) -> None:
    """10,000 meshes, each with a material of its own."""
    shape, root = blob(rng, 36), g.node(None)
    for index in range(round(10_000 * scale)):
        g.node(root, mesh=g.mesh(shape, g.material(rng)), translation=place(index))


def field(g: Glb, rng: Rng, scale: float) -> None:
    """1,000 turned instances of 20,000 triangles, which all touch the ground."""
    mesh, root, turn = ball(g, rng, 20_000), g.node(None), spin(rng)
    for index in range(round(1000 * scale)):
        g.node(root, mesh=mesh, translation=place(index), rotation=turn)


def textures(g: Glb, rng: Rng, scale: float) -> None:
    """Two JPEG photographs of 4096 × 4096."""
    jpeg, root = photo(rng, 4096, "jpeg"), g.node(None)
    for index in range(math.ceil(2 * scale)):
        g.node(root, mesh=painted(g, rng, {"bufferView": g.view(jpeg), "mimeType": "image/jpeg"}),
               translation=place(index))


def triangles(g: Glb, rng: Rng, scale: float) -> None:
    """One mesh of a million triangles."""
    g.node(None, mesh=ball(g, rng, round(1e6 * scale)))


def texels(g: Glb, rng: Rng, scale: float) -> None:
    """One PNG photograph of 4096 × 4096."""
    png = photo(rng, round(4096 * math.sqrt(scale)), "png")
    g.node(None, mesh=painted(g, rng, {"bufferView": g.view(png), "mimeType": "image/png"}))


def missing(g: Glb, rng: Rng, scale: float) -> None:
    """1,000 missing textures."""
    root = g.node(None)
    for index in range(round(1000 * scale)):
        g.node(root, mesh=painted(g, rng, {"uri": f"lost/map{index}.png"}), translation=place(index))


def clips(g: Glb, rng: Rng, scale: float) -> None:
    """100 clips, which each move and turn 50 nodes by 300 keys."""
    mesh, root = ball(g, rng), g.node(None)
    nodes = [g.node(root, mesh=mesh, translation=place(index)) for index in range(50)]
    times = accessor(g, np.arange(300) / 30, "SCALAR")
    for _ in range(round(100 * scale)):
        samplers: list[dict[str, Any]] = []
        channels: list[dict[str, Any]] = []
        for node in nodes:
            turns = rng.normal(size=(300, 4))
            for path, values in ("translation", rng.uniform(0, 150, (300, 3))), (
                    "rotation", turns / np.linalg.norm(turns, axis=1, keepdims=True)):
                channels.append({"sampler": len(channels), "target": {"node": node, "path": path}})
                samplers.append({"input": times, "output": accessor(g, values, f"VEC{values.shape[1]}")})
        g.add("animations", {"samplers": samplers, "channels": channels})


SHAPES: dict[str, Callable[[Glb, Rng, float], None]] = {
    f.__name__: f for f in (wide, deep, names, meshes, field, textures, triangles, texels, missing, clips)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*", default=list(SHAPES))
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.names:
        for scale in 1, 10:
            glb = Glb(None)
            SHAPES[name](glb, np.random.default_rng(1), scale)
            glb.write(args.out / f"{name}-{scale}.glb")
