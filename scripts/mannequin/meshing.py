"""A closed, even mesh of an implicit surface, by surface nets (Gibson 1998)."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from validate.frames import Indices, Points, Surface, edges_of

Field = Callable[[Points], Points]


def unit(vectors: Points) -> Points:
    result: Points = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return result


def gradient(field: Field, points: Points, step: float) -> Points:
    differences = [field(points + h) - field(points - h) for h in step * np.eye(3)]
    return np.column_stack(differences) / (2 * step)


def neighbours_mean(edges: Indices) -> sparse.csr_array:
    """The matrix that gives each vertex the mean of its neighbours' values."""
    rows, columns = edges.ravel(), edges[:, ::-1].ravel()
    return sparse.csr_array((1 / np.bincount(rows)[rows], (rows, columns)))


def quads_between(inside: Points) -> Indices:
    """For each edge of the grid that the surface cuts, the four cells around it, anticlockwise."""
    quads = []
    for axis in range(3):
        u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)[1:]
        change = np.diff(inside, axis=axis)
        ring = np.argwhere(change)[:, None] - np.array([u + v, v, 0 * u, u])
        quads.append(np.where(change[change != 0][:, None, None] < 0, ring, ring[:, ::-1]))
    return np.vstack(quads)


def surface_net(field: Field, low: Points, high: Points, spacing: float) -> Surface:
    """The surface must lie within the box, and have no part or gap thinner than the spacing."""
    # An odd count puts nodes on the middle plane, which keeps the two legs apart.
    counts = np.ceil((high - low) / spacing).astype(int) | 1
    origin = (low + high - spacing * (counts - 1)) / 2
    nodes = origin + spacing * np.indices(counts).reshape(3, -1).T
    corners = quads_between((field(nodes) < 0).reshape(counts).astype(float))
    cells, quads = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    points, quads = origin + spacing * (cells + 0.5), quads.reshape(-1, 4)
    mean = neighbours_mean(np.column_stack([quads.ravel(), np.roll(quads, 1, axis=1).ravel()]))
    points = relaxed(points, mean, field, spacing)
    diagonals = np.linalg.norm(points[quads[:, :2]] - points[quads[:, 2:]], axis=2)
    quads = np.where(diagonals[:, :1] <= diagonals[:, 1:], quads, np.roll(quads, 1, axis=1))
    triangles = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    edges = edges_of(triangles)
    if 2 * len(edges) != 3 * len(triangles):
        raise ValueError("two sheets of the surface share a cell's face; try another spacing")
    mean = neighbours_mean(edges)
    points = relaxed(points, mean, field, spacing)
    # Taubin's filter (1995) rounds what is too sharp for the mesh, and does not shrink the rest.
    for share in (0.5, -0.53) * 6:
        points += share * (mean @ points - points)
    return Surface(points, triangles)


def relaxed(points: Points, mean: sparse.csr_array, field: Field, spacing: float) -> Points:
    """Evens the points out, and puts them back on the surface by Newton's method."""
    for _ in range(4):
        points = (points + mean @ points) / 2
        for _ in range(2):
            slope = gradient(field, points, spacing / 10)
            reach = field(points) / np.linalg.norm(slope, axis=1)
            points = points - reach.clip(-spacing / 2, spacing / 2)[:, None] * unit(slope)
    return points
