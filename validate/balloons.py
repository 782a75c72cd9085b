"""Gas and tearing, against theory."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .frames import Surface, crossings_by_frame, read_obj
from .harness import EXAMPLES, at_most, data_folder, muslin

AMBIENT = 101325  # Pa
SOLVERS = ("accurate", "realtime")
WEIGHTLESS = "gravity = [0, 0, 0]\nair.density = 0\n"


def run(folder: Path, solver: str, scene: str, stretch: float) -> tuple[Any, Iterator[Surface]]:
    """With "film.toml", which is alike in every direction. Its frames come last first."""
    (folder / "film.toml").write_text(
        f"weight = 0.2\nstretch = {{ warp = {stretch}, weft = {stretch}, shear = {stretch / 2} }}\n"
        "bending = { warp = 5e-6, weft = 5e-6 }"
    )
    (folder / "scene.toml").write_text(scene)
    shutil.rmtree(folder / "out", ignore_errors=True)
    result = muslin("simulate", folder / "scene.toml", "-o", folder / "out", "--solver", solver)
    return result, map(read_obj, sorted((folder / "out").glob("*.obj"), reverse=True))


def balloon(filling: str, centre: tuple[float, ...] = (0, 0, 0), spacing: float = 0.0125) -> str:
    shape = f"radius = 0.1, resolution = {spacing}, center = {list(centre)}"
    return f'[[cloth]]\nfabric = "film.toml"\nsphere = {{ {shape} }}\n{filling}\n'


def volume_of(frame: Surface) -> float:
    corners = (frame.points - frame.points.mean(0))[frame.triangles]
    return abs(float(np.linalg.det(corners).sum())) / 6


def sphere_strain_error(folder: Path, solver: str, stretch: float, spacing: float) -> float:
    """Against pressure * radius / (2 * stretch), which is 1% here."""
    cloth = balloon(f"held_pressure = {stretch / 5}", spacing=spacing)
    scene = f"duration = 0.5\nfps = 2\n{WEIGHTLESS}{cloth}"
    last, first = run(folder, solver, scene, stretch)[1]
    return float(((volume_of(last) / volume_of(first)) ** (1 / 3) - 1) / 0.01 - 1)


def gas_law_error(folder: Path, solver: str) -> tuple[float, float]:
    """Of the squeezed volume and the reported pressure, by what the cloth's tension shows."""
    stretch = 20000
    plates = "".join(
        "[[collider]]\n"
        f"plane = {{ point = [0, {0.102 * side}, 0], normal = [0, {-side}, 0] }}\nfriction = 0\n"
        f"motion = [{{ time = 0, translate = [0, 0, 0] }}, "
        f"{{ time = 0.4, translate = [0, {-0.031 * side}, 0] }}]\n"
        for side in (1, -1)
    )
    scene = f"duration = 0.8\nfps = 5\n{WEIGHTLESS}{balloon('pressure = 2000')}{plates}"
    result, (last, *_, first) = run(folder, solver, scene, stretch)
    # By virtual work in a growth along the plates, which have no friction, 2 p V is the sum of the
    # cloth's tension in those directions.
    before, after = (np.diff(own.points[own.triangles], axis=1) for own in (first, last))
    stretches, axes = np.linalg.eigh(
        after.transpose(0, 2, 1) @ np.linalg.solve(before @ before.transpose(0, 2, 1), after)
    )
    lengths = np.sqrt(stretches[:, 1:])
    work = (lengths * (lengths - 1) * (1 - axes[:, 1, 1:] ** 2)).sum(1)
    areas = np.linalg.norm(np.cross(before[:, 0], before[:, 1]), axis=1) / 2
    felt = stretch * areas @ work / (2 * volume_of(last))
    expected = volume_of(first) * (AMBIENT + 2000) / (AMBIENT + felt)
    return float(volume_of(last) / expected - 1), float(felt / result["pressure"][-1] - 1)


def drift(folder: Path, solver: str, distance: float, seconds: float = 5) -> float:
    scene = (
        f"duration = {seconds}\nfps = 1\n{WEIGHTLESS}{balloon('pressure = 500', (distance, 0, 0))}"
    )
    last, *_, first = run(folder, solver, scene, 2000)[1]
    return float(np.linalg.norm((last.points - first.points).mean(0)))


def breaking_load(folder: Path, solver: str, spacing: float) -> float:
    """Of a strip that is to break at 100 N/m. Springs hold one end, and measure the load."""
    springs = 4000 / round(0.05 / spacing) / 2  # One at each corner, and two elsewhere.
    scene = (
        f'duration = 1\n{WEIGHTLESS}[[cloth]]\nfabric = "film.toml"\ntear_force = 100\n'
        f"rectangle = {{ size = [0.2, 0.05], resolution = {spacing} }}\n"
        f"[[cloth.pins]]\nbox = [[-1, -1, -1], [-0.0999, 1, 1]]\nstiffness = {springs}\n"
        f"[[cloth.pins]]\nbox = [[-1, -1, -0.024], [-0.0999, 1, 0.024]]\nstiffness = {springs}\n"
        "[[cloth.pins]]\nbox = [[0.0999, -1, -1], [1, 1, 1]]\n"
        "motion = [{ time = 0, translate = [0, 0, 0] }, { time = 1, translate = [0.03, 0, 0] }]"
    )
    result, frames = run(folder, solver, scene, 1000)
    *later, first = frames
    held = np.flatnonzero(first.points[:, 0] < -0.0999)
    pulls = [4000 * (frame.points[held, 0] + 0.1).mean() / 0.05 for frame in later]
    return float(max(pulls)) if result["pieces"] == 2 else float("inf")


def gas() -> list[bool]:
    met = []
    for solver, allowed in zip(SOLVERS, (0.03, 0.1), strict=True):
        for stretch, spacing in ((200, 0.0125), (2000, 0.0125), (2000, 0.007), (20000, 0.0125)):
            error = sphere_strain_error(Path(), solver, stretch, spacing)
            met.append(
                at_most(
                    f"{solver}: a sphere's strain at {stretch} N/m, {spacing} m",
                    abs(error),
                    allowed,
                )
            )
        error, reported = gas_law_error(Path(), solver)
        print(f"     the tension shows {reported:+.1%} more than the reported pressure")
        met.append(at_most(f"{solver}: the squeezed volume", abs(error), 0.01))
        for distance in (0, 100):
            met.append(
                at_most(f"{solver}: drift at {distance} m", drift(Path(), solver, distance), 1e-3)
            )
    return met


def strips() -> list[bool]:
    return [
        at_most(
            f"{solver}: breaking load at {spacing} m",
            abs(breaking_load(Path(), solver, spacing) / 100 - 1),
            0.1,
        )
        for solver in SOLVERS
        for spacing in (0.01, 0.005)
    ]


def crossings() -> list[bool]:
    meshes = data_folder() / "meshes"
    Path("spot.toml").write_text(
        f'duration = 1.5\n[[cloth]]\nname = "spot"\nfabric = "{EXAMPLES / "cotton.toml"}"\n'
        f'mesh = "{meshes / "spot.obj"}"\nunits = "dm"\n'
        "pressure = 300\ntranslate = [0.38, 0.4, 0]\n"
        f'[[collider]]\nmesh = "{meshes / "cow.obj"}"\nunits = "dm"\n'
    )
    cloths = {"pillow": "pillow", "balloon": "balloon", "shot": "sheet", "spikes": "sheet"}
    scenes = [(EXAMPLES / f"{name}.toml", cloth) for name, cloth in cloths.items()]
    met = []
    for scene, cloth in [*scenes, (Path("spot.toml"), "spot")]:
        flags = ("--colliders", "--solver", os.environ.get("SOLVER", "accurate"))
        result = muslin("simulate", scene, "-o", scene.stem, *flags, may_give_up=True)
        print(f"{scene.stem}: {result['step_seconds']:.0f} s", result["warnings"])
        crossed = np.count_nonzero(crossings_by_frame(Path(scene.stem), cloth))
        met.append(at_most("frames with crossings", int(crossed), 0))
    return met
