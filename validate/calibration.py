"""Calibration against held-out photos and against simulated fabrics."""

import math
import random
import time
from pathlib import Path
from statistics import mean, median

from .harness import REAL_FABRICS, REAL_SCALE, at_most, muslin, write_fabric


def held_out() -> list[bool]:
    errors, simulations = [], []
    print(
        "| Fabric | Bending length | Fitted half | Other half | Simulated | Similarity | Runs | s |"
    )
    for real in REAL_FABRICS:
        photos = real.photos()
        fitted, others = photos[: len(photos) // 2], photos[len(photos) // 2 :]
        start = time.monotonic()
        fit = muslin(
            "calibrate", *fitted, *REAL_SCALE, "--weight", f"{real.grams}gsm", "-o", "f.toml"
        )
        seconds = time.monotonic() - start
        simulated = muslin("lab", "drape", "f.toml", "--seed", 1)["drape_coefficient"]
        unseen = muslin("measure", *others, *REAL_SCALE)["drape_coefficient"]
        errors.append(simulated - unseen)
        simulations.append(fit["simulations"])
        print(
            f"| {real.name} | {1000 * fit['bending_length']['mean']:.1f} mm "
            f"| {fit['drape_coefficient']['photos']:.3f} | {unseen:.3f} | {simulated:.3f} "
            f"| {fit['similarity']:.2f} | {fit['simulations']} | {seconds:.0f} |",
            flush=True,
        )
    return [
        at_most("RMSE", math.sqrt(mean(error**2 for error in errors)), 0.03),
        at_most("worst", max(map(abs, errors)), 0.05),
        at_most("simulations", max(simulations), 36),
    ]


def silhouette(fabric: Path, seed: int) -> str:
    name = f"drop-{seed}.png"
    muslin("lab", "drape", fabric, "--drops", 1, "--seed", seed, "--silhouette", name)
    return name


def recovery() -> list[bool]:
    """Random fabrics, whose shear is not the prior's, from three synthetic photos each."""
    rng = random.Random(1)
    errors, covered = [], 0
    for trial in range(12):
        length, ratio, shear = rng.uniform(9, 30), rng.uniform(1, 5), 10 ** rng.uniform(1, 2)
        fabric = write_fabric(Path("true.toml"), length, ratio, shear)
        photos = [silhouette(fabric, 100 + 3 * trial + drop) for drop in range(3)]
        fit = muslin("calibrate", *photos, "--weight", "150gsm", "-o", "f.toml")
        found = fit["bending_length"]
        errors.append(abs(1000 * found["mean"] / length - 1))
        covered += found["low"] <= length / 1000 <= found["high"]
        print(
            f"{length:.1f} mm, {ratio:.1f}:1, shear {shear:.0f} N/m -> "
            f"{1000 * found['mean']:.1f} mm, "
            f"{(found['stiffest'] / found['softest']) ** 3:.1f}:1 in {fit['simulations']}",
            flush=True,
        )
    print(f"Error: median {median(errors):.1%}, worst {max(errors):.1%}; {covered} of 12 covered")
    return []


def genetic() -> list[bool]:
    """The target's drop starts from a disturbance that the search does not use."""
    target = silhouette(write_fabric(Path("true.toml"), 16, 2.5), 100)
    fits = []
    for seed in range(1, 6):
        search = ("--method", "genetic", "--seed", seed, "--weight", "150gsm")
        start = time.monotonic()
        fit = muslin("calibrate", target, *search, "-o", "f.toml", may_give_up=True)
        fits.append(fit)
        print(
            f"seed {seed}: similarity {fit['similarity']:.3f} in {fit['simulations']} simulations, "
            f"{time.monotonic() - start:.0f} s; {1000 * fit['bending_length']['mean']:.1f} mm",
            flush=True,
        )
    return [
        at_most("1 - similarity, median", 1 - median(fit["similarity"] for fit in fits), 0.05),
        at_most("simulations, median", median(fit["simulations"] for fit in fits), 357),
    ]
