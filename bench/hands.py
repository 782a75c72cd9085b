"""A towel's fold against MuJoCo's flex, towels side by side, and the step after a teleport."""

import time
from collections.abc import Callable
from functools import partial

import mujoco
import muslin
import numpy as np

from validate.frames import Points
from validate.hands import (
    FOLD_CORNERS,
    FOLD_FRAMES,
    SOLVERS,
    TOWEL_SIDE,
    Solver,
    fold,
    fold_way,
    towel,
)
from validate.harness import EXAMPLES

# Its edges are constraints and its solver is CG, which is MuJoCo's quickest way for cloth.
FLEX = """
<mujoco>
  <size memory="1G"/>
  <option timestep="{step}" gravity="0 -9.81 0" solver="CG"
          tolerance="1e-6" integrator="implicitfast"/>
  <worldbody>
    <geom type="plane" size="1 1 1" zaxis="0 1 0" friction="0.6"/>
    <body name="first" mocap="true" pos="{first}"/>
    <body name="second" mocap="true" pos="{second}"/>
    <flexcomp name="towel" type="direct" dim="2" radius="0.0005" mass="{mass}"
              point="{points}" element="{triangles}">
      <edge equality="true"/>
      <contact selfcollide="auto" friction="0.3"/>
    </flexcomp>
  </worldbody>
  <equality>
    <connect name="first" body1="first" body2="towel_{corners[0]}" anchor="0 0 0"/>
    <connect name="second" body1="second" body2="towel_{corners[1]}" anchor="0 0 0"/>
  </equality>
</mujoco>
"""
FLEX_STEPS = 8  # In a frame: its default step of 2 ms.


def words(values: object) -> str:
    return " ".join(map(str, np.ravel(np.asarray(values))))


def flex_fold(flat: muslin.Simulation) -> tuple[float, Points]:
    corners = flat.positions()[FOLD_CORNERS]
    model = mujoco.MjModel.from_xml_string(
        FLEX.format(
            step=1 / 60 / FLEX_STEPS,
            first=words(corners[0]),
            second=words(corners[1]),
            mass=muslin.Fabric("thick-cotton").weight * 0.4**2,
            points=words(flat.positions()),
            triangles=words(flat.triangles()),
            corners=FOLD_CORNERS,
        )
    )
    data = mujoco.MjData(model)
    began = time.perf_counter()
    for step in range(1, FLEX_STEPS * (FOLD_FRAMES + 60) + 1):
        data.mocap_pos = corners + fold_way(step / FLEX_STEPS)
        for name in ("first", "second"):
            data.eq_active[model.equality(name).id] = step <= FLEX_STEPS * FOLD_FRAMES
        mujoco.mj_step(model, data)
    return time.perf_counter() - began, data.flexvert_xpos


def seconds_for(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def against_flex() -> None:
    own = towel("realtime", threads=1)
    theirs, shape = flex_fold(own)
    seconds = seconds_for(partial(fold, own))
    print(f"The fold of {TOWEL_SIDE**2} vertices, 3 s, on one thread: {seconds:.2f} s")
    print(f"MuJoCo's flex: {theirs:.1f} s, {theirs / seconds:.1f} times as long")
    exact = fold(towel("accurate"))
    for name, points in (("Realtime", own.positions()), ("Flex", shape)):
        distance = np.sqrt(np.mean(np.sum((points - exact) ** 2, axis=1)))
        print(f"{name} ends {1000 * distance:.1f} mm RMS from the accurate solver's fold")


def side_by_side(solver: Solver, runs: int) -> None:
    """Each counts with its best run, since the machine's speed wanders."""
    one, two = np.min(
        [
            [
                seconds_for(partial(fold, *(towel(solver, 1) for _ in range(copies))))
                for copies in (1, 2)
            ]
            for _ in range(runs)
        ],
        axis=0,
    )
    print(f"{solver}: two towels on two threads take {two / one:.3f} times as long as one on one")


def teleport(solver: Solver) -> None:
    """Of a dress on a mannequin that walks, against the same step without it."""
    dress = muslin.Simulation(EXAMPLES / "dress.toml", solver=solver)
    dress.step(30)
    walking = dress.save()

    def step_after(move: Callable[[], None]) -> float:
        dress.restore(walking)
        dress.step(2)
        return seconds_for(move) + seconds_for(dress.step)

    moves: dict[str, Callable[[], None]] = {
        "nothing": lambda: None,
        "teleport": partial(dress.teleport, [50, 0, 0], [0, 2, 0]),
        "a jump of the body alone": partial(dress.move_character, [50, 0, 0]),
    }
    best = {name: min(step_after(move) for _ in range(7)) for name, move in moves.items()}
    ordinary = best.pop("nothing")
    for name, seconds in best.items():
        print(f"{solver}: with {name}, a step takes {seconds / ordinary:.2f} times as long")


if __name__ == "__main__":
    for each in SOLVERS:
        teleport(each)
    side_by_side("realtime", 5)
    side_by_side("accurate", 2)
    against_flex()
