#!/usr/bin/python3
"""Write the benchmark scenes as GLB files: make_workloads.py OUT_DIR [--seed N] [--scale X] [--shuffle] [NAME ...]

Each scene carries eight perspective cameras, so every renderer draws the same views.
Needs python3-numpy and python3-pil.
"""
from __future__ import annotations

import argparse
import io
import json
import math
import struct
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np
import numpy.typing as npt
from PIL import Image  # type: ignore[import]

Rng = np.random.Generator
Values = npt.NDArray[Any]
CAMERAS = 8


class Glb:
    """A glTF document under construction."""

    def __init__(self, shuffler: Rng | None) -> None:
        self.shuffler = shuffler
        self.doc: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.blob = bytearray()

    def add(self, kind: str, item: dict[str, Any]) -> int:
        self.doc.setdefault(kind, []).append(item)
        return len(self.doc[kind]) - 1

    def view(self, data: bytes, **more: Any) -> int:
        self.blob += b"\0" * (-len(self.blob) % 4)
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.blob), "byteLength": len(data), **more})
        self.blob += data
        return index

    def attribute(self, values: Values, bounds: bool = False) -> int:
        values = values.astype("<f4")
        accessor = {"bufferView": self.view(values.tobytes(), target=34962), "componentType": 5126,
                    "count": len(values), "type": f"VEC{values.shape[1]}"}
        if bounds:
            accessor.update(min=values.min(0).tolist(), max=values.max(0).tolist())
        return self.add("accessors", accessor)

    def mesh(self, shape: tuple[Values, ...], material: int) -> int:
        positions, normals, uvs, triangles = shape
        if self.shuffler:
            triangles = self.shuffler.permutation(triangles)
        indices = self.add("accessors", {"bufferView": self.view(triangles.astype("<u4").tobytes(), target=34963),
                                         "componentType": 5125, "count": triangles.size, "type": "SCALAR"})
        attributes = {"POSITION": self.attribute(positions, True), "NORMAL": self.attribute(normals)}
        if "baseColorTexture" in self.doc["materials"][material]["pbrMetallicRoughness"]:
            attributes["TEXCOORD_0"] = self.attribute(uvs)
        primitive = {"attributes": attributes, "indices": indices, "material": material}
        return self.add("meshes", {"primitives": [primitive]})

    def material(self, rng: Rng, paint: Callable[[Rng], bytes] | None = None) -> int:
        pbr: dict[str, Any] = {"baseColorFactor": [*rng.uniform(0.3, 0.9, 3).tolist(), 1], "metallicFactor": 0}
        if paint:
            file = paint(rng)
            kind = "image/png" if file.startswith(b"\x89PNG") else "image/jpeg"
            image = self.add("images", {"bufferView": self.view(file), "mimeType": kind})
            pbr["baseColorTexture"] = {"index": self.add("textures", {"source": image})}
        return self.add("materials", {"pbrMetallicRoughness": pbr})

    def node(self, parent: int | None, **fields: Any) -> int:
        index = self.add("nodes", {"name": f"node{len(self.doc.get('nodes', []))}", **fields})
        if parent is None:
            self.doc["scenes"][0]["nodes"].append(index)
        else:
            self.doc["nodes"][parent].setdefault("children", []).append(index)
        return index

    def orbit(self, radius: float, height: float, target_height: float = 0) -> None:
        pitch = -math.atan2(height - target_height, radius)
        for i in range(CAMERAS):
            yaw = 0.3 + 2 * math.pi * i / CAMERAS
            camera = self.add("cameras", {"type": "perspective", "perspective": {
                "yfov": 0.8, "znear": radius / 20, "zfar": radius * 40}})
            sy, cy, sp, cp = math.sin(yaw / 2), math.cos(yaw / 2), math.sin(pitch / 2), math.cos(pitch / 2)
            self.node(None, name=f"view{i}", camera=camera, rotation=[cy * sp, sy * cp, -sy * sp, cy * cp],
                      translation=[radius * math.sin(yaw), height, radius * math.cos(yaw)])

    def write(self, path: Path) -> None:
        self.blob += b"\0" * (-len(self.blob) % 4)
        self.doc["buffers"] = [{"byteLength": len(self.blob)}]
        text = json.dumps(self.doc, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self.blob))
                         + struct.pack("<I4s", len(text), b"JSON") + text
                         + struct.pack("<I4s", len(self.blob), b"BIN\0") + self.blob)


def encoded(pixels: Values, kind: str = "png") -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, compress_level=2, quality=92)
    return file.getvalue()


def smooth(values: Values, size: int) -> Values:
    return np.asarray(Image.fromarray(values).resize((size, size), Image.BILINEAR))


def tiles_png(rng: Rng) -> bytes:
    return encoded(rng.integers(90, 256, (64, 64, 3), dtype=np.uint8).repeat(16, 0).repeat(16, 1))


def leaves_png(rng: Rng) -> bytes:
    """Solid, but for holes with soft rims."""
    cells = rng.integers(90, 256, (64, 64, 4), dtype=np.uint8)
    cells[..., 3] = np.where(cells[..., 3] > 110, 255, 0)
    return encoded(smooth(cells.repeat(4, 0).repeat(4, 1), 1024))


def photo(rng: Rng, size: int, kind: str) -> bytes:
    """Detail at all scales, so that it packs no better than a scanned surface."""
    octaves = ((16, 110), (256, 60), (size // 3, 30))
    pixels = sum(smooth(rng.integers(0, reach, (side, side, 3), dtype=np.uint8), size) for side, reach in octaves)
    return encoded(pixels + rng.integers(20, 25, (size, size, 1), dtype=np.uint8), kind)


def blob(rng: Rng, triangles: float, bumps: float = 0.12) -> tuple[Values, ...]:
    """A closed, bumpy ball of about this many triangles: positions, normals, UVs, indices."""
    rows = max(3, round(math.sqrt(triangles / 4)))
    columns = 2 * rows
    v, u = np.meshgrid(np.linspace(1e-4, 1 - 1e-4, rows + 1), np.linspace(0, 1, columns + 1), indexing="ij")
    ring = np.sin(v * math.pi)
    unit = np.stack([ring * np.sin(u * 2 * math.pi), np.cos(v * math.pi), ring * np.cos(u * 2 * math.pi)], -1)
    radius = np.ones_like(u)
    for octave in range(1, 7):
        radius += bumps / octave * np.sin(unit @ rng.normal(0, 1.9**octave, 3) + rng.uniform(0, 6))
    points = unit * radius[..., None]
    normals = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    a = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    b = a + columns + 1
    indices = np.stack([a, b, b + 1, a, b + 1, a + 1], -1).reshape(-1, 3)
    return points.reshape(-1, 3), normals.reshape(-1, 3), np.stack([u * 2, v], -1).reshape(-1, 2), indices


def spin(rng: Rng) -> list[float]:
    q = rng.normal(size=4)
    return list((q / np.linalg.norm(q)).tolist())


def prop(g: Glb, rng: Rng, scale: float) -> None:
    """One textured game asset that fills the view."""
    g.node(None, mesh=g.mesh(blob(rng, 30e3 * scale), g.material(rng, tiles_png)))
    g.orbit(2.6, 0.6)


def interior(g: Glb, rng: Rng, scale: float, paint: Callable[[Rng], bytes] = tiles_png) -> None:
    """Large textured triangles all around the camera, with overdraw and near-plane clipping."""
    meshes = [g.mesh(blob(rng, 400, 0.05), g.material(rng, paint)) for _ in range(8)]
    for _ in range(round(600 * scale)):
        angle, distance = rng.uniform(0, 2 * math.pi), rng.uniform(5, 40)
        g.node(None, mesh=int(rng.choice(meshes)), rotation=spin(rng), scale=rng.uniform(0.6, 3, 3).tolist(),
               translation=[distance * math.cos(angle), rng.uniform(-8, 8), distance * math.sin(angle)])
    g.orbit(3, 0.2)


def scan(g: Glb, rng: Rng, scale: float) -> None:
    """One mesh whose triangles are smaller than a pixel."""
    g.node(None, mesh=g.mesh(blob(rng, 5e6 * scale), g.material(rng)))
    g.orbit(3.2, 0.8)


def assembly(g: Glb, rng: Rng, scale: float) -> None:
    """Thousands of distinct parts in a deep tree, most of them hidden by others."""
    materials = [g.material(rng) for _ in range(20)]
    groups = [g.node(None)]
    for i in range(round(5000 * scale)):
        if i % 8 == 0:
            parent = int(rng.choice(groups))
            groups.append(g.node(parent, rotation=spin(rng), translation=rng.normal(0, 1, 3).tolist()))
        g.node(groups[-1], mesh=g.mesh(blob(rng, 400), int(rng.choice(materials))),
               translation=rng.normal(0, 0.8, 3).tolist(), scale=rng.uniform(0.1, 0.5, 3).tolist())
    g.orbit(18, 5)


def city(g: Glb, rng: Rng, scale: float) -> None:
    """100,000 instances of 40 meshes, grouped in blocks and districts."""
    meshes = [g.mesh(blob(rng, 100), g.material(rng)) for _ in range(40)]
    side = max(1, round(10 * math.sqrt(scale)))
    for d in range(side * side):
        district = g.node(None, translation=[(d % side - side / 2) * 100, 0, (d // side - side / 2) * 100])
        for b in range(25):
            block = g.node(district, translation=[b % 5 * 20 + 10, 0, b // 5 * 20 + 10])
            for _ in range(40):
                g.node(block, mesh=int(rng.choice(meshes)), translation=[rng.uniform(-9, 9), 0, rng.uniform(-9, 9)],
                       scale=[rng.uniform(0.8, 2), rng.uniform(1, 8), rng.uniform(0.8, 2)])
    g.orbit(70 * side, 30 * side, -10 * side)


def blended(g: Glb, rng: Rng, scale: float, paint: Callable[[Rng], bytes], alpha: float) -> None:
    """The interior, with every material blended and double-sided."""
    interior(g, rng, scale, paint)
    for material in g.doc["materials"]:
        material.update(alphaMode="BLEND", doubleSided=True)
        material["pbrMetallicRoughness"]["baseColorFactor"][3] = alpha


def painted(g: Glb, rng: Rng, scale: float, kind: str) -> None:
    """Two small meshes, each with a 4K texture."""
    size = round(4096 * math.sqrt(scale))
    for x in -1, 1:
        material = g.material(rng, partial(photo, size=size, kind=kind))
        g.node(None, mesh=g.mesh(blob(rng, 5000), material), translation=[x, 0, 0])
    g.orbit(4, 0.6)


SCENES: dict[str, Callable[[Glb, Rng, float], None]] = {
    "prop": prop, "interior": interior, "scan": scan, "assembly": assembly, "city": city,
    "solid": partial(blended, paint=tiles_png, alpha=1), "foliage": partial(blended, paint=leaves_png, alpha=1),
    "glass": partial(blended, paint=tiles_png, alpha=0.5),
    "png": partial(painted, kind="png"), "jpeg": partial(painted, kind="jpeg")}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*", default=list(SCENES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--shuffle", action="store_true")
    args = parser.parse_intermixed_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.names:
        glb = Glb(np.random.default_rng(args.seed) if args.shuffle else None)
        SCENES[name](glb, np.random.default_rng(args.seed), args.scale)
        glb.write(args.out / f"{name}.glb")
