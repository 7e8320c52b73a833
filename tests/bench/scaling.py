#!/usr/bin/python3
"""Check that ten times the nodes or meshes cost at most twelve times the processor time and memory.

Each conversion writes a format and reads it back, so it covers that format's writer and its reader.
"""
from __future__ import annotations

import base64
import json
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/cgscene"
SHAPES = {"wide": 5000, "deep": 5000, "meshes": 2000}


def write_scene(shape: str, count: int, path: Path) -> None:
    """Triangles that all have one name: side by side, in a chain, or each with its own mesh and material."""
    triangle = base64.b64encode(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)).decode()
    meshes = count if shape == "meshes" else 1
    nodes = [{"name": "same", "mesh": i % meshes, "translation": [i % 100, i // 100, 0]} for i in range(count)]
    for i in range(count - 1 if shape == "deep" else 0):
        nodes[i].update(children=[i + 1], translation=[0.01, 0, 0.01])
    path.write_text(json.dumps({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "data:;base64," + triangle, "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "materials": [{"name": "same", "pbrMetallicRoughness": {"roughnessFactor": i / meshes}} for i in range(meshes)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": i}]} for i in range(meshes)],
        "nodes": nodes,
    }))


def cost(source: Path, extension: str) -> tuple[float, float]:
    """Processor seconds and peak kilobytes, the worker's included."""
    usage = source.with_suffix(".usage")
    before = os.times()
    subprocess.run(["time", "-f", "%M", "-o", usage, PROGRAM, "convert", source, source.with_suffix("." + extension)],
                   check=True, capture_output=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return max(seconds, 0.01), float(usage.read_text())


def main() -> int:
    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small.gltf"), Path(scratch, "large.gltf")
        for shape, count in SHAPES.items():
            write_scene(shape, count, small)
            write_scene(shape, 10 * count, large)
            for extension in "glb", "fbx", "dae", "obj", "stl", "ply":
                time, memory = (b / a for a, b in zip(cost(small, extension), cost(large, extension)))
                print(f"{shape:7}{extension:4} time {time:4.1f}x   memory {memory:4.1f}x", flush=True)
                worst = max(worst, time, memory)
    return int(worst > 12)


if __name__ == "__main__":
    sys.exit(main())
