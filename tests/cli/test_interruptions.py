"""Running `simulate` again loses nothing of an interrupted run."""

import signal
import subprocess
import time

import pytest
from conftest import PROGRAM

SCENE = """duration = 4
air.wind = [2, 0, 0]
[[cloth]]
fabric = "denim"
rectangle = { size = [0.2, 0.2], resolution = 0.02 }
pins = [{ vertices = [0, 10] }]
[[collider]]
plane = { point = [0, -1, 0] }
"""

pytestmark = pytest.mark.parametrize("output", ["run", "run.pc2"])


def contents(path):
    return (
        {own.name: own.read_bytes() for own in path.iterdir()}
        if path.is_dir()
        else path.read_bytes()
    )


def interrupt(muslin, output, *flags):
    """Ctrl-C after frame 5. Returns the command, and the file that holds frame 0."""
    (muslin.folder / "scene.toml").write_text(SCENE)
    words = ["simulate", "scene.toml", "-o", output, *flags]
    log = muslin.folder / f"{output}.frames"
    with subprocess.Popen([PROGRAM, *words, "--quiet"], cwd=muslin.folder) as process:
        while process.poll() is None:
            if (muslin.folder / "run/cloth_0005.obj").exists() or (
                log.exists() and log.stat().st_size > 6 * 125 * 12
            ):
                process.send_signal(signal.SIGINT)
                break
            time.sleep(0.001)
    assert process.returncode == 3
    return words, log if log.exists() else muslin.folder / "run/cloth_0000.obj"


def test_the_same_command_goes_on_and_says_so(muslin, output):
    words, _ = interrupt(muslin, output)
    assert "Resumed an interrupted run from frame" in muslin.run(*words).stdout
    resumed = contents(muslin.folder / output)
    assert muslin.json(*words)["resumed_from"] == 0
    assert contents(muslin.folder / output) == resumed


def test_a_run_with_other_inputs_is_kept_and_comes_back(muslin, output):
    words, first = interrupt(muslin, output, "--colliders")
    saved = first.read_bytes()
    other = muslin.json(*words[:-1], "--solver", "realtime")
    assert other["resumed_from"] == 0
    assert "that run is kept in" in other["warnings"][0]
    (kept,) = muslin.folder.rglob(f"*.interrupted/*/{first.name}")
    assert kept.read_bytes() == saved

    assert muslin.json(*words)["resumed_from"] > 5
    assert not list(muslin.folder.rglob("*.interrupted"))
    resumed = contents(muslin.folder / output)
    muslin.run(*words)
    assert contents(muslin.folder / output) == resumed


def test_frames_that_were_deleted_are_made_again(muslin, output):
    words, first = interrupt(muslin, output)
    first.unlink()
    assert "are missing" in muslin.error(*words, "--resume")
    result = muslin.json(*words)
    assert result["resumed_from"] == 0
    assert "made again" in result["warnings"][0]
