"""Cloth takes its lengths at rest from its pattern and its shrinkage, wherever it starts."""

import numpy as np
import pytest

from validate.frames import read_obj

pytestmark = pytest.mark.parametrize("solver", ["accurate", "realtime"])

SIDE, SIZE = 31, 0.3
PATTERN = np.array([[u, v] for v in np.linspace(0, SIZE, SIDE) for u in np.linspace(0, SIZE, SIDE)])
CORNERS = np.array([SIDE * row + column for row in range(SIDE - 1) for column in range(SIDE - 1)])
U, V = PATTERN.T - SIZE / 2
FLOATING = 'duration = 2\ngravity = [0, 0, 0]\n[[cloth]]\nmesh = "panel.obj"\nfabric = "denim"\n'
STARTS = {
    "stretched": (1.2 * U, 0 * U, -1.1 * V),
    "shrunken": (0.85 * U, 0 * U, -0.9 * V),
    "sheared": (U + 0.2 * V, 0 * U, -V),
    "domed": (U, -1.5 * (U**2 + V**2), -V),
    "tapered": (U * (1 + V), 0 * U, -V),
}


def write_panel(muslin, points, uvs=PATTERN):
    lines = ["v {} {} {}".format(*point) for point in np.transpose(points)]
    lines += ["vt {} {}".format(*uv) for uv in uvs]
    quads = CORNERS[:, None] + [1, 2, SIDE + 2, SIDE + 1]
    lines += ["f " + " ".join(f"{corner}/{corner}" for corner in quad) for quad in quads]
    (muslin.folder / "panel.obj").write_text("\n".join(lines))


def frames_of(muslin, scene, solver):
    (muslin.folder / "scene.toml").write_text(scene)
    result = muslin.json("simulate", "scene.toml", "-o", "out.pc2", "--solver", solver)
    frames = np.fromfile(muslin.folder / "out.pc2", "<f4", offset=32)
    return frames.reshape(result["frames"], -1, 3)


def last_frame(muslin, scene, solver):
    return frames_of(muslin, scene, solver)[-1]


def spans(points, apart):
    """The distances along the weft and the warp between vertices that many cells apart."""
    grid = points.reshape(SIDE, SIDE, 3)
    along = (grid[:, apart:] - grid[:, :-apart], grid[apart:] - grid[:-apart])
    return [np.linalg.norm(own, axis=2) / (apart * SIZE / (SIDE - 1)) for own in along]


@pytest.mark.parametrize("start", STARTS)
def test_cloth_takes_the_lengths_of_its_uvs(muslin, solver, start):
    write_panel(muslin, STARTS[start])
    points = last_frame(muslin, FLOATING + 'rest = "uv"', solver)
    for lengths in spans(points, 1):
        assert lengths.mean() == pytest.approx(1, abs=0.005)
        assert lengths == pytest.approx(1, abs=0.02)
    diagonals = np.linalg.norm(points[CORNERS + SIDE + 1] - points[CORNERS], axis=1)
    assert diagonals.mean() == pytest.approx(0.01 * 2**0.5, rel=0.005)


def test_uvs_are_in_the_meshs_units_and_may_be_mirrored(muslin, solver):
    write_panel(muslin, 100 * np.array(STARTS["stretched"]), [-100, 100] * PATTERN)
    points = last_frame(muslin, FLOATING + 'rest = "uv"\nunits = "cm"', solver)
    for lengths in spans(points / 100, 1):
        assert lengths == pytest.approx(1, abs=0.005)


def test_a_pattern_has_no_curvature(muslin, solver):
    write_panel(muslin, (0.3 * np.sin(U / 0.3), 0.3 * np.cos(U / 0.3), -V))
    scene = FLOATING.replace("duration = 2", "duration = 4") + 'damping = 0.2\nrest = "{}"'
    chords = [
        spans(last_frame(muslin, scene.format(rest), solver), SIDE - 1)[0].mean()
        for rest in ("mesh", "uv")
    ]
    assert chords == pytest.approx([2 * np.sin(0.5), 1], abs=0.008)


@pytest.mark.parametrize("rest", ["mesh", "uv"])
def test_each_thread_shrinks_by_its_share(muslin, solver, rest):
    write_panel(muslin, (U, 0 * U, -V))
    shrink = f'rest = "{rest}"\nshrink = {{ warp = -0.05, weft = "20 %" }}'
    weft, warp = spans(last_frame(muslin, FLOATING + shrink, solver), 1)
    assert weft == pytest.approx(0.8, abs=0.005)
    assert warp == pytest.approx(1.05, abs=0.005)


def test_a_shrunken_ball_stays_round(muslin, solver):
    scene = FLOATING.replace('mesh = "panel.obj"', "sphere = { radius = 0.1, resolution = 0.01 }")
    points = last_frame(muslin, scene + "shrink = 0.1", solver)
    assert np.linalg.norm(points - points.mean(0), axis=1) == pytest.approx(0.09, rel=0.02)


def test_mass_and_stiffness_are_those_of_the_pattern(muslin, solver):
    """A hanging sheet stretches by weight * g * length^2 / (2 * stiffness)."""
    write_panel(muslin, (U, 1.25 * (V - SIZE / 2), 0 * U))
    fabric = "weight = 0.2\nstretch = { warp = 10, weft = 10, shear = 5 }\n"
    (muslin.folder / "soft.toml").write_text(fabric + "bending = { warp = 1e-5, weft = 1e-5 }")
    top = list(range(SIDE * (SIDE - 1), SIDE**2))
    scene = 'duration = 2\n[[cloth]]\nmesh = "panel.obj"\n'
    scene += f'fabric = "soft.toml"\nrest = "uv"\npins = [{{ vertices = {top} }}]'
    stretch = -frames_of(muslin, scene, solver)[30:, :SIDE, 1].mean() - SIZE
    assert stretch == pytest.approx(0.2 * 9.81 * SIZE**2 / 20, rel=0.05)


def test_a_shrinking_tube_grips_a_post(muslin, solver):
    scene = """duration = 1
        [[collider]]
        capsule = { from = [0, -1, 0], to = [0, 1, 0], radius = 0.05 }
        [[cloth]]
        fabric = "denim"
        tube = { from = [0, 0, 0], to = [0, 0.05, 0], radius = 0.053, resolution = 0.01 }
        """
    heights = [
        last_frame(muslin, f"{scene}shrink = {{ weft = {share} }}", solver)[:, 1].mean()
        for share in (0, 0.06)
    ]
    assert heights[0] < -0.5
    assert heights[1] == pytest.approx(0.025, abs=0.005)


def test_uvs_that_are_no_pattern_are_refused_or_doubted(muslin, solver):
    (muslin.folder / "scene.toml").write_text(FLOATING.replace("= 2", "= 0") + 'rest = "uv"')
    words = ("simulate", "scene.toml", "-o", "out.pc2", "--solver", solver)
    for uvs, message in (
        (0 * PATTERN, 'scene.toml:6: rest = "uv" needs UVs that give each face an area'),
        (100 * PATTERN, "scene.toml:6: the UVs of 'cloth' are 100 times as large"),
    ):
        write_panel(muslin, (U, 0 * U, -V), uvs)
        assert message in muslin.error(*words)
    write_panel(muslin, (U, 0 * U, -V), PATTERN / SIZE)
    assert "3.33 times as large" in muslin.json(*words)["warnings"][0]


def test_a_stored_scene_keeps_its_pattern_and_its_shrinkage(released, solver):
    released.run("simulate", "pattern.toml", "-o", "out", "--solver", solver)
    size = np.ptp(read_obj(released.folder / "out/cloth_0030.obj").points, axis=0)
    assert size[::2] == pytest.approx([0.09, 0.095], abs=0.001)
