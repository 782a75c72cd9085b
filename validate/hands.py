"""Grippers and rigid bodies with cloth, against statics, Coulomb's law and momentum."""

from dataclasses import dataclass
from typing import Any, Literal

import muslin
import numpy as np

from .frames import Points
from .harness import ROOT, at_most

Solver = Literal["accurate", "realtime"]
Table = dict[str, Any]

SOLVERS: tuple[Solver, ...] = ("accurate", "realtime")
PRESETS = sorted(path.stem for path in (ROOT / "presets").glob("*.toml"))
GRAVITY = 9.81
TABLE = {"name": "table", "plane": {}}


def sheet(fabric: str, size: tuple[float, float], spacing: float, **keys: object) -> Table:
    return {"fabric": fabric, "rectangle": {"size": size, "resolution": spacing} | keys}


def vertex_masses(simulation: muslin.Simulation, fabric: str) -> Points:
    """A third of each triangle goes to each corner. The cloth must not have moved yet."""
    triangles = simulation.triangles()
    a, b, c = np.swapaxes(simulation.positions()[triangles], 0, 1)
    thirds = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 6
    masses: Points = np.bincount(triangles.ravel(), np.repeat(thirds, 3)).astype(float)
    return masses * muslin.Fabric(fabric).weight


def jaw(name: str, side: int, force: float, friction: float) -> Table:
    """A pad of 25 mm, which is told to go 2 mm past the middle."""
    return {
        "name": name,
        "box": {"center": [0.002, 0.013, 0.015 * side], "size": [0.025, 0.025, 0.01]},
        "force": force,
        "friction": friction,
        "motion": [{"time": 0}, {"time": 0.2, "translate": [0, 0, -0.012 * side]}],
    }


@dataclass
class Grip:
    force_error: float  # The worse jaw's, as a share.
    slip_error: float  # Against 2 mu N.
    let_through: bool


def grip(solver: Solver, fabric: str, force: float, friction: float = 0.5) -> Grip:
    """Jaws close on a hanging strip. Its lower edge is then drawn down until it slides."""
    cloth = sheet(fabric, (0.06, 0.12), 0.01, normal=[0, 0, 1])
    cloth["pins"] = [{"box": [[-1, 0.059, -1], [1, 1, 1]], "release": 0.3}]
    jaws = [jaw("near", 1, force, friction), jaw("far", -1, force, friction)]
    run = muslin.Simulation({"cloth": [cloth], "collider": jaws}, solver=solver)
    hem = np.flatnonzero(run.positions()[:, 1] < -0.059)
    start = run.positions()
    held = np.argmin(np.linalg.norm(start - [0, 0.02, 0], axis=1))  # It is the last to slip.
    let_through = False

    def step() -> None:
        nonlocal let_through
        run.step()
        near, far = run.collider_positions("near"), run.collider_positions("far")
        let_through |= run.inspect().crossings > 0 or near[:, 2].min() < far[:, 2].max()

    for _ in range(40):
        step()
    pressing = np.array([run.force_on("near")[2], -run.force_on("far")[2]])
    let_through |= abs(run.positions()[held, 1] - start[held, 1]) > 0.002

    run.attach(hem)
    gripped, places = run.positions()[held, 1], run.positions()[hem].copy()
    loads: list[float] = []
    while len(loads) < 6 and run.time < 5:
        places[:, 1] -= 0.0005
        run.move_pins(hem, places)
        step()
        if gripped - run.positions()[held, 1] > 0.002:
            loads.append(-(run.force_on("near") + run.force_on("far"))[1])
    return Grip(
        float(np.abs(pressing / force - 1).max()),
        abs(float(np.mean(loads or [0])) / (2 * friction * force) - 1),
        let_through,
    )


def pinch(solver: Solver, fabric: str, force: float = 5) -> float:
    """Two fingers press on a cloth, close and rise by 10 cm. Returns how far it has risen, m."""
    fingers = [
        {
            "box": {"center": [0.03 * side, 0.03, 0], "size": [0.01, 0.04, 0.025]},
            "force": force,
            "friction": 1.0,
            "motion": [
                {"time": 0},
                {"time": 0.2, "translate": [0, -0.012, 0]},
                {"time": 0.8, "translate": [-0.027 * side, -0.012, 0]},
                {"time": 1.0},
                {"time": 1.5, "translate": [-0.027 * side, 0.1, 0]},
            ],
        }
        for side in (-1, 1)
    ]
    cloth = sheet(fabric, (0.2, 0.15), 0.0075, center=[0, 0.0015, 0])
    run = muslin.Simulation({"cloth": [cloth], "collider": [TABLE, *fingers]}, solver=solver)
    run.step(110)
    return float(run.positions()[:, 1].max())


def pulled_block(
    solver: Solver, acceleration: float, frames: int, mass: float = 0.2, friction: float = 0.4
) -> tuple[float, float]:
    """A cloth is pulled from under a block. Returns how far both have gone there, m."""
    cloth = sheet("thick-cotton", (0.6, 0.2), 0.02, center=[0, 0.0011, 0])
    cloth["pins"] = [{"box": [[0.299, -1, -1], [1, 1, 1]]}]
    block = {"name": "block", "mass": mass, "friction": friction}
    block["box"] = {"center": [0.2, 0.0172, 0], "size": [0.07, 0.03, 0.07]}
    run = muslin.Simulation({"cloth": [cloth], "collider": [TABLE], "body": [block]}, solver=solver)
    run.step(15)
    start, place = run.positions(), run.body("block").position
    edge = np.flatnonzero(start[:, 0] > 0.299)
    under = np.argmin(np.linalg.norm(start - place, axis=1))
    for frame in range(1, frames + 1):
        run.move_pins(edge, start[edge] + [acceleration * (frame / run.fps) ** 2 / 2, 0, 0])
        run.step()
    return (run.body("block").position - place)[0], (run.positions() - start)[under, 0]


def slow_pull_error(solver: Solver, mass: float = 0.2) -> float:
    block, cloth = pulled_block(solver, 0.4, 60, mass)
    return abs(block - cloth)


def fast_pull_error(solver: Solver, mass: float = 0.2, friction: float = 0.4) -> float:
    """While the cloth slides under it, the block gains speed at mu g."""
    block, _ = pulled_block(solver, 40, 8, mass, friction)
    return abs(block / (friction * GRAVITY * (8 / 60) ** 2 / 2) - 1)


def hammock_error(solver: Solver, fabric: str, mass: float) -> float:
    cloth = sheet(fabric, (0.5, 0.4), 0.02)
    cloth["pins"] = [
        {
            "box": [[0.249 * side, -1, -1], [side, 1, 1]],
            "motion": [{"time": 0}, {"time": 0.5, "translate": [-0.04 * side, 0, 0]}],
        }
        for side in (-1, 1)
    ]
    ball = {"name": "ball", "sphere": {"center": [0, 0.052, 0], "radius": 0.05}, "mass": mass}
    run = muslin.Simulation({"cloth": [cloth], "body": [ball]}, solver=solver)
    weight = GRAVITY * (mass + vertex_masses(run, fabric).sum())
    run.step(240)
    return float(np.linalg.norm(run.pin_forces().sum(0) / weight - [0, -1, 0]))


def momentum_error(solver: Solver, fabric: str, mass: float, speed: float) -> float:
    """The worst of any frame, without gravity and air."""
    ball = {"name": "ball", "sphere": {"center": [0.03, 0.02, -0.06], "radius": 0.04}}
    scene = {
        "gravity": [0, 0, 0],
        "air": {"density": 0},
        "cloth": [sheet(fabric, (0.4, 0.4), 0.02, normal=[0, 0, 1])],
        "body": [ball | {"mass": mass, "velocity": [0, 0, speed]}],
    }
    run = muslin.Simulation(scene, solver=solver)
    masses = vertex_masses(run, fabric)
    worst = 0.0
    for _ in range(30):
        run.step()
        momentum = masses @ run.velocities() + mass * run.body("ball").velocity
        worst = max(worst, float(np.linalg.norm(momentum / (mass * speed) - [0, 0, 1])))
    assert masses @ run.velocities()[:, 2] > 0.1 * min(mass, masses.sum()) * speed
    return worst


TOWEL_SIDE = 41
FOLD_FRAMES = 120
FOLD_CORNERS = [0, TOWEL_SIDE * (TOWEL_SIDE - 1)]


def towel(solver: Solver, threads: int | None = None) -> muslin.Simulation:
    cloth = sheet("thick-cotton", (0.4, 0.4), 0.01, center=[0, 0.0011, 0])
    scene = {"cloth": [cloth], "collider": [TABLE | {"friction": 0.6}]}
    return muslin.Simulation(scene, solver=solver, threads=threads)


def fold_way(frame: float) -> Points:
    """How far the corners have gone, on an arc that ends 1 cm above the far edge."""
    share = min(frame / FOLD_FRAMES, 1)
    angle = np.pi * share * share * (3 - 2 * share)
    return np.array([0.195 * (1 - np.cos(angle)), 0.12 * np.sin(angle) + 0.01 * share, 0])


def fold(*towels: muslin.Simulation) -> Points:
    """Two corners are carried over in 2 s and let go. The towel then has 1 s to come to rest."""
    corners = towels[0].positions()[FOLD_CORNERS]
    for own in towels:
        own.attach(FOLD_CORNERS)
    for frame in range(1, FOLD_FRAMES + 1):
        for own in towels:
            own.move_pins(FOLD_CORNERS, corners + fold_way(frame))
        muslin.step_all(towels)
    for own in towels:
        own.release(FOLD_CORNERS)
    muslin.step_all(towels, 60)
    return towels[0].positions()


def grips() -> list[bool]:
    met = []
    for solver in SOLVERS:
        for force in (0.5, 5, 50):
            found = [grip(solver, fabric, force) for fabric in PRESETS]
            name = f"{solver}, jaws of {force} N on {len(found)} presets"
            met += [
                at_most(f"{name}, let through", sum(own.let_through for own in found), 0),
                at_most(f"{name}, force, %", 100 * max(own.force_error for own in found), 5),
                at_most(f"{name}, slip, %", 100 * max(own.slip_error for own in found), 10),
            ]
        dropped = sum(pinch(solver, fabric) < 0.09 for fabric in PRESETS)
        met.append(at_most(f"{solver}, presets that a pinch does not lift", dropped, 0))
    return met


def bodies() -> list[bool]:
    met = []
    for solver in SOLVERS:
        slow = max(slow_pull_error(solver, mass) for mass in (0.02, 0.2, 2))
        met.append(at_most(f"{solver}, a block's slip in a slow pull, mm", 1000 * slow, 2))
        for mass, friction in ((0.02, 0.6), (0.2, 0.4), (0.5, 0.3), (2, 0.2)):
            name = f"{solver}, {mass} kg in a fast pull against Coulomb's law, %"
            met.append(at_most(name, 100 * fast_pull_error(solver, mass, friction), 10))
        hung = (("chiffon", 0.05), ("cotton-knit", 0.5), ("linen", 1), ("denim", 2), ("denim", 5))
        for fabric, mass in hung:
            name = f"{solver}, {mass} kg in a hammock of {fabric}: pins against the weight, %"
            met.append(at_most(name, 100 * hammock_error(solver, fabric, mass), 1))
        hits = (("chiffon", 0.005, 1), ("linen", 0.05, 3), ("denim", 0.5, 5), ("denim", 0.5, 10))
        for fabric, mass, speed in hits:
            name = f"{solver}, momentum as {mass} kg hits free {fabric} at {speed} m/s, %"
            met.append(at_most(name, 100 * momentum_error(solver, fabric, mass, speed), 1))
    return met


def folds() -> list[bool]:
    exact, quick = (fold(towel(solver)) for solver in SOLVERS)
    distance = np.sqrt(np.mean(np.sum((quick - exact) ** 2, axis=1)))
    height = abs(quick[:, 1].max() / exact[:, 1].max() - 1)
    return [
        at_most("a folded towel, realtime against accurate, mm RMS", 1000 * distance, 10),
        at_most("the fold's height, %", 100 * height, 25),
    ]
