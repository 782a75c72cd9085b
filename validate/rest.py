"""Ordinary scenes in the realtime solver: they come to rest, in the accurate solver's shape."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .frames import read_pc2
from .harness import at_most, data_folder, muslin
from .random_scenes import PRESETS


def frames_of(scene: str, solver: str = "realtime") -> NDArray[np.float32]:
    Path("scene.toml").write_text(scene)
    muslin("simulate", "scene.toml", "-o", "out.pc2", "--solver", solver, may_give_up=True)
    return read_pc2(Path("out.pc2"))


def disc_on_a_stand(fabric: str) -> str:
    """The drapemeter's sizes, with contact in place of its clamp."""
    return (
        f'duration = 3\n[[cloth]]\nfabric = "{fabric}"\n'
        "disc = { radius = 0.15, resolution = 0.012, center = [0, 0.0015, 0] }\n"
        "[[collider]]\ncylinder = { from = [0, -0.01, 0], to = [0, 0, 0], radius = 0.09 }"
    )


def drape_coefficient(frames: NDArray[np.float32]) -> float:
    """Of disc_on_a_stand, by the area within its rim."""
    start, end = frames[[0, -1]]
    rim = np.flatnonzero(np.hypot(start[:, 0], start[:, 2]) > 0.1499)
    x, _, z = end[rim[np.argsort(np.arctan2(start[rim, 2], start[rim, 0]))]].T
    area = np.sum(x * np.roll(z, -1) - z * np.roll(x, -1)) / 2
    return float((area / np.pi - 0.09**2) / (0.15**2 - 0.09**2))


def drapes() -> list[bool]:
    met = []
    for fabric in PRESETS:
        own, exact = (
            drape_coefficient(frames_of(disc_on_a_stand(fabric), solver))
            for solver in ("realtime", "accurate")
        )
        met.append(at_most(f"{fabric}: {own:.3f}, accurate {exact:.3f}", abs(own - exact), 0.05))
    return met


def tablecloths() -> list[bool]:
    """A square metre falls on a table of 60 cm. Each edge along a thread counts, in every frame."""
    met = []
    for side in (30, 60, 120):
        frames = frames_of(
            'duration = 2\n[[cloth]]\nfabric = "shirting"\nrectangle = '
            f"{{ size = [1, 1], resolution = {1 / (side - 1)}, center = [0, 0.003, 0] }}\n"
            "[[collider]]\nbox = { center = [0, -0.02, 0], size = [0.6, 0.04, 0.6] }"
        ).reshape(-1, side, side, 3)
        longest = max(np.linalg.norm(np.diff(frames, axis=axis), axis=3).max() for axis in (1, 2))
        met.append(at_most(f"{side}²: the largest stretch", longest * (side - 1) - 1, 0.05))
    return met


def standing() -> list[bool]:
    outfit = data_folder() / "outfit"
    frames = frames_of(
        "duration = 22\nfps = 5\n"
        f'[[cloth]]\nname = "shirt"\nmesh = "{outfit}/shirt.obj"\nfabric = "shirting"\n'
        f'[[cloth]]\nname = "trousers"\nmesh = "{outfit}/trousers.obj"\nfabric = "denim"\n'
        f'[[collider]]\nmesh = "{outfit}/body.obj"\n'
    )
    moves = np.linalg.norm(frames[100:] - frames[100], axis=2)
    return [at_most("Outfit's longest move from 20 to 22 s, in metres", moves.max(), 1e-3)]


def study() -> list[bool]:
    return drapes() + tablecloths() + standing()
