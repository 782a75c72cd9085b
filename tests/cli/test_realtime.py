import re
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import ROOT

from validate import hang, scenes
from validate.frames import crossings, read_obj
from validate.harness import PROGRAM, write_fabric

SHEETS = {"grid": hang.grid(90), "irregular": hang.irregular(90, seed=7), "coarse": hang.grid(30)}


@pytest.mark.parametrize("name", ["grid", "irregular"])
def test_a_swinging_sheet_hardly_stretches(tmp_path, name):
    sheet = SHEETS[name]
    _, frames = hang.run(sheet, folder=tmp_path)
    assert abs(sheet.strains(frames[-30:])).mean() < 0.01
    assert sheet.strains(frames[-30:]).max() < 0.05
    assert sheet.first_pass(frames) == pytest.approx(0.465, rel=0.05)  # The accurate solver's.
    assert frames[-1, sheet.uvs[:, 1] == 0] == pytest.approx(frames[0, sheet.uvs[:, 1] == 0])


@pytest.mark.parametrize("name", SHEETS)
def test_a_hanging_sheet_stretches_as_theory_says_on_any_mesh(tmp_path, name):
    _, frames = hang.run(SHEETS[name], stretch=100, upright=True, folder=tmp_path)
    assert SHEETS[name].strains(frames[-30:]).mean() == pytest.approx(0.00981, rel=0.07)


def test_the_hierarchy_leaves_a_sheet_as_it_hangs(tmp_path):
    sheet = hang.grid(30)
    with_it, without = (
        hang.run(sheet, stretch=100, upright=True, extra=extra, folder=tmp_path)[1]
        for extra in ("", "realtime.hierarchy = false")
    )
    assert with_it[-30:].mean(axis=0) == pytest.approx(without[-30:].mean(axis=0), abs=1e-3)


def test_a_ribbed_sheet_keeps_its_shape_as_it_falls(simulate, muslin):
    sheet = hang.grid(90)
    u, v = sheet.uvs.T
    points = np.stack([u, 0.003 * np.sin(150 * u) + 0.2 * (v - 0.5) ** 2, -v], 1)
    lines = [f"v {x} {y} {z}" for x, y, z in points]
    lines += [f"f {a} {b} {c}" for a, b, c in sheet.triangles + 1]
    (muslin.folder / "ribbed.obj").write_text("\n".join(lines))
    cloth = '[[cloth]]\nmesh = "ribbed.obj"\nfabric = "cotton.toml"\nself_contact = false'
    _, frames = simulate(f'solver = "realtime"\nduration = 0.1\nair.density = 0\n{cloth}')
    assert frames[-1] - points == pytest.approx(np.tile([0, -0.0491, 0], (8100, 1)), abs=3e-4)


def test_a_sheet_on_a_sphere_ends_without_crossings(simulate, muslin):
    (muslin.folder / "scene.toml").write_text(scenes.sphere())
    muslin.run("simulate", "scene.toml", "-o", "out", "--solver", "realtime", "--colliders")
    cloth, *colliders = map(read_obj, sorted(muslin.folder.glob("out/*_0120.obj")))
    assert 0.5 < cloth.points[:, 1].max() < 0.53
    assert crossings(cloth, colliders) == 0


@pytest.mark.parametrize("scene", ["contact", "free", "hysteretic", "proxy"])
def test_an_interrupted_run_resumes_to_the_same_bytes(muslin, scene):
    pins = "self_contact = false\npins = [{ vertices = [0] }, { vertices = [80], release = 0.3 }]"
    free = f"duration = 1.5\nair.wind = [2, 0, 0]\n{scenes.sheet(1, 80, [0, 0, 0])}{pins}"
    texts = {
        "contact": scenes.sphere(40, 1.5),
        "free": free,
        "hysteretic": re.sub("fabric = .*", 'fabric = "denim"', free),
        "proxy": scenes.sphere(80, 1.5).replace("[[cloth]]", "[[cloth]]\nproxy = 0.05"),
    }
    (muslin.folder / "s.toml").write_text(texts[scene])
    words = ["simulate", "s.toml", "--solver", "realtime", "--quiet", "-o"]
    muslin.run(*words, "whole.pc2", "--threads", 1)
    log = muslin.folder / "run.pc2.frames"
    with subprocess.Popen([PROGRAM, *words, "run.pc2"], cwd=muslin.folder) as process:
        third = (muslin.folder / "whole.pc2").stat().st_size / 3
        while process.poll() is None and (not log.exists() or log.stat().st_size < third):
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 3
    muslin.run(*words, "run.pc2", "--resume")
    assert (muslin.folder / "run.pc2").read_bytes() == (muslin.folder / "whole.pc2").read_bytes()


def test_the_cantilever_follows_the_elastica(muslin):
    fabric = write_fabric(muslin.folder / "f.toml", 50)
    result = muslin.json("lab", "cantilever", fabric, "--length", "10cm", "--solver", "realtime")
    assert result["drop"] == pytest.approx(0.064, rel=0.04)


def test_the_drape_is_near_the_accurate_solvers(muslin):
    test = ("lab", "drape", write_fabric(muslin.folder / "f.toml", 24), "--drops", 2, "--solver")
    own, exact = (
        muslin.json(*test, name)["drape_coefficient"] for name in ("realtime", "accurate")
    )
    assert own == pytest.approx(exact, abs=0.05)
    assert own != exact


def test_a_budget_says_what_it_costs_and_leaves_the_stiffness(tmp_path, muslin):
    sheet = SHEETS["coarse"]
    _, frames = hang.run(
        sheet, stretch=100, upright=True, extra="realtime.budget = 6", folder=tmp_path
    )
    assert sheet.strains(frames[-30:]).mean() == pytest.approx(0.00981, rel=0.07)
    (warning,) = muslin.json("simulate", "hang.toml", "-o", "again.pc2")["warnings"]
    assert re.search(r"slows motions that are finer than [\d.]+ cm, in place of", warning)


def test_the_embedding_example_lifts_its_curtain():
    lines = subprocess.check_output([ROOT / "build/embed"], text=True).splitlines()
    assert max(float(line.split()[5].rstrip(",")) for line in lines) > -0.8
