"""Settling before frame 0, and starting from an earlier run."""

import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import PROGRAM

SOLVERS = pytest.mark.parametrize("solver", ["accurate", "realtime"])

# A level flap that is hinged along one edge, and swings for seconds if it is let go.
FLAP = """[[cloth]]
rectangle = { size = [0.2, 0.2], resolution = 0.025 }
fabric = "denim"
pins = [{ box = [[-1, -1, 0.099], [1, 1, 1]] %s }]
"""


def drift(frames):
    return np.linalg.norm(frames - frames[0], axis=2).max()


@SOLVERS
def test_settled_cloth_starts_at_rest(simulate, solver):
    result, frames = simulate(f'duration = 0.2\nsettle = "2 s"\n{FLAP % ""}', "--solver", solver)
    assert (result["frames"], result["warnings"]) == (13, [])
    assert frames[0, :, 1].min() == pytest.approx(-0.2, abs=0.002)
    assert drift(frames) < 0.002


@SOLVERS
def test_time_stands_still_while_cloth_settles(simulate, solver):
    lift = ", motion = [{ time = 0 }, { time = 0.1, translate = [0, 0.01, 0] }], release = 0.2"
    floor = "[[collider]]\nplane = { point = [0, -0.3, 0] }\n"
    floor += "motion = [{ time = 0 }, { time = 1, translate = [0, 0.3, 0] }]"
    _, frames = simulate(f"duration = 0.1\nsettle = 1.5\n{FLAP % lift}{floor}", "--solver", solver)
    assert frames[[0, -1], :, 1].max(axis=1) == pytest.approx([0, 0.01], abs=1e-5)
    assert frames[0, :, 1].min() == pytest.approx(-0.2, abs=0.002)


def test_the_velocity_comes_after_settling_and_falling_cloth_warns(simulate):
    sheet = 'rectangle = { size = [0.1, 0.1], resolution = 0.05 }\nfabric = "denim"'
    scene = (
        f"duration = 0.1\nsettle = 0.2\nair.density = 0\n[[cloth]]\n{sheet}\nvelocity = [1, 0, 0]"
    )
    result, frames = simulate(scene)
    assert frames[[0, -1], :, 0].mean(axis=1) == pytest.approx([0, 0.1], abs=1e-3)
    assert "still moved" in result["warnings"][0]


@SOLVERS
@pytest.mark.parametrize("start", ["first/cloth_0003.obj", "first/cloth_####.obj", "first.pc2"])
def test_a_start_from_an_earlier_run_stays_at_rest(simulate, muslin, solver, start):
    (muslin.folder / "first.toml").write_text(f"duration = 0.05\nsettle = 2\n{FLAP % ''}")
    output = "first.pc2" if start.endswith("pc2") else "first"
    muslin.run("simulate", "first.toml", "-o", output, "--solver", solver)
    _, frames = simulate(f'duration = 0.2\n{FLAP % ""}start = "{start}"', "--solver", solver)
    assert frames[0, :, 1].min() == pytest.approx(-0.2, abs=0.002)
    assert drift(frames) < 0.003


@SOLVERS
def test_a_start_keeps_the_shape_at_rest(simulate, muslin, solver):
    strip = '[[cloth]]\nrectangle = { size = [0.06, 0.02], resolution = 0.005 }\nfabric = "denim"\n'
    flat = simulate(f"duration = 0\n{strip}")[1][0]
    # Rolled by 120 degrees, and upside down.
    angle, radius = flat[:, 0] / 0.03, 0.03
    rolled = np.column_stack([radius * np.sin(angle), radius * np.cos(angle), -flat[:, 2]])
    lines = (muslin.folder / "out/cloth_0000.obj").read_text().splitlines()
    text = [f"v {x} {y} {z}" for x, y, z in rolled] + [own for own in lines if own[:2] != "v "]
    (muslin.folder / "rolled.obj").write_text("\n".join(text))
    scene = f'duration = 1\ngravity = [0, 0, 0]\n{strip}start = "rolled.obj"'
    _, frames = simulate(scene, "--solver", solver)
    assert frames[0] == pytest.approx(rolled)
    curled, unrolled = (np.linalg.svd(own - own.mean(0))[1][2] for own in (rolled, frames[-1]))
    assert unrolled < 0.2 * curled  # It still quivers.


def test_one_cache_starts_several_cloths_in_their_units(simulate, muslin):
    def scene(head, keys=""):
        sheet = 'rectangle = { size = [0.1, 0.1], resolution = 0.05 }\nfabric = "denim"'
        return f"""{head}
[[cloth]]\nname = "other"\n{sheet}\n{keys}
[[cloth]]\n{sheet}\nunits = "cm"\ntranslate = [1, 0, 0]\n{keys}"""

    _, first = simulate(scene("duration = 0.1"))
    muslin.run("simulate", "scene.toml", "-o", "both.pc2")
    _, frames = simulate(scene("duration = 0", 'start = "both.pc2"\nstart_frame = 4'))
    assert frames[0] == pytest.approx(first[4], abs=1e-4)


def test_a_start_is_not_inflated_twice(simulate, muslin):
    ball = '[[cloth]]\nsphere = { radius = 0.1, resolution = 0.04 }\nfabric = "cotton-knit"\n'
    scene = f"duration = 0.3\ngravity = [0, 0, 0]\n{ball}volume = 1.2\n"
    first, _ = simulate(scene)
    muslin.run("simulate", "scene.toml", "-o", "first.pc2")
    again, _ = simulate(f'{scene}start = "first.pc2"')
    assert again["volume"][-1] == pytest.approx(first["volume"][-1], rel=0.01)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('start = "patch.obj"', "the start has 9 vertices, but the mesh of 'cloth' has 81"),
        ('start = "patch.pc2"', "it has 9 vertices, but the mesh has 81"),
        ('start = "none.obj"', "none.obj"),
        ("start_frame = 2", "start_frame needs a start"),
        ("layer = 1.5", "layer takes a whole number"),
    ],
)
def test_a_bad_start_names_its_line(released, keys, message):
    (released.folder / "bad.toml").write_text(f"duration = 0\n{FLAP % ''}{keys}")
    error = released.error("simulate", "bad.toml", "-o", "out")
    assert "bad.toml:6" in error
    assert message in error


def test_a_stored_scene_with_a_start_and_paint_opens_whole(released):
    result = released.json("simulate", "start.toml", "-o", "out")
    assert (result["frames"], result["pieces"]) == (2, 2)


@SOLVERS
def test_a_settled_run_goes_on_from_its_checkpoint(muslin, solver):
    scene = f"duration = 3\nsettle = 1\nair.wind = [0, 0, 2]\n{FLAP % ''}"
    (muslin.folder / "scene.toml").write_text(scene)
    words = ["simulate", "scene.toml", "--solver", solver, "--quiet", "-o"]
    with subprocess.Popen([PROGRAM, *words, "parts"], cwd=muslin.folder) as process:
        while process.poll() is None and not (muslin.folder / "parts/cloth_0003.obj").exists():
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
    assert muslin.json(*words, "parts")["resumed_from"] > 0
    muslin.run(*words, "whole")
    parts, whole = (muslin.folder / name / "cloth_0180.obj" for name in ("parts", "whole"))
    assert parts.read_bytes() == whole.read_bytes()
