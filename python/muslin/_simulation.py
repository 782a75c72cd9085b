"""Stepping a scene from a script."""

import threading
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._commands import Solver, render
from ._inputs import FileName, Inputs, Mesh, Table
from ._results import Record
from ._run import warn


def index_of(which: int | str, names: list[str]) -> int:
    if not isinstance(which, str):
        return which
    if which not in names:
        raise _core.Error(f"nothing is named '{which}'; there are: {', '.join(names)}")
    return names.index(which)


class Simulation:
    """A scene that is stepped frame by frame, without end: a file, or a dict with its keys.

    A dict may hold a `Mesh` or a `Fabric` in place of a file's name, and an array of
    (frames, vertices, 3) as a `cache`. It needs no duration.
    Everything is in SI. A cloth or a collider is given by its name or its number. Other threads
    run during a step, and may step other simulations.
    """

    def __init__(
        self,
        scene: FileName | Table,
        *,
        solver: Solver | None = None,
        seed: int = 0,
        encoding: str | None = None,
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
        """Warns of a missed tolerance or a crossing. Ctrl-C acts between frames."""
        for _ in range(frames):
            with self._lock:
                if self._run.step():
                    continue
                earlier, self.warnings = self.warnings, self._run.warnings()
            warn([text for text in self.warnings if text not in earlier])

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

    def triangles(self, cloth: int | str = 0) -> NDArray[np.int32]:
        """(m, 3). They change only when the cloth tears."""
        with self._lock:
            return self._run.triangles(index_of(cloth, self.cloths))

    def contact_forces(self, cloth: int | str = 0) -> NDArray[np.float64]:
        """(n, 3): on each vertex, from all that touched it in the last step, with friction."""
        with self._lock:
            return self._run.contact_forces(index_of(cloth, self.cloths))

    def force_on(self, collider: int | str) -> NDArray[np.float64]:
        """With which cloth pressed and rubbed on a collider in the last step."""
        with self._lock:
            return self._run.force_on_collider(index_of(collider, self.colliders)).reshape(3)

    def move_pins(self, vertices: ArrayLike, positions: ArrayLike, cloth: int | str = 0) -> None:
        """Pinned vertices go to those places in the next step, and stay."""
        with self._lock:
            self._run.move_pins(index_of(cloth, self.cloths), vertices, positions)

    def move_collider(
        self, collider: int | str, translate: ArrayLike = (0, 0, 0), rotate: ArrayLike = (0, 0, 0)
    ) -> None:
        """From its place at the start, in the next step. `rotate` is an axis times radians."""
        shift, turn = (np.asarray(vector, float).tolist() for vector in (translate, rotate))
        with self._lock:
            self._run.move_collider(index_of(collider, self.colliders), shift, turn)

    def deform_collider(self, collider: int | str, positions: ArrayLike) -> None:
        """The vertices of a collider's mesh go to those places in the next step."""
        with self._lock:
            self._run.deform_collider(index_of(collider, self.colliders), positions)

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
