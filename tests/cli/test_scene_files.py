import signal
import struct
import subprocess
import time

import numpy as np
import pytest
from pxr import Usd, UsdGeom

from validate.frames import read_obj
from validate.harness import PROGRAM

# Two quads with a UV seam between them, a concave pentagon wound the other way, a fin on a shared
# edge, a face without area, an unused vertex, and a second piece.
MESSY = """
v 0 0 0\nv 10 0 0\nv 10 0 10\nv 0 0 10\nv 10 0 0\nv 20 0 0\nv 20 0 10\nv 10 0 10
v 30 0 0\nv 24 0 5\nv 30 0 10\nv 10 -8 5\nv 5 0 0\nv 99 99 99\nv 0 30 0\nv 9 30 0\nv 0 30 9
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
g collar
f 1/1 2/2 3/3 4/4
g body
f 5/1 6/2 7/3 8/4
f 7 11 10 9 6
f 2 3 12
f 1 13 2
f 15 16 17
"""
MESSY_SCENE = """duration = 0.25
[[cloth]]
mesh = "messy.obj"
units = "cm"
fabric = "cotton.toml"
pins = [{ group = "collar" }]
"""
FOLDING = """duration = 0.8
[[cloth]]
fabric = "cotton.toml"
rectangle = { size = [0.04, 0.4], resolution = 0.02, center = [0, 0.21, 0], normal = [0, 0.02, 1] }
pins = [{ vertices = [0], release = 0.3 }]
[[collider]]
plane = {}
friction = 1
"""


@pytest.fixture
def messy(muslin, simulate):
    (muslin.folder / "messy.obj").write_text(MESSY)
    return simulate(MESSY_SCENE)


def test_a_messy_mesh_holds_together_and_is_written_as_it_came(muslin, messy):
    result, frames = messy
    assert result["pieces"] == 2
    assert np.array_equal(frames[0], read_obj(muslin.folder / "messy.obj").points)
    assert np.array_equal(frames[:, 1], frames[:, 4])
    assert frames[-1, 13] == pytest.approx([99, 99, 99])
    assert frames[-1, 8, 1] < -2
    written = (muslin.folder / "out/cloth_0015.obj").read_text().splitlines()
    kept = ("f", "vt", "g")
    assert [line for line in written if line.startswith(kept)] == [
        line for line in MESSY.splitlines() if line.startswith(kept)
    ]


def test_point_caches_hold_the_same_frames(muslin, messy):
    frames = messy[1]
    muslin.run("simulate", "scene.toml", "-o", "out.pc2")
    muslin.run("simulate", "scene.toml", "-o", "out.mdd")
    pc2, mdd = ((muslin.folder / name).read_bytes() for name in ("out.pc2", "out.mdd"))
    assert struct.unpack_from("<12siiffi", pc2) == (b"POINTCACHE2\0", 1, 17, 0, 1, 16)
    assert np.frombuffer(pc2, "<f4", offset=32) == pytest.approx(frames.ravel(), abs=1e-5)
    assert struct.unpack_from(">iiff", mdd) == pytest.approx((16, 17, 0, 1 / 60))
    assert np.frombuffer(mdd, ">f4", offset=72) == pytest.approx(frames.ravel(), abs=1e-5)


def test_usd_opens_in_pixars_library(muslin, messy):
    muslin.run("simulate", "scene.toml", "-o", "out.usda")
    stage = Usd.Stage.Open(str(muslin.folder / "out.usda"))
    mesh = UsdGeom.Mesh(stage.GetPrimAtPath("/muslin/cloth"))
    assert UsdGeom.GetStageMetersPerUnit(stage) == 0.01
    assert stage.GetEndTimeCode() == 15
    assert list(mesh.GetFaceVertexCountsAttr().Get()) == [4, 4, 5, 3, 3, 3]
    assert np.array(mesh.GetPointsAttr().Get(15)) == pytest.approx(messy[1][15], abs=1e-5)
    assert len(UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st").ComputeFlattened()) == 22


SOURCES = {
    "out.glb": 'mesh = "out.glb"\nanimation = true',
    "out.pc2": 'mesh = "messy.obj"\nunits = "cm"\ncache = "out.pc2"',
    "old": 'mesh = "messy.obj"\nunits = "cm"\ncache = "old/cloth_####.obj"',
}


@pytest.mark.parametrize("output", SOURCES)
def test_an_output_plays_back_as_a_collider(muslin, simulate, messy, output):
    muslin.run("simulate", "scene.toml", "-o", output)
    disc = "disc = { radius = 0.1, resolution = 0.05, center = [5, 0, 0] }"
    cloth = f'[[cloth]]\nfabric = "cotton.toml"\n{disc}'
    scene = f'duration = 0.25\n{cloth}\n[[collider]]\nname = "body"\n{SOURCES[output]}'
    result, played = simulate(scene, "--colliders", name="body")
    assert played[:, :17] * (100 if output == "out.glb" else 1) == pytest.approx(messy[1], abs=1e-3)
    assert "may miss it" in result["warnings"][0]


TRIANGLE = struct.pack("<9f", 0, 0, 0, 0.1, 0, 0, 0, 0, 0.2)
SMALL_MESHES = {
    "text.stl": b"solid a\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0.1 0 0\n"
    b"vertex 0 0 2e-1\nendloop\nendfacet\nendsolid",
    "m.stl": b"solid, though binary".ljust(80)
    + struct.pack("<I3f", 1, 0, 1, 0)
    + TRIANGLE
    + b"\0\0",
    "m.ply": b"ply\r\nformat binary_little_endian 1.0\r\nelement vertex 3\r\nproperty float x\r\n"
    b"property float y\r\nproperty float z\r\nelement face 1\r\n"
    b"property list uchar int vertex_index\r\nend_header\r\n"
    + TRIANGLE
    + struct.pack("<B3i", 3, 0, 1, 2),
}


@pytest.mark.parametrize("name", SMALL_MESHES)
def test_ply_and_stl_are_read_whole_or_refused(muslin, simulate, name):
    (muslin.folder / name).write_bytes(SMALL_MESHES[name])
    _, frames = simulate(f'duration = 0\n[[cloth]]\nmesh = "{name}"\nfabric = "cotton.toml"')
    assert frames[0, 2] == pytest.approx([0, 0, 0.2])
    (muslin.folder / name).write_bytes(SMALL_MESHES[name][:-3])
    assert "ends early" in muslin.error("simulate", "scene.toml", "-o", "out")


@pytest.mark.parametrize(("output", "stop"), [("run", signal.SIGKILL), ("run.glb", signal.SIGINT)])
def test_a_stopped_run_resumes_to_the_same_bytes(muslin, simulate, output, stop):
    def contents(name):
        path = muslin.folder / name
        return [file.read_bytes() for file in (sorted(path.iterdir()) if path.is_dir() else [path])]

    simulate(FOLDING)
    muslin.run("simulate", "scene.toml", "-o", f"whole-{output}", "--threads", 1)
    words = ["simulate", "scene.toml", "-o", output]
    log = muslin.folder / f"{output}.frames"
    with subprocess.Popen([PROGRAM, *words, "--quiet"], cwd=muslin.folder) as process:
        while process.poll() is None:
            logged = log.stat().st_size / (12 * 63) if log.exists() else 0
            if logged > 22 or (muslin.folder / "run/cloth_0022.obj").exists():
                process.send_signal(stop)
                break
            time.sleep(0.001)
    assert process.returncode != 0
    assert "have changed" in muslin.error(*words, "--resume", "--seed", 5)
    muslin.run(*words, "--resume")
    assert contents(output) == contents(f"whole-{output}")
    assert not list(muslin.folder.rglob("*.checkpoint"))


MISTAKES = [
    ("pins", "pinns", "scene.toml:6: unknown key 'pinns' in [[cloth]]; did you mean 'pins'?"),
    ("collar", "colar", "did you mean 'collar'?"),
    ('group = "collar"', "vertices = [17]", "from 0 to 16, not 17"),
    ('group = "collar"', "box = [[5, 5, 5], [6, 6, 6]]", "holds no vertex"),
    ("messy.obj", "absent.obj", "scene.toml:3: absent.obj: cannot read"),
    ('"cm"', '"cms"', "did you mean 'cm'?"),
    ("duration = 0.25", "", "missing key 'duration'"),
    ("duration = 0.25", "duration = 1\ngravity = [0, -9.81]", "needs 3 numbers"),
    ("duration", "format = 2\nduration", "newer Muslin"),
]


@pytest.mark.parametrize(("right", "wrong", "cause"), MISTAKES)
def test_a_mistake_in_a_scene_gets_its_place_and_cause(muslin, messy, right, wrong, cause):
    (muslin.folder / "scene.toml").write_text(MESSY_SCENE.replace(right, wrong))
    assert cause in muslin.error("simulate", "scene.toml", "-o", "new")
    assert not (muslin.folder / "new").exists()


def test_implausible_units_get_a_warning(simulate, messy):
    result, _ = simulate(MESSY_SCENE.replace('"cm"', '"m"'))
    assert "check its units" in result["warnings"][0]


def test_a_group_can_have_its_own_fabric(muslin, simulate, messy):
    stiff = (muslin.folder / "cotton.toml").read_text().replace("11 uN", "11 mN")
    (muslin.folder / "stiff.toml").write_text(stiff)
    _, frames = simulate(MESSY_SCENE + 'fabrics = { body = "stiff.toml" }')
    assert frames[-1, 8, 1] > messy[1][-1, 8, 1] / 2


def test_a_curved_mesh_keeps_its_shape_unless_its_rest_is_flat(muslin, simulate):
    arc = [(0.05 * np.cos(a), 0.05 * np.sin(a)) for a in np.linspace(0, 2, 11)]
    points = "".join(f"v {x} {y} 0\nv {x} {y} 0.01\n" for x, y in arc)
    faces = "".join(f"f {i} {i + 1} {i + 3} {i + 2}\n" for i in range(1, 20, 2))
    (muslin.folder / "arc.obj").write_text(points + faces)
    cloth = '[[cloth]]\nmesh = "arc.obj"\nfabric = "cotton.toml"\ndamping = 0.2\n'
    scene = f"duration = 3\ngravity = [0, 0, 0]\n{cloth}"
    for rest, span in (("mesh", 0.1 * np.sin(1)), ("flat", 0.1)):
        _, frames = simulate(f'{scene}rest = "{rest}"')
        assert np.linalg.norm(frames[-1, 20] - frames[-1, 0]) == pytest.approx(span, rel=0.01)
