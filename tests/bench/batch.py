#!/usr/bin/python3
"""Times `cgscene batch --to glb` against a two-job loop of `assimp export`, on a mixed folder and on tiny files.

Needs python3-numpy, python3-pil and assimp-utils. Both sides get two cores; keep the machine otherwise idle.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image  # type: ignore[import]

FORMATS = ["glb", "fbx", "obj", "dae", "stl", "ply"]
JOBS = 2


def write_model(path: Path, random: np.random.Generator, triangles: int, parts: int, texture_side: int) -> None:
    """Lumpy balls with normals and texture coordinates, as an OBJ with a JPEG texture if `texture_side` is not 0."""
    material = "newmtl paint\nKd 0.8 0.7 0.6\n"
    if texture_side:
        coarse = Image.fromarray(random.integers(0, 256, (texture_side // 8, texture_side // 8, 3), dtype=np.uint8))
        coarse.resize((texture_side, texture_side)).save(path.with_suffix(".jpg"), quality=85)
        material += f"map_Kd {path.stem}.jpg\n"
    path.with_suffix(".mtl").write_text(material)
    side = max(3, round((triangles / parts / 2) ** 0.5))
    u, v = (axis.ravel() for axis in np.meshgrid(np.linspace(0, 1, side + 1), np.linspace(0.02, 0.98, side + 1)))
    ring = np.sin(np.pi * v)
    normals = np.column_stack([ring * np.sin(2 * np.pi * u), -np.cos(np.pi * v), ring * np.cos(2 * np.pi * u)])
    corner = (np.arange(side)[:, None] * (side + 1) + np.arange(side)).reshape(-1, 1)
    faces = (corner + [0, 1, side + 2, 0, side + 2, side + 1]).reshape(-1, 3) + 1
    with path.open("w") as file:
        file.write(f"mtllib {path.stem}.mtl\n")
        for part in range(parts):
            lumps = 1 + 0.15 * np.sin(normals @ random.uniform(-9, 9, 3))
            file.write(f"o part{part}\nusemtl paint\n")
            np.savetxt(file, normals * lumps[:, None] + random.uniform(-2, 2, 3), "v %.6f %.6f %.6f")
            np.savetxt(file, np.column_stack([u, v]), "vt %.6f %.6f")
            np.savetxt(file, normals, "vn %.4f %.4f %.4f")
            np.savetxt(file, (faces + part * len(u)).repeat(3, axis=1), "f" + " %d/%d/%d" * 3)


def make_folder(folder: Path, cgscene: Path, seed: int, sizes: list[int], textured: bool) -> None:
    """One model of each size in each format."""
    random = np.random.default_rng(seed)
    for index, triangles in enumerate(sizes):
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch) / "source" / f"model{index}.obj"
            source.parent.mkdir()
            parts = int(random.integers(1, 2 + min(triangles // 500, 40)))
            write_model(source, random, triangles, parts, [1024, 0, 2048][index % 3] if textured else 0)
            for extension in FORMATS:
                target = folder / extension / f"{source.stem}.{extension}"
                target.parent.mkdir(parents=True, exist_ok=True)
                subprocess.run([cgscene, "convert", source, target], check=True, capture_output=True)


def export_with_assimp(folder: Path, output: Path) -> None:
    def export(model: Path) -> None:
        subprocess.run(["assimp", "export", model, output / f"{model.name}.glb"], check=True, capture_output=True)
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(export, [path for path in sorted(folder.glob("*/*")) if path.suffix[1:] in FORMATS]))


def seconds(convert: Callable[[], object], output: Path) -> float:
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir()
    start = time.perf_counter()
    convert()
    return time.perf_counter() - start


def measure(folder: Path, cgscene: Path, runs: int) -> None:
    output = folder.with_name("output")
    command = [str(word) for word in (cgscene, "batch", folder, "-o", output, "--to", "glb")]
    pairs = [(seconds(lambda: export_with_assimp(folder, output), output),
              seconds(lambda: subprocess.run(command, check=True, capture_output=True), output)) for _ in range(runs)]
    peer, own = (statistics.median(times) for times in zip(*pairs))
    models = [path for path in folder.glob("*/*") if path.suffix[1:] in FORMATS]
    megabytes = sum(path.stat().st_size for path in models) / 1e6
    print(f"{folder.name}: {len(models)} models, {megabytes:.1f} MB: "
          f"assimp {peer:.2f} s, cgscene {own:.2f} s, {peer / own:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cgscene", type=Path, default=Path(__file__).resolve().parents[2] / "build/bin/cgscene")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="make the folders here, or reuse those that are here")
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:JOBS])
    with tempfile.TemporaryDirectory() as scratch:
        for name, sizes in [("mixed", [2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 300_000]), ("tiny", [50] * 30)]:
            folder = (options.keep or Path(scratch)) / f"{name}-{options.seed}" / name
            if not folder.exists():
                make_folder(folder, options.cgscene, options.seed, sizes, textured=name == "mixed")
            if options.runs > 0:
                measure(folder, options.cgscene, options.runs)


if __name__ == "__main__":
    main()
