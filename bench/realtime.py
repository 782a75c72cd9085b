"""The realtime solver against Jolt, Bullet and Blender. Draws into the folder that it is given."""

import contextlib
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from . import engines

JOLT_SUBSTEPS = {45: 13, 90: 26, 128: 39, 256: 85}  # The fewest for a mean strain of about 1%.
BULLET_EFFORT = {45: 6, 90: 9}


@dataclass
class Result:
    engine: str
    side: int
    threads: int
    usual: bool  # At the engine's default, or its cheapest setting that passes.
    milliseconds: float
    mean: float
    largest: float


results: list[Result] = []


def note(engine: str, side: int, threads: int, run: engines.Run, setting: str = "") -> float:
    strains = 100 * run.strains()
    mean, largest = abs(strains).mean(), strains.max()
    results.append(Result(engine, side, threads, not setting, run.milliseconds, mean, largest))
    print(
        f"| {engine} {setting} | {side}² | {threads} | {run.milliseconds:.1f} "
        f"| {mean:.2f}% / {largest:.1f}% |",
        flush=True,
    )
    return run.milliseconds


def in_hang() -> None:
    print("| Hang | Grid | Threads | ms a frame | Mean / largest strain |")
    own, jolt = {}, {}
    for side, substeps in JOLT_SUBSTEPS.items():
        for threads in (1, 2) if side in (90, 256) else (1,):
            own[side, threads] = note("Muslin", side, threads, engines.muslin_hang(side, threads))
            if engines.has_jolt():
                run = engines.jolt("hang", side, threads, substeps)
                jolt[side, threads] = note("Jolt", side, threads, run)
    for side, effort in BULLET_EFFORT.items():
        note("Bullet", side, 1, engines.bullet("hang", side, effort))
    for side, threads in ((45, 1), (90, 1), (90, 2)):
        note("Blender", side, threads, engines.blender("hang", side, threads))

    for steps in (8, 16):
        note("Muslin", 90, 1, engines.muslin_hang(90, 1, f"budget = {steps}"), f"({steps} steps)")
    for side in (45, 90):
        run = engines.muslin_hang(side, 1, "hierarchy = false")
        gain = note("Muslin, no hierarchy", side, 1, run) / own[side, 1]
        print(f"The hierarchy is {gain:.1f}x faster at {side}²")
    for substeps in (20, 52) if jolt else ():
        note("Jolt", 90, 1, engines.jolt("hang", 90, 1, substeps), f"({substeps} substeps)")
    note("Bullet", 90, 1, engines.bullet("hang", 90, 13), "(13 steps)")

    for (side, threads), milliseconds in jolt.items():
        print(f"{side}² on {threads}: {milliseconds / own[side, threads]:.1f}x Jolt's speed")
    print(f"From 90² to 256²: {own[256, 1] / own[90, 1]:.1f}x the time")
    print(f"Two threads at 256²: {own[256, 1] / own[256, 2]:.2f}x faster", flush=True)


def on_sphere() -> None:
    print("\n| Sphere | Threads | ms a frame | Crossings in the last frame |")

    def show(engine: str, threads: int, run: engines.Run) -> float:
        print(f"| {engine} | {threads} | {run.milliseconds:.1f} | {run.self_crossings()} |")
        return run.milliseconds

    show("Bullet", 1, engines.bullet("sphere", 64, 10))
    for threads in (1, 2):
        if engines.has_jolt():
            show("Jolt, without self-contact", threads, engines.jolt("sphere", 64, threads, 25))
        own, crossings = engines.muslin_sphere(threads)
        print(f"| Muslin | {threads} | {own:.1f} | {crossings} |", flush=True)
        peer = show("Blender", threads, engines.blender("sphere", 64, threads))
        print(f"{peer / own:.0f}x faster than Blender", flush=True)


def draw(path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    by_strain, by_size = figure.subplots(1, 2, sharey=True)
    for engine in dict.fromkeys(result.engine for result in results):
        own = [result for result in results if result.engine == engine and result.threads == 1]
        at_90 = sorted((r.mean, r.milliseconds) for r in own if r.side == 90)
        by_strain.loglog(*zip(*at_90, strict=True), "o-", label=engine)
        usual = sorted((r.side**2, r.milliseconds) for r in own if r.usual)
        by_size.loglog(*zip(*usual, strict=True), "o-", label=engine)
    by_strain.set(title="Hang at 90², one thread", xlabel="Mean strain, %", ylabel="ms a frame")
    by_size.set(title="Hang, one thread", xlabel="Vertices")
    for axes in (by_strain, by_size):
        axes.axhline(1000 / 60, color="grey", linestyle=":", label="60 frames/s")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 3)))
            axis.set_major_formatter("{x:,g}")
            axis.set_minor_formatter("")
    figure.legend(*by_size.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=100)
    print(f"Drew {path}\n", flush=True)


picture = Path(sys.argv[1]).resolve() / "hang.png"
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    in_hang()
    draw(picture)
    on_sphere()
