"""Runs the random scenes. SEEDS picks some of them, such as "7 12"."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .frames import crossings_by_frame, read_obj
from .harness import PROGRAM, at_most
from .random_scenes import random_scene, thrown_bodies

PATIENCE = 300  # s; most take about one.
WITH_BODIES = 10_000  # The first seed of such scenes.


@dataclass
class Outcome:
    fault: str = ""  # A crash, a hang, a refusal, NaN or a forbidden crossing.
    missed_tolerance: bool = False
    seconds: float = 0


def run_scene(seed: int, folder: Path) -> Outcome:
    folder.mkdir()
    scene = (random_scene if seed < WITH_BODIES else thrown_bodies)(seed % WITH_BODIES, folder)
    (folder / "scene.toml").write_text(scene.text)
    flags = ["--solver", scene.solver, "--seed", str(seed), "--colliders", "--threads=1", "--quiet"]
    began = time.monotonic()
    try:
        done = subprocess.run(
            [PROGRAM, "simulate", "scene.toml", "-o", "out", *flags],
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Outcome("it hangs", seconds=PATIENCE)
    outcome = Outcome(missed_tolerance=done.returncode == 3, seconds=time.monotonic() - began)
    moved = [*folder.glob("out/cloth_*"), *folder.glob("out/body*")]
    if done.returncode not in (0, 3) or "error:" in done.stderr:
        outcome.fault = f"status {done.returncode}: {done.stderr}"
    elif not all(np.abs(read_obj(own).points).max() < 1e3 for own in moved):
        outcome.fault = "a point is not a number, or has flown off"
    elif scene.solver == "accurate" and not scene.crushes:
        counts = crossings_by_frame(folder / "out", "cloth")
        outcome.fault = f"crossings by frame: {counts}" if any(counts) else ""
    return outcome


def study() -> list[bool]:
    def run(seed: int) -> Outcome:
        outcome = run_scene(seed, Path(str(seed)))
        if outcome.fault or outcome.missed_tolerance or outcome.seconds > 20:
            print(f"scene {seed}: {outcome}", flush=True)
        return outcome

    usual = [*range(500), *range(WITH_BODIES, WITH_BODIES + 200)]
    seeds = [int(word) for word in os.environ.get("SEEDS", "").split()] or usual
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(run, seeds))
    seconds = [outcome.seconds for outcome in outcomes]
    print(
        f"{len(outcomes)} scenes: median {np.median(seconds):.1f} s, longest {max(seconds):.0f} s"
    )
    print(f"{sum(own.missed_tolerance for own in outcomes)} say that they missed a tolerance")
    return [at_most("scenes with a fault", sum(bool(own.fault) for own in outcomes), 0)]
