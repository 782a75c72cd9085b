"""The sphere scene against Blender on the same threads, and how memory grows."""

import contextlib
import os
import tempfile
from pathlib import Path

from validate import scenes
from validate.harness import PROGRAM, muslin

from . import engines


def against_blender() -> None:
    threads = len(os.sched_getaffinity(0))
    Path("scene.toml").write_text(scenes.sphere())
    words = ("simulate", "scene.toml", "-o", "out.pc2", "--threads", threads)
    own = muslin(*words, may_give_up=True)["step_seconds"]
    peer = engines.blender("sphere", 64, threads).milliseconds * 0.12
    print(f"Sphere scene on {threads} threads, ms a frame: Muslin {own / 0.12:.0f}, ", end="")
    print(f"Blender {peer / 0.12:.0f}; {peer / own:.1f}x faster", flush=True)


def peak_megabytes(scene: str) -> float:
    Path("scene.toml").write_text(scene)
    words = [str(PROGRAM), "simulate", "scene.toml", "-o", "out.glb", "--quiet"]
    silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status, usage = os.wait4(os.posix_spawn(PROGRAM, words, os.environ, file_actions=silent), 0)
    if status != 0:
        raise RuntimeError(f"the simulation ended with status {status}")
    return usage.ru_maxrss / 1024


def memory() -> None:
    """A sheet that lies on a floor, so that every vertex is in contact."""

    def scene(cells: int, frames: int) -> str:
        return f"duration = {frames / 60}\n{scenes.sheet(1, cells, [0, 0.002, 0])}{scenes.FLOOR}"

    base = peak_megabytes(scene(63, 20))
    print(f"Peak memory at 4,096 vertices and 20 frames: {base:.0f} MB")
    print(f"  at ten times the vertices: {peak_megabytes(scene(202, 20)) / base:.2f}x")
    print(f"  at ten times the frames: {peak_megabytes(scene(63, 200)) / base:.2f}x", flush=True)


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    memory()
    against_blender()
