"""A coarse mesh that is simulated in place of the given one, in both solvers."""

import numpy as np
import pytest
from sheets import grid, square, tube, write_obj

from validate.frames import crossings_by_frame, edges_of

FINE = square(0.4, 41)
CLOTH = '[[cloth]]\nname = "cloth"\nfabric = "cotton.toml"\nmesh = "fine.obj"\n'
BALL = "[[collider]]\nsphere = { center = [0, -0.105, 0], radius = 0.1 }\n"
RAIL = "pins = [{ box = [[-1, -1, 0.199], [1, 1, 1]] }]\n"


@pytest.fixture(params=["accurate", "realtime"])
def run(request, simulate, muslin):
    def run(scene, mesh=FINE):
        write_obj(muslin.folder / "fine.obj", mesh)
        return simulate(scene, "--solver", request.param, "--colliders")

    return run


def strains(mesh, points):
    a, b = edges_of(mesh.triangles).T
    rest = np.linalg.norm(mesh.points[a] - mesh.points[b], axis=1)
    return np.abs(np.linalg.norm(points[a] - points[b], axis=1) / rest - 1)


def test_the_fine_mesh_lies_smoothly_on_a_ball_and_outside_it(run, muslin):
    result, frames = run(f'duration = 0.8\nfps = 10\n{CLOTH}proxy = "4 cm"\n{BALL}')
    assert frames.shape[1] == len(FINE.points)
    assert frames[-1, :, 1].min() < -0.15
    assert np.linalg.norm(frames - (0, -0.105, 0), axis=2).min() > 0.1
    assert max(crossings_by_frame(muslin.folder / "out", "cloth")) <= 10  # Of its own creases.
    assert not any(result["stray_crossings"])
    # On the ball's top the surface turns evenly, by 0.1 at each vertex, and shows no facets.
    ways = np.diff(frames[-1].reshape(41, 41, 3)[20, 14:27], axis=0)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    assert np.linalg.norm(np.diff(ways, axis=0), axis=1).max() < 0.25


def test_it_swings_as_the_full_mesh_does_and_keeps_its_pins(run):
    small = square(0.4, 21)
    scene = f"duration = 0.3\nfps = 10\n{CLOTH}{RAIL}"
    full, carried = (run(scene + more, small)[1] for more in ("", 'proxy = "5 cm"'))
    assert carried[-1, :21] == pytest.approx(small.points[:21])
    assert 0 < np.linalg.norm(carried[-1] - full[-1], axis=1).mean() < 0.02
    assert strains(small, carried[-1]).mean() < 0.01


def test_full_detail_moves_every_vertex(run):
    small = square(0.4, 11)
    scene = f"duration = 0.1\nfps = 10\nrealtime.full_detail = true\n{CLOTH}{RAIL}"
    assert np.array_equal(run(scene, small)[1], run(scene + "proxy = 0.1", small)[1])


def test_fine_ribs_ride_along(run):
    ribbed = square(0.4, 81, lambda x, z: 0.003 * np.sin(300 * x))
    _, frames = run(f"duration = 0.1\nfps = 10\nair.density = 0\n{CLOTH}proxy = 0.05", ribbed)
    assert frames[0] == pytest.approx(ribbed.points, abs=1e-6)
    falls = frames[-1] - ribbed.points
    assert falls.mean(axis=0) == pytest.approx([0, -0.049, 0], abs=0.004)
    assert np.ptp(falls, axis=0).max() < 1e-4


def test_a_sleeve_stays_closed_and_round_on_a_moving_arm(run, muslin):
    arm = """[[collider]]
capsule = { from = [0, -0.3, 0], to = [0, 0.3, 0], radius = 0.04 }
friction = 1
motion = [{ time = 0 }, { time = 0.3, translate = [0.15, 0, 0] }]"""
    sleeve = tube(0.05, -0.1, 0.1, 48, 30)
    scene = f"duration = 0.5\nfps = 10\ngravity = [0, 0, 0]\n{CLOTH}proxy = 0.025\n{arm}"
    _, frames = run(scene, sleeve)
    assert np.hypot(frames[-1, :, 0] - 0.15, frames[-1, :, 2]).min() > 0.04
    assert strains(sleeve, frames[-1]).max() < 0.15
    assert not any(crossings_by_frame(muslin.folder / "out", "cloth"))


def test_the_fine_mesh_clears_the_edges_of_a_table(run):
    table = "[[collider]]\nbox = { center = [0, -0.012, 0], size = [0.2, 0.02, 0.2] }"
    result, frames = run(f"duration = 0.6\nfps = 10\n{CLOTH}proxy = 0.03\n{table}")
    assert frames[-1, :, 1].min() < -0.08
    assert not any(result["stray_crossings"])


def test_a_mesh_file_can_be_the_proxy(run, muslin):
    write_obj(muslin.folder / "coarse.obj", square(0.4, 9))
    scene = f"duration = 0.3\nfps = 10\n{CLOTH}{RAIL}"
    carried = run(scene + 'proxy = "coarse.obj"')[1][-1]
    alone = run(scene, square(0.4, 9))[1][-1]
    assert np.abs(carried.reshape(41, 41, 3)[::5, ::5].reshape(-1, 3) - alone).mean() < 1e-3


def test_a_balloon_on_a_proxy_keeps_its_size(run):
    balloon = '[[cloth]]\nfabric = "cotton.toml"\nsphere = { radius = 0.1, resolution = 0.01 }\n'
    scene = f"duration = 0.2\nfps = 10\ngravity = [0, 0, 0]\n{balloon}pressure = 100\nproxy = 0.03"
    result, frames = run(scene)
    assert np.linalg.norm(frames[-1], axis=1) == pytest.approx(0.1, abs=0.002)
    assert 0 < result["pressure"][-1] <= 100


def test_cloth_without_a_proxy_lies_on_cloth_with_one(run, muslin):
    patch = (
        '[[cloth]]\nname = "patch"\nfabric = "cotton.toml"\n'
        "rectangle = { size = [0.1, 0.1], resolution = 0.02, center = [0, 0.01, 0] }\n"
    )
    result, _ = run(f"duration = 0.5\nfps = 10\n{CLOTH}proxy = 0.04\n{patch}{BALL}")
    last = (muslin.folder / "out/patch_0005.obj").read_text().splitlines()
    assert max(float(line.split()[2]) for line in last if line.startswith("v ")) > -0.005
    assert not any(result["stray_crossings"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("proxy = -1", "proxy"),
        ('proxy = "2 kg"', "proxy"),
        ('proxy = "absent.obj"', "absent.obj"),
        ('proxy = "far.obj"', "the proxy and the cloth are over"),
        ("proxy = 0.05\ntear_strain = 0.1", "cannot have tears or cuts"),
    ],
)
def test_a_bad_proxy_names_its_line(simulate, muslin, keys, message):
    write_obj(muslin.folder / "fine.obj", FINE)
    write_obj(muslin.folder / "far.obj", grid(lambda u, v: (u, 1, v), 3, 3))
    (muslin.folder / "s.toml").write_text(f"duration = 1\n{CLOTH}{keys}")
    error = muslin.error("simulate", "s.toml", "-o", "out")
    assert "s.toml:6" in error
    assert message in error


@pytest.mark.parametrize("spacing", [0.001, 10])
def test_any_spacing_runs(run, spacing):
    _, frames = run(f"duration = 0.1\nfps = 10\n{CLOTH}proxy = {spacing}", square(0.4, 11))
    assert -0.05 < frames[-1, :, 1].mean() < -0.04
