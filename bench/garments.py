"""Clothes on a moving body: Dance against other engines, and Outfit as its mesh is refined.

The table has processor seconds on one thread. Muslin's include its start, its count of crossings
and its output, and the peers' are of stepping alone.
"""

import argparse
import contextlib
import json
import os
import re
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from validate.frames import read_pc2
from validate.harness import PROGRAM, ROOT, data_folder
from validate.judge import judge, read_meshes

SCRIPTS = ROOT / "bench/peers"
BLENDER = ("blender", "-b", "-t", 1, "-P", SCRIPTS / "blender_garment.py", "--", "shot.npz")
NEWTON = (ROOT / "build/newton/bin/python", SCRIPTS / "newton_garment.py", "shot.npz")
# The best settings found; docs/benchmarks.md lists the others that were tried.
BLENDER_SETTING = (5, 5)  # Quality, and collision quality.
# Substeps, iterations, and the stiffness of contact in N/m.
NEWTON_SETTINGS = {"VBD": ("vbd", 4, 5, 1e4), "Style3D": ("style3d", 4, 4, 1e4)}
HEADING = "| Engine | Frames | s a frame | Most crossings: cloth | body | stray | Mean strain |"


@dataclass
class Run:
    frames: NDArray[np.float32]  # The cloth's points, then the body's.
    seconds: float  # Of the processor, in a frame.
    megabytes: float = 0
    step_seconds: float = 0  # By the clock, of stepping alone.


def copied(scene: Path, suffix: object, text: str) -> Path:
    """Writes a changed scene into the working folder."""
    copy = Path(f"{scene.stem}-{suffix}.toml").resolve()
    copy.write_text(re.sub(r'(?m)^(mesh|cache) = "(?!/)', rf"\g<0>{scene.parent}/", text))
    return copy


def with_proxy(scene: Path, spacing: str) -> Path:
    text = scene.read_text().replace("[[cloth]]", f'[[cloth]]\nproxy = "{spacing}"')
    return copied(scene, "proxy", text)


def shortened(scene: Path, frames: int | None) -> Path:
    """A copy in the working folder that ends after so many frames, if it had more."""
    text = scene.read_text()
    tables = tomllib.loads(text)
    whole = len(read_pc2(scene.parent / tables["collider"][0]["cache"])) - 1
    if frames is None or frames >= whole:
        return scene
    text = re.sub(r"(?m)^duration = .*", f"duration = {frames / tables['fps']}", text)
    return copied(scene, frames, text)


def own(scene: Path, *flags: object) -> Run:
    words = (
        PROGRAM,
        "simulate",
        scene,
        "-o",
        "out.pc2",
        "--colliders",
        "--quiet",
        "--json",
        *flags,
    )
    # A child's peak memory starts from its parent's, so a small program stands between.
    command = ["time", "--quiet", "--format", "%U %S %M", "--output", "usage.txt", *map(str, words)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 3):
        raise RuntimeError(f"{' '.join(command)}: {result.stderr}")
    user, system, kilobytes = map(float, Path("usage.txt").read_text().split())
    frames = read_pc2(Path("out.pc2"))
    steps = len(frames) - 1
    stepping = json.loads(result.stdout)["step_seconds"] / steps
    return Run(frames, (user + system) / steps, kilobytes / 1024, stepping)


def peer(scene: Path, steps: int, *words: object) -> Run:
    tables = tomllib.loads(scene.read_text())
    cache = scene.parent / tables["collider"][0]["cache"]
    (cloth,), (body,) = read_meshes(scene, "cloth"), read_meshes(scene, "collider")
    motion = read_pc2(cache)[: steps + 1]
    np.savez(
        "shot.npz",
        fps=tables["fps"],
        cloth=cloth.points.astype("<f4"),
        cloth_triangles=cloth.triangles,
        body=motion,
        body_triangles=body.triangles,
        body_cache=str(cache),
    )
    # Blender must find the system's Python, not the project's.
    environment = os.environ | {"PATH": "/usr/bin:/bin", "OMP_NUM_THREADS": "1"}
    command = [*map(str, words), "frames.f32"]
    result = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    if "step_seconds" not in result.stdout:
        raise RuntimeError(f"{' '.join(command)}: {result.stderr}")
    seconds = float(result.stdout.split("step_seconds")[1].split()[0])
    moved = np.fromfile("frames.f32", "<f4").reshape(len(motion), -1, 3)
    return Run(np.hstack([moved, motion]), seconds / (len(motion) - 1))


def row(name: str, scene: Path, run: Run) -> Run:
    """The start is not judged, since the input crosses itself and only Muslin mends it."""
    quality = "diverged | | |"
    if np.isfinite(run.frames).all():
        verdicts = list(judge(scene, run.frames))[1:]
        counts = np.max([(len(one.cloth), one.body, len(one.strays)) for one in verdicts], axis=0)
        strain = np.mean([one.mean_strain for one in verdicts])
        quality = " | ".join([*map(str, counts), f"{strain:.1%}"])
    print(f"| {name} | {len(run.frames) - 1} | {run.seconds:.3g} | {quality} |", flush=True)
    return run


def dance(frames: int | None, newton_frames: int) -> None:
    scene = shortened(data_folder() / "dance/scene.toml", frames)
    print(f"Dance\n{HEADING}")
    carried = with_proxy(scene, "2 cm")
    jobs = {
        "Muslin": (scene, "accurate"),
        "Muslin, realtime": (scene, "realtime"),
        "Muslin, realtime, 2 cm proxy": (carried, "realtime"),
    }
    runs = {
        name: row(name, scene, own(file, "--threads", 1, "--solver", solver))
        for name, (file, solver) in jobs.items()
    }
    steps = len(runs["Muslin"].frames) - 1
    blender = row("Blender", scene, peer(scene, steps, *BLENDER, *BLENDER_SETTING))
    for name, (file, solver) in jobs.items():
        one, two = runs[name], own(file, "--threads", 2, "--solver", solver)
        print(
            f"{name}: {blender.seconds / one.seconds:.1f} times as fast as Blender, and "
            f"{blender.seconds / one.step_seconds:.1f} times in stepping alone. Two threads step "
            f"{one.step_seconds / two.step_seconds:.2f} times as fast as one, with "
            f"{'the same' if np.array_equal(one.frames, two.frames) else 'OTHER'} bytes.",
            flush=True,
        )
    if newton_frames > 0:
        steps = min(steps, newton_frames)
        opening = shortened(data_folder() / "dance/scene.toml", steps)
        print(f"Dance, its opening\n{HEADING}")
        row("Muslin", opening, own(opening, "--threads", 1))
        for name, setting in NEWTON_SETTINGS.items():
            row(f"Newton, {name}", opening, peer(opening, steps, *NEWTON, *setting))


def outfit(frames: int | None) -> None:
    scenes = [
        shortened(data_folder() / f"outfit/{name}.toml", frames) for name in ("scene", "fine")
    ]
    print(f"Outfit\n{HEADING}")
    realtime = ("--threads", 1, "--solver", "realtime")
    row("Muslin, realtime", scenes[0], own(scenes[0], *realtime))
    row("Muslin, realtime, fine", scenes[1], own(scenes[1], *realtime))
    row("The same, 3 cm proxy", scenes[1], own(with_proxy(scenes[1], "3 cm"), *realtime))
    coarse = row("Muslin", scenes[0], own(scenes[0], "--threads", 1))
    fine = row("Muslin, fine", scenes[1], own(scenes[1], "--threads", 1))
    print(
        f"The fine mesh takes {fine.seconds / coarse.seconds:.1f} times the time, and "
        f"{fine.megabytes / coarse.megabytes:.1f} times the memory: "
        f"{fine.megabytes:.0f} MB against {coarse.megabytes:.0f}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.garments", description=__doc__)
    parser.add_argument("--only", choices=("dance", "outfit"))
    parser.add_argument("--frames", type=int, help="stop every run after so many frames")
    parser.add_argument("--newton-frames", type=int, default=48, help="0 leaves Newton out")
    arguments = parser.parse_args()
    if "MUSLIN_TEST_DATA" not in os.environ:
        print("Dance and Outfit need MUSLIN_TEST_DATA, and are left out.")
        return
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        if arguments.only != "outfit":
            dance(arguments.frames, arguments.newton_frames)
        if arguments.only != "dance":
            outfit(arguments.frames)


if __name__ == "__main__":
    main()
