"""What the scripts in this folder share."""
from __future__ import annotations

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parents[2]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cgscene", type=Path, default=ROOT / "build/bin/cgscene")
    return parser


def run(program: Path, *arguments: object) -> Json:
    """The JSON report of one command, which may be that of a refusal."""
    done = subprocess.run([program, *map(str, arguments), "--json"], capture_output=True, timeout=300, check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"cgscene {arguments} ended with status {done.returncode}")
    return dict(json.loads(done.stdout))


def errors(report: Json) -> list[Json]:
    return [diagnostic for diagnostic in report["diagnostics"] if diagnostic["severity"] == "error"]


def test_models() -> list[Path]:
    """Debian's assimp-testmodels, without the ones that are broken on purpose."""
    folder = Path("/usr/share/assimp/models")
    left_out = ("invalid", "fuzz", "crash", "security")
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    if not files:
        raise SystemExit("Install the package assimp-testmodels.")
    return [path for path in files if not any(word in str(path.relative_to(folder)).lower() for word in left_out)]
