"""glTF, PC2 and OBJ files as other programs export them."""

import base64
import json
import struct
import subprocess

import numpy as np
import pytest
from scipy.spatial import KDTree

from validate.frames import read_obj
from validate.threads import read_usd

RUN = ("simulate", "scene.toml", "-o", "out", "--colliders")


def body_at(muslin, frame):
    muslin.run(*RUN)
    return read_obj(muslin.folder / f"out/body_{frame:04}.obj")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


class Gltf:
    """A file that is changed within a `with` block."""

    def __init__(self, path):
        self.path, self.tables = path, json.loads(path.read_text())

    def __enter__(self):
        return self.tables

    def __exit__(self, *_):
        self.path.write_text(json.dumps(self.tables))


def add_accessor(gltf, rows):
    data = np.array(rows, "<f4")
    uri = "data:application/octet-stream;base64," + base64.b64encode(data.tobytes()).decode()
    gltf["buffers"].append({"byteLength": data.nbytes, "uri": uri})
    gltf["bufferViews"].append({"buffer": len(gltf["buffers"]) - 1, "byteLength": data.nbytes})
    view = len(gltf["bufferViews"]) - 1
    gltf["accessors"].append(
        {
            "bufferView": view,
            "componentType": 5126,
            "count": len(data),
            "type": f"VEC{data.shape[1]}",
        }
    )
    return len(gltf["accessors"]) - 1


def test_clips_of_different_objects_play_together(case):
    assert body_at(case("gltf-two-clips"), 2).points[:, 2] == pytest.approx([-1] * 8)


def test_a_single_pose_does_not_count_unless_it_is_named(case):
    muslin = case("gltf-tpose-first")
    assert body_at(muslin, 2).points[:, 2] == pytest.approx([-1] * 4)
    edit(muslin.folder / "scene.toml", "animation = true", 'clip = "TPose"')
    assert body_at(muslin, 2).points[:, 2] == pytest.approx([0] * 4)
    edit(muslin.folder / "scene.toml", "TPose", "Wlak")
    assert "scene.toml:12: body.gltf: it has no clip 'Wlak'; did you mean 'Walk'?" in muslin.error(
        *RUN
    )


def test_several_clips_of_one_object_are_asked_for_by_name(case):
    muslin = case("gltf-two-clips")
    with Gltf(muslin.folder / "body.gltf") as gltf:
        gltf["animations"][1]["channels"][0]["target"]["node"] = 0
    assert "'leftAction', 'rightAction'" in muslin.error(*RUN)
    edit(muslin.folder / "scene.toml", "animation = true", 'clip = "rightAction"')
    assert body_at(muslin, 2).points[0] == pytest.approx([1, 0, -1])


def test_a_real_character_offers_its_clips(case, data):
    muslin = case("gltf-two-clips")
    path = data / "bodies/human-base-animations.glb"
    edit(muslin.folder / "scene.toml", "body.gltf", str(path))
    edit(muslin.folder / "scene.toml", "center = [0,", "center = [9,")
    assert "'Dance_Loop'" in muslin.error(*RUN)
    edit(muslin.folder / "scene.toml", "animation = true", 'clip = "Walk_Loop"')
    assert np.abs(body_at(muslin, 1).points - body_at(muslin, 0).points).max() > 0.1


def test_a_texture_transform_turns_the_grain(case):
    muslin = case("gltf-texture-transform")
    for name in ("strip.gltf", "control.gltf"):
        muslin.run("weave", name, "--density", "4/cm", "-o", "a.usda")
        sets = read_usd(muslin.folder / "a.usda")
        assert [len(sets[key].curves()) for key in ("warp", "weft")] == [12, 50]


def test_a_texture_transform_scales_turns_and_shifts_in_that_order(case):
    muslin = case("gltf-texture-transform")
    with Gltf(muslin.folder / "strip.gltf") as gltf:
        texture = gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
        texture["extensions"]["KHR_texture_transform"] |= {"scale": [2, 3], "offset": [10, 20]}
    (muslin.folder / "scene.toml").write_text(
        'duration = 0\n[[cloth]]\nfabric = "denim"\nmesh = "strip.gltf"'
    )
    muslin.run(*RUN)
    lines = (muslin.folder / "out/cloth_0000.obj").read_text().splitlines()
    uvs = [list(map(float, line.split()[1:])) for line in lines if line.startswith("vt")]
    assert uvs[1] == pytest.approx([10 + 3, 1 - (20 - 2)])  # From (1, 1), with V downward.


def test_instances_are_placed_and_mirrored(case):
    muslin = case("gltf-plus")
    first = body_at(muslin, 0)
    with Gltf(muslin.folder / "body.gltf") as gltf:
        attributes = {
            "TRANSLATION": add_accessor(gltf, [[0, 0, 0], [1, 0, 0]]),
            "SCALE": add_accessor(gltf, [[1, 1, 1], [-2, 1, 1]]),
        }
        gltf["nodes"][0] |= {
            "translation": [0, 0, 5],
            "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}},
        }
        gltf["extensionsRequired"] = ["EXT_mesh_gpu_instancing"]
    both = body_at(muslin, 0)
    mirrored = first.points * [-2, 1, 1] + [1, 0, 0]
    assert both.points == pytest.approx(np.vstack([first.points, mirrored]) + np.array([0, 0, 5]))
    assert both.triangles[2].tolist() == [4, 6, 5]


def test_another_required_extension_is_refused_by_name(case):
    muslin = case("gltf-plus")
    with Gltf(muslin.folder / "body.gltf") as gltf:
        gltf["extensionsRequired"] = ["EXT_unheard_of"]
    assert "body.gltf: it requires the extension EXT_unheard_of" in muslin.error(*RUN)


@pytest.mark.parametrize(("name", "codec"), [("gltf-draco", "Draco"), ("gltf-meshopt", "meshopt")])
def test_damaged_compression_is_called_so(case, name, codec):
    assert f"its {codec} data are damaged" in case(name).error(*RUN)


PACKERS = {
    "draco": "draco_transcoder -i {} -o packed.glb -qp 14",
    "meshopt": "gltfpack -i {} -o packed.glb -c -af 100",
    "meshopt with filters": "gltfpack -i {} -o packed.gltf -cc -af 100",
}


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("source", ["own", "skinned"])
def test_compressed_files_move_as_their_sources_do(request, case, packer, source):
    muslin = case("gltf-two-clips")
    path = (
        "body.gltf" if source == "own" else request.getfixturevalue("data") / "meshes/CesiumMan.glb"
    )
    edit(muslin.folder / "scene.toml", "body.gltf", str(path))
    edit(muslin.folder / "scene.toml", "center = [0,", "center = [9,")
    plain = body_at(muslin, 1)
    words = [word.format(path) for word in PACKERS[packer].split()]
    subprocess.run(words, cwd=muslin.folder, check=True, capture_output=True)
    edit(muslin.folder / "scene.toml", str(path), words[4])
    packed = body_at(muslin, 1)
    # A packer reorders vertices and triangles.
    middles = [own.points[own.triangles].mean(axis=1) for own in (plain, packed)]
    assert len(middles[1]) == len(middles[0])
    assert KDTree(middles[0]).query(middles[1])[0].max() < 3e-3


def test_a_pc2_plays_at_its_sample_rate(case):
    muslin = case("pc2-sample-rate")
    assert body_at(muslin, 2).points[:, 2] == pytest.approx([-1] * 3)
    path = muslin.folder / "body.pc2"
    cache = path.read_bytes()
    for rate, depth, frames in ((2, -0.25, 9), (0, -0.5, 5), (0.1, -1, 1)):
        path.write_bytes(cache[:24] + struct.pack("<f", rate) + cache[28:])
        assert body_at(muslin, 2).points[:, 2] == pytest.approx([depth] * 3)
        words = ("body.obj", "--unwrap", "--density=1/cm", "--frames=body.pc2", "-o", "a.usda")
        assert muslin.json("weave", *words)["frames"] == frames
    path.write_bytes(cache[:24] + struct.pack("<f", -1) + cache[28:])
    assert "body.pc2: its sample rate of -1" in muslin.error(*RUN)


@pytest.mark.parametrize("solver", ["accurate", "realtime"])
@pytest.mark.parametrize("fps", [12, 15, 23.976, 24, 25, 29.97, 30, 48, 50, 59.94, 90, 120])
def test_a_deforming_collider_plays_at_any_usual_rate(case, solver, fps):
    muslin = case("cache-at-25-fps")
    edit(muslin.folder / "scene.toml", "fps = 25", f"fps = {fps}")
    assert muslin.json(*RUN, "--solver", solver)["frames"] == round(0.2 * fps) + 1


@pytest.mark.parametrize("name", ["Material_#", "Material #"])
def test_names_with_a_hash_stay_apart_and_keep_their_materials(case, name):
    muslin = case("obj-hash-names")
    for file in ("cloth.obj", "cloth.mtl", "scene.toml"):
        edit(muslin.folder / file, "Material_#", name)
    edit(muslin.folder / "cloth.obj", "25", "25 # The front.")
    (muslin.folder / "maps").mkdir()
    (muslin.folder / "maps/my print.png").write_bytes(b"picture")
    edit(muslin.folder / "cloth.mtl", "Kd 1 0 0", "map_Kd -s 2 2 1 maps\\my print.png")
    (muslin.folder / "out").mkdir()
    (muslin.folder / "out/my print.png").write_bytes(b"earlier work")
    for _ in range(2):
        muslin.run(*RUN)
    lines = (muslin.folder / "out/cloth_0001.obj").read_text().splitlines()
    named = [line for line in lines if "mtl" in line]
    assert named == ["mtllib cloth.mtl", f"usemtl {name}25", f"usemtl {name}26"]
    assert "map_Kd -s 2 2 1 my print-2.png" in (muslin.folder / "out/cloth.mtl").read_text()
    pictures = {path.name: path.read_bytes() for path in muslin.folder.glob("out/*.png")}
    assert pictures == {"my print.png": b"earlier work", "my print-2.png": b"picture"}
