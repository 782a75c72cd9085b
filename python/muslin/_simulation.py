"""Stepping a scene from a script."""

import re
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._commands import Solver, render
from ._inputs import FileName, Inputs, Mesh, Table
from ._results import Record
from ._run import warn
from .fabric import Fabric

STILL = (0, 0, 0)


def index_of(which: int | str, names: list[str]) -> int:
    if not isinstance(which, str):
        return which
    if which not in names:
        raise _core.Error(f"nothing is named '{which}'; there are: {', '.join(names)}")
    return names.index(which)


def kind_of(warning: str) -> str:
    """Its words before any count, which rises from step to step."""
    return re.split(r"\d", warning, maxsplit=1)[0]


def vertices_of(vertices: ArrayLike) -> NDArray[np.int32]:
    given = np.ravel(vertices)
    if given.size and (given.dtype.kind not in "iu" or np.abs(given).max() >= 2**31):
        raise _core.Error("vertices are given by their numbers, counted from 0")
    return given.astype(np.int32)


class Simulation:
    """A scene that is stepped frame by frame, without end: a file, or a dict with its keys.

    A dict may hold a `Mesh` or a `Fabric` in place of a file's name, and an array of
    (frames, vertices, 3) as a `cache`. It needs no duration.
    Everything is in SI, and a rotation is an axis times radians. A cloth, a collider or a body is
    given by its name or its number; `colliders` lists the bodies last. Other threads run during a
    step, and may step other simulations. A step uses up to `threads`, or else every core.
    """

    def __init__(
        self,
        scene: FileName | Table,
        *,
        solver: Solver | None = None,
        seed: int = 0,
        encoding: str | None = None,
        threads: int | None = None,
    ) -> None:
        if solver not in (None, "accurate", "realtime"):
            raise _core.Error(f"unknown solver '{solver}'; expected accurate or realtime")
        self._lock = threading.Lock()
        inputs = Inputs()
        file = inputs.name_of(
            {"duration": 1, **scene} if isinstance(scene, Mapping) else scene, "scene"
        )
        is_realtime = None if solver is None else solver == "realtime"
        self._run = _core.SceneRun(file, is_realtime, seed, encoding)
        self._run.set_threads(threads or 0)
        self.cloths = self._run.cloths()
        self.colliders = self._run.colliders()
        self.fps = self._run.fps()
        self.warnings = self._run.warnings()
        warn(self.warnings)

    @property
    def frame(self) -> int:
        with self._lock:
            return self._run.frame()

    @property
    def time(self) -> float:
        return self.frame / self.fps

    def step(self, frames: int = 1) -> None:
        """Warns of the first missed tolerance or crossing. Ctrl-C acts between frames."""
        for _ in range(frames):
            with self._lock:
                went_well = self._run.step()
            if not went_well:
                warn(self._news())

    def _news(self) -> list[str]:
        with self._lock:
            earlier, self.warnings = self.warnings, self._run.warnings()
        known = {kind_of(text) for text in earlier}
        return [text for text in self.warnings if kind_of(text) not in known]

    def set_threads(self, threads: int | None) -> None:
        with self._lock:
            self._run.set_threads(threads or 0)

    def inspect(self) -> Record:
        """This frame's `crossings`, `stray_crossings`, `strain` and `mean_strain`."""
        keys = ("crossings", "stray_crossings", "strain", "mean_strain")
        with self._lock:
            return Record(dict(zip(keys, self._run.inspect(), strict=True)))

    def positions(self, cloth: int | str = 0) -> NDArray[np.float64]:
        """(n, 3), in the mesh's order. The array is read-only, is no copy, and never changes."""
        with self._lock:
            positions = self._run.positions(index_of(cloth, self.cloths))
        positions.flags.writeable = False
        return positions

    def velocities(self, cloth: int | str = 0) -> NDArray[np.float64]:
        with self._lock:
            return self._run.velocities(index_of(cloth, self.cloths))

    def triangles(self, cloth: int | str = 0) -> NDArray[np.int32]:
        """(m, 3). They change only when the cloth tears."""
        with self._lock:
            return self._run.triangles(index_of(cloth, self.cloths))

    def contact_forces(self, cloth: int | str = 0) -> NDArray[np.float64]:
        """(n, 3): on each vertex, from all that touched it in the last step, with friction."""
        with self._lock:
            return self._run.contact_forces(index_of(cloth, self.cloths))

    def pin_forces(self, cloth: int | str = 0) -> NDArray[np.float64]:
        """(n, 3): with which each vertex pulled on its pin in the last step."""
        with self._lock:
            return self._run.pin_forces(index_of(cloth, self.cloths))

    def force_on(self, collider: int | str) -> NDArray[np.float64]:
        """With which things pressed and rubbed on a collider or a body in the last step."""
        with self._lock:
            return self._run.force_on_collider(index_of(collider, self.colliders)).reshape(3)

    def torque_on(self, collider: int | str, about: ArrayLike | None = None) -> NDArray[np.float64]:
        """Of those forces, about a point, or else about the middle of its bounds."""
        if about is None:
            points = self.collider_positions(collider)
            about = (points.min(axis=0) + points.max(axis=0)) / 2
        with self._lock:
            return self._run.torque_on_collider(index_of(collider, self.colliders), about).reshape(
                3
            )

    def collider_positions(self, collider: int | str) -> NDArray[np.float64]:
        """(n, 3): where its vertices are. A jaw may lag behind its motion."""
        with self._lock:
            return self._run.collider_positions(index_of(collider, self.colliders))

    def body(self, body: int | str) -> Record:
        """The `position` of its centre of mass, its `rotation`, `velocity` and `spin`."""
        with self._lock:
            rows = self._run.body(index_of(body, self.colliders))
        return Record(dict(zip(("position", "rotation", "velocity", "spin"), rows, strict=True)))

    def set_body(
        self,
        body: int | str,
        position: ArrayLike,
        rotation: ArrayLike = STILL,
        velocity: ArrayLike = STILL,
        spin: ArrayLike = STILL,
    ) -> None:
        with self._lock:
            self._run.set_body(index_of(body, self.colliders), position, rotation, velocity, spin)

    def set_positions(self, positions: ArrayLike, cloth: int | str = 0) -> None:
        with self._lock:
            self._run.set_positions(index_of(cloth, self.cloths), positions)

    def set_velocities(self, velocities: ArrayLike, cloth: int | str = 0) -> None:
        """(n, 3), or one for every vertex."""
        if np.shape(velocities) == (3,):
            velocities = np.broadcast_to(velocities, self.positions(cloth).shape)
        with self._lock:
            self._run.set_velocities(index_of(cloth, self.cloths), velocities)

    def set_fabric(self, fabric: FileName | Fabric, cloth: int | str = 0) -> None:
        """A preset's name, a file or a `Fabric`. The cloth keeps its shape and its speed."""
        inputs = Inputs()
        with self._lock:
            self._run.set_fabric(index_of(cloth, self.cloths), inputs.name_of(fabric, "fabric"))

    def set_friction(self, collider: int | str, friction: float) -> None:
        with self._lock:
            self._run.set_friction(index_of(collider, self.colliders), friction)

    def set_wind(self, wind: ArrayLike) -> None:
        with self._lock:
            self._run.set_wind(wind)

    def attach(
        self,
        vertices: ArrayLike,
        to: int | str | None = None,
        *,
        stiffness: float | None = None,
        cloth: int | str = 0,
    ) -> None:
        """Pins any vertices where they are: in the world, or on a collider. N/m makes springs."""
        collider = None if to is None else index_of(to, self.colliders)
        with self._lock:
            self._run.attach(
                index_of(cloth, self.cloths), vertices_of(vertices), collider, stiffness
            )

    def release(self, vertices: ArrayLike, cloth: int | str = 0) -> None:
        """From any pins, the scene's too."""
        with self._lock:
            self._run.release(index_of(cloth, self.cloths), vertices_of(vertices))

    def move_pins(self, vertices: ArrayLike, positions: ArrayLike, cloth: int | str = 0) -> None:
        """Pinned or attached vertices go to those places in the next step, and stay."""
        with self._lock:
            self._run.move_pins(index_of(cloth, self.cloths), vertices, positions)

    def move_collider(
        self, collider: int | str, translate: ArrayLike = STILL, rotate: ArrayLike = STILL
    ) -> None:
        """From its place at the start, in the next step."""
        with self._lock:
            self._run.move_collider(index_of(collider, self.colliders), translate, rotate)

    def deform_collider(self, collider: int | str, positions: ArrayLike) -> None:
        """The vertices of a collider's mesh go to those places in the next step."""
        with self._lock:
            self._run.deform_collider(index_of(collider, self.colliders), positions)

    def move_character(
        self, translate: ArrayLike = STILL, rotate: ArrayLike = STILL, felt: float = 1
    ) -> None:
        """Takes every pin and collider but planes there from the start, in the next step.

        They turn about the origin. The cloth feels the share `felt` of that motion.
        """
        with self._lock:
            self._run.move_character(translate, rotate, felt)

    def teleport(self, translate: ArrayLike = STILL, rotate: ArrayLike = STILL) -> None:
        """Puts the whole scene there from its start, at once. It goes on as it was."""
        with self._lock:
            self._run.teleport(translate, rotate)

    def reset(self) -> None:
        """Puts cloth and bodies at rest as they started, where the pins or the skin now are."""
        with self._lock:
            self._run.reset()

    def set_skin(
        self,
        joints: ArrayLike,
        weights: ArrayLike,
        max_distance: ArrayLike = np.inf,
        backstop: ArrayLike = np.inf,
        cloth: int | str = 0,
    ) -> None:
        """Up to four joints for each vertex, and their weights, as arrays of (n, k).

        A vertex stays within `max_distance` of its skinned place, and `backstop` behind it.
        """
        shape = np.shape(joints)
        if len(shape) != 2 or shape[1] > 4 or np.shape(weights) != shape:
            raise _core.Error("joints and weights need one shape: (n, 1) up to (n, 4)")
        if any(np.shape(limit) not in ((), shape[:1]) for limit in (max_distance, backstop)):
            raise _core.Error("max_distance and backstop are one number, or one for each vertex")
        table = np.zeros((shape[0], 10))
        table[:, : shape[1]] = np.clip(np.nan_to_num(np.asarray(joints), nan=-1), -1, 2**30)
        table[:, 4 : 4 + shape[1]] = weights
        table[:, 8], table[:, 9] = max_distance, backstop
        with self._lock:
            self._run.set_skin(index_of(cloth, self.cloths), table)

    def move_joints(self, matrices: ArrayLike) -> None:
        """(joints, 3 or 4, 4): each takes the cloth as it was given to the world."""
        if np.shape(matrices)[1:] not in ((3, 4), (4, 4)):
            raise _core.Error("the joints' matrices need the shape (n, 3, 4) or (n, 4, 4)")
        with self._lock:
            self._run.move_joints(np.asarray(matrices)[:, :3])

    def save(self) -> _core.State:
        """A simulation of the same scene, solver and seed goes on from it with the same bits.

        It can be pickled. `bytes(state)` and `State(data)` do the same.
        """
        with self._lock:
            return self._run.save()

    def restore(self, state: _core.State) -> None:
        with self._lock:
            self._run.restore(state)
            self.warnings = self._run.warnings()

    def _repr_html_(self) -> str:
        mesh = Mesh(self.positions(), self.triangles())
        picture = render(mesh, unwrap=True, detail="surface", size=(480, 270), samples=8)
        return picture._repr_html_()


def step_all(simulations: Sequence[Simulation], frames: int = 1) -> None:
    """Steps several simulations side by side, on every core."""
    if len(set(simulations)) < len(simulations):
        raise _core.Error("each simulation must be given once")
    for _ in range(frames):
        with ExitStack() as locks:
            for simulation in sorted(simulations, key=id):
                locks.enter_context(simulation._lock)
            went_well = _core.SceneRun.step_all([simulation._run for simulation in simulations])
        for simulation in () if went_well else simulations:
            warn(simulation._news())
