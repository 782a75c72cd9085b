"""Input past a limit is refused before its memory is asked for. Caps stand in for a clock."""

import io
import json
import resource
import struct
import zipfile
import zlib

import numpy as np
import OpenEXR
import pytest
from PIL import Image

pytestmark = pytest.mark.native

HUGE = 2_000_000_000
CLOTH = 'duration = 1\n[[cloth]]\nfabric = "denim"\n'


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


def saved(kind):
    out = io.BytesIO()
    Image.new("L", (17, 19)).save(out, kind)
    return out.getvalue()


def png():
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + saved("PNG")[24:29]
    return saved("PNG")[:12] + header + struct.pack(">I", zlib.crc32(header)) + saved("PNG")[33:]


def tiff():
    data = saved("TIFF")
    for size in (17, 19):
        data = data.replace(struct.pack("<II", 1, size), struct.pack("<II", 1, 60_000))
    return data


def gltf(count, nodes=1, **more):
    accessors = [{"componentType": 5126, "count": count, "type": "VEC3"}]
    meshes = [{"primitives": [{"attributes": {"POSITION": 0}}]}]
    tree = {"scenes": [{"nodes": list(range(nodes))}], "nodes": [{"mesh": 0}] * nodes}
    return json.dumps(
        {"asset": {"version": "2.0"}, "accessors": accessors, "meshes": meshes} | tree | more
    )


def xlsx(sheet):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", '<w><sheets><sheet r:id="a"/></sheets></w>')
        archive.writestr("xl/_rels/workbook.xml.rels", '<r><r Id="a" Target="s.xml"/></r>')
        archive.writestr("xl/s.xml", sheet)
    return out.getvalue()


PHOTO = "measure {}"
MESH = "weave {} -o out.hair"
DRAW = "render {} -o out.png"
PANORAMA = "render patch.obj --environment {} -o out.png"
SCENE = "simulate {} -o out.glb"
TABLE = "fabric import {} -o out"
DRAFT = "weave --draft {} -o out.png"
FABRIC = "fabric show {}"
FRAMES = "weave patch.obj --frames {} -o out.usda"
DEEP = "[" * 200_000 + "]" * 200_000

# A number stands for a file of that many zeros, which takes no room on the disk.
CASES = {
    "pixels.png": (PHOTO, png),
    "texture.png": (PANORAMA, png),
    "pixels.jpg": (PHOTO, lambda: saved("JPEG").replace(b"\0\x13\0\x11", b"\xea\x60\xea\x60")),
    "pixels.tif": (PHOTO, tiff),
    "pixels.hdr": (PANORAMA, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 60000 +X 60000\n"),
    "bytes.png": (PHOTO, 3 * HUGE),
    "bytes.obj": (MESH, 3 * HUGE),
    "bytes.toml": (FABRIC, HUGE // 2),
    "bytes.csv": (TABLE, HUGE // 2),
    "bytes.u3m": (TABLE, HUGE // 2),
    "bytes.wif": (DRAFT, HUGE // 2),
    "bytes.xlsx": (TABLE, lambda: xlsx(" " * 70_000_000)),
    "vertices.obj": (MESH, lambda: "v 0 0 0\n" * 10_000_001),
    "vertices.ply": (MESH, f"ply\nformat ascii 1.0\nelement vertex {HUGE}\nend_header\n"),
    "vertices.gltf": (MESH, gltf(HUGE)),
    "instances.gltf": (MESH, gltf(900_000, nodes=1000)),
    "corners.obj": (MESH, "v 0 0 0\nf" + " 1" * 100_000),
    "sheet.toml": (SCENE, CLOTH + "rectangle = { size = [10, 10], resolution = 1e-4 }"),
    "thread.toml": (
        SCENE,
        CLOTH + "tube = { from = [0, 0, 0], to = [0, 9e5, 0], radius = 1e-4, resolution = 0.1 }",
    ),
    "frames.toml": (SCENE, CLOTH.replace("1", "1e6") + "disc = { radius = 1 }"),
    "glb-frames.toml": (SCENE, CLOTH.replace("1", "2000") + "disc = { radius = 1 }"),
    "frames.pc2": (FRAMES, b"POINTCACHE2\0" + struct.pack("<iiffi", 1, 9, 0, 1, HUGE)),
    "arrays.toml": (FABRIC, f"weight = {DEEP}"),
    "keys.toml": (FABRIC, "a." * 200_000 + "a = 1"),
    "nested.json": (TABLE, DEEP),
    "nested.gltf": (MESH, gltf(3, extras="deep").replace('"deep"', DEEP)),
    "nested.usda": (DRAW, "#usda 1.0\n" + 'def "a" {\n' * 200_000),
    "cells.csv": (TABLE, lambda: "," * 40_000_000),
    "cells.xlsx": (
        TABLE,
        lambda: xlsx(
            '<w><sheetData><row r="1000000"><c r="XFD1"><v>1</v></c></row></sheetData></w>'
        ),
    ),
    "crossings.wif": (DRAFT, "[THREADING]\n99999=1\n[LIFTPLAN]\n99999=1"),
    "jobs.csv": ("batch {} -o out", "name,input,frame\na,a.obj,0-900000\nb,b.obj,0-900000"),
    "threads.obj": (MESH, "v 0 0 0\nv 9e4 0 0\nv 0 9e4 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3"),
}


def refusal(muslin, command, name):
    message = muslin.error(*command.format(name).split(), "--threads=1", preexec_fn=capped)
    assert not list(muslin.folder.glob("out*"))
    return message


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused(released, name):
    command, content = CASES[name]
    content = content() if callable(content) else content
    with (released.folder / name).open("wb") as file:
        if isinstance(content, int):
            file.truncate(content)
        else:
            file.write(content.encode() if isinstance(content, str) else content)
    message = refusal(released, command, name)
    (released.folder / name).unlink()
    assert "over the limit of" in message
    assert name in message or "out.glb" in message


def test_an_exr_is_refused_by_its_header(released):
    path = released.folder / "sky.exr"
    OpenEXR.File({}, {"RGB": np.zeros((19, 17, 3), "f")}).write(str(path))
    path.write_bytes(
        path.read_bytes().replace(struct.pack("<ii", 16, 18), struct.pack("<ii", 9, 900_000_000))
    )
    assert "over the limit of" in refusal(released, PANORAMA, path.name)


def test_a_header_cannot_claim_more_than_its_file_has(released):
    (released.folder / "a.hair").write_bytes((b"HAIR" + struct.pack("<3I", 1, HUGE, 2)).ljust(128))
    (released.folder / "a.glb").write_bytes(
        b"glTF" + struct.pack("<3I", 2, 2 * HUGE, HUGE) + b"JSON{}"
    )
    (released.folder / "a.stl").write_bytes(bytes(80) + struct.pack("<I", HUGE))
    for command, name in [(MESH, "a.stl"), (DRAW, "a.hair"), (DRAW, "a.glb"), (MESH, "a.glb")]:
        assert f"{name}: the file ends early" in refusal(released, command, name)
    assert "it is a device" in refusal(released, FABRIC, "/dev/zero")


def test_a_job_too_large_for_the_memory_says_so(released):
    (released.folder / "fine.toml").write_text(CLOTH + "disc = { radius = 1, resolution = 0.006 }")
    assert "GB" in refusal(released, "simulate {} -o out.pc2", "fine.toml")
    assert "memory" in refusal(released, "render patch.obj --size 16000x16000 -o {}", "out.png")


def test_the_viewer_refuses_too_much_cloth_before_it_opens(released, monkeypatch):
    monkeypatch.setenv("DISPLAY", "none")
    (released.folder / "fine.toml").write_text(CLOTH + "disc = { radius = 1, resolution = 0.003 }")
    assert "GB" in refusal(released, "view {}", "fine.toml")
