"""`simulate` says what happened: crossings and strain by frame, warnings, its status and a page."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from validate.frames import crossings_by_frame, read_obj

SERIES = ("crossings", "stray_crossings", "strain", "mean_strain")
SOLVERS = pytest.mark.parametrize("solver", ["accurate", "realtime"])

PULLED = """duration = 0.5
fps = 30
gravity = [0, 0, 0]
[[cloth]]
fabric = "shirting"
rectangle = { size = [0.12, 0.2], resolution = 0.02, normal = [0, 0, 1] }
[[cloth.pins]]
box = [[-1, -1, -1], [1, -0.0999, 1]]
[[cloth.pins]]
box = [[-1, 0.0999, -1], [1, 1, 1]]
motion = [{ time = 0 }, { time = 0.5, translate = [0, 0.1, 0] }]
"""


def dipped(back_at=None, name="sheet", duration=0.4):
    """Hard pins hold every vertex of a sheet, and take its middle into a ball."""
    back = f", {{ time = {back_at}, translate = [0, 0, 0] }}" if back_at else ""
    return f"""duration = {duration}
fps = 10
[[cloth]]
name = "{name}"
fabric = "denim"
rectangle = {{ size = [0.2, 0.2], resolution = 0.02, center = [0.003, 0.06, 0.001] }}
[[cloth.pins]]
box = [[-1, -1, -1], [1, 1, 1]]
motion = [{{ time = 0.1 }}, {{ time = 0.2, translate = [0, -0.033, 0] }}{back}]
[[collider]]
name = "ball"
sphere = {{ center = [0, 0, 0], radius = 0.05 }}
"""


def run(muslin, scene, *words, output="out", status=0):
    (muslin.folder / "scene.toml").write_text(scene)
    return muslin.json("simulate", "scene.toml", "-o", output, *words, status=status)


def pictures_in(page):
    found = re.findall(r'href="data:image/png;base64,([^"]*)"', page)
    return [np.array(Image.open(io.BytesIO(base64.b64decode(own))), int) for own in found]


@SOLVERS
def test_a_stray_crossing_that_remains_is_counted_named_and_fails_the_run(muslin, solver):
    result = run(muslin, dipped(), "--solver", solver, "--colliders", status=3)
    counted = crossings_by_frame(muslin.folder / "out", "sheet")
    assert [bool(own) for own in counted] == [False, False, True, True, True]
    assert result["crossings"] == result["stray_crossings"] == counted
    (warning,) = result["warnings"]
    assert warning.startswith("'sheet' crosses 'ball' in frames 2-4")
    place = np.array(re.search(r"\[(.*?)\] m", warning)[1].split(","), float)
    assert (place[1], np.linalg.norm(place)) == pytest.approx((0.027, 0.05), abs=0.002)


@SOLVERS
def test_one_that_passes_only_warns(muslin, solver):
    result = run(muslin, dipped(back_at=0.3), "--solver", solver)
    assert np.flatnonzero(result["crossings"]).tolist() == [2]
    assert result["warnings"][0].startswith("'sheet' crosses 'ball' in frame 2;")


def test_a_crossing_in_a_pinch_does_not_fail_the_run(muslin):
    floor = "[[collider]]\nplane = { point = [0, 0.02, 0] }"
    result = run(muslin, dipped() + floor, "--solver", "realtime")
    assert result["crossings"][-1] > 0
    assert not any(result["stray_crossings"])
    assert "in frames 2-4, where it is pinched" in result["warnings"][0]


@SOLVERS
def test_strain_is_measured_against_the_shape_at_rest(muslin, solver):
    scene = dipped(duration=0.1).replace("[[cloth.pins]]", "shrink.warp = 0.2\n[[cloth.pins]]")
    result = run(muslin, scene, "--solver", solver)
    assert result["strain"] == pytest.approx([1 / 0.8 - 1] * 2, abs=1e-5)
    assert result["warnings"] == []


def test_cloth_that_pins_pull_too_far_is_named(muslin):
    result = run(muslin, PULLED, "--solver", "realtime")
    frames = [read_obj(path) for path in sorted(muslin.folder.glob("out/*.obj"))]
    corners = [frame.points[frame.triangles] for frame in frames]
    lengths = np.linalg.norm(corners - np.roll(corners, 1, axis=2), axis=3)
    assert result["strain"] == pytest.approx(np.abs(lengths / lengths[0] - 1).max((1, 2)), abs=1e-6)
    first = np.argmax(np.array(result["strain"]) > 0.3)
    assert f"'cloth' is overstretched in frames {first}-15" in result["warnings"][-1]


def test_the_page_stands_alone_and_shows_the_worst_frames(muslin):
    words = ("--solver", "realtime", "--report", "out/shot.html")
    run(muslin, dipped(back_at=0.3, name="a&b"), *words, "--threads", 1)
    page = (muslin.folder / "out/shot.html").read_text()
    assert "Frame 2: the most stray crossings" in page
    assert "'a&amp;b' crosses 'ball'" in page
    assert "a&b" not in page
    assert not re.search(r'(href|src)="(?!data:)', page)
    assert page.count("<polyline") == 4
    red, _, blue = pictures_in(page)[0].transpose(2, 0, 1)
    assert (blue > red + 50).mean() > 0.05  # The first cloth is blue.
    run(muslin, dipped(back_at=0.3, name="a&b"), *words, "--threads", 2)
    assert (muslin.folder / "out/shot.html").read_text() == page


@pytest.mark.parametrize("page", ["shot.png", "absent/shot.html"])
def test_a_page_that_cannot_be_written_is_refused_before_the_run(muslin, page):
    assert page in run(muslin, dipped(), "--report", page, status=2)["error"]
    assert not list(muslin.folder.glob("out/*.obj"))


def test_colliders_that_hide_the_cloth_are_left_out_of_its_pictures(muslin):
    scene = dipped(duration=0.1).replace("radius = 0.05", "radius = 0.2")
    run(muslin, scene, "--solver", "realtime", "--report", "shot.html")
    page = (muslin.folder / "shot.html").read_text()
    assert "so they are not drawn" in page
    red, _, blue = pictures_in(page)[0].transpose(2, 0, 1)
    assert (blue > red + 50).mean() > 0.05


@SOLVERS
def test_the_frames_before_a_checkpoint_of_format_1_are_measured_from_their_log(released, solver):
    words = ("simulate", "run.toml", "--solver", solver, "-o")
    resumed = released.json(*words, f"{solver}.usda", "--report", "shot.html")
    whole = released.json(*words, "whole.usda")
    assert resumed["resumed_from"] > 1
    assert [len(resumed[key]) for key in SERIES] == [11] * 4
    # Only the start is sure to be alike, since an older solver made the other earlier frames.
    assert resumed["strain"][0] == pytest.approx(whole["strain"][0], abs=1e-5)
    assert min(resumed["strain"]) > 0
    assert pictures_in((released.folder / "shot.html").read_text())


def test_a_damaged_earlier_frame_is_named_and_the_run_goes_on(released):
    with (released.folder / "realtime.usda.frames").open("r+b") as log:
        log.write(np.float32("nan").tobytes())
    words = ("run.toml", "--solver", "realtime", "-o", "realtime.usda", "--report", "shot.html")
    result = released.json("simulate", *words)
    assert "frame 0 of the interrupted run could not be read back" in result["warnings"][0]
    assert np.isfinite(result["strain"]).all()
