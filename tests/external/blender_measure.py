"""Runs inside Blender for blender_check.py: imports files and records where their objects are, with +Y up.

    blender --background --factory-startup --python blender_measure.py -- JOBS.json RESULTS.json
"""
from __future__ import annotations

import importlib
import json
import sys
from pathlib import Path
from typing import Any

# Only Blender's own interpreter has these.
bpy: Any = importlib.import_module("bpy")
numpy: Any = importlib.import_module("numpy")
if "bool" not in vars(numpy):
    numpy.bool = bool  # The glTF importer of Blender 3.4 needs this alias, which NumPy 1.24 dropped.

Y_UP = numpy.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def describe(item: Any) -> dict[str, Any]:
    world = Y_UP @ numpy.array(item.matrix_world)[:3]
    result: dict[str, Any] = {"origin": world[:, 3].tolist()}
    if item.type in ("CAMERA", "LIGHT"):
        result["backward"] = world[:, 2].tolist()
    if item.type == "MESH" and item.data.vertices:
        points = numpy.array([vertex.co for vertex in item.data.vertices]) @ world[:, :3].T + world[:, 3]
        result["box"] = points.min(0).tolist() + points.max(0).tolist()
    return result


def measure(file: str, time: float | None) -> dict[str, Any]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if file.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=file, anim_offset=0, use_anim=time is not None)
    else:
        bpy.ops.import_scene.gltf(filepath=file)
    if time is not None:
        frame = time * bpy.context.scene.render.fps
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    objects = {item.name: describe(item) for item in bpy.context.evaluated_depsgraph_get().objects}
    for armature in (item for item in bpy.data.objects if item.type == "ARMATURE"):
        for bone in armature.pose.bones:
            objects.setdefault(bone.name, {"origin": (Y_UP @ (armature.matrix_world @ bone.head)).tolist()})
    return {"objects": objects, "textures": sum(image.size[0] > 0 for image in bpy.data.images)}


if __name__ == "__main__":
    jobs, results = map(Path, sys.argv[sys.argv.index("--") + 1:])
    results.write_text(json.dumps([measure(file, time) for file, time in json.loads(jobs.read_text())]))
