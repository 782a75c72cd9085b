"""Cloth of several panels: each keeps its own fabric's contact, and layers stay apart."""

import numpy as np
import pytest

from validate.frames import Surface, crossings

pytestmark = pytest.mark.parametrize("solver", ["accurate", "realtime"])

SIDE = 6  # Vertices, 1 cm apart.
FABRIC = """weight = 0.2
stretch = { warp = 2000, weft = 2000, shear = 30 }
bending = { warp = 1e-5, weft = 1e-5 }
"""
CLOTH = '[[cloth]]\nmesh = "panels.obj"\nfabric = "a.toml"\nfabrics = { b = "b.toml" }\n'
QUADS = np.array([[0, SIDE, SIDE + 1, 1]]) + np.array(
    [[SIDE * row + column] for row in range(SIDE - 1) for column in range(SIDE - 1)]
)


def write_panels(folder, corners, a="", b=""):
    """Two level squares, a and b, that face up."""
    lines = []
    for number, (name, (x, y)) in enumerate(zip("ab", corners, strict=True)):
        lines += [f"v {x + i / 100} {y} {k / 100}" for k in range(SIDE) for i in range(SIDE)]
        lines += [f"g {name}"] + [
            "f {} {} {} {}".format(*quad + number * SIDE**2 + 1) for quad in QUADS
        ]
    (folder / "panels.obj").write_text("\n".join(lines))
    (folder / "a.toml").write_text(f"{a}\n{FABRIC}")
    (folder / "b.toml").write_text(f"{b}\n{FABRIC}")


def test_each_panel_lies_at_its_own_gap(muslin, simulate, solver):
    write_panels(muslin.folder, [(0, 0.008), (0.1, 0.008)], b='thickness = "6 mm"')
    _, frames = simulate(f"duration = 0.5\n{CLOTH}[[collider]]\nplane = {{}}", "--solver", solver)
    assert frames[-1, :, 1].reshape(2, -1).mean(axis=1) == pytest.approx([0.001, 0.006], rel=0.1)


def test_each_panel_rubs_with_its_own_friction(muslin, simulate, solver):
    """On a slope of 0.4, over cloth with a friction of 1: the means are 0.9 and 0.2."""
    write_panels(muslin.folder, [(0, 0.001), (0.1, 0.001)], "friction = 0.81", "friction = 0.04")
    (muslin.folder / "bed.toml").write_text(f"friction = 1\n{FABRIC}")
    bed = (
        '[[cloth]]\nname = "bed"\nfabric = "bed.toml"\n'
        "pins = [{ box = [[-1, -1, -1], [1, 1, 1]] }]\n"
        "rectangle = { size = [0.4, 0.4], resolution = 0.05, center = [0.071, 0, 0.053] }"
    )
    _, frames = simulate(
        f"duration = 0.3\ngravity = [0, -9, 3.6]\n{CLOTH}{bed}", "--solver", solver
    )
    rough, smooth = (frames[-1] - frames[0])[:, 2].reshape(2, -1).mean(axis=1)
    assert abs(rough) < 0.002
    assert smooth == pytest.approx((3.6 - 0.2 * 9) * 0.3**2 / 2, rel=0.15)


def test_stacked_panels_stay_two_and_lie_on_each_other(muslin, simulate, solver):
    write_panels(muslin.folder, [(0, 0.01), (0, 0.01)])
    result, frames = simulate(
        f"duration = 0.5\n{CLOTH}[[collider]]\nplane = {{}}", "--solver", solver
    )
    assert result["pieces"] == 2
    upper, lower = frames[-1, :, 1].reshape(2, -1)
    assert (upper - lower).min() > 2e-4
    triangles = np.vstack([QUADS[:, :3], QUADS[:, [0, 2, 3]]])
    assert crossings(Surface(frames[-1], np.vstack([triangles, triangles + SIDE**2])), []) == 0


def test_panels_side_by_side_are_sewn(muslin, simulate, solver):
    write_panels(muslin.folder, [(0, 0), (0.05, 0)])
    result, _ = simulate(f"duration = 0.1\n{CLOTH}", "--solver", solver)
    assert (result["pieces"], result["warnings"]) == (1, [])
