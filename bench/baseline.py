"""This build against that of `make baseline`, in turns. Arguments pick jobs by their names."""

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from validate import hang, scenes
from validate.harness import PROGRAM, ROOT, data_folder, muslin

BASELINE = ROOT / "build/baseline/muslin"
TURNS = 3

Job = Callable[[Path, int], float]  # From a program and its threads to seconds.


def stepping(scene: Path, solver: str, program: Path, threads: int) -> float:
    words = ("simulate", scene, "-o", "out.pc2", "--solver", solver, "--threads", threads)
    return float(muslin(*words, may_give_up=True, program=program)["step_seconds"])


def sphere(solver: str) -> Job:
    def job(program: Path, threads: int) -> float:
        Path("scene.toml").write_text(scenes.sphere())
        return stepping(Path("scene.toml"), solver, program, threads)

    return job


def drapes(program: Path, threads: int) -> float:
    began = time.perf_counter()
    muslin("lab", "drape", "shirting", "--drops", 8, "--threads", threads, program=program)
    return time.perf_counter() - began


def hanging(side: int) -> Job:
    def job(program: Path, threads: int) -> float:
        every_vertex = "realtime.full_detail = true"  # The baseline does not move them all unasked.
        milliseconds, frames = hang.run(
            hang.grid(side), "--threads", threads, extra=every_vertex, program=program
        )
        return milliseconds * (len(frames) - 1) / 1000

    return job


def outfit(program: Path, threads: int) -> float:
    return stepping(data_folder() / "outfit/scene.toml", "realtime", program, threads)


JOBS = {
    "Sphere, accurate": sphere("accurate"),
    "Sphere, realtime": sphere("realtime"),
    "Eight drapes": drapes,
    "Hang, 90²": hanging(90),
    "Hang, 256²": hanging(256),
}
if "MUSLIN_TEST_DATA" in os.environ:
    JOBS["Outfit, realtime"] = outfit

print("| Job | Threads | Baseline, s | Now, s | Ratio |")
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for name, run in JOBS.items():
        if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
            continue
        for count in sorted({1, len(os.sched_getaffinity(0))}):
            turns = [(run(BASELINE, count), run(PROGRAM, count)) for _ in range(TURNS)]
            before, now = map(min, zip(*turns, strict=True))
            print(
                f"| {name} | {count} | {before:.2f} | {now:.2f} | {now / before:.3f} |", flush=True
            )
