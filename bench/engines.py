"""Running the two benchmark scenes in each engine."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from validate import hang, scenes
from validate.frames import Points, Surface, crossings, read_obj
from validate.harness import PROGRAM, muslin

PEERS = PROGRAM.parent / "bench"


@dataclass
class Run:
    milliseconds: float  # Of stepping, in a frame.
    frames: Points

    def strains(self) -> Points:
        """In Hang's last half second."""
        return hang.grid(round(self.frames.shape[1] ** 0.5)).strains(self.frames[-30:])

    def self_crossings(self) -> int:
        triangles = hang.grid(round(self.frames.shape[1] ** 0.5)).triangles
        return crossings(Surface(self.frames[-1], triangles), [])


def run_peer(*words: object) -> Run:
    command = [*map(str, words), "frames.f32"]
    # Blender must find the system's Python, not the project's.
    environment = os.environ | {"PATH": "/usr/bin:/bin"}
    result = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
    seconds = float(result.stdout.split("step_seconds")[1].split()[0])
    return Run(seconds / 0.12, np.fromfile("frames.f32", "<f4").reshape(121, -1, 3).astype(float))


def has_jolt() -> bool:
    return (PEERS / "jolt_peer").exists()


def jolt(scene: str, side: int, threads: int, substeps: int) -> Run:
    return run_peer(PEERS / "jolt_peer", scene, side, threads, substeps)


def bullet(scene: str, side: int, steps_and_iterations: int) -> Run:
    return run_peer(PEERS / "bullet_peer", scene, side, 1, steps_and_iterations)


def blender(scene: str, side: int, threads: int) -> Run:
    script = Path(__file__).resolve().parent / "peers/blender.py"
    return run_peer("blender", "-b", "-t", threads, "-P", script, "--", scene, side)


def muslin_hang(side: int, threads: int, settings: str = "") -> Run:
    """The middle one of three runs, since they are short."""
    extra = f"[realtime]\n{settings}"
    runs = [Run(*hang.run(hang.grid(side), "--threads", threads, extra=extra)) for _ in range(3)]
    return sorted(runs, key=lambda run: run.milliseconds)[len(runs) // 2]


def muslin_sphere(threads: int) -> tuple[float, int]:
    """The milliseconds, and the last frame's crossings, with the colliders too."""
    Path("scene.toml").write_text(scenes.sphere())
    flags = ("--solver", "realtime", "--threads", threads, "--colliders")
    seconds = muslin("simulate", "scene.toml", "-o", "out", *flags, may_give_up=True)[
        "step_seconds"
    ]
    cloth, *colliders = map(read_obj, sorted(Path("out").glob("*_0120.obj")))
    return seconds / 0.12, crossings(cloth, colliders)
