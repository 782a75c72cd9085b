import gc
import warnings

import muslin
import numpy as np
import pytest

from validate.frames import read_obj

pytestmark = pytest.mark.parametrize("solver", ["accurate", "realtime"])

FABRIC = muslin.Fabric(
    weight=0.2,
    stretch={"warp": 2000, "weft": 2000, "shear": 30},
    bending={"warp": 1e-5, "weft": 1e-5},
)
WEIGHT = 0.2 * 0.1 * 0.1 * 9.81
SHEET = {
    "fabric": FABRIC,
    "rectangle": {"size": [0.1, 0.1], "resolution": 0.02, "center": [0, 0.002, 0]},
}
TABLE = {
    "name": "table",
    "box": {"center": [0, -0.05, 0], "size": [0.4, 0.1, 0.4]},
    "friction": 0.6,
}


def test_stepping_gives_the_frames_of_simulate(solver, tmp_path):
    scene = {"duration": 0.2, "cloth": [SHEET | {"pins": [{"vertices": [0, 5]}]}]}
    muslin.simulate(scene, tmp_path, solver=solver)
    simulation = muslin.Simulation(scene, solver=solver)
    simulation.step(12)
    written = read_obj(tmp_path / "cloth_0012.obj")
    assert simulation.positions() == pytest.approx(written.points, abs=1e-6)
    assert (simulation.triangles() == written.triangles).all()


def test_positions_are_no_copy_and_outlive_everything(solver):
    simulation = muslin.Simulation({"cloth": [SHEET]}, solver=solver)
    kept = simulation.positions()
    expected = kept.copy()
    assert np.shares_memory(kept, simulation.positions("cloth"))
    assert not kept.flags.writeable
    simulation.step(5)
    del simulation
    gc.collect()
    assert (kept == expected).all()


@pytest.mark.parametrize("support", [TABLE, {"name": "table", "plane": {}, "friction": 0.6}])
def test_contact_forces_balance_the_weight_on_a_slope(solver, support):
    gravity = 9.81 * np.array([0.28, -0.96, 0])
    simulation = muslin.Simulation(
        {"gravity": gravity, "cloth": [SHEET], "collider": [support]}, solver=solver
    )
    assert not simulation.contact_forces().any()
    simulation.step(40)
    expected = WEIGHT * gravity / 9.81
    assert simulation.force_on("table") == pytest.approx(expected, abs=0.03 * WEIGHT)
    assert simulation.contact_forces().sum(0) == pytest.approx(-expected, abs=0.03 * WEIGHT)


def test_pins_and_colliders_follow_a_script_and_a_state_repeats_it(solver):
    scene = {"cloth": [SHEET | {"pins": [{"vertices": [0]}]}], "collider": [TABLE]}
    simulation = muslin.Simulation(scene, solver=solver)
    start = simulation.positions()[0]

    def play(own):
        for _ in range(10):
            rise = 0.001 * (own.frame + 1)
            own.move_pins([0], [start + np.array([0, 2 * rise, 0])])
            own.move_collider("table", (0, rise, 0), rotate=(0, rise, 0))
            own.step()
        return own.positions()

    play(simulation)
    state = simulation.save()
    first = play(simulation)
    assert first[0] == pytest.approx(start + np.array([0, 0.04, 0]), abs=1e-6)
    assert first[:, 1].min() == pytest.approx(0.021, abs=0.001)
    for own in (simulation, muslin.Simulation(scene, solver=solver)):
        own.restore(state)
        assert own.frame == 10
        assert (play(own) == first).all()


def test_pulled_pins_tear_the_cloth(solver):
    edges = [{"box": [[x - 0.001, -1, -1], [x + 0.001, 1, 1]]} for x in (-0.05, 0.05)]
    simulation = muslin.Simulation(
        {"cloth": [SHEET | {"pins": edges, "tear_strain": 0.1}]}, solver=solver
    )
    start = simulation.positions()
    pulled = np.flatnonzero(start[:, 0] > 0.049)
    for frame in range(1, 20):
        simulation.move_pins(pulled, start[pulled] + [0.002 * frame, 0, 0])
        simulation.step()
    assert simulation.triangles().max() + 1 == len(simulation.positions()) > len(start)
    assert simulation.positions()[pulled, 0] == pytest.approx(0.088, abs=1e-6)
    assert simulation.contact_forces().shape == simulation.positions().shape


def test_bad_arguments_raise(solver):
    simulation = muslin.Simulation({"cloth": [SHEET], "collider": [TABLE]}, solver=solver)
    other = muslin.Simulation({"cloth": [SHEET]}, solver=solver)
    for cause, action in {
        "not among": lambda: simulation.move_pins([3], [[0, 0, 0]]),
        "no vertex 99": lambda: simulation.move_pins([99], [[0, 0, 0]]),
        "not a number": lambda: simulation.move_collider(0, (np.nan, 0, 0)),
        "are needed": lambda: simulation.deform_collider(0, np.zeros((3, 3))),
        "there are: table": lambda: simulation.force_on("floor"),
        "no cloth -1": lambda: simulation.positions(-1),
        "another scene": lambda: simulation.restore(other.save()),
    }.items():
        with pytest.raises(muslin.Error, match=cause):
            action()


def test_a_step_that_crosses_says_so_in_its_warnings(solver):
    pinned = SHEET | {"pins": [{"vertices": list(range(36))}]}
    ball = {"name": "ball", "sphere": {"radius": 0.03, "center": [0, -0.05, 0]}}
    run = muslin.Simulation({"cloth": [pinned], "collider": [ball]}, solver=solver)
    before = run.save()
    assert run.warnings == []
    run.move_collider("ball", [0, 0.04, 0])
    with pytest.warns(muslin.MuslinWarning, match="crosses something in 1 frame from 1 to 1"):
        run.step()
    assert "crosses something" in run.warnings[0]
    run.restore(before)
    assert run.warnings == []


def test_inspecting_a_step_gives_the_figures_of_simulate(solver, tmp_path):
    sinking = [{"time": 0}, {"time": 0.1, "translate": [0, -0.02, 0]}]
    pins = [{"vertices": [0, 5, 14], "motion": sinking}]
    scene = {"duration": 0.1, "fps": 30, "cloth": [SHEET | {"pins": pins}], "collider": [TABLE]}
    with pytest.warns(muslin.MuslinWarning):
        result = muslin.simulate(scene, tmp_path, solver=solver, report=tmp_path / "shot.html")
    assert not result.converged
    assert result.crossings.dtype == int
    assert (tmp_path / "shot.html").exists()

    simulation = muslin.Simulation(scene, solver=solver)
    with warnings.catch_warnings(action="ignore"):
        simulation.step(3)
    figures = simulation.inspect()
    assert figures.stray_crossings > 0
    assert dict(figures) == {key: result[key][-1] for key in figures}
