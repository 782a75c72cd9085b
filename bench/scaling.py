"""The time and the memory of each command, at its usual input and at ten times that."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from validate.harness import EXAMPLES, PROGRAM

PHOTO = EXAMPLES / "synthetic-photos/drop-1.png"
FIT = "--weight 150gsm -o fit.toml"


def written(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def photos(count: int) -> str:
    folder = Path(f"photos-{count}")
    folder.mkdir(exist_ok=True)
    for index in range(count):
        shutil.copy(PHOTO.with_stem(f"drop-{index % 6 + 1}"), folder / f"{index}.png")
    return str(folder)


def large_photo(times: int) -> str:
    side = round(2000 * times**0.5)
    with Image.open(PHOTO) as photo:
        photo.convert("RGB").resize((side, side)).save("large.jpg")
    return f"large.jpg --scale {0.33 / side}"


def scene(vertices: int, seconds: float) -> str:
    sheet = f"rectangle = {{ size = [1, 1], resolution = {vertices**-0.5} }}"
    pins = "pins = [{ box = [[-1, -1, 0.499], [1, 1, 1]] }]"
    return written(
        "scene.toml", f'duration = {seconds}\n[[cloth]]\nfabric = "denim"\n{sheet}\n{pins}'
    )


def sheet(vertices: int) -> str:
    flags = ["--solver=realtime", "-o", "sheet"]
    subprocess.run(
        [PROGRAM, "simulate", scene(vertices, 0), *flags], check=True, capture_output=True
    )
    return "sheet/cloth_0000.obj"


def threads(times: int) -> str:
    flags = [f"--density={3 * times**0.5}/cm", "-o", "threads.usda"]
    subprocess.run([PROGRAM, "weave", sheet(100), *flags], check=True, capture_output=True)
    return "threads.usda"


def records(count: int) -> str:
    rows = "".join(f"f{i},{100 + i % 90},0.05,4.5,0.6\n" for i in range(count))
    return written(
        "records.csv", f"name,weight (gsm),KES B (gf*cm2/cm),EM (%),G (gf/cm/deg)\n{rows}"
    )


def curve(points: int) -> str:
    rows = "".join(f"{5 * x},{500 * x**2}\n" for x in np.linspace(0, 1, points))
    return written("curve.csv", f"extension (%),warp force (gf/cm)\n{rows}")


def curved_fabric(points: int) -> str:
    pairs = [[0.05 * x, 490 * x**2] for x in np.linspace(0, 1, points).tolist()]
    return written("curved.toml", f"weight = 0.15\ncurves.tensile.warp = {pairs}")


def jobs(count: int) -> str:
    shutil.rmtree("library", ignore_errors=True)
    rows = "".join(f"{i},denim,fabric show\n" for i in range(count))
    return written("jobs.csv", f"name,fabric,command\n{rows}")


def pixels(times: int) -> str:
    return f"--size {round(320 * times**0.5)}x{round(180 * times**0.5)}"


SMALL = "--size 160x90 --samples 2 -o out.png"

# What is multiplied, and the command for that multiple.
CASES: dict[str, Callable[[int], str]] = {
    "`measure`: 6 photos": lambda n: f"measure {photos(6 * n)} --report out.html",
    "`measure`: 4 megapixels": lambda n: f"measure {large_photo(n)}",
    "`compare`: 6 photos a side": lambda n: f"compare {photos(6 * n)} {photos(6 * n)}",
    "`calibrate`: 6 photos": lambda n: f"calibrate {photos(6 * n)} {FIT}",
    "`lab drape`: 4 drops": lambda n: f"lab drape denim --drops {4 * n}",
    "`lab drape`: 2,000 vertices": lambda n: (
        f"lab drape denim --drops 2 --resolution {5 / n**0.5}mm"
    ),
    "`lab cantilever`: 350 vertices": lambda n: (
        f"lab cantilever denim --length 5cm --resolution {2 / n**0.5}mm"
    ),
    "`lab tensile`: a curve of 1,000 points": lambda n: f"lab tensile {curved_fabric(1000 * n)}",
    "`fabric show`: the same": lambda n: f"fabric show {curved_fabric(1000 * n)}",
    "`fabric export`: the same": lambda n: f"fabric export {curved_fabric(1000 * n)} -o out.u3m",
    "`fabric import`: 100 fabrics": lambda n: f"fabric import {records(100 * n)} -o fabrics",
    "`fabric import`: 5,000 points": lambda n: (
        f"fabric import {curve(5000 * n)} --from denim -o out.toml"
    ),
    "`simulate`: 2,500 vertices": lambda n: f"simulate {scene(2500 * n, 0.2)} -o out.pc2",
    "`simulate`: 60 frames": lambda n: f"simulate {scene(900, n)} -o out.glb",
    "`simulate`, realtime: 2,500 vertices": lambda n: (
        f"simulate {scene(2500 * n, 0.5)} --solver realtime -o out.pc2"
    ),
    "`simulate`, realtime: 120 frames": lambda n: (
        f"simulate {scene(900, 2 * n)} --solver realtime -o out.usda"
    ),
    "`weave`: 2 million points": lambda n: (
        f"weave {sheet(100)} --density {10 * n**0.5}/cm -o out.hair"
    ),
    "`weave`: 20,000 vertices": lambda n: f"weave {sheet(20_000 * n)} --density 10/cm -o out.hair",
    "`render`: 180,000 points": lambda n: f"render {threads(n)} {SMALL}",
    "`render`: 320 x 180 pixels": lambda n: (
        f"render {threads(1)} {pixels(n)} --samples 4 -o out.exr"
    ),
    "`render`: 20,000 vertices": lambda n: f"render {sheet(20_000 * n)} {SMALL}",
    "`batch`: 100 jobs": lambda n: f"batch {jobs(100 * n)} -o library",
}


def cost(command: str) -> tuple[float, float]:
    """Seconds and megabytes. GNU time starts it, or it would be charged this program's memory."""
    words = ["/usr/bin/time", "-f%M", "-omemory.txt", str(PROGRAM), *command.split(), "--quiet"]
    began = time.perf_counter()
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began, int(Path("memory.txt").read_text()) / 1000


def main() -> None:
    print("| Command, and its usual input | Seconds | Times longer | MB | Times more |")
    print("|---|---|---|---|---|")
    for name, command in CASES.items():
        if os.environ.get("ONLY", "") in name:
            (seconds, memory), (longer, more) = cost(command(1)), cost(command(10))
            figures = f"{seconds:.2f} | {longer / seconds:.1f} | {memory:.0f} | {more / memory:.1f}"
            print(f"| {name} | {figures} |", flush=True)


with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
    main()
