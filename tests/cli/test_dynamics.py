import math

import numpy as np
import pytest

from validate.frames import crossings_by_frame, read_obj

NO_AIR = "air.density = 0\n"
CLOTH = '[[cloth]]\nfabric = "cotton.toml"\n'


@pytest.fixture(params=["accurate", "realtime"])
def solver(request):
    return request.param


@pytest.fixture
def simulate(simulate, solver):
    """Every test here holds for both solvers."""
    return lambda scene, *words, **keys: simulate(scene, *words, "--solver", solver, **keys)


def patch(size=0.2, cells=6, centre=(0, 0, 0), normal=(0, 1, 0)):
    shape = f"size = [{size}, {size}], resolution = {size / cells}"
    return f"{CLOTH}rectangle = {{ {shape}, center = {list(centre)}, normal = {list(normal)} }}\n"


@pytest.mark.parametrize("fps", [24, 60])
def test_free_fall_follows_theory(simulate, fps):
    result, frames = simulate(f"duration = 1\nfps = {fps}\n{NO_AIR}{patch()}")
    assert result["frames"] == len(frames) == fps + 1
    assert result["pieces"] == 1
    assert frames[-1, :, 1] == pytest.approx(-9.81 / 2, rel=0.002)


def test_a_level_sheet_reaches_the_terminal_speed_of_a_plate(simulate):
    _, frames = simulate(f"duration = 1.5\n{patch()}")
    speed = 60 * (frames[-2] - frames[-1])[:, 1].mean()
    assert speed == pytest.approx(math.sqrt(2 * 0.2 * 9.81 / (1.2 * 1.22)), rel=0.01)


def on_slope(simulate, degrees, height):
    normal = (math.sin(math.radians(degrees)), math.cos(math.radians(degrees)), 0)
    cloth = patch(centre=[height * value for value in normal], normal=normal)
    plane = f"[[collider]]\nplane = {{ normal = {list(normal)} }}\nfriction = 0.5\n"
    _, frames = simulate(f"duration = 2\n{NO_AIR}{cloth}{plane}")
    return (frames.mean(1) - frames[0].mean(0)) @ (normal[1], -normal[0], 0)


@pytest.mark.parametrize("height", [0, 0.0005, 0.001])
def test_friction_holds_below_its_angle_without_creeping(simulate, height):
    slid = on_slope(simulate, 24, height)
    assert abs(slid[-1]) < 0.001
    assert abs(slid[-1] - slid[60]) < 1e-6


def test_friction_slides_above_its_angle_as_coulomb_says(simulate):
    slid = on_slope(simulate, 35, 0.001)
    expected = 9.81 * (math.sin(math.radians(35)) - 0.5 * math.cos(math.radians(35)))
    assert slid[120] - 2 * slid[60] + slid[0] == pytest.approx(expected, rel=0.02)


def test_a_pendulum_keeps_its_swing(simulate, solver):
    cloth = patch(0.5, 8, (0, -0.25, 0)) + 'rotate = { axis = [1, 0, 0], angle = "75 deg" }\n'
    _, frames = simulate(
        f"duration = 6\n{NO_AIR}{cloth}pins = [{{ vertices = {list(range(72, 81))} }}]"
    )
    swing = np.abs(frames[:, :, 2].mean(1) - frames[0, -1, 2])
    assert swing[-45:].max() > {"accurate": 0.95, "realtime": 0.88}[solver] * swing[:45].max()


def test_a_strip_settles_alike_wherever_and_however_it_is_given(simulate, muslin, solver):
    (muslin.folder / "stiff.toml").write_text(
        "weight = 0.2\nstretch = { warp = 2000, weft = 2000, shear = 30 }\n"
        "bending = { warp = 2.4525e-4, weft = 2.4525e-4 }"
    )

    def drop(x=0, units="m", fps=60):
        strip = f"size = [0.11, 0.02], resolution = 0.005, center = [{x + 0.045}, 0, 0]"
        _, frames = simulate(
            f'duration = 4\nfps = {fps}\n[[cloth]]\nfabric = "stiff.toml"\nunits = "{units}"\n'
            f"rectangle = {{ {strip} }}\npins = [{{ box = [[{x - 1}, -1, -1], [{x}, 1, 1]] }}]"
        )
        return -frames[-1, :, 1].min() * (0.001 if units == "mm" else 1)

    for settled in (drop(), drop(x=1000), drop(units="mm"), drop(fps=24)):
        tolerance = {"accurate": 0.0005, "realtime": 0.002}[solver]
        assert settled == pytest.approx(0.064, abs=tolerance)  # The elastica, at a load of 8.


def test_colliding_cloths_keep_their_momentum(simulate, muslin):
    first = patch(centre=(0, 0, 0)) + 'name = "a"\n'
    second = patch(centre=(0.07, 0.06, 0.03), normal=(0.3, 1, 0)) + "velocity = [0.2, -0.5, 0]\n"
    scene = f"duration = 0.6\nfps = 120\ngravity = [0, 0, 0]\n{NO_AIR}{first}{second}"
    _, moving = simulate(scene)
    struck = np.array([read_obj(file).points for file in sorted(muslin.folder.glob("out/a_*"))])
    row = [0.5, 1, 1, 1, 1, 1, 0.5]
    masses = np.outer(row, row).reshape(-1, 1)  # The area that is nearest to each vertex.

    def momenta(frame):
        both = [(cloth[frame], cloth[frame + 1] - cloth[frame - 1]) for cloth in (struck, moving)]
        return (
            sum((masses * shift).sum(0) for _, shift in both),
            sum((masses * np.cross(place, shift)).sum(0) for place, shift in both),
        )

    assert struck[-1, :, 1].mean() < -0.02
    for before, after, tolerance in zip(momenta(1), momenta(-2), (0.002, 0.03), strict=True):
        assert np.linalg.norm(after - before) < tolerance * np.linalg.norm(before)


def test_a_fast_ball_smaller_than_a_triangle_never_passes(simulate, muslin):
    cloth = patch(1, 10, normal=(0, 0, 1)) + "pins = [{ box = [[-1, 0.5, -1], [1, 1, 1]] }]\n"
    ball = (
        "[[collider]]\nsphere = { center = [0.03, -0.06, -0.2], radius = 0.01 }\n"
        "motion = [{ time = 0 }, { time = 0.05, translate = [0, 0, 0.5] }]"
    )
    result, frames = simulate(f"duration = 0.05\nfps = 60\n{cloth}{ball}", "--colliders")
    assert not any(result["crossings"])
    assert frames[-1, :, 2].max() > 0.29
    assert crossings_by_frame(muslin.folder / "out", "cloth") == [0] * 4


SOLIDS = [
    "sphere = { center = [0, -0.1, 0], radius = 0.09 }",
    "box = { center = [0, -0.06, 0], size = [0.1, 0.1, 0.1] }",
    "cylinder = { from = [0, -0.3, 0], to = [0.01, -0.01, 0], radius = 0.003 }",
    "capsule = { from = [-1, -0.03, 0], to = [1, -0.03, 0], radius = 0.01 }",
]


@pytest.mark.parametrize("solid", SOLIDS)
def test_cloth_drapes_on_a_solid_without_crossing(simulate, muslin, solid):
    scene = f"duration = 0.5\n{patch(0.4, 14)}[[collider]]\n{solid}\nfriction = 0.8"
    _, frames = simulate(scene, "--colliders")
    assert frames[-1, :, 1].max() > -0.04
    assert frames[-1, :, 1].min() < -0.1
    assert not any(crossings_by_frame(muslin.folder / "out", "cloth"))


def test_a_start_inside_a_body_is_moved_out_and_reported(simulate, muslin):
    ball = "[[collider]]\nsphere = { center = [0, -0.09, 0], radius = 0.1 }"
    result, _ = simulate(f"duration = 0.1\n{patch(0.3, 15)}{ball}", "--colliders")
    assert "vertices moved, by up to" in result["warnings"][0]
    assert not any(crossings_by_frame(muslin.folder / "out", "cloth"))


def test_a_pinch_ends_and_leaves_no_crossing(simulate, muslin):
    scene = f"""duration = 1.2
{patch(0.3, 12, (0, 0.002, 0))}
[[collider]]
plane = {{}}
[[collider]]
sphere = {{ center = [0, 0.06, 0], radius = 0.05 }}
motion = [
  {{ time = 0.1 }},
  {{ time = 0.3, translate = [0, -0.03, 0] }},
  {{ time = 0.5, translate = [0, 0, 0] }},
]
"""
    result, frames = simulate(scene, "--colliders")
    assert "pinched" in result["warnings"][0]
    assert crossings_by_frame(muslin.folder / "out", "cloth")[-1] == 0
    assert np.abs(frames).max() < 0.2


def test_pins_follow_keys_and_colliders_and_let_go(simulate):
    scene = f"""duration = 1
{NO_AIR}{patch(0.2, 4)}
pins = [
  {{ vertices = [0], motion = [{{ time = 0 }}, {{ time = 0.5, translate = [0.02, 0.05, 0] }}] }},
  {{ vertices = [4], attach = "ball" }},
  {{ vertices = [24], release = "0.5 s" }},
]
[[collider]]
name = "ball"
sphere = {{ center = [0.1, 0.05, 0.1], radius = 0.02 }}
motion = [{{ time = 0 }}, {{ time = 1, rotate = {{ axis = [0, 0, 1], angle = "-90 deg" }} }}]
"""
    _, frames = simulate(scene)
    assert frames[15, 0] - frames[0, 0] == pytest.approx([0.01, 0.025, 0], abs=1e-7)
    assert frames[-1, 4] == pytest.approx([0.05, 0.05, 0.1])
    assert frames[30, 24] == pytest.approx(frames[0, 24])
    assert frames[45, 24, 1] < -0.05


def test_hard_pins_driven_through_a_collider_are_reported(simulate):
    keys = "[{ time = 0 }, { time = 0.1, translate = [0, -0.1, 0] }]"
    pins = f"pins = [{{ box = [[-1, -1, -1], [1, 1, 1]], motion = {keys} }}]"
    ball = "[[collider]]\nsphere = { center = [0, -0.1, 0], radius = 0.05 }"
    result, _ = simulate(f"duration = 0.2\n{patch()}{pins}\n{ball}", status=3)
    assert "'cloth' crosses 'collider0'" in result["warnings"][0]


def test_soft_pins_stretch_by_weight_over_stiffness(simulate):
    pins = 'pins = [{ box = [[-1, -1, -1], [1, 1, 1]], stiffness = "0.5 N/m" }]'
    _, frames = simulate(f"duration = 3\n{patch(0.2, 4)}{pins}")
    assert frames[-60:, :, 1].mean() == pytest.approx(-0.2 * 0.04 * 9.81 / (25 * 0.5), rel=0.02)


def test_gusts_follow_the_seed(simulate):
    cloth = patch(normal=(0, 0, 1)) + "pins = [{ box = [[-1, 0.1, -1], [1, 1, 1]] }]"
    scene = f"duration = 0.5\nair = {{ wind = [0, 0, 3], gusts = 0.3 }}\n{cloth}"
    runs = [simulate(scene, "--seed", seed)[1][-1] for seed in (1, 1, 2)]
    assert runs[0][:, 2].max() > 0.05
    assert np.array_equal(runs[0], runs[1])
    assert not np.allclose(runs[0], runs[2], atol=1e-3)


@pytest.mark.parametrize("solver", ["accurate"])
def test_threads_keep_their_length_when_a_hem_whips_the_floor(simulate):
    # At 3 m/s, an impact strains this cotton by about v * sqrt(weight / stretch), which is 3%.
    ball = "[[collider]]\nsphere = { center = [0, 0.25, 0], radius = 0.25 }\n"
    sheet = patch(size=1, cells=40, centre=(0, 0.55, 0))
    _, frames = simulate(f"duration = 0.5\n{NO_AIR}{sheet}{ball}[[collider]]\nplane = {{}}")
    for axis in (1, 2):
        lengths = np.linalg.norm(np.diff(frames.reshape(-1, 41, 41, 3), axis=axis), axis=3)
        assert 40 * lengths.max() < 1.1
