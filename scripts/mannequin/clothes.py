"""A T-shirt, a flared skirt and a dress, made to the measure of a body with its arms spread."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from validate.frames import Indices, Points, edges_of

from .form import Form, tape
from .meshing import neighbours_mean, unit
from .shape import X, Y

SHIRT_EASE = 0.02  # m from the chest, or from what is worn beneath
YOKE_EASE = 0.012  # m from the shoulders
WAIST_EASE = 0.003  # m
WAISTBAND = 0.035  # m


@dataclass(frozen=True)
class Measures:
    """In metres. Heights are from the floor, and the arm is the left one, at +X."""

    spacing: float
    half_width: float  # Of the trunk and hips; what lies beyond is an arm.
    shoulder: tuple[float, float, float]  # The joint.
    arm: tuple[float, float, float]  # Its direction.
    sleeve_length: float
    sleeve_radius: float
    neck: tuple[float, float, float]  # The middle of the neckline.
    neck_radius: float
    underarm: float
    shirt_hem: float
    waist: float
    skirt_hem: float
    flare: float  # How far the skirt's hem stands from the hips.


@dataclass
class Garment:
    points: Points = field(default_factory=lambda: np.empty((0, 3)))
    panels: dict[str, Indices] = field(default_factory=dict)  # Grids of vertices, rows going up.

    def add(self, points: Points) -> Indices:
        """The new vertices' numbers, in the shape of the points."""
        first = len(self.points)
        self.points = np.vstack([self.points, points.reshape(-1, 3)])
        return np.arange(first, len(self.points)).reshape(points.shape[:-1])

    def triangles(self) -> Indices:
        return np.vstack([grid.ravel()[cells(grid)] for grid in self.panels.values()])

    def write(self, path: Path) -> None:
        """A group for each panel. UVs are lengths along its rows and columns, for the grain."""
        lines = ["v {:.4f} {:.4f} {:.4f}".format(*point) for point in self.points]
        first = 1
        for name, grid in self.panels.items():
            points = self.points[grid]
            v, u = (
                np.linalg.norm(np.diff(points, axis=i, prepend=points.take([0], i)), axis=2).cumsum(
                    i
                )
                for i in (0, 1)
            )
            u -= u[:, -1:] / 2
            lines += [f"vt {a:.4f} {b:.4f}" for a, b in zip(u.flat, v.flat, strict=True)]
            lines.append(f"g {name}")
            lines += [
                "f " + " ".join(f"{grid.flat[i] + 1}/{first + i}" for i in corners)
                for corners in cells(grid)
            ]
            first += grid.size
        path.write_text("\n".join(lines) + "\n")


def cells(grid: Indices) -> Indices:
    """Triangles as places in the flattened grid. Diagonals alternate, so folds favour no side.

    A row may repeat its vertices, to have fewer than the next.
    """
    at = np.arange(grid.size).reshape(grid.shape)
    quads = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=-1)
    odd = np.indices(quads.shape[:2]).sum(axis=0) % 2 == 1
    quads[odd] = np.roll(quads[odd], 1, axis=-1)
    places = quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    vertices = grid.ravel()[places]
    distinct: Indices = places[(vertices != np.roll(vertices, 1, axis=1)).all(axis=1)]
    return distinct


def closed(rings: Indices) -> Indices:
    return np.hstack([rings, rings[:, :1]])


def steps(start: float, end: float, spacing: float) -> Points:
    return np.linspace(start, end, max(round(abs(end - start) / spacing), 1) + 1)


def girth(ring: Points) -> float:
    return float(np.linalg.norm(ring - np.roll(ring, 1, axis=0), axis=1).sum())


def flared(form: Form, size: Measures, heights: Points, ease: float, columns: int) -> Points:
    """A skirt's rings, from the first height down. They hang from the hips, and do not follow
    the legs inward."""
    rings, covered = [], np.empty((0, 2))
    for height in heights:
        covered = np.vstack([covered, form.section(height - 0.01, size.half_width)])
        share = (heights[0] - height) / (heights[0] - heights[-1])
        rings.append(tape(covered, height, ease + size.flare * share**1.5, columns))
    return np.array(rings)


def fitted(form: Form, size: Measures, heights: Points, ease: float, columns: int) -> Points:
    rings = []
    for height in heights:
        covered = np.vstack([form.section(height + h, size.half_width) for h in (-0.01, 0, 0.01)])
        rings.append(tape(covered, height, ease, columns))
    return np.array(rings)


def skirt(form: Form, size: Measures) -> Garment:
    """It hangs from a waistband that is too small to pass the hips."""
    band = steps(size.waist + WAISTBAND / 2, size.waist - WAISTBAND / 2, size.spacing)
    below = steps(band[-1], size.skirt_hem, size.spacing)[1:]
    hips = np.vstack([form.section(height, size.half_width) for height in below])
    columns = round(girth(tape(hips, 0, size.flare / 3, 50)) / 2 / size.spacing)
    waistband = fitted(form, size, band, WAIST_EASE, columns)
    hanging = flared(form, size, np.append(band[-1], below), WAIST_EASE, columns)[1:]
    garment = Garment()
    grid = closed(garment.add(np.vstack([waistband, hanging])[::-1]))
    garment.panels = {
        "front": grid[: len(below) + 1, : columns + 1],
        "back": grid[: len(below) + 1, columns:],
        "waistband": grid[len(below) :],
    }
    return garment


def yoke(garment: Garment, chest: Indices, size: Measures) -> tuple[Indices, Indices]:
    """The front and the back above the chest's ring, roughly placed and joined at the shoulders."""
    columns = len(chest) // 2
    across = np.linspace(-1, 1, columns + 1)
    neck, top = np.array(size.neck), np.array(size.shoulder) + size.sleeve_radius * Y
    seam = round((top[0] - size.neck_radius) / size.spacing)
    shoulder = np.linspace(top, neck + size.neck_radius * X, seam + 1)
    right, left = garment.add(shoulder * [-1, 1, 1]), garment.add(shoulder)
    turn = np.linspace(0, np.pi, columns + 1 - 2 * seam)[1:-1, None]
    rows = round(1.35 * (top[1] - size.underarm) / size.spacing)  # The way over the chest is bent.
    rise = np.linspace(0, np.pi / 2, rows + 1)[1:-1, None, None]
    panels = []
    for facing, scoop, base in (
        (1, 0.6, chest[: columns + 1]),
        (-1, 0.1, chest[-np.arange(columns + 1)]),
    ):
        bow = np.cos(turn) * [-1, 0, 0] + np.sin(turn) * [0, -scoop, facing]
        edge = np.hstack([right, garment.add(neck + size.neck_radius * bow), left[::-1]])
        low, high = garment.points[base], garment.points[edge]
        arch = low + (high - low) * np.where([False, False, True], 1 - np.cos(rise), np.sin(rise))
        arch[..., 2] += facing * size.sleeve_radius * np.sin(2 * rise[..., 0]) * across**2
        panels.append(np.vstack([base, garment.add(arch), edge]))
    return panels[0], panels[1][:, ::-1]


def sleeve(garment: Garment, armhole: Indices, side: int, size: Measures) -> Indices:
    """Rings from the cuff to the armhole, which starts at the underarm."""
    mirror = np.array([side, 1, 1])
    along = unit(np.array(size.arm)) * mirror
    down = unit(np.cross(along, [0, 0, side]))
    turn = np.linspace(0, 2 * np.pi, len(armhole), endpoint=False)[:, None]
    circle = np.cos(turn) * down + np.sin(turn) * [0, 0, side]
    cuff = size.shoulder * mirror + size.sleeve_length * along + size.sleeve_radius * circle
    shares = steps(0, size.sleeve_length, size.spacing)[:-1, None, None] / size.sleeve_length
    rings = garment.add(cuff + shares * (garment.points[armhole] - cuff))
    return closed(np.vstack([rings, armhole]))


def drawn_tight(garment: Garment, loose: Indices, form: Form) -> None:
    """Smooths the loose vertices into a membrane that stays clear of the body."""
    mean = neighbours_mean(edges_of(garment.triangles()))
    for _ in range(30):
        garment.points[loose] = (garment.points + mean @ garment.points)[loose] / 2
        garment.points = form.pushed_out(garment.points, YOKE_EASE)


def add_bodice(garment: Garment, trunk: Indices, form: Form, size: Measures) -> None:
    """Makes panels of the trunk's rings, which end under the arms, with shoulders and sleeves."""
    columns = trunk.shape[1] // 2
    front, back = yoke(garment, trunk[-1], size)
    garment.panels = {
        "front": np.vstack([trunk[:-1, : columns + 1], front]),
        "back": np.vstack([closed(trunk)[:-1, columns:], back]),
        "left_sleeve": sleeve(garment, np.append(front[:-1, -1], back[:0:-1, 0]), 1, size),
        "right_sleeve": sleeve(garment, np.append(back[:-1, -1], front[:0:-1, 0]), -1, size),
    }
    cuffs = [garment.panels[name][0] for name in ("left_sleeve", "right_sleeve")]
    held = np.hstack([trunk[:-3].ravel(), front[-1], back[-1], *cuffs])
    drawn_tight(garment, np.setdiff1d(np.arange(len(garment.points)), held), form)


def shirt(form: Form, size: Measures, beneath: Garment) -> Garment:
    """It hangs straight from the chest, and widens to pass over what is worn beneath."""
    heights = steps(size.shirt_hem, size.underarm, size.spacing)
    chest = np.vstack(
        [form.section(height, size.half_width) for height in heights[len(heights) // 2 :]]
    )
    covered = beneath.points[beneath.points[:, 1] > size.shirt_hem - size.spacing, ::2]
    columns = round(girth(tape(chest, 0, SHIRT_EASE, 50)) / 2 / size.spacing)
    hem = tape(np.vstack([chest, covered]), size.shirt_hem, SHIRT_EASE, columns)
    garment = Garment()
    top = tape(chest, size.underarm, SHIRT_EASE, columns)
    add_bodice(garment, garment.add(np.linspace(hem, top, len(heights))), form, size)
    return garment


def dress(form: Form, size: Measures) -> Garment:
    """A fitted bodice with short sleeves, and a full skirt."""
    heights = steps(size.waist, size.underarm, size.spacing)
    chest = form.section(size.underarm, size.half_width)
    columns = round(girth(tape(chest, 0, YOKE_EASE, 50)) / 2 / size.spacing)
    garment = Garment()
    trunk = garment.add(fitted(form, size, heights, YOKE_EASE, columns))
    add_bodice(garment, trunk, form, size)
    # From the hips down the skirt has twice the columns, so that its wide hem can fold.
    rings = flared(
        form, size, steps(size.waist, size.skirt_hem, size.spacing), YOKE_EASE, 2 * columns
    )
    hips = len(rings) // 3
    narrow = np.vstack([garment.add(rings[hips:0:-1, ::2]), trunk[0]])
    grid = closed(np.vstack([garment.add(rings[:hips:-1]), narrow.repeat(2, axis=1)]))
    garment.panels |= {
        "skirt_front": grid[:, : 2 * columns + 1],
        "skirt_back": grid[:, 2 * columns :],
    }
    return garment
