"""Running the program, finding the data, and judging figures."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("MUSLIN_PROGRAM", ROOT / "build/muslin"))
EXAMPLES = ROOT / "examples"
STARTED_IN = Path.cwd()
REAL_SCALE = ("--scale", "1.3964mm/px")


class NoDataError(Exception):
    """A study needs the public data, which is not part of the project."""


def data_folder() -> Path:
    if "MUSLIN_TEST_DATA" not in os.environ:
        raise NoDataError
    return STARTED_IN / os.environ["MUSLIN_TEST_DATA"]


@dataclass(frozen=True)
class RealFabric:
    """As published by Gong, Mao and Wang (CVPR 2024), and measured by an independent script."""

    name: str
    grams: int  # Per square metre; 150 where it is unknown.
    coefficient: float
    folds: float

    def photos(self) -> list[Path]:
        return sorted(data_folder().glob(f"drape-silhouettes/fabric-{self.name}/*.jpg"))


REAL_FABRICS = [
    RealFabric("01", 59, 0.50, 8.6),
    RealFabric("02", 192, 0.74, 7.6),
    RealFabric("03", 213, 0.16, 11.9),
    RealFabric("04", 114, 0.64, 8.2),
    RealFabric("05", 274, 0.81, 7.7),
    RealFabric("11", 150, 0.46, 8.2),
    RealFabric("13", 150, 0.61, 7.8),
    RealFabric("17", 150, 0.95, 4.9),
    RealFabric("21", 150, 0.21, 10.4),
    RealFabric("25", 150, 0.31, 8.4),
]


def muslin(*words: object, may_give_up: bool = False, program: Path = PROGRAM) -> dict[str, Any]:
    command = [str(word) for word in (program, *words, "--json", "--quiet")]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in ((0, 3) if may_give_up else (0,)):
        raise RuntimeError(f"{' '.join(command)}: {result.stderr}")
    answer: dict[str, Any] = json.loads(result.stdout)
    return answer


def write_fabric(
    path: Path, millimetres: float, warp_over_weft: float = 1, shear: float = 30
) -> Path:
    """A fabric of 150 g/m2 with that mean bending length."""
    rigidity = (millimetres / 1000) ** 3 * 0.15 * 9.81
    path.write_text(
        f"format = 1\nweight = 0.15\nstretch = {{ warp = 2000, weft = 2000, shear = {shear} }}\n"
        f"bending.warp = {rigidity * warp_over_weft**0.5}\n"
        f"bending.weft = {rigidity / warp_over_weft**0.5}\n"
    )
    return path


def at_most(what: str, figure: float, limit: float) -> bool:
    met = figure <= limit
    print(f"{'ok  ' if met else 'MISS'} {what}: {figure:.4g} (at most {limit:g})")
    return met
