"""Every text format, as other programs and other countries write it."""

import base64
import json
import os
import re
import struct
import subprocess
import sys

import pytest
from conftest import ROOT

SAMPLES = ROOT / "tests/fuzz/seeds"
POINTS = [(0, 0, 0), (0.25, 0, 0), (0, 0.5, 0)]


def through_a_scene(name):
    return f'duration = 0\n[[cloth]]\nfabric = "denim"\nmesh = "{name}"'


DRAW = ("render", "{}", "--size=8x8", "--samples=1", "-o", "out.png")
MESH = ("simulate", "mesh.toml", "-o", "out.usda")

# A sample, and a command whose output shows how it was read.
FORMATS = {
    "linear.toml": ("fabric", "export", "{}", "-o", "out.json"),
    "run.toml": ("simulate", "{}", "--solver=realtime", "-o", "out.usda"),
    "look.toml": ("weave", "patch.obj", "--units=cm", "--look={}", "-o", "out.hair"),
    "records.csv": ("fabric", "import", "{}", "--only=first", "-o", "out.toml"),
    "pull.csv": ("fabric", "import", "{}", "--from=denim", "-o", "out.toml"),
    "manifest.csv": ("batch", "{}", "-o", "out"),
    "linear.json": ("fabric", "import", "{}", "-o", "out.toml"),
    "twill.wif": ("weave", "--draft={}", "-o", "out.png"),
    "matrix.txt": ("weave", "--draft={}", "-o", "out.png"),
    "patch.obj": MESH,
    "text.ply": MESH,
    "text.stl": MESH,
    "skinned.gltf": MESH,
    "curves.usda": DRAW,
    "curves.obj": DRAW,
}
ANY_CASE = ["twill.wif", "matrix.txt", "patch.obj", "text.ply", "text.stl"]
DECIMAL_COMMAS = ["patch.obj", "text.ply", "text.stl", "twill.wif", "curves.obj"]
WRITINGS = [
    ("utf-8-sig", "\r\n"),
    ("utf-16-le", "\r\n"),
    ("utf-16-be", "\n"),
    ("utf-32-le", "\r"),
    ("utf-8", "\r"),
]


@pytest.fixture
def output_for(released):
    for sample in SAMPLES.glob("*/*"):
        (released.folder / sample.name).write_bytes(sample.read_bytes())

    def run(name, change=lambda text: text.encode()):
        path = released.folder / name
        before = path.read_text()
        path.write_bytes(change(before))
        (released.folder / "mesh.toml").write_text(through_a_scene(name))
        words = [word.format(name) for word in FORMATS[name]]
        released.run(*words)
        path.write_text(before)
        output = released.folder / words[-1]
        return (output / "results.csv" if output.is_dir() else output).read_bytes()

    return run


@pytest.mark.parametrize("name", FORMATS)
def test_encodings_and_line_ends_change_nothing(output_for, name):
    plain = output_for(name)
    for encoding, end in WRITINGS:
        mark = "\ufeff" if encoding.endswith(("le", "be")) else ""

        def change(text, mark=mark, end=end, encoding=encoding):
            return (mark + text.replace("\n", end)).encode(encoding)

        assert output_for(name, change) == plain, (encoding, end)
    assert output_for(name, lambda text: text.rstrip().encode()) == plain
    if name in ANY_CASE:
        assert output_for(name, lambda text: text.upper().encode()) == plain
    if name in DECIMAL_COMMAS:
        assert (
            output_for(name, lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text).encode()) == plain
        )


def test_values_take_any_case_and_paths_may_be_odd(released):
    folder = released.folder / "Mes tissus d'été [1] & 布"
    folder.mkdir()
    (released.folder / "patch.obj").rename(folder / "Pièce #2.OBJ")
    scene = (
        'solver = "Realtime"\nduration = "0,1 S"\n[[cloth]]\nname = "jupe #2"\nfabric = "Denim"\n'
        f"units = 'CM'\nmesh = {json.dumps(folder.name + chr(92) + 'Pièce #2.OBJ')}"
    )
    (released.folder / "scène.TOML").write_text(scene)
    assert released.json("simulate", "scène.TOML", "-o", folder)["frames"] == 7
    assert (folder / "jupe #2_0006.obj").exists()
    released.run("render", "scène.TOML", "--size=8x8", "--detail=SURFACE", "-o", folder / "A.PNG")


def test_a_mirrored_gltf_node_keeps_its_face(muslin):
    data = base64.b64encode(b"".join(struct.pack("<3f", *point) for point in POINTS)).decode()
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "scale": [-1, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + data}],
    }
    (muslin.folder / "m.gltf").write_text(json.dumps(gltf))
    (muslin.folder / "scene.toml").write_text(through_a_scene("m.gltf"))
    muslin.run("simulate", "scene.toml", "-o", "out")
    assert "f 1 3 2" in (muslin.folder / "out/cloth_0000.obj").read_text()


IN_A_LOCALE = """
import locale, sys, muslin
locale.setlocale(locale.LC_ALL, "")
fabric = muslin.fabric.import_("records.csv", instrument="KES")[0]
muslin.fabric.export(fabric, sys.argv[1] + ".json")
muslin.simulate("scene.toml", sys.argv[1] + ".glb", solver="REALTIME")
muslin.weave(sys.argv[1] + ".glb", sys.argv[1] + ".usda", density="0,5 /IN", unwrap=True)
print(locale.localeconv()["decimal_point"], muslin.Fabric("LINEN").weight)
"""


def test_the_locale_changes_nothing(released):
    """Turkish has a decimal comma, and its capital I is not that of i."""
    folder = released.folder
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR"], check=True)
    environment = os.environ | {"PYTHONPATH": str(ROOT / "build/python"), "LOCPATH": str(folder)}
    plain, turkish = (
        subprocess.check_output(
            [sys.executable, "-c", IN_A_LOCALE, name],
            cwd=folder,
            env=environment | {"LC_ALL": name},
        ).split()
        for name in ("C", "tr_TR")
    )
    assert (plain[0], turkish) == (b".", [b",", plain[1]])
    for suffix in (".glb", ".usda", ".json"):
        assert (folder / f"C{suffix}").read_bytes() == (folder / f"tr_TR{suffix}").read_bytes()


@pytest.mark.parametrize("rows", ["%,gf/cm\n", "n/a,0\n", "0,\n,0\n"])
def test_a_curve_may_start_with_units_or_gaps(output_for, rows):
    changed = output_for("pull.csv", lambda text: text.replace("\n", "\n" + rows, 1).encode())
    assert changed == output_for("pull.csv")
