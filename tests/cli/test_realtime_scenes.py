"""Ordinary scenes in the realtime solver: cloth comes to rest, hangs true and stays untangled."""

import numpy as np
import pytest
from sheets import grid, square, write_obj

from validate.frames import crossings_by_frame, edges_of
from validate.harness import write_fabric
from validate.random_scenes import poor_sheet
from validate.rest import disc_on_a_stand, drape_coefficient


@pytest.fixture
def run(simulate, muslin):
    """Runs a scene whose first cloth is that mesh. Returns the JSON and the cloth's frames."""

    def run(head, mesh, fabric, rest="", solver="realtime"):
        write_obj(muslin.folder / "m.obj", mesh)
        cloth = f'[[cloth]]\nname = "cloth"\nmesh = "m.obj"\nfabric = "{fabric}"\n'
        return simulate(f"{head}\n{cloth}{rest}", "--solver", solver, "--colliders")

    return run


def strains(mesh, points):
    a, b = edges_of(mesh.triangles).T
    rest = np.linalg.norm(mesh.points[a] - mesh.points[b], axis=1)
    return np.linalg.norm(points[a] - points[b], axis=1) / rest - 1


def farthest(first, second):
    return np.linalg.norm(first - second, axis=1).max()


@pytest.mark.parametrize("fabric", ["denim", "chiffon"])
def test_a_wavy_curtain_comes_to_rest(run, fabric):
    curtain = grid(lambda u, v: (u, v, 0.04 * np.sin(4 * np.pi * u)), 20, 20)
    pins = "pins = [{ box = [[-1, 0.999, -1], [3, 3, 1]] }]"
    _, frames = run("duration = 22\nfps = 2", curtain, fabric, pins)
    assert max(farthest(frame, frames[-1]) for frame in frames[40:]) < 0.001


def test_a_drape_on_a_ball_comes_to_rest(run):
    ball = "[[collider]]\nsphere = { center = [0, -0.105, 0], radius = 0.1 }"
    _, frames = run("duration = 22\nfps = 1", square(0.5, 25), "shirting", ball)
    assert frames[-1, :, 1].max() > -0.01
    assert farthest(frames[20], frames[22]) < 0.001


def test_a_cape_hangs_after_a_run_and_a_turn(run):
    def place(u, v):
        radius, angle = 0.2 + 0.15 * v, 2.4 * (u - 0.5)
        return radius * np.sin(angle), 1.5 - 1.1 * v, -radius * np.cos(angle)

    cape = grid(place, 15, 25)
    pins = """self_contact = false
[[cloth.pins]]
box = [[-1, 1.49, -1], [1, 2, 1]]
pivot = [0, 1.5, 0]
motion = [
  { time = 0 },
  { time = 2, translate = [0, 0, 12] },
  { time = 2.3, rotate = { axis = [0, 1, 0], angle = "180 deg" } },
]"""
    _, frames = run("duration = 10\nfps = 1", cape, "thin-wool", pins)
    # It has passed through itself, which leaves a few kinks in either solver.
    hem = frames[-1, -15:].mean(axis=0)
    assert hem == pytest.approx(frames[-1, :15].mean(axis=0) - (0, 1.05, 0), abs=0.15)
    assert np.abs(strains(cape, frames[-1])).mean() < 0.01


@pytest.mark.parametrize("fabric", ["shirting", "wool-twill"])
def test_a_disc_in_a_scene_drapes_as_in_the_accurate_solver(simulate, fabric):
    own, exact = (
        drape_coefficient(simulate(disc_on_a_stand(fabric), "--solver", solver)[1])
        for solver in ("realtime", "accurate")
    )
    assert own == pytest.approx(exact, abs=0.05)


@pytest.mark.parametrize("seed", range(8))
def test_a_weightless_sheet_of_slivers_stays_at_rest(run, seed):
    sheet = poor_sheet(np.random.default_rng(seed), 0.3)
    _, frames = run("duration = 0.3\nfps = 10\ngravity = [0, 0, 0]", sheet, "denim")
    assert farthest(frames[1], frames[-1]) < 1e-3


def test_a_fabric_that_is_stiff_along_one_thread_falls_unstrained(run, muslin):
    (muslin.folder / "f.toml").write_text(
        "weight = 0.34\nstretch = { warp = 7600, weft = 2600, shear = 29 }\n"
        "bending = { warp = 1.6e-4, weft = 4.6e-5 }"
    )
    result, _ = run("duration = 0.3\nair.density = 0", square(0.17, 15), "f.toml")
    assert max(result["strain"]) < 1e-4


def test_a_taut_balloon_gains_no_ripples(simulate, muslin):
    (muslin.folder / "f.toml").write_text(
        "weight = 0.2\nstretch = { warp = 2e4, weft = 2e4, shear = 1e4 }\n"
        "bending = { warp = 5e-6, weft = 5e-6 }"
    )
    result, _ = simulate(
        'duration = 0.5\nfps = 10\ngravity = [0, 0, 0]\n[[cloth]]\nfabric = "f.toml"\n'
        "sphere = { radius = 0.1, resolution = 0.0125 }\nheld_pressure = 4000",
        *("--solver", "realtime"),
    )
    assert result["strain"][-1] == pytest.approx(result["strain"][1], rel=0.02)


def test_a_flat_sheet_falls_flat(run, muslin):
    write_fabric(muslin.folder / "f.toml", 18)
    _, frames = run("duration = 2\nfps = 10", square(0.4, 15), "f.toml")
    assert np.ptp(frames[-1, :, 1]) < 0.005
    assert 10 * (frames[-2] - frames[-1])[:, 1].mean() == pytest.approx(1.43, rel=0.02)


def test_a_gripper_lifts_cloth_and_lets_it_go(run):
    def jaw(side):
        shut = -0.0044 * side
        return f"""[[collider]]
box = {{ center = [0, -0.02, {0.01 * side}], size = [0.02, 0.02, 0.01] }}
friction = 1
motion = [
  {{ time = 0 }},
  {{ time = 0.3, translate = [0, 0, {shut}] }},
  {{ time = 0.5 }},
  {{ time = 1, translate = [0, 0.1, {shut}] }},
  {{ time = 1.2 }},
  {{ time = 1.3, translate = [0, 0.1, 0] }},
]
"""

    cloth = grid(lambda u, v: (0.1 * u - 0.05, 0.01 - 0.15 * v, 0), 9, 13)
    pins = "pins = [{ box = [[-1, 0.009, -1], [1, 1, 1]], release = 0.4 }]\n"
    result, frames = run("duration = 1.6\nfps = 10", cloth, "shirting", pins + jaw(-1) + jaw(1))
    heights = frames[:, :, 1].mean(axis=1)
    assert heights[12] - heights[0] == pytest.approx(0.1, abs=0.003)
    assert heights[16] < heights[12] - 0.1
    assert not any(result["crossings"])


def test_a_strip_that_is_wrung_does_not_cross(run, muslin):
    strip = grid(lambda u, v: (0.5 * u, 0, 0.1 - 0.2 * v), 25, 11)
    pins = """[[cloth.pins]]
box = [[-1, -1, -1], [0.001, 1, 1]]
[[cloth.pins]]
box = [[0.499, -1, -1], [1, 1, 1]]
motion = [
  { time = 0 },
  { time = 2, translate = [-0.08, 0, 0], rotate = { axis = [1, 0, 0], angle = "3 turn" } },
]"""
    run("duration = 3\nfps = 10", strip, "cotton-knit", pins)
    assert not any(crossings_by_frame(muslin.folder / "out", "cloth"))


def test_a_remote_box_changes_nothing(run):
    pins = "self_contact = false\npins = [{ vertices = [0, 19] }]\n"
    box = "[[collider]]\nbox = { center = [50, 0, 0], size = [1, 1, 1] }"
    alone, beside = (
        run("duration = 0.7\nfps = 10", square(0.5, 20), "cotton.toml", pins + more)[1]
        for more in ("", box)
    )
    assert np.array_equal(alone, beside)


@pytest.mark.parametrize("side", [30, 60])
def test_a_tablecloth_keeps_its_threads_lengths(run, side):
    table = "[[collider]]\nbox = { center = [0, -0.02, 0], size = [0.6, 0.04, 0.6] }"
    cloth = square(1, side, lambda x, z: 0.003)
    _, frames = run("duration = 1.5\nfps = 10", cloth, "shirting", table)
    assert frames[-1, :, 1].min() < -0.2
    for axis in (1, 2):
        threads = np.linalg.norm(np.diff(frames.reshape(-1, side, side, 3), axis=axis), axis=3)
        assert threads.max() * (side - 1) < 1.05


def test_cloth_that_travels_steadily_moves_as_at_rest(run):
    def frames(speed):
        path = f"motion = [{{ time = 0 }}, {{ time = 1, translate = [{speed}, 0, 0] }}]"
        rest = (
            f"velocity = [{speed}, 0, 0]\n"
            f"[[collider]]\nsphere = {{ center = [0, -0.105, 0], radius = 0.1 }}\n{path}"
        )
        head = "duration = 0.15\nfps = 20\nair.density = 0"  # Later it buckles by chance.
        return run(head, square(0.4, 15), "shirting", rest)[1][-1] - (0.15 * speed, 0, 0)

    assert farthest(frames(30), frames(0)) < 0.001


def test_trousers_stay_on_a_man_who_stands_still(muslin, data):
    outfit = data / "outfit"
    (muslin.folder / "s.toml").write_text(
        f'duration = 4\nfps = 1\n[[cloth]]\nmesh = "{outfit}/trousers.obj"\nfabric = "denim"\n'
        f'[[collider]]\nmesh = "{outfit}/body.obj"\n'
    )
    result = muslin.json("simulate", "s.toml", "-o", "o.pc2", "--solver", "realtime")
    heights = np.fromfile(muslin.folder / "o.pc2", "<f4", offset=32).reshape(5, -1, 3)[..., 1]
    assert heights[0].max() - heights[-1].max() < 0.1
    assert not any(result["stray_crossings"])
