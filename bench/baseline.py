"""This build against that of `make baseline`, in turns, with default settings."""

import contextlib
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from validate import hang, scenes
from validate.harness import PROGRAM, ROOT, muslin

BASELINE = ROOT / "build/baseline/muslin"
TURNS = 3

Job = Callable[[Path, int], float]  # From a program and its threads to seconds.


def sphere(solver: str) -> Job:
    def job(program: Path, threads: int) -> float:
        Path("scene.toml").write_text(scenes.sphere())
        words = ("simulate", "scene.toml", "-o", "out.pc2", "--solver", solver)
        return float(muslin(*words, "--threads", threads, program=program)["step_seconds"])

    return job


def drapes(program: Path, threads: int) -> float:
    began = time.perf_counter()
    muslin("lab", "drape", "shirting", "--drops", 8, "--threads", threads, program=program)
    return time.perf_counter() - began


def hanging(side: int, settings: str = "") -> Job:
    def job(program: Path, threads: int) -> float:
        extra = f"[realtime]\n{settings}"
        milliseconds, frames = hang.run(
            hang.grid(side), "--threads", threads, extra=extra, program=program
        )
        return milliseconds * (len(frames) - 1) / 1000

    return job


JOBS = {
    "Sphere, accurate": sphere("accurate"),
    "Sphere, realtime": sphere("realtime"),
    "Eight drapes": drapes,
    "Hang, 90²": hanging(90),
    "Hang, 90², every vertex": hanging(90, "full_detail = true"),
    "Hang, 256²": hanging(256),
}

print("| Job | Threads | Baseline, s | Now, s | Ratio |")
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for name, run in JOBS.items():
        for count in sorted({1, len(os.sched_getaffinity(0))}):
            turns = [(run(BASELINE, count), run(PROGRAM, count)) for _ in range(TURNS)]
            before, now = map(min, zip(*turns, strict=True))
            print(
                f"| {name} | {count} | {before:.2f} | {now:.2f} | {now / before:.2f} |", flush=True
            )
