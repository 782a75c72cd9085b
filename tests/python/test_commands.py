import os
import re
import signal
import subprocess
import threading
import time
import typing

import muslin
import numpy as np
import pytest
from PIL import Image

from validate import harness

PHOTOS = sorted((harness.EXAMPLES / "synthetic-photos").glob("*.png"))[:2]
SQUARE = muslin.Mesh(
    0.01 * np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]),
    [[0, 1, 2, 3]],
    [[0, 0], [1, 0], [1, 1], [0, 1]],
)


def test_arrays_of_any_type_measure_as_their_file_does():
    expected = harness.muslin("measure", PHOTOS[0])["images"][0]
    with Image.open(PHOTOS[0]) as photo:
        grey = np.array(photo)
    arrays = [
        grey,
        grey / 255,
        np.dstack([grey] * 4),
        257 * grey.astype(np.uint16),
        grey.astype(int),
    ]
    for image in muslin.measure(arrays, scale="0.5 mm/px").images:
        assert image.area == pytest.approx(expected["area"], rel=1e-6)
        assert image.radius == pytest.approx(np.array(expected["radius"]), rel=1e-6)


def test_a_calibration_is_the_commands(tmp_path):
    words = ("--weight", "150gsm", "--max-simulations", 2, "-o", tmp_path / "fabric.toml")
    expected = harness.muslin("calibrate", *PHOTOS, *words)
    result = muslin.calibrate(PHOTOS, weight=0.15, max_simulations=2, threads=1)
    assert result.bending_length.mean == expected["bending_length"]["mean"]
    assert result.fabric.toml == (tmp_path / "fabric.toml").read_text()
    assert "&lt;svg" in result._repr_html_()


def test_fabrics_are_made_changed_saved_and_shown(tmp_path):
    fabric = muslin.Fabric(
        weight="150 g/m2", kes={"B": 0.05, "2HB": np.float32(0.04), "EM": 3, "G": 1}
    )
    changed = muslin.Fabric(fabric, name='a "<b>"', kes={"B": 0.1})
    changed.save(tmp_path / "f.toml")
    again = muslin.Fabric(tmp_path / "f.toml")
    assert again.bending["warp"] == pytest.approx(2 * fabric.bending["warp"])
    assert again.stretch == fabric.stretch
    assert "<polygon" in again._repr_html_()
    assert "<b>" not in again._repr_html_()
    assert muslin.lab.bend(again).kes["B"] == pytest.approx(0.1, rel=0.02)
    assert "denim" in muslin.fabric.presets()
    (tmp_path / "kes.csv").write_text(
        "name,weight (g/m2),EM (%),B (gf*cm2/cm),G (gf/cm/deg)\nsilk,60,3,0.02,0.3\nfur,200,6,0.1,1"
    )
    assert [own.weight for own in muslin.fabric.import_(tmp_path / "kes.csv")] == [0.06, 0.2]


def test_arrays_go_through_weaving_and_rendering():
    look = {"threads": {"color": "#ff0000"}, "environment": {"color": "#ffffff"}}
    threads = muslin.weave(SQUARE, density="10/cm", look=look)
    warp = threads.sets()["warp"]
    assert len(warp.sizes) == 10
    assert warp.points.shape == (warp.sizes.sum(), 3)
    assert warp.widths == pytest.approx(7e-4, rel=1e-3)
    picture = muslin.render(
        threads, look=look, size=(24, 16), samples=4, camera=np.array([0.005, 0.005, 0.01])
    )
    assert picture.image.shape == (16, 24, 3)
    assert picture.image[..., 0].mean() > picture.image[..., 1].mean() + 0.3
    assert "data:image/png" in picture._repr_html_()


def test_bad_input_raises_and_doubts_warn():
    with pytest.raises(muslin.Error, match="g/m2"):
        muslin.calibrate(PHOTOS, weight=150)
    with pytest.raises(TypeError, match="wieght"):
        muslin.calibrate(PHOTOS, wieght=0.15)
    with pytest.raises(ValueError, match="shape"):
        muslin.weave(muslin.Mesh([1, 2, 3], [[0, 1, 2]]))
    with pytest.raises(muslin.Error, match="no pixels"):
        muslin.measure(np.zeros((0, 0)), scale=1e-3)
    with pytest.warns(muslin.MuslinWarning, match="coarse") as caught:
        muslin.lab.drape("denim", drops=1, resolution="3 cm")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "job",
    [
        lambda **more: muslin.lab.drape("denim", drops=10_000, **more),
        lambda **more: muslin.render(SQUARE, time="1 h", **more),
    ],
)
def test_other_threads_run_and_ctrl_c_stops(job):
    # A shell's background job starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = threading.Event()

    def interrupt():
        started.wait()
        time.sleep(0.1)
        os.kill(os.getpid(), signal.SIGINT)

    other = threading.Thread(target=interrupt, daemon=True)
    other.start()
    with pytest.raises(KeyboardInterrupt):
        job(progress=lambda _: started.set())
    other.join()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    "command",
    [
        "template",
        "measure",
        "calibrate",
        "simulate",
        "weave",
        "render",
        "lab drape",
        "lab cantilever",
        "lab tensile",
        "lab bend",
    ],
)
def test_the_options_are_the_command_lines(command):
    function = getattr(muslin.lab if " " in command else muslin, command.split()[-1])
    hints = typing.get_type_hints(function)
    names = {*hints, *typing.get_type_hints(typing.get_args(hints["options"])[0])}
    usage = subprocess.check_output([harness.PROGRAM, *command.split(), "--help"], text=True)
    flags = set(re.findall(r"^  (?:-\w,)?--([\w-]+)", usage, re.MULTILINE)) - {
        "help",
        "json",
        "quiet",
    }
    subjects = {"options", "progress", "return", "images", "scene", "subject", "fabric"}
    assert {name.strip("_").replace("_", "-") for name in names - subjects} - {"mesh"} == flags - {
        "mesh"
    }


def test_an_encoding_can_be_named(tmp_path):
    path = tmp_path / "f.toml"
    path.write_text(muslin.Fabric("denim", name="Köper").toml, "cp1252", errors="replace")
    with pytest.raises(muslin.Error, match="not UTF-8"):
        muslin.Fabric(path)
    assert muslin.Fabric(path, encoding="cp1252").name == "Köper"
    scene = {"cloth": [{"fabric": path, "disc": {"radius": 0.1, "resolution": 0.05}}]}
    assert muslin.Simulation(scene, encoding="cp1252").cloths == ["cloth"]
