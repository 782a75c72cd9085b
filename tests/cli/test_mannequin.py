"""The example's mannequin and dress, and the judge that measures clothes on a body."""

import numpy as np
import pytest

from scripts.mannequin.clothes import girth
from scripts.mannequin.form import Form, tape
from validate.frames import crossings, edges_of, joined, read_glb, read_obj, read_pc2
from validate.harness import EXAMPLES
from validate.judge import MOST_SLIP, RECOVERY, judge

BODY = EXAMPLES / "mannequin/mannequin.glb"


def test_the_mannequin_is_a_closed_surface_that_faces_out():
    body = read_glb(BODY)
    directed = {tuple(edge) for edge in body.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)}
    assert len(directed) == 3 * len(body.triangles)
    assert directed == {edge[::-1] for edge in directed}
    assert len(body.points) - len(edges_of(body.triangles)) + len(body.triangles) == 2
    litres = 1000 * np.linalg.det(body.points[body.triangles]).sum() / 6
    assert 50 < litres < 65


def test_it_has_the_measures_that_the_manual_gives():
    body = read_glb(BODY)
    form = Form(body)
    girths = [girth(tape(form.section(y, 0.18), y, 1e-4, 100)) for y in (1.25, 1.075, 0.86)]
    assert girths == pytest.approx([0.87, 0.68, 0.93], abs=0.01)
    assert np.ptp(body.points[:, 1]) == pytest.approx(1.70, abs=0.005)


def test_neither_it_nor_its_dress_crosses_anything():
    assert crossings(joined([read_obj(BODY.with_name("dress.obj")), read_glb(BODY)]), []) == 0


def test_the_example_starts_in_the_pose_for_dressing_and_moves(muslin):
    (muslin.folder / "mannequin").symlink_to(BODY.parent)
    (muslin.folder / "poplin.toml").symlink_to(EXAMPLES / "poplin.toml")
    scene = muslin.folder / "dress.toml"
    scene.write_text((EXAMPLES / "dress.toml").read_text().replace('"4 s"', '"0.1 s"'))
    muslin.run("simulate", scene, "-o", "out.pc2", "--colliders")
    frames = read_pc2(muslin.folder / "out.pc2")
    start = joined([read_obj(BODY.with_name("dress.obj")), read_glb(BODY)]).points
    assert np.abs(frames[0, : len(start)] - start).max() < 1e-4
    assert np.abs(frames[-1] - frames[0])[len(start) - 1000 : len(start)].max() > 0.01
    assert [(len(one.cloth), one.body) for one in judge(scene, frames)] == [(0, 0)] * 4


@pytest.fixture
def verdicts(tmp_path):
    """A triangle of cloth pierces the lower of two plates, which face each other across a gap."""
    cloth = np.array([[0, -0.01, 0], [0.002, 0.001, 0], [-0.002, 0.001, 0]])
    plate = np.array([[-0.02, 0, -0.02], [0, 0, 0.02], [0.02, 0, -0.02]])
    upper = plate[::-1] * [0.5, 1, 0.5] + [[0, 0.003, 0], [0, 0, 0], [0, 0.003, 0]]
    for name, points in (("cloth", cloth), ("body", np.vstack([plate, upper]))):
        faces = ["f 1 2 3", "f 4 5 6"][: len(points) // 3]
        lines = [f"v {x} {y} {z}" for x, y, z in points] + faces
        (tmp_path / f"{name}.obj").write_text("\n".join(lines))
    scene = tmp_path / "scene.toml"
    scene.write_text('[[cloth]]\nmesh = "cloth.obj"\n[[collider]]\nmesh = "body.obj"')

    def run(gaps, move=lambda points, frame: points):
        frames = [
            np.vstack([move(cloth, frame), plate, upper + np.array([0, gap, 0])])
            for frame, gap in enumerate(gaps)
        ]
        return list(judge(scene, np.array(frames, np.float32)))

    return run


def test_a_crossing_is_stray_only_where_there_is_room(verdicts):
    pinched, free = verdicts([0.004, 0.1])
    assert (pinched.body, len(pinched.strays)) == (2, 0)
    assert (free.body, len(free.strays)) == (2, 2)
    assert np.abs(free.strays) == pytest.approx(np.tile([0.002 / 1.1, 0, 0], (2, 1)), abs=1e-8)


def test_a_crossing_lingers_once_its_pinch_has_been_open_for_five_frames(verdicts):
    assert [one.lingering for one in verdicts([0.004] + [0.1] * 6)] == [0] * (RECOVERY + 1) + [2]
    assert not any(one.lingering for one in verdicts([0.1] * 7))


def test_strain_and_slip_are_measured_from_the_start(verdicts):
    start, end = verdicts([0.1, 0.1], lambda points, frame: points * 0.9**frame - [0, frame, 0])
    assert (start.largest_strain, start.slip) == pytest.approx((0, 0), abs=1e-6)
    assert (end.mean_strain, end.largest_strain) == pytest.approx((0.1, 0.1), abs=1e-4)
    assert end.slip > MOST_SLIP
