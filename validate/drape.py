"""The simulated drape test as its mesh is refined."""

from pathlib import Path

from .harness import at_most, muslin, write_fabric

# From an independent Newton solver with triangle-averaged bending, at 7,300 vertices.
OTHER_SOLVER = {18: 0.65, 24: 0.78}


def convergence() -> list[bool]:
    met = []
    for length in (12, 18, 24):
        fabric = write_fabric(Path("fabric.toml"), length)
        default = muslin("lab", "drape", fabric)
        halved = muslin("lab", "drape", fabric, "--resolution", default["resolution"] / 2)
        coarse, fine = default["drape_coefficient"], halved["drape_coefficient"]
        print(f"{length} mm: {coarse:.3f}, halved {fine:.3f}; {default['folds']:.1f} folds")
        met.append(at_most("change", abs(fine - coarse), 0.02))
        if length in OTHER_SOLVER:
            met.append(at_most("from the other solver", abs(coarse - OTHER_SOLVER[length]), 0.05))
    return met
