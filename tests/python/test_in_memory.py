"""Objects and arrays reach the library without any file."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import muslin
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
SQUARE = muslin.Mesh(
    [[0, 0, 0], [0.05, 0, 0], [0.05, 0, -0.05], [0, 0, -0.05]],
    [[0, 1, 2, 3]],
    [[0, 0], [0.05, 0], [0.05, 0.05], [0, 0.05]],
)
TRAY = np.array([[-1, -0.002, 1], [1, -0.002, 1], [0, -0.002, -1]])


def lifted_square():
    rising = np.array([TRAY + np.array([0, 0.001 * frame, 0]) for frame in range(21)])
    return {
        "duration": 0.2,
        "cloth": [{"mesh": SQUARE, "fabric": muslin.Fabric("denim", friction=0.5)}],
        "collider": [{"mesh": muslin.Mesh(TRAY, [[0, 1, 2]]), "cache": rising}],
    }


def test_no_input_needs_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    run = muslin.Simulation(lifted_square())
    run.step(20)
    assert run.positions()[:, 1] == pytest.approx(0.019, abs=3e-4)
    assert muslin.simulate(lifted_square(), tmp_path / "out.pc2").frames == 13
    look = {"warp": {"texture": np.full((4, 4, 3), 0.5)}}
    assert muslin.weave(SQUARE, tmp_path / "out.usda", look=look, density="2/cm").curves == 20
    muslin.render(lifted_square(), tmp_path / "out.png", size=(16, 12), samples=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.pc2", "out.png", "out.usda"]


@pytest.mark.parametrize("solver", ["accurate", "realtime"])
def test_a_pickled_state_goes_on_in_another_process(solver, tmp_path):
    run = muslin.Simulation(lifted_square(), solver=solver)
    run.step(5)
    run.move_collider(0, (0, 0.01, 0))
    (tmp_path / "job").write_bytes(pickle.dumps((lifted_square(), run.save())))
    script = f"""
import pickle, sys, muslin
scene, state = pickle.load(open(sys.argv[1], "rb"))
run = muslin.Simulation(scene, solver="{solver}")
run.restore(muslin.State(bytes(state)))
run.step(5)
sys.stdout.buffer.write(run.positions().tobytes())
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "build/python")}
    other = subprocess.check_output(
        [sys.executable, "-c", script, tmp_path / "job"], env=environment
    )
    run.step(5)
    assert other == run.positions().tobytes()


def test_an_interrupted_run_of_a_dict_goes_on_only_for_the_same_arrays(tmp_path):
    def interrupt(fraction):
        if fraction > 0:
            raise KeyboardInterrupt

    scene = lifted_square() | {"duration": 600}
    with pytest.raises(KeyboardInterrupt):
        muslin.simulate(scene, tmp_path / "out.pc2", progress=interrupt)
    changed = lifted_square() | {"duration": 600}
    changed["collider"][0]["cache"][3, 0, 0] += 0.1
    with pytest.raises(muslin.Error, match="have changed"):
        muslin.simulate(changed, tmp_path / "out.pc2", resume=True)
    with pytest.raises(KeyboardInterrupt):
        muslin.simulate(scene, tmp_path / "out.pc2", resume=True, progress=interrupt)


def test_a_run_of_format_1_goes_on_from_a_dict_if_it_must(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/released/files", tmp_path / "files"))
    scene = tomllib.loads(Path("run.toml").read_text())
    with pytest.warns(muslin.MuslinWarning, match="not checked against the scene"):
        assert muslin.simulate(scene, "accurate.usda", resume=True).resumed_from > 0
    del scene["cloth"][1]
    with pytest.raises(muslin.Error, match="does not fit"):
        muslin.simulate(scene, "realtime.usda", resume=True, solver="realtime")


def test_a_fault_in_a_dict_is_told_by_its_key():
    cloth = {"mesh": SQUARE, "fabric": "denim"}
    for message, change in {
        r"cloth\[0\]\.gapp: unknown key": {"gapp": 1},
        r"cloth\[0\]\.pins\[0\]\.vertices: .* not 4": {"pins": [{"vertices": np.array([4])}]},
        r"cloth\[0\]\.mesh: .*face 0 has vertex 7": {"mesh": muslin.Mesh(TRAY, [[0, 1, 7]])},
        r"cloth\[0\]\.mesh: .*vertex 0 has no usable": {
            "mesh": muslin.Mesh(TRAY * np.nan, [[0, 1, 2]])
        },
        r"cloth\[0\]\.mesh: .*face 0 has UV 1": {"mesh": muslin.Mesh(TRAY, [[0, 1, 2]], [[0, 0]])},
    }.items():
        with pytest.raises(muslin.Error, match=message):
            muslin.Simulation({"cloth": [cloth | change]})


def arrays_of(obj):
    lines = [line.replace("/", " ").split() for line in obj.read_text().splitlines()]
    points, uvs, corners = (
        np.array([line[1:] for line in lines if line[:1] == [kind]], float)
        for kind in ("v", "vt", "f")
    )
    corners = corners.astype(int).reshape(len(corners), -1, 2) - 1
    return muslin.Mesh(points, corners[..., 0], uvs, corners[..., 1])


@pytest.mark.skipif("MUSLIN_TEST_DATA" not in os.environ, reason="MUSLIN_TEST_DATA is not set")
@pytest.mark.filterwarnings("ignore::muslin.MuslinWarning")
@pytest.mark.parametrize("solver", ["accurate", "realtime"])
def test_outfit_from_arrays_alone_moves_as_from_its_files(solver):
    folder = Path(os.environ["MUSLIN_TEST_DATA"], "outfit")
    shirt, trousers, body = (
        arrays_of(folder / f"{name}.obj") for name in ("shirt", "trousers", "body")
    )
    poses = np.fromfile(folder / "body.pc2", "<f4", offset=32).reshape(-1, len(body.positions), 3)
    scene = {
        "fps": 30,
        "cloth": [{"mesh": shirt, "fabric": "shirting"}, {"mesh": trousers, "fabric": "denim"}],
        "collider": [{"mesh": body, "cache": poses}],
    }
    runs = [muslin.Simulation(own, solver=solver) for own in (scene, folder / "scene.toml")]
    for run in runs:
        run.step(3)
    for cloth in (0, 1):
        assert (runs[0].positions(cloth) == runs[1].positions(cloth)).all()
