"""Collects nodes, meshes, materials and one clip, and writes them as a GLB."""

import io
import json
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt
from PIL import Image  # type: ignore[import]

from shapes import Floats, Shape, Triple, linear_map, quaternion

COMPONENT_TYPES = {"float32": 5126, "uint16": 5123, "uint8": 5121}
VERTICES, INDICES = 34962, 34963


def linear(color: str) -> list[float]:
    """Linear RGB from "#rrggbb"."""
    return [round(((value / 255 + 0.055) / 1.055) ** 2.4, 4) for value in bytes.fromhex(color[1:])]


class Document:
    def __init__(self, name: str) -> None:
        self.gltf: dict[str, Any] = {"asset": {"version": "2.0", "generator": "cgscene samples"}, "scene": 0,
                                     "scenes": [{"name": name, "nodes": []}]}
        self.binary = bytearray()
        self.materials: dict[str, int] = {}
        self.shapes: list[Floats] = []
        self.placements: list[tuple[Floats, Floats]] = []

    def append(self, table: str, entry: dict[str, Any]) -> int:
        self.gltf.setdefault(table, []).append(entry)
        return len(self.gltf[table]) - 1

    def view(self, data: bytes, **more: int) -> int:
        entry = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **more}
        self.binary += data + bytes(-len(data) % 4)
        return self.append("bufferViews", entry)

    def accessor(self, values: npt.NDArray[Any], bounded: bool = False, **more: int) -> int:
        rows = values.reshape(len(values), -1)
        entry = {"bufferView": self.view(rows.tobytes(), **more), "componentType": COMPONENT_TYPES[rows.dtype.name],
                 "count": len(rows), "type": "SCALAR" if rows.shape[1] == 1 else f"VEC{rows.shape[1]}"}
        if rows.dtype == np.uint8:
            entry["normalized"] = True
        if bounded:
            entry.update(min=rows.min(axis=0).tolist(), max=rows.max(axis=0).tolist())
        return self.append("accessors", entry)

    def material(self, name: str, color: str = "#ffffff", roughness: float = 0.9, **more: Any) -> None:
        pbr = {"baseColorFactor": [*linear(color), 1], "metallicFactor": 0, "roughnessFactor": roughness}
        self.materials[name] = self.append("materials", {"name": name, "pbrMetallicRoughness": pbr, **more})

    def texture(self, material: str, picture: Image.Image) -> None:
        encoded = io.BytesIO()
        picture.save(encoded, "JPEG", quality=88)
        image = self.append("images", {"name": material.lower(), "mimeType": "image/jpeg",
                                       "bufferView": self.view(encoded.getvalue())})
        pbr = self.gltf["materials"][self.materials[material]]["pbrMetallicRoughness"]
        pbr["baseColorTexture"] = {"index": self.append("textures", {"source": image})}

    def primitive(self, material: str, shape: Shape, textured: bool) -> dict[str, Any]:
        corners = np.concatenate([shape.positions, shape.normals, shape.uvs * textured, shape.shades[..., None]], -1)
        vertices, indices = np.unique(corners.reshape(-1, 9).round(5) + 0.0, axis=0, return_inverse=True)
        floats = vertices.astype(np.float32)
        attributes = {"POSITION": self.accessor(floats[:, :3], True, target=VERTICES),
                      "NORMAL": self.accessor(floats[:, 3:6], target=VERTICES)}
        if textured:
            attributes["TEXCOORD_0"] = self.accessor(floats[:, 6:8], target=VERTICES)
        if (shape.shades != 1).any():
            colors = np.column_stack([*[floats[:, 8]] * 3, np.ones(len(floats))])
            attributes["COLOR_0"] = self.accessor((colors * 255).round().astype(np.uint8), target=VERTICES)
        return {"attributes": attributes, "material": self.materials[material],
                "indices": self.accessor(indices.ravel().astype(np.uint16), target=INDICES)}

    def mesh(self, name: str, parts: dict[str, Shape]) -> int:
        """One primitive for each material, which must have its texture by now."""
        def textured(material: str) -> bool:
            pbr = self.gltf["materials"][self.materials[material]]["pbrMetallicRoughness"]
            return "baseColorTexture" in pbr
        self.shapes.append(np.concatenate([shape.positions for shape in parts.values()]))
        primitives = [self.primitive(material, shape, textured(material)) for material, shape in parts.items()]
        return self.append("meshes", {"name": name, "primitives": primitives})

    def node(self, name: str, parent: int | None = None, mesh: int | None = None, place: Triple = (0, 0, 0),
             turn: Triple = (0, 0, 0), scale: Triple = (1, 1, 1), **more: Any) -> int:
        entry: dict[str, Any] = {"name": name, **more}
        if mesh is not None:
            entry["mesh"] = mesh
        for key, values, default in [("translation", list(place), [0, 0, 0]),
                                     ("rotation", list(quaternion(turn)), [0, 0, 0, 1]),
                                     ("scale", list(scale), [1, 1, 1])]:
            if values != default:
                entry[key] = [round(float(value), 7) for value in values]
        index = self.append("nodes", entry)
        if parent is None:
            self.gltf["scenes"][0]["nodes"].append(index)
        else:
            self.gltf["nodes"][parent].setdefault("children", []).append(index)
        axes, origin = (np.eye(3), np.zeros(3)) if parent is None else self.placements[parent]
        self.placements.append((axes @ linear_map(turn, scale), axes @ np.asarray(place) + origin))
        return index

    def animate(self, node: int, path: str, times: Floats, values: Floats) -> None:
        clip = self.gltf.setdefault("animations", [{"name": "Breeze", "samplers": [], "channels": []}])[0]
        clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": node, "path": path}})
        clip["samplers"].append({"input": self.accessor(times.astype(np.float32), True),
                                 "output": self.accessor(values.astype(np.float32))})

    def world_triangles(self) -> Iterator[Floats]:
        for node, (axes, origin) in zip(self.gltf["nodes"], self.placements):
            if "mesh" in node:
                yield from self.shapes[node["mesh"]] @ axes.T + origin

    def encoded(self) -> bytes:
        text = json.dumps({**self.gltf, "buffers": [{"byteLength": len(self.binary)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self.binary), len(text), b"JSON") + text +
                struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary)
