"""Seeded scenes that nobody tuned: odd fabrics, poor meshes, fast colliders, gas and tearing."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial import Delaunay

from .frames import Points, Surface
from .harness import EXAMPLES

PRESETS = sorted(path.stem for path in (EXAMPLES.parent / "presets").glob("*.toml"))
DURATION = 0.4  # s


@dataclass
class RandomScene:
    solver: str
    crushes: bool  # Its colliders may leave the cloth no room.
    text: str


def spread(random: Generator, low: float, high: float) -> float:
    """Even in the logarithm."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def fabric(random: Generator, folder: Path) -> str:
    """A preset, or anything from a chiffon of 20 g/m2 to a leather of 1.2 kg/m2."""
    if random.random() < 0.5:
        return str(random.choice(PRESETS))
    weight = spread(random, 0.02, 1.2)
    stretch = weight * spread(random, 2e3, 1e5)
    rigidity = weight * 9.81 * spread(random, 0.006, 0.07) ** 3
    (folder / "fabric.toml").write_text(
        f"format = 1\nweight = {weight}\nfriction = {random.uniform(0, 1)}\n"
        f"stretch = {{ warp = {stretch}, weft = {stretch * spread(random, 0.2, 1)}, "
        f"shear = {stretch * spread(random, 0.003, 0.3)} }}\n"
        f"bending = {{ warp = {rigidity}, weft = {rigidity * spread(random, 0.2, 1)} }}\n"
    )
    return "fabric.toml"


def poor_sheet(random: Generator, size: float) -> Surface:
    """Scattered points, so slivers; with holes, mixed winding, a flat face and a stray vertex."""
    corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
    flat = np.vstack([corners, random.uniform(-0.49, 0.49, (random.integers(30, 300), 2))])
    triangles = Delaunay(flat).simplices
    triangles = triangles[random.random(len(triangles)) > random.choice([0, 0.03])]
    turned = random.random(len(triangles)) < 0.2
    triangles[turned] = triangles[turned, ::-1]
    height = random.uniform(0, 0.05) * np.sin(7 * flat[:, 0]) * np.cos(5 * flat[:, 1])
    points = size * np.vstack([np.column_stack([flat[:, 0], height, flat[:, 1]]), [[0, 9, 0]]])
    return Surface(points, np.vstack([triangles, [[0, 0, 1]]]))


def write_obj(path: Path, surface: Surface) -> None:
    lines = [f"v {x} {y} {z}" for x, y, z in surface.points]
    path.write_text("\n".join(lines + [f"f {a} {b} {c}" for a, b, c in surface.triangles + 1]))


def shape(random: Generator, folder: Path, kind: str, size: float) -> str:
    """Within `size` of the origin."""
    spacing = f"resolution = {size / random.uniform(6, 18)}"
    if kind == "poor":
        write_obj(folder / "poor.obj", poor_sheet(random, size))
        return 'mesh = "poor.obj"'
    if kind == "tube":
        ends = f"from = [{-size / 2}, 0, 0], to = [{size / 2}, 0, 0]"
        return f"tube = {{ {ends}, radius = {size * random.uniform(0.1, 0.3)}, {spacing} }}"
    if kind in ("disc", "sphere"):
        return f"{kind} = {{ radius = {size / (2 if kind == 'disc' else 3)}, {spacing} }}"
    return f"{kind} = {{ size = [{size}, {size * random.uniform(0.3, 1)}], {spacing} }}"


def gas(random: Generator, kind: str) -> str:
    if kind == "pillow" or random.random() < 0.4:
        return f"held_pressure = {spread(random, 5, 300)}"
    if random.random() < 0.5:
        return f"pressure = {spread(random, 10, 2000)}"
    return f"volume = {random.uniform(0.5, 1.3)}"


def solid(random: Generator, centre: Points, reach: float) -> str:
    """Within `reach` of its centre."""
    kind = random.choice(["sphere", "box", "capsule", "cylinder"])
    if kind == "sphere":
        return f"sphere = {{ center = {centre.tolist()}, radius = {reach} }}"
    if kind == "box":
        sides = reach * random.uniform(0.1, 1.15, 3)
        return f"box = {{ center = {centre.tolist()}, size = {sides.tolist()} }}"
    axis = random.normal(size=3)
    axis *= 0.6 * reach / np.linalg.norm(axis)
    ends = f"from = {(centre - axis).tolist()}, to = {(centre + axis).tolist()}"
    return f"{kind} = {{ {ends}, radius = {reach * random.uniform(0.05, 0.4)} }}"


def projectile(random: Generator, size: float, downward: bool, travel: float) -> str:
    """It passes near the origin at up to 20 m/s, and stops `travel` beyond."""
    reach = size * random.uniform(0.08, 0.25)
    way = np.array([random.uniform(-0.3, 0.3), -1 if downward else 1, random.uniform(-0.3, 0.3)])
    start = -way * (0.75 * size + reach)
    shift = way * (0.75 * size + reach + travel)
    time = np.linalg.norm(shift) / spread(random, 1, 20)
    turn = f"{{ axis = {random.normal(size=3).tolist()}, angle = {random.uniform(0, 6)} }}"
    return (
        f"[[collider]]\n{solid(random, start, reach)}\nfriction = {random.uniform(0, 1)}\n"
        f"motion = [{{ time = 0 }}, {{ time = {time}, translate = {shift.tolist()}, "
        f"rotate = {turn} }}]\n"
    )


def random_scene(seed: int, folder: Path) -> RandomScene:
    """Writes the files that its text names."""
    random = np.random.default_rng(seed)
    size = spread(random, 0.15, 1.5)
    kind = str(random.choice(["rectangle", "disc", "tube", "sphere", "pillow", "poor", "poor"]))
    lines = [
        f"format = 1\nduration = {DURATION}\nfps = {random.choice([24, 30, 60])}",
        f"air.wind = {(random.normal(size=3) * random.choice([0, 4])).tolist()}\nair.gusts = 0.3",
        f'[[cloth]]\nfabric = "{fabric(random, folder)}"\n{shape(random, folder, kind, size)}',
    ]
    if kind in ("sphere", "pillow") and random.random() < 0.8:
        lines.append(gas(random, kind))
    tears = random.random() < 0.3
    if tears:
        lines.append(f"tear_strain = {spread(random, 0.05, 0.5)}")
    is_pinned = kind in ("rectangle", "tube", "poor") and random.random() < 0.5
    if is_pinned:
        edges = [[[x, -9, -9], [9 * x, 9, 9]] for x in (-0.4999 * size, 0.4999 * size)]
        held = ", ".join(f"{{ box = {box} }}" for box in edges[: 2 if tears else 1])
        lines.append(f"pins = [{held}]")
    else:
        lines.append(f"velocity = {(random.normal(size=3) * random.choice([0, 2])).tolist()}")
    event = random.choice(["floor", "shot", "crush"], p=[0.35, 0.5, 0.15])
    if event != "shot":
        lines.append(f"[[collider]]\nplane = {{ point = [0, {-0.4 * size}, 0] }}")
    if event != "floor":
        travel = (0.4 if event == "crush" else random.uniform(0, 1)) * size
        lines.append(projectile(random, size, event == "crush" or random.random() < 0.5, travel))
    return RandomScene(("accurate", "realtime")[seed % 2], event == "crush", "\n".join(lines))


def thrown_bodies(seed: int, folder: Path) -> RandomScene:
    """Up to four bodies fall on a sheet over a floor, and a jaw may press on them."""
    random = np.random.default_rng([seed, 1])
    size = spread(random, 0.2, 0.8)
    kind = str(random.choice(["rectangle", "disc", "poor"]))
    lines = [
        f"format = 1\nduration = 1\nfps = {random.choice([24, 30, 60])}",
        f'[[cloth]]\nfabric = "{fabric(random, folder)}"\n{shape(random, folder, kind, size)}',
    ]
    if kind != "disc" and random.random() < 0.5:
        edges = [[[x, -9, -9], [9 * x, 9, 9]] for x in (-0.4999 * size, 0.4999 * size)]
        lines.append(f"pins = [{{ box = {edges[0]} }}, {{ box = {edges[1]} }}]")
    lines.append(f"[[collider]]\nplane = {{ point = [0, {-0.2 * size}, 0] }}")
    if random.random() < 0.3:
        lines.append(
            f"[[collider]]\n{solid(random, np.array([0, 1.5 * size, 0]), 0.15 * size)}\n"
            f"force = {spread(random, 0.5, 50)}\n"
            f"motion = [{{ time = 0 }}, {{ time = 0.5, translate = [0, {-1.8 * size}, 0] }}]"
        )
    for level in range(random.integers(1, 5)):
        centre = size * (random.uniform(-0.1, 0.1, 3) * [1, 0, 1] + [0, 0.3 + 0.27 * level, 0])
        lines.append(
            f"[[body]]\n{solid(random, centre, size * random.uniform(0.04, 0.13))}\n"
            f"mass = {spread(random, 0.005, 3)}\nfriction = {random.uniform(0, 1)}\n"
            f"velocity = [0, {-random.uniform(0, 2)}, 0]\nspin = {random.normal(0, 4, 3).tolist()}"
        )
    return RandomScene(("accurate", "realtime")[seed % 2], True, "\n".join(lines))
