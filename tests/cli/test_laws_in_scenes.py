import numpy as np
import pytest

LINEAR = "stretch = { warp = 300, weft = 300, shear = 100 }\nbending = { warp = 5e-6, weft = 5e-6 }"


@pytest.fixture(params=["accurate", "realtime"])
def strip(request, simulate, muslin):
    """Runs a weightless strip of 10 by 2 cm, whose weft lies along X."""

    def run(fabric, pins, seconds=2, more=""):
        (muslin.folder / "f.toml").write_text(f'weight = "200 g/m2"\n{fabric}')
        scene = (
            f"duration = {seconds}\nfps = 20\ngravity = [0, 0, 0]\n{more}\n"
            '[[cloth]]\nfabric = "f.toml"\nself_contact = false\n'
            f"rectangle = {{ size = [0.1, 0.02], resolution = 0.005 }}\npins = [{pins}]"
        )
        return simulate(scene, "--solver", request.param)[1]

    return run


def between(low, high, more=""):
    return f"{{ box = [[{low}, -1, -1], [{high}, 1, 1]]{more} }}"


def moving(*offsets):
    keys = (f"{{ time = {time}, translate = {offset} }}" for time, offset in enumerate(offsets))
    return f", motion = [{', '.join(keys)}]"


def test_a_strip_pulled_through_springs_follows_the_tensile_loop(strip, muslin):
    springs = between(-1, -0.049, ", stiffness = 200")
    pull = between(0.049, 1, moving([0, 0, 0], [0.019, 0, 0], [0, 0, 0]))
    frames = strip(
        "kes = { EM = 10, LT = 0.55, RT = 50, G = 1, B = 0.05 }",
        f"{springs}, {pull}",
        more="realtime.step = 4e-6",
    )
    start, end = (frames[:, np.isclose(frames[0, :, 0], x), 0].mean(1) for x in (-0.05, 0.05))
    force = 5 * 200 * (start + 0.05) / 0.02
    strain = (end - start) / 0.1 - 1

    curve = np.array(muslin.json("lab", "tensile", "f.toml", "--load", force.max())["curve"])
    peak = curve[:, 0].argmax()
    assert force.max() > 400
    assert force[:21] == pytest.approx(np.interp(strain[:21], *curve[: peak + 1].T), abs=25)
    assert force[21:] == pytest.approx(np.interp(strain[21:], *curve[peak:][::-1].T), abs=55)


@pytest.mark.parametrize(("hysteresis", "lowest", "highest"), [(0, -8, 8), (0.08, 12, 100)])
def test_friction_keeps_part_of_a_bend(strip, hysteresis, lowest, highest):
    bend = between(0.049, 1, moving([0, 0, 0], [-0.11, 0.035, 0]) + ", release = 1.2")
    fabric = f"kes = {{ EM = 20, G = 1, B = 0.05, 2HB = {hysteresis} }}"
    frames = strip(fabric, f"{between(-1, -0.044)}, {bend}", seconds=5, more="air.density = 30")
    tip = frames[-20:, np.isclose(frames[0, :, 0], 0.05), 1].mean()
    assert lowest < 1000 * tip < highest


def test_a_stretched_strip_narrows_by_its_poisson_ratio(strip):
    ends = f"{between(-1, -0.049)}, {between(0.049, 1, moving([0, 0, 0], [0.005, 0, 0]))}"
    frames = strip(f"poisson = 0.3\n{LINEAR}", ends)
    middle = np.isclose(frames[0, :, 0], 0)
    narrowing = np.ptp(frames[-10:, middle, 2], axis=1) / 0.02 - 1
    assert narrowing == pytest.approx(-0.3 * 0.05, rel=0.1)
    assert np.ptp(frames[-10:], axis=0).max() < 1e-5, "it must come to rest"


def test_a_strip_curls_toward_its_face(strip):
    frames = strip(f"curl.weft = 10\n{LINEAR}", between(-1, -0.044), 5, "air.density = 30")
    tip = frames[-20:, np.isclose(frames[0, :, 0], 0.05)].mean((0, 1))
    assert tip[1] == pytest.approx((1 - np.cos(10 * 0.095)) / 10, rel=0.08)
