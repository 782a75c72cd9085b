"""Whatever a name holds, it stays text, and its file stays in its folder."""

import csv
import json
import shutil
import struct
import tomllib
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from pxr import Usd

NAME = "=é\"'><script>alert(1)<script> ]]> &amp; {0} %s $(x) @a@ #1"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def write_csv(path, *rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def test_in_reports(muslin, examples):
    shutil.copy(examples / "synthetic-photos/drop-1.png", muslin.folder / f"{NAME}.png")
    flags = ("--weight=150gsm", "--max-simulations=3", "-o", f"{NAME}.toml")
    muslin.run("calibrate", f"{NAME}.png", *flags, "--report=fit.html")
    muslin.run("measure", f"{NAME}.png", "--report=drapes.html")
    for report in ("fit.html", "drapes.html"):
        page = Page(muslin.folder / report)
        assert NAME in page.text
        assert "script" not in page.tags
    assert tomllib.loads((muslin.folder / f"{NAME}.toml").read_text())["name"] == NAME
    muslin.run("lab", "bend", f"{NAME}.toml", "--plot=bend.svg")
    assert NAME in "".join(ElementTree.parse(muslin.folder / "bend.svg").getroot().itertext())


def test_in_animations(released):
    def scene(name):
        cloth = f'[[cloth]]\nname = {json.dumps(name)}\nfabric = "denim"\nmesh = "patch.obj"'
        (released.folder / "named.toml").write_text(f"duration = 0\n{cloth}")
        return "simulate", "named.toml", "-o"

    for output in ("out.usda", "out.glb", "out"):
        released.run(*scene(NAME), output)
    stage = Usd.Stage.Open(str(released.folder / "out.usda"))
    assert [prim.GetCustomDataByKey("name") for prim in stage.Traverse()] == [None, NAME]
    glb = (released.folder / "out.glb").read_bytes()
    assert (
        json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])["nodes"][0]["name"] == NAME
    )
    assert [path.name for path in released.folder.glob("out/*")] == [f"{NAME}_0000.obj"]
    for name in ("../above", "/tmp/root", "..\\above", "a\nb", "a\0b"):
        assert "a name becomes part of file names" in released.error(*scene(name), "out")


@pytest.mark.parametrize("name", [NAME, "../above", "/root", "..", "a\nweight = 1", "\x1b[2J"])
def test_in_tables_and_their_files(released, name):
    write_csv(released.folder / "t.csv", ["name", "weight (gsm)", "EM (%)"], [name, 150, 4])
    write_csv(
        released.folder / "m.csv",
        ["name", "mesh", "units", "density", "format", "note"],
        [name, "patch.obj", "cm", "1/cm", "hair", name],
        ["other", "patch.obj", "cm", "1/cm", "/../../above.hair", "-5"],
    )
    before = set(released.folder.rglob("*"))
    said = released.run("fabric", "import", "t.csv", "-o", "a/b")
    assert "\x1b" not in said.stdout + said.stderr
    (file,) = released.folder.glob("a/b/*")
    assert tomllib.loads(file.read_text())["name"] == name
    released.run("batch", "m.csv", "-o", "a/b")
    made = set(released.folder.rglob("*")) - before - {released.folder / "a"}
    assert all(path.is_relative_to(released.folder / "a/b") for path in made)
    assert len(list(released.folder.glob("a/b/*.hair"))) == 2
    with (released.folder / "a/b/results.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["note"] for row in rows] == ["'" + name if name == NAME else name, "-5"]
    assert "script" not in Page(released.folder / "a/b/index.html").tags
