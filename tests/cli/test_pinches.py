"""Cloth between colliders that leave it no room."""

import struct

import numpy as np
import pytest
from sheets import square, tube, write_obj

from validate.frames import Surface, crossings_by_frame, joined

CLOTH = '[[cloth]]\nfabric = "cotton.toml"\n'


@pytest.fixture(params=["accurate", "realtime"])
def simulate(request, simulate):
    """Every test here holds for both solvers."""
    return lambda scene, *words: simulate(scene, *words, "--solver", request.param)


def write_body(folder, triangles, frames):
    write_obj(folder / "body.obj", Surface(frames[0], triangles))
    header = struct.pack("<12siiffi", b"POINTCACHE2", 1, len(frames[0]), 0, 1, len(frames))
    (folder / "body.pc2").write_bytes(header + np.array(frames, "<f4").tobytes())
    return '[[collider]]\nmesh = "body.obj"\ncache = "body.pc2"\n'


def test_a_limb_sinks_into_another_and_leaves_the_sleeve_on(simulate, muslin):
    arm, leg = tube(0.03, -0.15, 0.15, 16, 8), tube(0.03, -0.15, 0.15, 16, 8)
    leg.points = leg.points[:, [1, 2, 0]] + (0, 0, 0.08)
    body = joined([arm, leg])
    frames = np.repeat(body.points[None], 31, axis=0)
    depths = np.interp(range(31), [0, 8, 12, 18], [0, 0.045, 0.045, 0])
    frames[:, len(arm.points) :, 2] -= depths[:, None]
    sleeve = tube(0.033, -0.12, 0.12, 24, 25)
    write_obj(muslin.folder / "sleeve.obj", sleeve)
    scene = f'duration = 1\nfps = 30\ngravity = [0, 0, 0]\n{CLOTH}mesh = "sleeve.obj"\n'
    result, cloth = simulate(
        scene + write_body(muslin.folder, body.triangles, frames), "--colliders"
    )

    counts = crossings_by_frame(muslin.folder / "out", "cloth")
    assert counts[10] > 0
    assert not any(counts[19:])
    assert not any(result["stray_crossings"])
    assert np.linalg.norm(cloth[-1][:, [0, 2]], axis=1).min() > 0.029
    # The pinch is 2.5 cm deep. The sleeve's ends, 12 cm from it, hardly feel it.
    ends = np.abs(sleeve.points[:, 1]) > 0.119
    assert np.linalg.norm(cloth[:14, ends] - sleeve.points[ends], axis=2).max() < 0.012


def test_a_bag_that_a_plate_has_crushed_lies_on_the_floor(simulate, muslin):
    scene = f"""duration = 1.2
fps = 10
{CLOTH}[cloth.pillow]
size = [0.12, 0.12]
resolution = 0.015
center = [0, 0.07, 0]
normal = [0.2, 0.1, 1]
[[collider]]
plane = {{}}
[[collider]]
box = {{ center = [0, 0.16, 0], size = [0.6, 0.02, 0.6] }}
motion = [
  {{ time = 0 }},
  {{ time = 0.5, translate = [0, -0.149, 0] }},
  {{ time = 0.6 }},
  {{ time = 0.9, translate = [0, 0, 0] }},
]
"""
    _, frames = simulate(scene, "--colliders")
    assert frames[:, :, 1].min() > -0.003  # In the pinch, the floor may yield too.
    assert frames[7:, :, 1].min() > 0
    assert frames[6, :, 1].max() < 0.02
    assert frames[-1, :, 1].max() < 0.06
    assert not any(crossings_by_frame(muslin.folder / "out", "cloth")[7:])


def test_a_limb_that_swells_stretches_its_cuff_and_never_passes(simulate, muslin):
    arm = tube(0.03, -0.1, 0.1, 20, 8)
    frames = [arm.points * (scale, 1, scale) for scale in np.linspace(1, 1.4, 11)]
    write_obj(muslin.folder / "cuff.obj", tube(0.032, -0.03, 0.03, 17, 6))
    scene = f'duration = 0.5\nfps = 30\n{CLOTH}mesh = "cuff.obj"\n'
    _, cloth = simulate(scene + write_body(muslin.folder, arm.triangles, frames), "--colliders")
    assert not any(crossings_by_frame(muslin.folder / "out", "cloth"))
    assert np.linalg.norm(cloth[-1][:, [0, 2]], axis=1) == pytest.approx(0.043, abs=0.0015)


def test_panels_of_a_body_that_part_along_a_seam_each_carry_cloth(simulate, muslin):
    left, right = square(0.2, 3), square(0.2, 3)
    right.points[:, 0] += 0.2
    body = joined([left, right])
    frames = np.repeat(body.points[None], 11, axis=0)
    frames[:, len(left.points) :, 1] += np.linspace(0, 0.05, 11)[:, None]
    patch = "rectangle = { size = [0.04, 0.04], resolution = 0.01, center = [0.13, 0.001, 0] }\n"
    scene = f"duration = 0.6\nfps = 30\n{CLOTH}{patch}"
    _, cloth = simulate(scene + write_body(muslin.folder, body.triangles, frames))
    assert cloth[-1, :, 1] == pytest.approx(0.051, abs=0.0005)
