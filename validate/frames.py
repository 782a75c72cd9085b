"""Reading a run's frames, and counting their crossings with an independent checker."""

import json
import struct
from dataclasses import dataclass
from operator import attrgetter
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


def read_glb(path: Path) -> Surface:
    """Every mesh once, as it is stored: in its bind pose, and without its node's transform."""
    data = path.read_bytes()
    (text_size,) = struct.unpack_from("<I", data, 12)
    gltf = json.loads(data[20 : 20 + text_size])

    def rows(index: int, columns: int) -> NDArray[np.generic]:
        accessor = gltf["accessors"][index]
        view = gltf["bufferViews"][accessor["bufferView"]]
        start = 28 + text_size + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        kind = np.dtype({5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]])
        strides = (view.get("byteStride", kind.itemsize * columns), kind.itemsize)
        return np.ndarray((accessor["count"], columns), kind, data, start, strides)

    return joined(
        [
            Surface(
                rows(part["attributes"]["POSITION"], 3).astype(float),
                rows(part["indices"], 1).reshape(-1, 3).astype(int),
            )
            for mesh in gltf["meshes"]
            for part in mesh["primitives"]
        ]
    )


def read_pc2(path: Path) -> NDArray[np.float32]:
    """By frame, vertex and axis."""
    (vertices,) = np.fromfile(path, "<i4", count=1, offset=16)
    return np.fromfile(path, "<f4", offset=32).reshape(-1, vertices, 3)


def joined(surfaces: list[Surface]) -> Surface:
    firsts = np.cumsum([0] + [len(surface.points) for surface in surfaces])
    return Surface(
        np.vstack([surface.points for surface in surfaces]),
        np.vstack([surface.triangles + firsts[i] for i, surface in enumerate(surfaces)]),
    )


def edges_of(triangles: Indices) -> Indices:
    pairs = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    base = triangles.max(initial=0) + 1
    return np.column_stack(np.divmod(np.unique(pairs[:, 0] * base + pairs[:, 1]), base))


def find_crossings(surface: Surface, obstacles_from: int) -> tuple[Indices, Points]:
    """Each edge that passes through a triangle: the five vertices, the edge's first, and the place.

    Pairs whose vertices are all numbered from `obstacles_from` on are left out.
    """
    points, triangles = surface.points, surface.triangles
    edges = edges_of(triangles)
    broad_phase = ipctk.LBVH()
    broad_phase.can_vertices_collide = ipctk.make_static_obstacle_filter(obstacles_from)
    broad_phase.build(points, edges, triangles)
    candidates = broad_phase.detect_edge_face_candidates()
    edge = edges[np.fromiter(map(attrgetter("edge_id"), candidates), int)]
    face = np.fromiter(map(attrgetter("face_id"), candidates), int)

    # ipctk's exact test takes one pair at a time, so pairs that clearly miss are dropped first:
    # the edge lies on one side of the plane, or its line passes outside one of the sides.
    a, b, c = points[triangles.T]
    heights = np.einsum("eij,ij->ei", points[edge.T] - a[face], np.cross(b - a, c - a)[face])
    near = heights[0] * heights[1] <= 0
    corners, heights = np.hstack([edge[near], triangles[face[near]]]), heights[:, near]
    start, end = points[corners.T[:2]]
    spokes = points[corners.T[2:]] - start
    turns = np.einsum("cij,ij->ci", np.cross(spokes, np.roll(spokes, 1, axis=0)), end - start)
    slack = 1e-6 * np.abs(turns).max(axis=0)
    near = (turns.min(axis=0) >= -slack) | (turns.max(axis=0) <= slack)
    found = [
        i for i in np.flatnonzero(near) if ipctk.is_edge_intersecting_triangle(*points[corners[i]])
    ]
    before, after = np.abs(heights[:, found, None]) + np.finfo(float).tiny
    return corners[found], start[found] + before / (before + after) * (end - start)[found]


def crossings(cloth: Surface, colliders: list[Surface]) -> int:
    """Edges that pass through a triangle, where at least one of the two is cloth."""
    return len(find_crossings(joined([cloth, *colliders]), len(cloth.points))[0])


def crossings_by_frame(folder: Path, cloth: str) -> list[int]:
    """Everything in the folder must be in one unit."""
    counts = []
    for path in sorted(folder.glob(f"{cloth}_*.obj")):
        others = [other for other in folder.glob(f"*_{path.name.split('_')[-1]}") if other != path]
        counts.append(crossings(read_obj(path), [read_obj(other) for other in others]))
    return counts
