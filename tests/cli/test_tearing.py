import signal
import subprocess
import time

import numpy as np
import pytest
from pxr import Usd, UsdGeom
from scipy.spatial import Delaunay

from validate import balloons
from validate.balloons import WEIGHTLESS
from validate.frames import crossings, read_obj
from validate.harness import PROGRAM

PULLED = """
[[cloth.pins]]
box = [[-1, -1, -1], [1, -0.0999, 1]]
[[cloth.pins]]
box = [[-1, 0.0999, -1], [1, 1, 1]]
motion = [{ time = 0, translate = [0, 0, 0] }, { time = 0.5, translate = [0, 0.05, 0] }]
"""
RECTANGLE = "rectangle = { size = [0.12, 0.2], resolution = 0.01, normal = [0, 0, 1] }"


def pulled(more, shape=RECTANGLE, fabric="film.toml"):
    return f'duration = 0.5\n{WEIGHTLESS}[[cloth]]\nfabric = "{fabric}"\n{shape}\n{more}\n{PULLED}'


@pytest.fixture(params=["accurate", "realtime"])
def solver(request):
    return request.param


@pytest.fixture
def run(tmp_path, solver):
    def simulate(scene):
        result, frames = balloons.run(tmp_path, solver, scene, 1000)
        return result, list(frames)[::-1]

    return simulate


def first_torn(frames):
    return next(i for i, frame in enumerate(frames) if len(frame.points) > len(frames[0].points))


def torn_at(frames):
    """Where each appended vertex lay at the start."""
    first, last = frames[0], frames[-1]
    return first.points[first.triangles[last.triangles >= len(first.points)]]


@pytest.mark.parametrize("spacing", [0.01, 0.005])
def test_a_strip_breaks_at_its_strength_on_any_mesh(tmp_path, solver, spacing):
    assert balloons.breaking_load(tmp_path, solver, spacing) == pytest.approx(100, rel=0.06)


def test_each_thread_has_its_own_limit(run):
    _, frames = run(pulled("tear_strain = { warp = 0.15, weft = 0.01 }"))
    assert first_torn(frames) / 120 == pytest.approx(0.15, abs=0.015)
    assert run(pulled("tear_strain = { weft = 0.01 }"))[0]["pieces"] == 1


def test_a_tear_runs_from_a_notch_straight_across_an_irregular_mesh(run, tmp_path):
    points = np.mgrid[-6:7, -10:11].reshape(2, -1).T / 100
    inner = (np.abs(points) < (0.059, 0.099)).all(1)
    points[inner] += np.random.default_rng(1).uniform(-0.003, 0.003, (inner.sum(), 2))
    lines = [f"v {x} {y} 0" for x, y in points]
    lines += [f"f {a} {b} {c}" for a, b, c in Delaunay(points).simplices + 1]
    (tmp_path / "m.obj").write_text("\n".join(lines))
    notch = "cuts = [{ from = [-0.06, 0.02, 0], to = [-0.03, 0.02, 0] }]\ntear_strain = 0.2"
    result, frames = run(pulled(notch, 'mesh = "m.obj"'))
    assert result["pieces"] == 2
    assert len(frames[0].points) > len(points)
    assert torn_at(frames)[:, 1] == pytest.approx(0.02, abs=0.016)
    assert crossings(frames[first_torn(frames)], []) == 0


def test_a_weak_seam_parts_first(run, tmp_path):
    lines = []
    for rows in (range(-10, 4), range(3, 11)):
        first = sum(line[0] == "v" for line in lines) + 1
        lines += [f"v {x / 100} {y / 100} 0" for y in rows for x in range(7)]
        corners = [first + 7 * y + x for y in range(len(rows) - 1) for x in range(6)]
        lines += [f"f {a} {a + 1} {a + 8} {a + 7}" for a in corners]
    (tmp_path / "m.obj").write_text("\n".join(lines))
    result, frames = run(pulled("tear_strain = 0.2\nseam_strength = 0.5", 'mesh = "m.obj"'))
    assert (result["pieces"], result["tears"]) == (2, 1)
    assert first_torn(frames) / 120 == pytest.approx(0.1, abs=0.015)
    assert torn_at(frames)[:, 1] == pytest.approx(0.03)


def test_usd_and_glb_hold_the_tear_and_point_caches_are_refused(muslin):
    diagonal = "cuts = [{ vertices = [0, 42] }]\ntear_strain = 0.1"
    (muslin.folder / "s.toml").write_text(pulled(diagonal, fabric="cotton-knit"))
    for output in ("out", "out.usda", "out.glb"):
        muslin.run("simulate", "s.toml", "-o", output)
    stage = Usd.Stage.Open(str(muslin.folder / "out.usda"))
    mesh = UsdGeom.Mesh(stage.GetPrimAtPath("/muslin/cloth"))
    for frame in (0, 30):
        expected = read_obj(muslin.folder / f"out/cloth_{frame:04}.obj")
        indices = mesh.GetFaceVertexIndicesAttr().Get(frame)
        assert np.array(mesh.GetPointsAttr().Get(frame)) == pytest.approx(expected.points, abs=1e-6)
        assert set(indices) == set(range(len(expected.points)))
        assert sum(mesh.GetFaceVertexCountsAttr().Get(frame)) == len(indices)
        assert len(UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st").ComputeFlattened(frame)) == len(
            indices
        )

    far = (
        '[[cloth]]\nfabric = "denim"\n'
        "rectangle = { size = [0.1, 0.1], resolution = 0.05, center = [0, 0, 1] }"
    )
    played = '[[collider]]\nname = "played"\nmesh = "out.glb"\nanimation = true'
    (muslin.folder / "p.toml").write_text(f"duration = 0.5\n{far}\n{played}")
    muslin.run("simulate", "p.toml", "-o", "again", "--colliders")
    points = read_obj(muslin.folder / "again/played_0030.obj").points
    assert points == pytest.approx(expected.points, abs=1e-5)

    assert "PC2 and MDD cannot hold" in muslin.error("simulate", "s.toml", "-o", "out.pc2")
    assert not list(muslin.folder.glob("out.pc2*"))


def test_a_run_resumes_across_a_tear_to_the_same_bytes(muslin, solver):
    keys = "volume = [{ time = 0, value = 1 }, { time = 0.2, value = 1.5 }]\ntear_strain = 0.08"
    cloth = balloons.balloon(keys, (0, 0.12, 0), 0.025).replace("film.toml", "cotton-knit")
    other = cloth.replace("[0, 0.12", "[0.3, 0.12").replace("0.2, value", "0.7, value")
    (muslin.folder / "s.toml").write_text(
        f"duration = 0.8\n{cloth}{other}[[collider]]\nplane = {{}}"
    )
    words = ["simulate", "s.toml", "--solver", solver, "--quiet", "-o"]
    whole = muslin.json(*words, "whole.usda", "--threads", 1)
    assert whole["tears"] >= 2
    log = muslin.folder / "run.usda.frames"
    with subprocess.Popen([PROGRAM, *words, "run.usda"], cwd=muslin.folder) as process:
        while process.poll() is None and (not log.exists() or log.stat().st_size < 15 * 600 * 12):
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 3
    resumed = muslin.json(*words, "run.usda", "--resume")
    assert resumed["chambers"] == whole["chambers"]
    assert (muslin.folder / "run.usda").read_bytes() == (muslin.folder / "whole.usda").read_bytes()
