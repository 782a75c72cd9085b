"""Small meshes for the tests of a scene's start and paint."""

import numpy as np

from validate.frames import Surface


def grid(place, columns, rows, *, closed=False):
    """`place` takes u and v from 0 to 1. A closed grid joins its last column to its first."""
    across = columns if closed else columns - 1
    points = [place(i / across, j / (rows - 1)) for j in range(rows) for i in range(columns)]
    triangles = []
    for j in range(rows - 1):
        for i in range(across):
            a, b = j * columns + i, j * columns + (i + 1) % columns
            triangles += [(a, b, b + columns), (a, b + columns, a + columns)]
    return Surface(np.array(points, float), np.array(triangles))


def square(size, count, height=lambda x, z: 0, shift=0):
    """It lies level and faces up."""

    def place(u, v):
        x, z = (u - 0.5) * size, (0.5 - v) * size
        return x + shift, height(x, z), z + shift

    return grid(place, count, count)


def tube(radius, low, high, columns=40, rows=10):
    def place(u, v):
        angle = 2 * np.pi * u
        return radius * np.sin(angle), low + v * (high - low), radius * np.cos(angle)

    return grid(place, columns, rows, closed=True)


def write_obj(path, surface, colors=None):
    rows = surface.points if colors is None else np.hstack([surface.points, colors])
    lines = ["v " + " ".join(f"{value:.9f}" for value in row) for row in rows]
    lines += [f"f {a} {b} {c}" for a, b, c in surface.triangles + 1]
    path.write_text("\n".join(lines))
