"""What a program or a game changes while a scene runs."""

import muslin
import numpy as np
import pytest

from validate.hands import GRAVITY, SOLVERS, TABLE, sheet

pytestmark = pytest.mark.parametrize("solver", SOLVERS)

FLAT = sheet("thick-cotton", (0.1, 0.1), 0.02, center=[0, 0.0011, 0])
CAPE = sheet("thick-cotton", (0.2, 0.3), 0.025, normal=[0, 0, 1])
COLLAR = {"box": [[-1, 0.149, -1], [1, 1, 1]]}
HAND = {"name": "hand", "sphere": {"center": [0, 0.1, 0], "radius": 0.02}}


def lying(solver, *colliders):
    return muslin.Simulation({"cloth": [FLAT], "collider": [TABLE, *colliders]}, solver=solver)


def hanging(solver):
    return muslin.Simulation({"cloth": [CAPE | {"pins": [COLLAR]}]}, solver=solver)


def weight_of(fabric, area):
    return GRAVITY * area * muslin.Fabric(fabric).weight


def test_any_vertex_rides_on_a_collider_until_it_is_released(solver):
    run = lying(solver, HAND)
    start = run.positions()[14]
    run.attach([14], "hand")
    for frame in range(1, 31):
        run.move_collider("hand", [0, 0.2 * frame / 30, 0])
        run.step()
    assert run.positions()[14] == pytest.approx(np.add(start, [0, 0.2, 0]), abs=1e-5)
    run.release([14])
    run.step(60)
    assert run.positions()[14, 1] < 0.06


def test_another_fabric_has_its_own_weight(solver):
    run = hanging(solver)
    for fabric in ("chiffon", "denim"):
        run.set_fabric(fabric)
        run.step(90)
        assert -run.pin_forces()[:, 1].sum() == pytest.approx(weight_of(fabric, 0.06), rel=0.01)


def test_cloth_that_is_placed_and_thrown_slides_as_the_new_friction_says(solver):
    run = lying(solver)
    run.step(10)
    for friction in (0.2, 0.8):
        run.set_friction("table", friction)
        run.set_positions(run.positions() - [run.positions()[:, 0].mean(), 0, 0])
        run.set_velocities([0.5, 0, 0])
        run.step(30)
        way = 0.5**2 / (2 * friction * GRAVITY)
        assert run.positions()[:, 0].mean() == pytest.approx(way, rel=0.1, abs=0.003)


def test_a_new_wind_blows(solver):
    run = hanging(solver)
    run.set_wind([0, 0, 3])
    run.step(30)
    assert run.positions()[:, 2].max() > 0.1


def test_threads_change_no_bits(solver):
    runs = [hanging(solver) for _ in range(3)]
    runs[0].set_threads(1)
    for run in runs:
        run.set_wind([1, 0, 3])
    runs[0].step(10)
    muslin.step_all(runs[1:], 10)
    assert all((run.positions() == runs[0].positions()).all() for run in runs[1:])


@pytest.mark.parametrize("move", ["teleport", "move_character"])
def test_cloth_swings_on_after_a_jump(solver, move):
    stays, jumps = hanging(solver), hanging(solver)
    for run in (stays, jumps):
        run.set_velocities([0, 0, 0.5])
        run.step(5)
    getattr(jumps, move)([50, 0, 0], [0, np.pi, 0])
    muslin.step_all([stays, jumps], 10)
    assert (jumps.positions() - [50, 0, 0]) * [-1, 1, -1] == pytest.approx(
        stays.positions(), abs=0.002
    )


def test_cloth_feels_its_share_of_the_characters_motion(solver):
    def lag(felt, speed):
        run = hanging(solver)
        for frame in range(1, 13):
            run.move_character([0, 0, speed * frame / 60], felt=felt)
            run.step()
        return speed * 12 / 60 - run.positions()[:, 2].min()

    assert lag(0, 3) < 0.001
    assert lag(0.25, 2) == pytest.approx(lag(1, 0.5), rel=0.05)


def test_a_reset_hangs_the_cloth_from_where_its_pins_are(solver):
    run = hanging(solver)
    start = run.positions()
    for frame in range(1, 11):
        run.move_character([0, 0, frame / 30])
        run.step()
    run.reset()
    assert run.positions() == pytest.approx(np.add(start, [0, 0, 1 / 3]), abs=1e-5)
    run.step()
    assert np.abs(run.velocities()).max() < 0.1


def test_skinned_cloth_keeps_within_its_distance_and_before_its_backstop(solver):
    run = muslin.Simulation({"cloth": [CAPE]}, solver=solver)
    start = run.positions()
    distances = np.round(0.3 * (0.15 - start[:, 1]), 9)
    one = np.ones((len(start), 1))
    run.set_skin(0 * one, one, distances, backstop=0.005)
    farthest = 0
    for frame in range(1, 41):
        joint = np.eye(4)
        joint[2, 3] = 0.15 * (1 - np.cos(frame / 5))
        run.move_joints([joint])
        run.step()
        offsets = run.positions() - start - joint[:3, 3]
        assert (np.linalg.norm(offsets, axis=1) < distances + 0.002).all()
        assert offsets[:, 2].min() > -0.005 - 0.002
        farthest = max(farthest, offsets[:, 2].max())
    assert farthest > 0.07


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda run: run.attach([36]), "no vertex 36"),
        (lambda run: run.attach([0.5]), "by their numbers"),
        (lambda run: run.attach([0], "foot"), "nothing is named 'foot'"),
        (lambda run: run.set_positions(100 * run.positions()), "check their units"),
        (lambda run: run.set_velocities([np.nan, 0, 0]), "velocity"),
        (lambda run: run.set_friction("table", -1), "friction"),
        (lambda run: run.set_fabric("no-such-fabric"), "no-such-fabric"),
        (lambda run: run.body("table"), "table"),
        (lambda run: run.move_character(felt=2), "from 0 to 1"),
        (lambda run: run.teleport([np.inf, 0, 0]), "not a number"),
        (lambda run: run.set_skin(np.zeros((36, 1)), np.zeros((36, 1))), "weights"),
    ],
)
def test_a_bad_control_is_refused_and_changes_nothing(solver, act, message):
    run, untouched = lying(solver), lying(solver)
    with pytest.raises(muslin.Error, match=message):
        act(run)
    muslin.step_all([run, untouched], 2)
    assert (run.positions() == untouched.positions()).all()
