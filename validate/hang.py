"""A square metre that starts level and hangs by one edge."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .frames import Indices, Points
from .harness import PROGRAM, muslin


@dataclass
class Sheet:
    """Its V runs away from the pins."""

    uvs: Points
    triangles: Indices

    def strains(self, frames: Points) -> Points:
        """Of the edges that run away from the pins, by frame."""
        edges = np.vstack([self.triangles[:, :2], self.triangles[:, 1:], self.triangles[:, ::2]])
        spans = np.abs(self.uvs[edges[:, 0]] - self.uvs[edges[:, 1]])
        away = spans[:, 0] < spans[:, 1] / 2
        lengths = np.linalg.norm(frames[:, edges[away, 0]] - frames[:, edges[away, 1]], axis=2)
        strains: Points = lengths / np.linalg.norm(spans[away], axis=1) - 1
        return strains

    def first_pass(self, frames: Points) -> float:
        """When the free edge first passes under the pins, s."""
        reach = -frames[:, self.uvs[:, 1] == 1, 2].mean(axis=1)
        after = int(np.argmax(reach < 0))
        return float(after - reach[after] / (reach[after] - reach[after - 1])) / 60


def grid(side: int) -> Sheet:
    line = np.linspace(0, 1, side)
    index = np.arange(side * side).reshape(side, side)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], 2)
    triangles = quads.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Sheet(np.stack(np.meshgrid(line, line), 2).reshape(-1, 2), triangles)


def irregular(side: int, seed: int = 0) -> Sheet:
    """Vertices move by up to 30% of a cell and are shuffled; diagonals are random."""
    random = np.random.default_rng(seed)
    sheet = grid(side)
    inner = (sheet.uvs > 0) & (sheet.uvs < 1)
    uvs = sheet.uvs + inner * random.uniform(-0.3, 0.3, inner.shape) / (side - 1)
    pairs = sheet.triangles.reshape(-1, 6)
    flips = random.random((len(pairs), 1)) < 0.5
    triangles = np.where(flips, pairs[:, [1, 2, 5, 1, 5, 0]], pairs).reshape(-1, 3)
    order = random.permutation(len(uvs))
    return Sheet(uvs[order], random.permutation(np.argsort(order)[triangles]))


def run(
    sheet: Sheet,
    *words: object,
    extra: str = "",
    stretch: float = 2000,
    upright: bool = False,
    folder: Path = Path(),
    program: Path = PROGRAM,
) -> tuple[float, Points]:
    """Returns the milliseconds of stepping in a frame, and the frames."""
    lines = [f"v {u} {-v} 0" if upright else f"v {u} 0 {-v}" for u, v in sheet.uvs]
    lines += [f"f {a} {b} {c}" for a, b, c in sheet.triangles + 1]
    (folder / "sheet.obj").write_text("\n".join(lines))
    (folder / "fabric.toml").write_text(
        f"weight = 0.2\nstretch = {{ warp = {stretch}, weft = {stretch}, shear = 30 }}\n"
        "bending = { warp = 8.6e-6, weft = 8.6e-6 }\n"
    )
    (folder / "hang.toml").write_text(
        f'solver = "realtime"\nduration = {4 if upright else 2}\nair.density = 0\n{extra}\n'
        '[[cloth]]\nmesh = "sheet.obj"\nfabric = "fabric.toml"\nself_contact = false\n'
        f"pins = [{{ vertices = {np.flatnonzero(sheet.uvs[:, 1] == 0).tolist()} }}]\n"
    )
    result = muslin(
        "simulate", folder / "hang.toml", "-o", folder / "hang.pc2", *words, program=program
    )
    frames = np.fromfile(folder / "hang.pc2", "<f4", offset=32).reshape(result["frames"], -1, 3)
    return 1000 * result["step_seconds"] / (result["frames"] - 1), frames.astype(float)
