"""Writes the skinned mannequin and its clip as binary glTF."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from validate.frames import Indices, Points, Surface

from .clip import Clip
from .skeleton import JOINTS

COMPONENTS = {"u1": 5121, "<u2": 5123, "<f4": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, TRIANGLES = 34962, 34963  # The targets of buffer views.


class Buffer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: ArrayLike, kind: str = "<f4", target: int = 0, **more: bool) -> int:
        """The number of a new accessor, which has a row for each value."""
        rows = np.asarray(values, kind)
        rows = rows.reshape(len(rows), -1)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        self.views.append(view | ({"target": target} if target else {}))
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": COMPONENTS[kind],
                "type": TYPES[rows.shape[1]],
                "count": len(rows),
                "min": rows.min(axis=0).tolist(),
                "max": rows.max(axis=0).tolist(),
                **more,
            }
        )
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        return len(self.accessors) - 1


def joint_nodes() -> list[dict[str, Any]]:
    nodes: dict[str, dict[str, Any]] = {}
    for number, (name, joint) in enumerate(JOINTS.items()):
        offset = joint.place - (JOINTS[joint.parent].place if joint.parent else 0)
        nodes[name] = {"name": name, "translation": offset.round(6).tolist()}
        if joint.parent:
            nodes[joint.parent].setdefault("children", []).append(number)
    return list(nodes.values())


def animation(buffer: Buffer, clip: Clip) -> dict[str, Any]:
    tracks = [(node, "rotation", clip.turns[name].as_quat()) for node, name in enumerate(JOINTS)]
    tracks.append((0, "translation", JOINTS["hips"].place + clip.travel))
    times = buffer.add(clip.times)
    return {
        "name": "Twirl",
        "samplers": [{"input": times, "output": buffer.add(values)} for _, _, values in tracks],
        "channels": [
            {"sampler": number, "target": {"node": node, "path": path}}
            for number, (node, path, _) in enumerate(tracks)
        ],
    }


def write_glb(
    path: Path, body: Surface, normals: Points, skin: tuple[Indices, Points], clip: Clip
) -> None:
    buffer = Buffer()
    # Rounding the running sum keeps the total exact, as glTF demands.
    weights = np.diff(np.rint(65535 * skin[1].cumsum(axis=1)), prepend=0)
    attributes = {
        "POSITION": buffer.add(body.points, target=VERTICES),
        "NORMAL": buffer.add(normals, target=VERTICES),
        "JOINTS_0": buffer.add(np.where(weights > 0, skin[0], 0), "u1", VERTICES),
        "WEIGHTS_0": buffer.add(weights, "<u2", VERTICES, normalized=True),
    }
    indices = buffer.add(body.triangles.ravel(), "<u2", TRIANGLES)
    unbind = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    unbind[:, 3, :3] = [-joint.place for joint in JOINTS.values()]
    gltf = {
        "asset": {"version": "2.0", "generator": "Muslin"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(JOINTS)]}],
        "nodes": [*joint_nodes(), {"name": "mannequin", "mesh": 0, "skin": 0}],
        "meshes": [
            {"name": "mannequin", "primitives": [{"attributes": attributes, "indices": indices}]}
        ],
        "skins": [{"joints": list(range(len(JOINTS))), "inverseBindMatrices": buffer.add(unbind)}],
        "animations": [animation(buffer, clip)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(gltf, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = b"".join(
        struct.pack("<I4s", len(data), kind) + data
        for kind, data in ((b"JSON", text), (b"BIN\0", buffer.data))
    )
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
