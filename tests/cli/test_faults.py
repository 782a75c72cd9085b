"""A full disk, a forbidden folder, a kill, a damaged checkpoint, and an output that is an input."""

import ctypes
import os
import random
import resource
import shutil
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, Muslin

PHOTO = ROOT / "examples/synthetic-photos/drop-1.png"
WRITERS = {
    "out.pdf": "template -o",
    "out.html": f"measure {PHOTO} --report",
    "out.toml": "fabric import records.csv --only first -o",
    "out.u3m": "fabric export denim -o",
    "out.obj": "lab drape denim --drops 1 --resolution 2cm --mesh",
    "out.svg": "lab bend denim --plot",
    "out.usda": "simulate run.toml --solver realtime -o",
    "out.hair": "weave patch.obj --units cm -o",
    "out.exr": "render patch.obj --units cm --density 2/cm --size 16x16 --samples 1 -o",
}

# Each would take hours.
LONG_JOBS = {
    "out.obj": "lab drape denim --drops 10000 --mesh",
    "out.toml": f"calibrate {PHOTO} --weight 150gsm --method genetic --no-surrogate -o",
    "out.pc2": "simulate long.toml -o",
    "frames": "simulate long.toml -o",
    "out_##.png": "render long.toml --samples 1000000 -o",
}
LONG_SCENE = 'duration = 600\n[[cloth]]\nfabric = "denim"\ndisc = { radius = 1, resolution = 0.1 }'


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_room_for(size):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return limit


@pytest.mark.parametrize("output", WRITERS)
def test_a_disk_that_fills_harms_no_earlier_file(released, output):
    (released.folder / output).write_text("earlier work")
    before = contents(released.folder)
    message = released.error(*WRITERS[output].split(), output, preexec_fn=with_room_for(100))
    assert "cannot write: file too large" in message
    after = contents(released.folder)
    assert {path: after[path] for path in before} == before
    assert not list(released.folder.glob("*.tmp"))


def test_an_animation_outlives_a_run_that_fails_half_way(released):
    (released.folder / "long.toml").write_text(LONG_SCENE.replace("600", "1"))
    (released.folder / "out.pc2").write_text("earlier work")
    words = ("simulate", "long.toml", "-o")
    assert "cannot write" in released.error(*words, "out.pc2", preexec_fn=with_room_for(150_000))
    assert (released.folder / "out.pc2").read_text() == "earlier work"
    released.run(*words, "out.pc2", "--resume")
    released.run(*words, "whole.pc2")
    assert (released.folder / "out.pc2").read_bytes() == (
        released.folder / "whole.pc2"
    ).read_bytes()


@pytest.mark.parametrize("output", LONG_JOBS)
def test_an_output_that_cannot_be_written_is_found_first(output):
    with tempfile.TemporaryDirectory() as name:
        muslin, words = Muslin(Path(name)), LONG_JOBS[output].split()
        (muslin.folder / "long.toml").write_text(LONG_SCENE)

        assert "cannot write" in muslin.error(*words, output, preexec_fn=with_room_for(0))
        assert "cannot" in muslin.error(*words, f"long.toml/{output}", preexec_fn=with_room_for(-1))
        shutil.rmtree(muslin.folder / "frames", ignore_errors=True)

        def without_rights():
            with_room_for(-1)()
            if os.getuid() == 0:  # PR_CAPBSET_DROP of CAP_DAC_OVERRIDE: root then obeys modes.
                ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)

        muslin.folder.chmod(0o555)
        assert "permission denied" in muslin.error(*words, output, preexec_fn=without_rights)


def test_frames_that_the_disk_cannot_hold_are_refused_first(muslin):
    scene = LONG_SCENE.replace("600", "16000").replace("0.1", "0.002")
    (muslin.folder / "long.toml").write_text(scene)
    assert "the disk has" in muslin.error("simulate", "long.toml", "-o", "out.pc2", timeout=300)


REPLACEMENTS = [
    "weave patch.obj -o patch.obj",
    "weave patch.obj -o link.obj",
    "weave patch.obj --units cm --look look.toml -o guide.obj",
    "weave --look damask.toml -o ramp.png",
    "weave patch.obj --units cm --frames step_#.obj -o step_#.obj",
    "render patch.obj --look look.toml -o ./black.png",
    "render patch.obj --environment ramp.png -o ramp.png",
    "simulate played.toml -o patch.pc2",
    "simulate played.toml -o .",
    "fabric import pull.csv --from linear.toml -o linear.toml",
    "fabric export physics.json -o physics.json",
    f"calibrate {PHOTO} --from linear.toml --max-simulations 1 -o linear.toml",
    "measure photo --report photo",
    "batch results.csv -o .",
]


@pytest.mark.parametrize("command", REPLACEMENTS)
def test_no_output_replaces_an_input(released, command):
    folder = released.folder
    (folder / "link.obj").symlink_to("patch.obj")
    copies = {"step_0.obj": "patch.obj", "step_1.obj": "patch.obj", "cloth_0003.obj": "patch.obj"}
    copies |= {"physics.json": "linear.toml", "results.csv": "manifest.csv", "photo": PHOTO}
    for copy, source in copies.items():
        shutil.copy(folder / source, folder / copy)
    (folder / "played.toml").write_text(
        'duration = 1\n[[cloth]]\nfabric = "denim"\nmesh = "cloth_0003.obj"\n'
        '[[collider]]\nmesh = "patch.obj"\ncache = "patch.pc2"'
    )
    before = contents(folder)
    assert "the output would replace an input" in released.error(*command.split())
    assert contents(folder) == before


def test_a_damaged_checkpoint_is_refused_and_kept(released):
    path = released.folder / "accurate.usda.checkpoint"
    whole, chance = path.read_bytes(), random.Random(1)
    for place in [0, 18, 30, len(whole) - 1, *chance.sample(range(len(whole)), 4)]:
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 64]) + whole[place + 1 :],
        ):
            path.write_bytes(damaged)
            before = contents(released.folder)
            message = released.error("simulate", "run.toml", "-o", "accurate.usda", "--resume")
            assert "not a checkpoint" in message or "the checkpoint is damaged" in message
            assert contents(released.folder) == before


@pytest.mark.parametrize(
    ("output", "checkpoint"), [("out.pc2", "out.pc2.checkpoint"), ("out", "out/muslin.checkpoint")]
)
def test_no_run_takes_over_from_a_live_or_a_different_one(released, output, checkpoint):
    body = '\n[[collider]]\nmesh = "patch.obj"\ncache = "patch.pc2"\ntranslate = [0, 9, 0]'
    (released.folder / "long.toml").write_text(LONG_SCENE + body)
    words = ["simulate", "long.toml", "-o", output, "--quiet"]
    with subprocess.Popen([PROGRAM, *words], cwd=released.folder) as first:
        while first.poll() is None and not (released.folder / checkpoint).exists():
            time.sleep(0.01)
        try:
            assert "another run is writing it" in released.error(*words, timeout=60)
        finally:
            first.kill()
    cache = released.folder / "patch.pc2"
    cache.write_bytes(cache.read_bytes()[:-4] + struct.pack("<f", 0.25))
    assert "have changed" in released.error(*words, "--resume", timeout=60)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("simulate long.toml --resume -o", "out.glb"),
        ("simulate long.toml --resume -o", "out"),
        ("weave patch.obj --units dm --density 25/cm -o", "out.usda"),
    ],
)
def test_a_kill_at_any_moment_leaves_the_old_or_the_new(released, command, output):
    def written():
        path = released.folder / output
        return {
            own.name: own.read_bytes() for own in (path.glob("*.obj") if path.is_dir() else [path])
        }

    def finish(scene):
        (released.folder / "long.toml").write_text(scene)
        began = time.monotonic()
        released.run(*command.split(), output)
        return written(), time.monotonic() - began

    scene = LONG_SCENE.replace("600", "1")
    new, seconds = finish(scene)
    old, _ = finish("gravity = [0, 1, 0]\n" + scene)
    (released.folder / "long.toml").write_text(scene)
    chance = random.Random(2)
    for _ in range(6):
        with subprocess.Popen(
            [PROGRAM, *command.split(), output, "--quiet"], cwd=released.folder
        ) as run:
            time.sleep(chance.uniform(0, seconds))
            run.kill()
        assert written().keys() == old.keys()
        assert all(content in (old[name], new[name]) for name, content in written().items())
    assert finish(scene)[0] == new
    assert not list(released.folder.rglob("*.tmp"))
