"""The mending of a start. No solver runs, unless a test says so."""

import ipctk
import numpy as np
import pytest
from sheets import grid, square, tube, write_obj

from validate.frames import Surface, crossings, joined, read_obj

GAP = 0.001
POST = "[[collider]]\ncylinder = { from = [0, -1, 0], to = [0, 1, 0], radius = 0.15 }\n"
TABLE = "[[collider]]\nbox = { center = [0, -0.05, 0], size = [0.2, 0.1, 0.2] }\n"


def strain(given, moved):
    a, b = ipctk.edges(given.triangles).T
    lengths = [np.linalg.norm(own.points[a] - own.points[b], axis=1) for own in (given, moved)]
    return np.abs(lengths[1] / lengths[0] - 1).max()


def farthest(given, moved):
    return np.linalg.norm(moved.points - given.points, axis=1).max()


def radii(surface):
    return np.hypot(surface.points[:, 0], surface.points[:, 2])


def least_distance(cloth, colliders):
    """Between features that share no vertex, of which one at least is cloth; up to a gap."""
    whole = joined([cloth, *colliders])
    mesh = ipctk.CollisionMesh(whole.points, ipctk.edges(whole.triangles), whole.triangles)
    candidates = ipctk.Candidates()
    candidates.build(mesh, whole.points, GAP / 2)
    squares = [GAP**2]
    for pair in (candidates[i] for i in range(len(candidates))):
        if min(pair.vertex_ids(mesh.edges, mesh.faces)) < len(cloth.points):
            squares.append(pair.compute_distance(whole.points, mesh.edges, mesh.faces))
    return np.sqrt(min(squares))


@pytest.fixture
def mend(muslin):
    """Returns the cloths of frame 0, and the warnings. They must be clear of everything."""

    def run(cloths, colliders="", layers=None, clearance=GAP / 2, words=()):
        scene = "duration = 0\n"
        for i, cloth in enumerate(cloths):
            write_obj(muslin.folder / f"{i}.obj", cloth)
            scene += f'[[cloth]]\nname = "c{i}"\nmesh = "{i}.obj"\nfabric = "shirting"\n'
            scene += f"layer = {layers[i]}\n" if layers else ""
        (muslin.folder / "scene.toml").write_text(scene + colliders)
        result = muslin.json("simulate", "scene.toml", "-o", "out", "--colliders", *words)
        moved = [read_obj(muslin.folder / f"out/c{i}_0000.obj") for i in range(len(cloths))]
        solids = [read_obj(path) for path in muslin.folder.glob("out/collider*")]
        assert crossings(joined(moved), solids) == 0
        assert least_distance(joined(moved), solids) > 0.99 * clearance
        return moved, result["warnings"]

    return run


def collar():
    """A tube whose top is turned down outside, and whose edge ends 2 mm within it."""
    heights = [0, 0.04, 0.08, 0.1, 0.12, 0.14, 0.143, 0.14, 0.125, 0.11, 0.095]
    offsets = [0, 0, 0, 0, 0, 0, 0.003, 0.006, 0.0035, 0.001, -0.002]

    def place(u, v):
        row = round(10 * v)
        radius = 0.16 + offsets[row]
        return radius * np.sin(2 * np.pi * u), heights[row], radius * np.cos(2 * np.pi * u)

    return grid(place, 60, 11, closed=True)


POCKET = square(0.1, 7, lambda x, z: 0.0015 + 0.07 * z, shift=0.013)
CROSSED_BY_2_MM = {
    "pocket": ([square(0.2, 11), POCKET], ""),
    "pocket of the same cloth": ([joined([square(0.2, 11), POCKET])], ""),
    "collar": ([collar()], POST),
    "waves": ([square(0.2, 31), square(0.17, 27, lambda x, z: 0.002 * np.sin(70 * x))], ""),
    "edge on": ([square(0.2, 21), grid(lambda u, v: (u / 20, v / 20 - 0.002, 0.003), 6, 6)], ""),
    "band": ([tube(0.148, 0, 0.05, 100, 6)], POST),
    "sunk": ([square(0.1, 11, lambda x, z: -0.002)], TABLE),
    "ball between vertices": (
        [square(0.3, 4)],
        "[[collider]]\nsphere = { center = [0.01, -0.018, 0], radius = 0.02 }",
    ),
}


@pytest.mark.parametrize("name", CROSSED_BY_2_MM)
def test_a_shallow_crossing_is_mended_gently(mend, name):
    cloths, colliders = CROSSED_BY_2_MM[name]
    moved, warnings = mend(cloths, colliders)
    assert GAP < farthest(joined(cloths), joined(moved)) < 0.005
    assert strain(joined(cloths), joined(moved)) < 0.1
    assert all("wrong side" in warning for warning in warnings)


def test_a_clear_start_and_distant_cloth_stay_where_they_are(mend):
    clear = tube(0.153, 0, 0.1)
    moved, warnings = mend([clear], POST)
    assert (farthest(clear, moved[0]), warnings) == (pytest.approx(0, abs=1e-8), [])
    sheet = square(0.6, 31, lambda x, z: 0.01)
    moved, _ = mend([sheet], "[[collider]]\nsphere = { center = [0, -0.008, 0], radius = 0.02 }")
    assert moved[0].points[0] == pytest.approx(sheet.points[0], abs=1e-8)


def test_cloth_on_a_table_is_only_lifted_by_its_gap(mend):
    cloth = square(0.4, 21)
    moved, warnings = mend([cloth], TABLE)
    assert moved[0].points[:, 1].max() == pytest.approx(GAP, rel=0.1)
    assert (strain(cloth, moved[0]), warnings) == (pytest.approx(0, abs=0.005), [])


def test_a_pocket_in_the_plane_of_its_panel_goes_to_the_front(mend):
    (panel, pocket), _ = mend([square(0.2, 11), square(0.1, 7, shift=0.013)])
    assert pocket.points[:, 1].min() > panel.points[:, 1].max()


@pytest.mark.parametrize("colliders", [POST, ""])
@pytest.mark.parametrize("layers", [(2, 1), (1, 2)])
def test_higher_layers_go_outside(mend, layers, colliders):
    inner = tube(0.155, 0, 0.1)
    inner.triangles = inner.triangles[:, ::-1]  # The winding must not matter.
    moved, warnings = mend([inner, tube(0.16, 0, 0.1)], colliders, layers)
    lower, higher = (radii(moved[i]) for i in np.argsort(layers))
    assert higher.min() > lower.max()
    assert bool(warnings) == (layers == (2, 1))


def test_a_finger_through_cloth_lifts_it(mend):
    cloth = square(0.2, 41)
    finger = "[[collider]]\ncapsule = { from = [0, -0.2, 0], to = [0, 0.015, 0], radius = 0.009 }"
    moved, _ = mend([cloth], finger)
    assert moved[0].points[:, 1].max() == pytest.approx(0.025, abs=0.002)
    assert strain(cloth, moved[0]) < 0.1


def test_cloth_leaves_parts_that_overlap_by_their_outside(mend):
    logs = "".join(
        f"[[collider]]\ncapsule = {{ from = [{x}, 0, -1], to = [{x}, 0, 1], radius = 0.05 }}\n"
        for x in (-0.03, 0.03)
    )
    cloth = square(0.2, 21, lambda x, z: 0.03)
    moved, _ = mend([cloth], logs)
    assert moved[0].points[:, 1].max() == pytest.approx(0.051, abs=0.002)
    assert strain(cloth, moved[0]) < 0.1


@pytest.mark.parametrize("side", [1, -1])
def test_cloth_stays_on_its_own_side_of_an_open_collider(mend, muslin, side):
    write_obj(muslin.folder / "bowl.obj", square(0.4, 21, lambda x, z: x * x + z * z))
    cloth = square(0.2, 21, lambda x, z: (1 + side) * (x * x + z * z) - side * 0.002)
    moved, _ = mend([cloth], '[[collider]]\nmesh = "bowl.obj"')
    x, y, z = moved[0].points.T
    assert (side * (y - x * x - z * z) > 0).all()


def test_cloth_between_jaws_with_little_room_goes_midway(mend):
    jaw = "[[collider]]\nbox = { center = [0, 0.0504, 0], size = [0.2, 0.1, 0.2] }\n"
    cloth = square(0.1, 11, lambda x, z: 0.00003)
    moved, _ = mend([cloth], TABLE + jaw, clearance=GAP / 10)
    assert farthest(cloth, moved[0]) < 0.0004


def test_cloth_on_the_floor_of_a_crate_stays_in_it(mend):
    cloth = square(0.1, 11, lambda x, z: -0.097)
    moved, warnings = mend([cloth], TABLE)
    assert farthest(cloth, moved[0]) < 1e-8
    assert warnings == ["'c0' starts inside 'collider0'"]


def test_a_pole_through_cloth_is_reported_and_does_no_damage(muslin):
    cloth = square(0.3, 16)
    write_obj(muslin.folder / "cloth.obj", cloth)
    pole = "capsule = { from = [0, -1, 0], to = [0, 1, 0], radius = 0.03 }"
    scene = f'duration = 0\n[[cloth]]\nmesh = "cloth.obj"\nfabric = "denim"\n[[collider]]\n{pole}'
    (muslin.folder / "scene.toml").write_text(scene)
    assert (
        "could not be undone" in muslin.run("simulate", "scene.toml", "-o", "out", status=3).stderr
    )
    assert strain(cloth, read_obj(muslin.folder / "out/cloth_0000.obj")) < 0.1


def test_a_garment_beside_its_body_gives_a_warning(mend):
    shirt = tube(0.2, 0, 0.5)
    assert mend([shirt], POST)[1] == []
    (warning,) = mend([Surface(shirt.points + np.array([0.4, 0, 0]), shirt.triangles)], POST)[1]
    assert "'c0' starts beside 'collider0'" in warning


@pytest.mark.parametrize("seed", range(4))
def test_random_layers_come_clear_alike_on_any_number_of_threads(mend, seed):
    random = np.random.default_rng(seed)

    def layer(size):
        a, b, c, d = random.uniform(-50, 50, 4)
        return square(
            size, random.integers(12, 22), lambda x, z: np.sin(a * x + c) * np.cos(b * z + d) / 500
        )

    cloths = [layer(size) for size in (0.26, 0.22, 0.18)]
    one, two = (joined(mend(cloths, TABLE, words=["--threads", n])[0]) for n in (1, 2))
    assert (one.points == two.points).all()
    assert farthest(joined(cloths), one) < 0.012
    assert strain(joined(cloths), one) < 0.1


@pytest.mark.parametrize("solver", ["accurate", "realtime"])
def test_a_band_that_is_too_tight_grips(simulate, solver):
    band = "tube = { from = [0, 0, 0], to = [0, 0.05, 0], radius = 0.149, resolution = 0.025 }"
    scene = f'duration = 0.3\n[[cloth]]\n{band}\nfabric = "cotton-knit"\n{POST}friction = 0.5'
    _, frames = simulate(scene, "--solver", solver)
    assert frames[-1, :, 1].min() > -0.003


def test_pins_hold_where_the_mended_cloth_is(simulate):
    sheet = "rectangle = { size = [0.1, 0.1], resolution = 0.02, center = [0, -0.002, 0] }"
    pin = '{ vertices = [0], attach = "collider0" }, { vertices = [5] }'
    scene = f'duration = 0.05\n[[cloth]]\n{sheet}\nfabric = "denim"\npins = [{pin}]\n{TABLE}'
    _, frames = simulate(scene)
    assert frames[:, [0, 5], 1] == pytest.approx(GAP, rel=0.1)


def test_an_outfit_comes_out_of_its_body(mend, data):
    cloths = [read_obj(data / f"outfit/{name}.obj") for name in ("shirt", "trousers")]
    moved, _ = mend(cloths, f'[[collider]]\nmesh = "{data}/outfit/body.obj"')
    assert farthest(joined(cloths), joined(moved)) < 0.008
    assert strain(joined(cloths), joined(moved)) < 0.1


@pytest.mark.parametrize("columns", [2, 5, 9])
def test_a_turned_hem_that_is_partly_on_the_wrong_side_comes_clear(mend, columns):
    cuff = tube(0.04, -0.01, 0.04, 24, 6)
    cuff.points[:24, 1] = 0.008  # The lowest ring is turned up, inside but for some columns.
    cuff.points[:24, [0, 2]] *= np.where(np.arange(24) < columns, 1.03, 0.97)[:, None]
    assert crossings(cuff, []) > 0
    (moved,), _ = mend([cuff], clearance=GAP / 20)
    assert farthest(cuff, moved) < 0.008
