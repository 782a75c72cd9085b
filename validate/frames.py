"""Reading a run's frames, and counting their crossings with an independent checker."""

from dataclasses import dataclass
from pathlib import Path

import ipctk
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Indices = NDArray[np.int64]


@dataclass
class Surface:
    points: Points
    triangles: Indices


def read_obj(path: Path, unit: float = 1) -> Surface:
    """Faces are split as fans, which suits triangles and convex quads."""
    points, triangles = [], []
    for words in map(str.split, path.read_text().splitlines()):
        if words[:1] == ["v"]:
            points.append([float(word) for word in words[1:4]])
        elif words[:1] == ["f"]:
            face = [int(word.split("/")[0]) - 1 for word in words[1:]]
            fan = [(face[0], face[i - 1], face[i]) for i in range(2, len(face))]
            triangles += [corners for corners in fan if len(set(corners)) == 3]
    return Surface(unit * np.array(points), np.array(triangles))


def joined(surfaces: list[Surface]) -> Surface:
    firsts = np.cumsum([0] + [len(surface.points) for surface in surfaces])
    return Surface(
        np.vstack([surface.points for surface in surfaces]),
        np.vstack([surface.triangles + firsts[i] for i, surface in enumerate(surfaces)]),
    )


def crossings(cloth: Surface, colliders: list[Surface]) -> int:
    """Edges that pass through a triangle, where at least one of the two is cloth."""
    whole = joined([cloth, *colliders])
    edges = ipctk.edges(whole.triangles)
    broad_phase = ipctk.LBVH()
    broad_phase.build(whole.points, edges, whole.triangles)
    found = 0
    for candidate in broad_phase.detect_edge_face_candidates():
        corners = [*edges[candidate.edge_id], *whole.triangles[candidate.face_id]]
        if min(corners) < len(cloth.points):
            found += ipctk.is_edge_intersecting_triangle(*whole.points[corners])
    return found


def crossings_by_frame(folder: Path, cloth: str) -> list[int]:
    """Everything in the folder must be in one unit."""
    counts = []
    for path in sorted(folder.glob(f"{cloth}_*.obj")):
        others = [other for other in folder.glob(f"*_{path.name.split('_')[-1]}") if other != path]
        counts.append(crossings(read_obj(path), [read_obj(other) for other in others]))
    return counts
