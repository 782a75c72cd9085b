"""A body as a dressmaker's form: its girths, and a distance field that keeps cloth off it."""

from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull

from validate.frames import Points, Surface, edges_of

from .meshing import gradient, unit

VOXEL = 0.008  # m
MARGIN = 10  # Voxels around the body.


def evenly(curve: Points, count: int) -> Points:
    """So many points at equal steps along a polyline, from its start to its end."""
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(curve, axis=0), axis=1)))
    steps = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(steps, along, axis) for axis in curve.T])


class Form:
    """The body stands with Y up and faces +Z. It may consist of overlapping closed parts."""

    def __init__(self, body: Surface) -> None:
        self.body = body
        self.edges = body.points[edges_of(body.triangles)]
        self.origin = body.points.min(axis=0) - MARGIN * VOXEL

    @cached_property
    def field(self) -> Points:
        """The signed distance at each voxel."""
        corners = self.body.points[self.body.triangles]
        longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
        divisions = np.ceil(2 * longest / VOXEL).astype(int)  # So that the shell has no holes.
        samples = []
        for n in np.unique(divisions):
            weights = np.array([(i, j, n - i - j) for i in range(n + 1) for j in range(n + 1 - i)])
            samples.append((weights / n @ corners[divisions == n]).reshape(-1, 3))
        cells = np.rint((np.vstack(samples) - self.origin) / VOXEL).astype(int)
        shell = np.zeros(cells.max(axis=0) + MARGIN, bool)
        shell[tuple(cells.T)] = True
        solid = ndimage.binary_fill_holes(shell)
        outside, inside = (ndimage.distance_transform_edt(side) for side in (~solid, solid))
        result: Points = VOXEL * ndimage.gaussian_filter(outside - np.maximum(inside - 1, 0), 1)
        return result

    def distance(self, points: Points) -> Points:
        """Signed, and good to about half a voxel."""
        cells = (points - self.origin).T / VOXEL
        result: Points = ndimage.map_coordinates(self.field, cells, order=1, mode="nearest")
        return result

    def pushed_out(self, points: Points, clearance: float) -> Points:
        slope = gradient(self.distance, points, VOXEL / 2)
        depth = np.maximum(clearance - self.distance(points), 0)
        result: Points = points + depth[:, None] * unit(slope + 1e-12)
        return result

    def section(self, height: float, half_width: float) -> Points:
        """The X and Z of the skin at that height, without the arms beyond the half width."""
        a, b = self.edges[np.prod(self.edges[:, :, 1] - height, axis=1) < 0].swapaxes(0, 1)
        points = a + (b - a) * ((height - a[:, 1]) / (b[:, 1] - a[:, 1]))[:, None]
        result: Points = points[np.abs(points[:, 0]) < half_width][:, ::2]
        return result


def tape(section: Points, height: float, ease: float, columns: int) -> Points:
    """A ring that lies `ease` outside a tape measure drawn round the section.

    It starts at the figure's right side, and has so many steps across the front and the back.
    """
    section = np.vstack([section, section * [-1, 1]])
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    circle = ease * np.column_stack([np.cos(angles), np.sin(angles)])
    grown = (section[ConvexHull(section).vertices, None] + circle).reshape(-1, 2)
    sides = ConvexHull(grown).equations
    centre = np.array([0, (grown[:, 1].min() + grown[:, 1].max()) / 2])
    halves = []
    for start in (np.pi, 0):
        angles = start - np.linspace(0, np.pi, 200)
        rays = np.column_stack([np.cos(angles), np.sin(angles)])
        nearness = (rays @ sides[:, :2].T / -(sides[:, :2] @ centre + sides[:, 2])).max(axis=1)
        halves.append(evenly(centre + rays / nearness[:, None], columns + 1)[:-1])
    return np.insert(np.vstack(halves), 1, height, axis=1)
