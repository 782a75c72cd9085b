"""Painted stiffness and friction, against theory."""

import base64
import json

import numpy as np
import pytest
from PIL import Image
from sheets import square, write_obj

SOLVERS = pytest.mark.parametrize("solver", ["accurate", "realtime"])
GRAVITY = 9.81
WEIGHT = 0.2  # kg/m2
EVERYWHERE = "box = [[-9, -9, -9], [9, 9, 9]]"


@pytest.fixture(autouse=True)
def fabrics(muslin):
    for name, stretch, bending in [("soft", 20, 1e-5), ("firm", 2000, 1e-5), ("stiff", 2000, 8e-5)]:
        (muslin.folder / f"{name}.toml").write_text(
            f"weight = {WEIGHT}\nfriction = 0.1\n"
            f"stretch = {{ warp = {stretch}, weft = {stretch}, shear = {stretch / 2} }}\n"
            f"bending = {{ warp = {bending}, weft = {bending} }}"
        )


@SOLVERS
def test_a_hanging_strip_stretches_less_where_it_is_painted(simulate, solver):
    scene = """duration = 0\nsettle = 2\n[[cloth]]\nfabric = "soft.toml"
rectangle = { size = [0.06, 0.4], resolution = 0.01, normal = [0, 0, 1] }
pins = [{ box = [[-1, 0.199, -1], [1, 1, 1]] }]
paint = [{ box = [[-1, 0, -1], [1, 1, 1]], stretch = 4 }]"""
    _, frames = simulate(scene, "--solver", solver)
    # Of the bare strip's extension w g L^2 / 2 K, the upper half has three quarters.
    bare = WEIGHT * GRAVITY * 0.4**2 / (2 * 20)
    assert -0.2 - frames[0, :, 1].min() == pytest.approx(bare * (0.75 / 4 + 0.25), rel=0.08)


@SOLVERS
def test_painted_rigidity_bends_as_a_fabric_of_that_rigidity(simulate, solver):
    def droop(keys):
        strip = "rectangle = { size = [0.06, 0.02], resolution = 0.005 }"
        clamp = "pins = [{ box = [[-1, -1, -1], [-0.019, 1, 1]] }]"
        scene = f"duration = 0\nsettle = 1\n[[cloth]]\n{strip}\n{clamp}\n{keys}"
        return -simulate(scene, "--solver", solver)[1][0, :, 1].min()

    painted = droop(f'fabric = "firm.toml"\npaint = [{{ {EVERYWHERE}, bending = 8 }}]')
    assert painted == pytest.approx(droop('fabric = "stiff.toml"'), rel=0.01)
    assert painted < 0.5 * droop('fabric = "firm.toml"')


def slide(friction, seconds=0.3):
    """Down a slope of 3 in 4."""
    return GRAVITY * max(0.6 - 0.8 * friction, 0) * seconds**2 / 2


SLOPE = f"duration = 0.3\nair.density = 0\ngravity = [{0.6 * GRAVITY}, {-0.8 * GRAVITY}, 0]\n"
PATCH = '[[cloth]]\nrectangle = { size = [0.06, 0.06], resolution = 0.02 }\nfabric = "firm.toml"\n'


@SOLVERS
@pytest.mark.parametrize("floor", ["plane = {}", 'mesh = "floor.obj"'])
def test_friction_painted_on_cloth_covers_the_colliders(simulate, muslin, solver, floor):
    write_obj(muslin.folder / "floor.obj", square(2, 3))
    paint = f"paint = [{{ weights = {[0.5] * 16}, friction = 0.7 }}]\n"
    _, frames = simulate(
        f"{SLOPE}{PATCH}{paint}[[collider]]\n{floor}\nfriction = 0.1", "--solver", solver
    )
    assert frames[-1, :, 0].mean() == pytest.approx(slide(0.4), rel=0.08)


@SOLVERS
@pytest.mark.parametrize(("z", "friction"), [(-0.62, 0.1), (0.62, 0.5)])
def test_a_collider_has_the_friction_that_is_painted_on_it(simulate, muslin, solver, z, friction):
    write_obj(muslin.folder / "floor.obj", square(2, 9))
    scene = f'{SLOPE}{PATCH}translate = [0, 0, {z}]\n[[collider]]\nmesh = "floor.obj"\n'
    paint = "friction = 0.1\npaint = [{ box = [[-9, -9, 0], [9, 9, 9]], friction = 0.5 }]"
    painted, plain = (
        simulate(scene + keys, "--solver", solver)[1] for keys in (paint, f"friction = {friction}")
    )
    assert painted == pytest.approx(plain)
    assert painted[-1, :, 0].mean() > slide(0.6)


def write_gltf(path, surface, uvs, colors):
    arrays = [surface.points, uvs * [1, -1] + [0, 1], colors]
    parts = [own.astype("<f4").tobytes() for own in arrays]
    parts.append(surface.triangles.astype("<u4").tobytes())
    starts = np.cumsum([0, *map(len, parts)]).tolist()
    kinds = [(5126, len(own), f"VEC{own.shape[1]}") for own in arrays]
    kinds.append((5125, surface.triangles.size, "SCALAR"))
    uri = "data:application/octet-stream;base64," + base64.b64encode(b"".join(parts)).decode()
    attributes = {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}
    tables = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 3}]}],
        "buffers": [{"uri": uri, "byteLength": starts[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": starts[i], "byteLength": len(parts[i])} for i in range(4)
        ],
        "accessors": [
            {"bufferView": i, "componentType": kind, "count": count, "type": shape}
            for i, (kind, count, shape) in enumerate(kinds)
        ],
    }
    path.write_text(json.dumps(tables))


def write_ply(path, surface, colors):
    lines = ["ply", "format ascii 1.0", f"element vertex {len(surface.points)}"]
    lines += [f"property float {axis}" for axis in "xyz"]
    lines += [f"property uchar {channel}" for channel in ("red", "green", "blue")]
    lines += [f"element face {len(surface.triangles)}", "property list uchar int vertex_indices"]
    lines.append("end_header")
    for point, color in zip(surface.points, np.rint(255 * colors).astype(int), strict=True):
        lines.append(" ".join(map(str, [*point, *color])))
    lines += [f"3 {a} {b} {c}" for a, b, c in surface.triangles]
    path.write_text("\n".join(lines) + "\n")


@SOLVERS
@pytest.mark.parametrize(
    ("mesh", "mask"),
    [
        ("sheet.obj", 'color = "green"'),
        ("sheet.ply", 'color = "green"'),
        ("sheet.gltf", 'color = "green"'),
        ("sheet.gltf", 'map = "top.png"'),
    ],
)
def test_painted_pins_bear_the_weight_as_springs(simulate, muslin, solver, mesh, mask):
    sheet = square(0.2, 5)
    sheet.points = sheet.points[:, [0, 2, 1]] * [1, -1, 1]
    top = sheet.points[:, 1] > 0.099
    colors = np.column_stack([np.ones(25), 0.4 * top, np.zeros(25)])
    write_obj(muslin.folder / "sheet.obj", sheet, colors)
    write_ply(muslin.folder / "sheet.ply", sheet, colors)
    write_gltf(muslin.folder / "sheet.gltf", sheet, sheet.points[:, :2] / 0.2 + 0.5, colors)
    Image.fromarray(np.uint8([[102] * 2] + [[0] * 2] * 7)).save(muslin.folder / "top.png")
    pins = f'pins = [{{ paint = [{{ {mask}, stiffness = "5 N/m" }}] }}]'
    scene = f'duration = 0\nsettle = 2\n[[cloth]]\nmesh = "{mesh}"\nfabric = "firm.toml"\n{pins}'
    _, frames = simulate(scene, "--solver", solver)
    sag = WEIGHT * 0.2**2 * GRAVITY / (5 * 0.4 * 5)
    assert 0.1 - frames[0, top, 1].mean() == pytest.approx(sag, rel=0.05)


def test_later_paint_covers_earlier_and_a_group_is_painted_by_its_faces(simulate, muslin):
    write_obj(muslin.folder / "strip.obj", square(0.2, 5))
    lines = (muslin.folder / "strip.obj").read_text().splitlines()
    lines.insert(25 + 16, "g far")
    (muslin.folder / "strip.obj").write_text("\n".join(lines))
    scene = f"""duration = 0\nsettle = 2\ngravity = [0, 0, {GRAVITY}]
[[cloth]]\nmesh = "strip.obj"\nfabric = "soft.toml"
pins = [{{ box = [[-1, -1, -1], [1, 1, -0.099]] }}]
paint = [{{ {EVERYWHERE}, stretch = 0.5 }}, {{ group = "far", stretch = 2 }}]"""
    _, frames = simulate(scene)
    bare = WEIGHT * GRAVITY * 0.2**2 / (2 * 20)
    assert frames[0, :5, 2].mean() - 0.1 == pytest.approx(bare * (0.75 / 2 + 0.25 / 0.5), rel=0.05)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('paint = [{ color = "red", stretch = 2 }]', "has no colour for each vertex"),
        ('paint = [{ color = "pink", stretch = 2 }]', "pink"),
        ('paint = [{ group = "cuff", stretch = 2 }]', "no group or material 'cuff'"),
        ("paint = [{ weights = [1, 0], stretch = 2 }]", "there are 2 weights"),
        ('paint = [{ map = "none.png", stretch = 2 }]', "none.png"),
        (f"paint = [{{ {EVERYWHERE} }}]", "has no value"),
        (f"paint = [{{ {EVERYWHERE}, stretch = 0 }}]", "stretch"),
        (f"paint = [{{ {EVERYWHERE}, stiffness = 2 }}]", "or friction, not stiffness"),
        ("pins = [{ paint = [{ box = [[5, 5, 5], [6, 6, 6]], stiffness = 2 }] }]", "no vertex"),
        (f"[[collider]]\nplane = {{}}\npaint = [{{ {EVERYWHERE}, friction = 1 }}]", "is a mesh"),
    ],
)
def test_bad_paint_names_its_line(muslin, keys, message):
    scene = f"duration = 0\n{PATCH}{keys}"
    (muslin.folder / "bad.toml").write_text(scene)
    error = muslin.error("simulate", "bad.toml", "-o", "out")
    assert f"bad.toml:{len(scene.splitlines())}" in error
    assert message in error


def test_paint_that_covers_nothing_gives_a_warning(simulate):
    result, _ = simulate(f"duration = 0\n{PATCH}paint = [{{ weights = {[0] * 16}, bending = 2 }}]")
    assert result["warnings"] == [
        "paint[0] of 'cloth' does nothing, since its mask is 0 everywhere"
    ]
