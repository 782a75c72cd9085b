"""The realtime solver against the accurate one, and against theory."""

import time
from pathlib import Path

import numpy as np

from . import hang
from .harness import at_most, muslin, write_fabric

SOLVERS = ("realtime", "accurate")


def in_hang() -> list[bool]:
    met = []
    sheets = {"grid": hang.grid(90), "irregular": hang.irregular(90)}
    for name, sheet in sheets.items():
        strains = sheet.strains(hang.run(sheet)[1][-30:])
        met.append(at_most(f"{name}: mean strain", abs(strains).mean(), 0.01))
        met.append(at_most(f"{name}: largest strain", strains.max(), 0.05))
        settled = sheet.strains(hang.run(sheet, stretch=100, upright=True)[1][-30:]).mean()
        print(f"{name}: settled strain at 100 N/m {settled:.3%}")
        met.append(at_most("from theory", abs(settled / (0.2 * 9.81 / 2 / 100) - 1), 0.1))
    own = sheets["grid"].first_pass(hang.run(sheets["grid"])[1])
    exact = hang.grid(45).first_pass(hang.run(hang.grid(45), "--solver", "accurate")[1])
    print(f"First pass under the pins: {own:.3f} s, accurate {exact:.3f} s")
    return [*met, at_most("difference", abs(own / exact - 1), 0.1)]


def against_accurate() -> list[bool]:
    met = in_hang()
    for length, overhang in ((50, "10cm"), (18, "5cm"), (18, "2cm")):
        test = ("lab", "cantilever", write_fabric(Path("f.toml"), length), "--length", overhang)
        own, exact = (muslin(*test, "--solver", solver)["drop"] for solver in SOLVERS)
        print(f"{length} mm over {overhang}: {1000 * own:.2f} mm, accurate {1000 * exact:.2f} mm")
        met.append(at_most("difference", abs(own / exact - 1), 0.1))
    for length in (12, 18, 24):
        fabric = write_fabric(Path("f.toml"), length)
        own, exact = (
            muslin("lab", "drape", fabric, "--solver", solver)["drape_coefficient"]
            for solver in SOLVERS
        )
        print(f"{length} mm: drape coefficient {own:.3f}, accurate {exact:.3f}", flush=True)
        met.append(at_most("difference", abs(own - exact), 0.05))
    return met


def genetic() -> list[bool]:
    """On one synthetic photo, of a drop that the search never makes."""
    solver = ("--solver", "realtime")
    fabric = write_fabric(Path("true.toml"), 16, 2.5)
    muslin("lab", "drape", fabric, *solver, "--drops", 1, "--seed", 100, "--silhouette", "t.png")
    search = ("--method", "genetic", "--no-surrogate", "--weight", "150gsm", "-o", "f.toml")
    similarities = []
    for seed in range(1, 6):
        start = time.monotonic()
        fit = muslin("calibrate", "t.png", *solver, *search, "--seed", seed, may_give_up=True)
        print(
            f"Seed {seed}: similarity {fit['similarity']:.3f} in {fit['simulations']} simulations, "
            f"{time.monotonic() - start:.0f} s; {1000 * fit['bending_length']['mean']:.1f} mm",
            flush=True,
        )
        similarities.append(fit["similarity"])
    return [at_most("1 less the median similarity", 1 - float(np.median(similarities)), 0.05)]
