#!/usr/bin/env python3
"""Convert every assimp-testmodels file that opens to GLB, and run the Khronos glTF validator over the results.

An error that a source glTF already had is excused. With --also, each file is exported to those formats too, where it
must pass its verification or be refused as not representable.
Needs Debian's assimp-testmodels, nodejs and npm, and `npm install --prefix DIR gltf-validator`; pass --npm-prefix DIR.
"""
from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from product import Json, argument_parser, errors, run, test_models


def validator_errors(files: list[Path], prefix: Path) -> dict[Path, set[str]]:
    done = subprocess.run(["node", Path(__file__).with_name("validate.js")], input=json.dumps(list(map(str, files))),
                          env={**os.environ, "NODE_PATH": str(prefix.resolve() / "node_modules")},
                          stdout=subprocess.PIPE, text=True, check=True)
    return dict(zip(files, map(set, json.loads(done.stdout))))


def export_all(program: Path, models: list[Path], extension: str, scratch: Path) -> tuple[dict[Path, Path], int]:
    """The exports that were verified, by model, and how many failed."""
    def export(model: Path) -> tuple[Path, Json]:
        target = Path(tempfile.mkdtemp(dir=scratch), f"export.{extension}")
        return target, run(program, "convert", model, target, "--drop-missing-textures")

    verified = {}
    refusals: Counter[bool] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for model, (target, report) in zip(models, pool.map(export, models)):
            if report["ok"] and report["verified"]:
                verified[model] = target
                continue
            error = errors(report)[0]
            is_right = error["code"] == "not-representable"
            refusals[is_right] += 1
            if not is_right:
                print(f"{model} as {extension}: {error['code']}: {error['message']}")
    print(f"{extension}: {len(verified)} verified, {refusals[True]} not representable, {refusals[False]} failed")
    return verified, refusals[False]


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--npm-prefix", type=Path, default=Path.cwd())
    parser.add_argument("--also", nargs="+", default=[], metavar="EXT")
    args = parser.parse_args()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        candidates = test_models()
        reports = pool.map(lambda model: run(args.cgscene, "check", model), candidates)
        models = [model for model, report in zip(candidates, reports) if report["ok"]]
    print(f"{len(models)} models open")

    with tempfile.TemporaryDirectory() as folder:
        exports, failed = export_all(args.cgscene, models, "glb", Path(folder))
        sources = [model for model in exports if model.suffix.lower() in (".gltf", ".glb")]
        found = validator_errors([*exports.values(), *sources], args.npm_prefix)
        failed += sum(export_all(args.cgscene, models, extension, Path(folder))[1] for extension in args.also)

    new_errors = {model: codes for model, target in exports.items()
                  if (codes := found[target] - found.get(model, set()))}
    for model, codes in new_errors.items():
        print(f"{model}: {', '.join(sorted(codes))}")
    clean = sum(not found[target] for target in exports.values())
    print(f"validator: {clean} without errors, {len(exports) - clean - len(new_errors)} with only their source's, "
          f"{len(new_errors)} with new ones")
    return int(failed > 0 or bool(new_errors) or clean == 0)


if __name__ == "__main__":
    sys.exit(main())
