import csv
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import time

import openpyxl
import pytest

from validate.cluster import cluster
from validate.harness import PROGRAM

SCENE = """
duration = "0.1 s"
solver = "realtime"
[[cloth]]
mesh = "../meshes/swatch.obj"
fabric = "../poplin.toml"
"""

JOBS = """A title
Name;images;scene;input;frame;Weight (g/m2);scale;max simulations;size;samples;Supplier
poplin;photos/*-[12].png;;;;150;0,5 mm/px;2;;;"<b>Mill</b>, ""A""; B"
fall;;scenes/fall.toml;;;;;;;;
shot;;;scenes/fall.toml;1-2;;;;16x9;1;
"""


@pytest.fixture
def library(muslin, examples):
    folder = muslin.folder / "my library [1]"
    shutil.copytree(examples / "synthetic-photos", folder / "photos")
    for name in ("scenes", "meshes"):
        (folder / name).mkdir()
    shutil.copy(examples / "swatch.obj", folder / "meshes")
    shutil.copy(examples / "poplin.toml", folder)
    (folder / "scenes/fall.toml").write_text(SCENE)
    (folder / "jobs.csv").write_text(JOBS, encoding="utf-8-sig")
    return folder


def rows_in(folder):
    return list(csv.DictReader((folder / "results.csv").read_text().splitlines()))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_batch_gives_what_the_commands_give_and_redoes_only_what_changed(muslin, library):
    def counts():
        result = muslin.json("batch", library / "jobs.csv", "-o", "out")
        return result["done"], result["failed"], result["kept"]

    assert counts() == (4, 0, 0)
    photos = [library / f"photos/drop-{number}.png" for number in (1, 2)]
    options = ("--weight", "150gsm", "--scale", "0.5mm/px", "--max-simulations", 2)
    alone = muslin.json("calibrate", *photos, *options, "-o", "poplin.toml")
    made, rows = files_in(muslin.folder / "out"), rows_in(muslin.folder / "out")
    assert made["poplin.toml"] == (muslin.folder / "poplin.toml").read_bytes()
    assert float(rows[0]["bending_length_mean"]) == alone["bending_length"]["mean"]
    assert rows[0]["Supplier"] == '<b>Mill</b>, "A"; B'
    assert [row["file"] for row in rows] == [
        "poplin.toml",
        "fall.usda",
        "shot_0001.png",
        "shot_0002.png",
    ]
    assert b"&lt;b&gt;Mill" in made["index.html"]

    (muslin.folder / "out/fall.usda").unlink()
    assert counts() == (4, 0, 4)
    assert files_in(muslin.folder / "out") == made
    (library / "poplin.toml").write_text((library / "poplin.toml").read_text() + "# Changed.")
    assert counts() == (4, 0, 1)


def test_bad_rows_fail_alone_and_names_stay_text(muslin):
    book = openpyxl.Workbook()
    for row in [
        ["name", "command", "fabric", "images", "wieght"],
        ["../../<script>", "fabric show", "denim"],
        ["@SUM(A1)", "fabric show", "denim"],
        ["@sum(a1)", "fabric show", "denim"],
        ["typo", "fabric show", "denin"],
        ["none", None, None, "absent/*.jpg"],
        [None, "fabric show", "denim"],
        ["verb", "wave", "denim"],
    ]:
        book.active.append(row)
    book.save(muslin.folder / "jobs.xlsx")
    result = muslin.json("batch", "jobs.xlsx", "-o", "out", status=3)
    assert (result["done"], result["failed"]) == (2, 5)
    assert "did you mean 'weight'" in result["warnings"][0]
    rows = rows_in(muslin.folder / "out")
    causes = ["", "", "same name", "'denim'", "no file matches", "no name", "'weave'"]
    assert [cause in row["error"] for cause, row in zip(causes, rows, strict=True)] == [True] * 7
    assert rows[1]["name"] == "'@SUM(A1)"
    assert "<script>" not in (muslin.folder / "out/index.html").read_text()


def test_nothing_is_written_outside_the_folder_or_over_an_input(muslin, library):
    (library / "a.csv").write_text(
        "name,mesh,format\n../up,meshes/swatch.obj,hair\nswatch,meshes/swatch.obj,obj"
    )
    before = (library / "meshes/swatch.obj").read_bytes()
    muslin.run("batch", library / "a.csv", "-o", library / "meshes", status=3)
    assert [row["file"] for row in rows_in(library / "meshes")] == ["_._up.hair", ""]
    assert (library / "meshes/swatch.obj").read_bytes() == before
    assert "no column is headed 'name'" in muslin.error(
        "batch", library / "poplin.toml", "-o", "out"
    )


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(muslin, library):
    more = "".join(f"view{i};;;meshes/swatch.obj;;;;;{40 + i}x30;8;\n" for i in range(10))
    (library / "jobs.csv").write_text(JOBS + more)
    muslin.run("batch", library / "jobs.csv", "-o", "here")
    with cluster(workers=2) as (address, workers):
        command = [PROGRAM, "batch", library / "jobs.csv", "-o", "there", "--scheduler", address]
        with subprocess.Popen([*command, "--python", sys.executable], cwd=muslin.folder) as batch:
            while len(list(muslin.folder.glob("there/*.*"))) < 3:
                assert batch.poll() is None
                time.sleep(0.005)
            assert not (muslin.folder / "there/results.csv").exists()
            os.killpg(workers[0].pid, signal.SIGKILL)
            assert batch.wait(120) == 0
    assert files_in(muslin.folder / "there") == files_in(muslin.folder / "here")


def test_a_cluster_that_cannot_be_used_says_why(muslin, library):
    words = ("batch", library / "jobs.csv", "-o", "out", "--scheduler", "nonsense://")
    assert "--scheduler" in muslin.error(*words, "--python", sys.executable)
    assert "no-python: cannot start" in muslin.error(*words, "--python", "no-python")


def test_an_edited_output_or_store_never_comes_back(muslin, library):
    (library / "a.csv").write_text(
        "name,scene,format\none,scenes/fall.toml,obj\ntwo,scenes/fall.toml,"
    )
    words = ("batch", library / "a.csv", "-o", "out")
    muslin.run(*words)
    outputs = [muslin.folder / "out" / name for name in ("one.frames/cloth_0001.obj", "two.usda")]
    made = [path.read_bytes() for path in outputs]
    for path, content in zip(outputs, made, strict=True):
        with path.open("r+b") as file:
            file.write(b"?" * len(content))
    assert muslin.json(*words)["kept"] == 2
    assert [path.read_bytes() for path in outputs] == made
    next(muslin.folder.glob("out/.jobs/*/two.usda")).write_text("garbage")
    assert muslin.json(*words)["kept"] == 1
    assert [path.read_bytes() for path in outputs] == made


def test_a_buffer_with_an_accent_is_an_input(case):
    muslin = case("batch-uri")
    muslin.run("batch", "jobs.csv", "-o", "out")
    shutil.copy(muslin.folder / "smaller.bin", muslin.folder / "Köper.bin")
    assert muslin.json("batch", "jobs.csv", "-o", "out")["kept"] == 0
    assert float(rows_in(muslin.folder / "out")[0]["curves"]) == 24


def test_a_job_depends_on_what_it_reads_and_on_nothing_else(released):
    folder = released.folder
    (folder / "secret.txt").write_text("1")
    (folder / "pâte.obj").write_bytes((folder / "patch.obj").read_bytes())
    (folder / "s.toml").write_text(
        'duration = 0  # Not "secret.txt".\n[[cloth]]\nname = "secret.txt"\n'
        'fabric = "linear.toml"\nmesh = "p\\u00e2te.obj"\n'
        '[[collider]]\nmesh = "patch.obj"\ncache = "patch.pc2"'
    )
    (folder / "m.csv").write_text(
        "name,scene,mesh,units,look\nscene,s.toml,,,\nwoven,,patch.obj,cm,look.toml"
    )

    def kept_after_changing(name):
        with (folder / name).open("ab") as file:
            file.write(b"\n")
        return released.json("batch", "m.csv", "-o", "out")["kept"]

    assert kept_after_changing("secret.txt") == 0
    kept = {"secret.txt": 2, "pâte.obj": 1, "patch.pc2": 1, "guide.obj": 1, "patch.obj": 0}
    assert {name: kept_after_changing(name) for name in kept} == kept


def test_python_is_found_from_the_working_folder_and_must_be_new_enough(muslin, library):
    (muslin.folder / "tools").mkdir()
    scripts = {"new": f'exec "{sys.executable}" "$@"', "old": "echo Python 3.9.2"}
    for name, line in scripts.items():
        (muslin.folder / "tools" / name).write_text(f"#!/bin/sh\n{line}\n")
        (muslin.folder / "tools" / name).chmod(0o755)
    words = ("batch", library / "jobs.csv", "-o", "out", "--scheduler", "nonsense://", "--python")
    assert "--scheduler: " in muslin.error(*words, "tools/new")
    assert "Python 3.9.2, which is too old" in muslin.error(*words, "tools/old")


def test_a_missing_flag_is_named(case):
    muslin = case("batch-missing-flag")
    muslin.run("batch", "jobs.csv", "-o", "out", status=3)
    assert rows_in(muslin.folder / "out")[0]["error"].lstrip("'") == "--length is required"


def test_a_formula_that_gives_nothing_is_an_empty_cell(case):
    assert case("xlsx-blank-formula").json("batch", "jobs.xlsx", "-o", "out")["done"] == 1


def test_a_range_that_became_a_date_is_called_so_and_a_date_is_copied(case):
    muslin = case("xlsx-date-range")
    muslin.run("batch", "jobs.xlsx", "-o", "out", status=3)
    (row,) = rows_in(muslin.folder / "out")
    assert "frame: the cell became a date, 2026-01-24" in row["error"]
    assert row["made"] == "2026-03-09"
    (muslin.folder / "jobs.csv").write_text("name,input,frame\nshot,quad.obj,24-Jan")
    assert "became a date" in muslin.run("batch", "jobs.csv", "-o", "out", status=3).stderr


def test_a_simulation_goes_on_after_its_batch_was_killed(muslin, library):
    (library / "scenes/fall.toml").write_text(SCENE.replace("0.1 s", "60 s"))
    (library / "a.csv").write_text("name,scene,format\nfall,scenes/fall.toml,pc2")
    words = ["batch", library / "a.csv", "-o", "out", "--quiet"]
    with subprocess.Popen([PROGRAM, *words], cwd=muslin.folder, start_new_session=True) as batch:
        while not list(muslin.folder.glob("out/.jobs/*/*.checkpoint")):
            assert batch.poll() is None
            time.sleep(0.001)
        os.killpg(batch.pid, signal.SIGKILL)
    (log,) = muslin.folder.glob("out/.jobs/*/*.frames")
    with log.open("r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # The job has then ended too.
        file.write(b"mark")
    muslin.run(*words)
    assert (muslin.folder / "out/fall.pc2").read_bytes()[32:36] == b"mark"
