"""Rigid bodies and jaws, against mechanics."""

import pickle

import muslin
import numpy as np
import pytest

from validate import hands
from validate.frames import read_obj
from validate.hands import GRAVITY, TABLE, sheet

pytestmark = [
    pytest.mark.parametrize("solver", hands.SOLVERS),
    pytest.mark.filterwarnings("ignore:.*from the nearest body"),
]

ASIDE = sheet("denim", (0.04, 0.04), 0.02, center=[0, 0.002, 3]) | {"pins": [{"vertices": [0]}]}


def on_a_table(solver, *bodies, table=TABLE, **keys):
    scene = {"cloth": [ASIDE], "collider": [table], "body": list(bodies)}
    return muslin.Simulation(scene | keys, solver=solver)


def brick(name, height, **keys):
    box = {"center": [0, height, 0], "size": [0.1, 0.04, 0.1]}
    return {"name": name, "box": box, "mass": 1} | keys


@pytest.mark.parametrize(("fabric", "force"), [("denim", 0.5), ("chiffon", 50)])
def test_jaws_press_with_their_force_and_slip_at_coulombs_limit(solver, fabric, force):
    grip = hands.grip(solver, fabric, force)
    assert not grip.let_through
    assert grip.force_error < 0.05
    assert grip.slip_error < 0.1


def test_a_pinch_lifts_cloth_off_a_table(solver):
    assert hands.pinch(solver, "thick-cotton") > 0.09


def test_a_block_rides_on_slow_cloth_and_slides_on_fast(solver):
    assert hands.slow_pull_error(solver) < 0.002
    assert hands.fast_pull_error(solver) < 0.1


def test_a_hammocks_pins_bear_the_ball(solver):
    assert hands.hammock_error(solver, "thick-cotton", 0.5) < 0.01


def test_a_ball_and_free_cloth_keep_their_momentum(solver):
    assert hands.momentum_error(solver, "thick-cotton", 0.05, 3) < 0.01


@pytest.mark.parametrize(
    ("shape", "speed"),
    [
        ({"sphere": {"center": [0, 0.04, 0], "radius": 0.04}}, 5 / 7),
        ({"cylinder": {"from": [0, 0.04, -0.05], "to": [0, 0.04, 0.05], "radius": 0.04}}, 2 / 3),
    ],
)
def test_a_round_body_that_slides_ends_rolling_as_its_inertia_says(solver, shape, speed):
    run = on_a_table(solver, shape | {"name": "it", "mass": 0.3, "velocity": [1, 0, 0]})
    run.step(30)
    end = run.body("it")
    assert end.velocity == pytest.approx([speed, 0, 0], abs=0.02)
    assert end.spin == pytest.approx([0, 0, -speed / 0.04], abs=0.5)


def test_a_brick_slides_as_far_as_coulombs_law_says(solver):
    sliding = brick("it", 0.02, friction=0.8, velocity=[1, 0, 0])
    run = on_a_table(solver, sliding, table=TABLE | {"friction": 0.2})
    run.step(30)
    assert run.body("it").position[0] == pytest.approx(1 / (2 * 0.4 * GRAVITY), rel=0.05)


def test_a_stack_stands_and_the_table_bears_it(solver):
    run = on_a_table(solver, *(brick(f"{i}", 0.025 + 0.05 * i, mass=2**i) for i in range(3)))
    run.step(60)
    assert run.body("2").position == pytest.approx([0, 0.1, 0], abs=1e-3)
    weight = GRAVITY * 7
    assert run.force_on("table") == pytest.approx([0, -weight, 0], abs=0.01 * weight)


def test_a_load_off_the_middle_gives_its_torque(solver):
    shelf = {"name": "shelf", "box": {"center": [0.2, -0.01, 0], "size": [0.8, 0.02, 0.2]}}
    run = on_a_table(solver, brick("it", 0.02), table=shelf)
    run.step(20)
    assert run.torque_on("shelf") == pytest.approx([0, 0, 0.2 * GRAVITY], abs=0.02)


def test_a_mesh_rests_on_a_mesh(solver):
    corners = np.array([[0, 0, 0], [0.1, 0, 0], [0, 0, 0.1], [0, 0.1, 0]])
    pyramid = muslin.Mesh(corners, [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])
    board = muslin.Mesh([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]], [[0, 1, 2, 3]])
    falling = {"name": "it", "mesh": pyramid, "mass": 0.2, "translate": [0, 0.3, 0]}
    run = on_a_table(solver, falling, table={"mesh": board})
    run.step(60)
    assert run.body("it").position[1] == pytest.approx(0.025, abs=1e-3)


def test_a_fast_ball_does_not_pass_a_thin_wall(solver):
    wall = {"box": {"center": [0.5, 0, 0], "size": [0.002, 1, 1]}}
    ball = {"name": "it", "sphere": {"radius": 0.01}, "mass": 0.01, "velocity": [50, 0, 0]}
    run = on_a_table(solver, ball, table=wall, gravity=[0, 0, 0])
    run.step(5)
    assert run.body("it").position[0] < 0.49


def test_jaws_lift_a_body(solver):
    jaws = [
        {
            "name": f"jaw{side}",
            "box": {"center": [0.06 * side, 0.025, 0], "size": [0.01, 0.03, 0.04]},
            "force": 20,
            "friction": 0.8,
            "motion": [
                {"time": 0},
                {"time": 0.2, "translate": [-0.02 * side, 0, 0]},
                {"time": 0.7, "translate": [-0.02 * side, 0.1, 0]},
            ],
        }
        for side in (-1, 1)
    ]
    run = on_a_table(solver, brick("it", 0.02, friction=0.8), collider=[TABLE, *jaws])
    run.step(60)
    assert run.body("it").position[1] == pytest.approx(0.12, abs=0.004)
    assert run.force_on("jaw1")[0] == pytest.approx(20, rel=0.05)
    assert run.force_on("it") == pytest.approx([0, GRAVITY, 0], abs=0.1)


@pytest.mark.parametrize(
    "shape",
    [{"sphere": {"center": [0, 0.1, 0], "radius": 0.03}}, {"box": brick("", 0.1)["box"]}],
)
def test_hard_pins_bear_a_body(solver, shape):
    cloth = sheet("linen", (0.2, 0.2), 0.02) | {"pins": [{"box": [[-1, -1, -1], [1, 1, 1]]}]}
    scene = {"cloth": [cloth], "body": [shape | {"name": "it", "mass": 0.5}]}
    run = muslin.Simulation(scene, solver=solver)
    run.step(40)
    assert run.collider_positions("it")[:, 1].min() == pytest.approx(0.001, abs=0.001)
    weight = GRAVITY * (0.5 + 0.2**2 * muslin.Fabric("linen").weight)
    assert run.pin_forces()[:, 1].sum() == pytest.approx(-weight, rel=0.02)


CUP = {
    "name": "cup",
    "cylinder": {"from": [0, 0, 0], "to": [0, 0.08, 0], "radius": 0.04},
    "mass": "300 g",
}
LAID = {"cloth": [sheet("linen", (0.2, 0.2), 0.02)], "collider": [TABLE], "body": [CUP]}


def test_a_cup_stands_on_a_tablecloth_that_starts_in_one_plane_with_it(solver):
    run = muslin.Simulation(LAID, solver=solver)
    run.step(40)
    assert run.body("cup").position == pytest.approx([0, 0.0415, 0], abs=0.001)
    assert run.force_on("cup")[1] == pytest.approx(0.3 * GRAVITY, rel=0.01)
    assert run.inspect().crossings == 0


def test_a_saved_state_goes_on_with_the_same_bits(solver):
    scene = LAID | {"body": [CUP | {"velocity": [0.5, 0, 0]}, brick("it", 0.11)]}
    first, second = (muslin.Simulation(scene, solver=solver) for _ in range(2))
    first.step(5)
    second.restore(pickle.loads(pickle.dumps(first.save())))
    muslin.step_all([first, second], 5)
    assert (first.positions() == second.positions()).all()
    assert (first.collider_positions("it") == second.collider_positions("it")).all()


def test_the_output_has_a_body_where_it_has_gone(solver, tmp_path):
    scene = {"duration": 0.2, "cloth": [ASIDE], "body": [brick("it", 0)]}
    muslin.simulate(scene, tmp_path, solver=solver, colliders=True)
    height = read_obj(tmp_path / "it_0012.obj").points[:, 1].mean()
    assert height == pytest.approx(-GRAVITY * 0.2**2 / 2, rel=0.01)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"plane": {}, "mass": 1}, "a plane has no mass"),
        ({"sphere": {"radius": 0.1}}, "mass"),
        ({"sphere": {"radius": 0.1}, "mass": 0}, "mass"),
        (brick("table", 1), "table"),
    ],
)
def test_a_bad_body_is_refused(solver, body, message):
    with pytest.raises(muslin.Error, match=message):
        on_a_table(solver, body)
