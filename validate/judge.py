"""Judges clothes on a moving body, frame by frame: crossings, strain, and whether they stay on.

python -m validate.judge SCENE OUT.pc2 [--rows]

OUT.pc2 is from `muslin simulate SCENE --colliders`. The scene's cloths and bodies must be OBJ or
GLB meshes, in metres. Other colliders, such as a floor, must come last and are not judged.
"""

import argparse
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from .frames import (
    Indices,
    Points,
    Surface,
    edges_of,
    find_crossings,
    joined,
    read_glb,
    read_obj,
    read_pc2,
)

# A pinch is where the body, grown by GROWTH along its normals, crosses itself. Within REACH of one
# the cloth has no room; any other crossing with the body is stray.
GROWTH = 0.003  # m
REACH = 0.03  # m
RECOVERY = 5  # Frames in which cloth must come out, once its pinch has opened.
# A garment hangs from its highest part, the shoulders or the waist. It is off when that part has
# moved farther from where it lay than the waist is from the widest part of the hips.
HOLDING_SHARE = 0.1
MOST_SLIP = 0.2  # m


@dataclass
class Verdict:
    """Of one frame. A crossing is an edge that passes through a triangle."""

    cloth: Points  # The places where cloth crosses cloth.
    body: int  # Crossings with the body, stray or not.
    strays: Points
    lingering: int  # Strays where a pinch opened at least RECOVERY frames ago.
    mean_strain: float  # Of the edges against the input mesh, unsigned.
    largest_strain: float
    slip: float  # In metres, of the garment that has slipped most.


def read_meshes(scene: Path, kind: str) -> list[Surface]:
    tables = takewhile(lambda table: "mesh" in table, tomllib.loads(scene.read_text())[kind])
    paths = [scene.parent / table["mesh"] for table in tables]
    return [read_glb(path) if path.suffix == ".glb" else read_obj(path) for path in paths]


def welded(triangles: Indices, frames: NDArray[np.float32]) -> Indices:
    """Joins vertices that move as one, so that the two sides of a seam do not seem to cross."""
    tracks = np.hstack(list(frames[[0, len(frames) // 2, -1]]))
    _, first, group = np.unique(tracks, axis=0, return_index=True, return_inverse=True)
    merged: Indices = first[group][triangles]
    distinct: Indices = merged[(merged != np.roll(merged, 1, axis=1)).all(axis=1)]
    return distinct


def distances(points: Points, targets: Points, limit: float) -> Points:
    """From each point to the nearest target, or infinity beyond the limit."""
    found: Points = KDTree(targets).query(points, distance_upper_bound=limit)[0]
    return found


def pinches(body: Surface, near: Points) -> Points:
    """The places where the grown body crosses itself; at least all within REACH of `near`."""
    corners = body.points[body.triangles]
    normals = np.zeros_like(body.points)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    np.add.at(normals, body.triangles, areas[:, None])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + np.finfo(float).tiny
    centres = corners.mean(axis=1)
    reaches = np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1) + GROWTH + REACH
    triangles = body.triangles[distances(centres, near, reaches.max()) <= reaches]
    return find_crossings(Surface(body.points + GROWTH * normals, triangles), len(body.points))[1]


def holds(garments: list[Surface], start: Points) -> list[tuple[Indices, Indices]]:
    """For each garment, the vertices from which it hangs and the body's that they start nearest."""
    firsts = np.cumsum([0] + [len(garment.points) for garment in garments])
    body = KDTree(start[firsts[-1] :])
    pairs = []
    for garment, first in zip(garments, firsts, strict=False):
        heights = start[first : first + len(garment.points), 1]
        highest = first + np.flatnonzero(heights >= np.quantile(heights, 1 - HOLDING_SHARE))
        pairs.append((highest, firsts[-1] + body.query(start[highest])[1]))
    return pairs


def lengths(points: Points, first: Indices, second: Indices) -> Points:
    result: Points = np.linalg.norm(points[first] - points[second], axis=1)
    return result


def judge(scene: Path, frames: NDArray[np.float32]) -> Iterator[Verdict]:
    """Each frame has the cloths' points and then the colliders'."""
    garments = read_meshes(scene, "cloth")
    cloth, body = joined(garments), joined(read_meshes(scene, "collider"))
    count = len(cloth.points)
    if frames.shape[1] < count + len(body.points):
        raise ValueError(
            f"the frames are not those of {scene}; were they written with --colliders?"
        )
    frames = frames[:, : count + len(body.points)]
    skin = welded(body.triangles, frames[:, count:])
    triangles = np.vstack([welded(cloth.triangles, frames[:, :count]), count + skin])
    edges = edges_of(cloth.triangles).T
    rest = lengths(cloth.points, *edges)
    edges, rest = edges[:, rest > 0], rest[rest > 0]
    start = frames[0].astype(float)
    held = [(*pair, lengths(start, *pair)) for pair in holds(garments, start)]
    last_pinched = np.full(len(body.points), np.inf)  # A frame, for each vertex of the body.

    for frame, stored in enumerate(frames):
        points = stored.astype(float)
        corners, places = find_crossings(Surface(points, triangles), count)
        with_body = corners.max(axis=1) >= count
        strays, lingering = places[with_body], 0
        if with_body.any():
            pinched = pinches(Surface(points[count:], skin), places[with_body])
            last_pinched[distances(points[count:], pinched, REACH) <= REACH] = frame
            is_stray = distances(strays, pinched, REACH) > REACH
            crossed = corners[with_body][is_stray].max(axis=1) - count
            strays = strays[is_stray]
            lingering = int(np.sum(last_pinched[crossed] < frame - RECOVERY))
        strains = np.abs(lengths(points, *edges) / rest - 1)
        yield Verdict(
            cloth=places[~with_body],
            body=int(with_body.sum()),
            strays=strays,
            lingering=lingering,
            mean_strain=float(strains.mean()),
            largest_strain=float(strains.max()),
            slip=max(float(np.median(lengths(points, a, b) - first)) for a, b, first in held),
        )


def described(places: Points, most: int = 3) -> str:
    """The first few clusters, each as its count and its middle."""
    words: list[str] = []
    while len(places) > 0 and len(words) < most:
        near = np.linalg.norm(places - places[0], axis=1) < 2 * REACH
        words.append(
            "{} at ({:.3f}, {:.3f}, {:.3f})".format(near.sum(), *places[near].mean(axis=0))
        )
        places = places[~near]
    return ", ".join(words + ["..."] * (len(places) > 0))


def summary(verdicts: list[Verdict]) -> str:
    def most(name: str, counts: list[int]) -> str:
        where = f" (frame {np.argmax(counts)}; some in {np.count_nonzero(counts)} frames)"
        return f"{name} {max(counts)}{where if any(counts) else ''}"

    slip = max(verdict.slip for verdict in verdicts)
    counts = [
        most("cloth", [len(verdict.cloth) for verdict in verdicts]),
        most("body", [verdict.body for verdict in verdicts]),
        most("stray", [len(verdict.strays) for verdict in verdicts]),
        most("lingering", [verdict.lingering for verdict in verdicts]),
    ]
    return (
        f"Most crossings in {len(verdicts)} frames: {', '.join(counts)}\n"
        f"Strain: mean {np.mean([verdict.mean_strain for verdict in verdicts]):.2%}, "
        f"largest {max(verdict.largest_strain for verdict in verdicts):.0%}. "
        f"Slip: {100 * slip:.1f} cm, so {'all stays on' if slip <= MOST_SLIP else 'one is off'}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m validate.judge", description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("frames", type=Path, help="a PC2 file that has the colliders too")
    parser.add_argument("--rows", action="store_true", help="print each frame, with places")
    arguments = parser.parse_args()
    if arguments.rows:
        print("frame cloth  body stray linger  strain largest slip/cm")
    verdicts = []
    for frame, one in enumerate(judge(arguments.scene, read_pc2(arguments.frames))):
        verdicts.append(one)
        if arguments.rows:
            kinds = {"stray": one.strays, "cloth": one.cloth}
            print(
                f"{frame:5} {len(one.cloth):5} {one.body:5} {len(one.strays):5} {one.lingering:6}",
                f"{one.mean_strain:7.2%} {one.largest_strain:7.0%} {100 * one.slip:7.1f}",
                *(f" {kind}: {described(places)}" for kind, places in kinds.items() if len(places)),
                flush=True,
            )
    print(summary(verdicts))


if __name__ == "__main__":
    main()
