"""Clothes on a moving body: the scenes Dance and Outfit, in both solvers on one thread."""

import contextlib
import os
import resource
import tempfile
import tomllib
from pathlib import Path

import numpy as np

from validate.frames import Surface, crossings, joined, read_obj
from validate.harness import data_folder, muslin

CHECKED_EVERY = 5  # Frames; counting crossings takes seconds.


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(scene: Path, solver: str) -> None:
    began = processor_seconds()
    flags = ("--solver", solver, "--threads", 1, "--colliders")
    frames = muslin("simulate", scene, "-o", "out.pc2", *flags, may_give_up=True)["frames"]
    seconds = (processor_seconds() - began) / (frames - 1)

    tables = tomllib.loads(scene.read_text())
    cloth, body = (
        joined([read_obj(scene.parent / table["mesh"]) for table in tables[kind]])
        for kind in ("cloth", "collider")
    )
    points = np.fromfile("out.pc2", "<f4", offset=32).reshape(frames, -1, 3).astype(float)
    own, with_body = [], []
    for frame in points[::CHECKED_EVERY]:
        moved = Surface(frame[: len(cloth.points)], cloth.triangles)
        own.append(crossings(moved, []))
        with_body.append(
            crossings(moved, [Surface(frame[len(cloth.points) :], body.triangles)]) - own[-1]
        )
    print(
        f"| {scene.parent.name} | {solver} | {seconds:.2f} | {max(own)} | {max(with_body)} "
        f"| {with_body[-1]} |",
        flush=True,
    )


if "MUSLIN_TEST_DATA" not in os.environ:
    print("Dance and Outfit need MUSLIN_TEST_DATA, and are left out.")
else:
    print("| Scene | Solver | s a frame | Most crossings: cloth | body | At the end: body |")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in ("outfit", "dance"):
            for kind in ("realtime", "accurate"):
                measure(data_folder() / name / "scene.toml", kind)
