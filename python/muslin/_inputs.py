"""Objects and arrays, handed to the library in memory, in place of files."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

FileName = str | os.PathLike[str]
Quantity = float | str
Table = Mapping[str, Any]
Photo = FileName | NDArray[Any]

# The keys of scenes and looks whose texts may name files.
FILE_KEYS = {
    "mesh",
    "start",
    "fabric",
    "cache",
    "draft",
    "map",
    "texture",
    "bump",
    "picture",
    "guides",
}


@dataclass(frozen=True, eq=False)
class Mesh:
    """Positions (n, 3), faces (m, 3 or more) counted from 0, and perhaps UVs (k, 2).

    There is a UV for each vertex, unless `uv_faces` names that of each corner of each face.
    """

    positions: ArrayLike
    faces: ArrayLike
    uvs: ArrayLike | None = None
    uv_faces: ArrayLike | None = None


@runtime_checkable
class HasTable(Protocol):
    @property
    def _table(self) -> Table: ...


def rows_of(values: ArrayLike, name: str, width: int | None) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 2 or array.shape[1] != (width or array.shape[1]):
        raise _core.Error(f"a mesh's {name} need the shape (n, {width or 3}), not {array.shape}")
    return array


def indices_of(values: ArrayLike, name: str) -> NDArray[Any]:
    rows = rows_of(values, name, None)
    if rows.dtype.kind not in "iu" or (rows < 0).any() or (rows > np.iinfo(np.int32).max).any():
        raise _core.Error(f"a mesh's {name} count their vertices from 0, in whole numbers")
    return rows


def hold_mesh(mesh: Mesh) -> _core.InMemory:
    positions, faces = rows_of(mesh.positions, "positions", 3), indices_of(mesh.faces, "faces")
    if mesh.uvs is None:
        return _core.hold_mesh(positions, faces, np.empty((0, 2)), np.full(faces.shape, -1))
    uv_faces = faces if mesh.uv_faces is None else indices_of(mesh.uv_faces, "uv_faces")
    if uv_faces.shape != faces.shape:
        raise _core.Error(f"a mesh's uv_faces need the shape of its faces, {faces.shape}")
    return _core.hold_mesh(positions, faces, rows_of(mesh.uvs, "UVs", 2), uv_faces)


def png_of(pixels: NDArray[Any]) -> bytes:
    """From grey or colour: whole numbers over their type's range, or others from 0 to 1."""
    if pixels.ndim not in (2, 3):
        raise _core.Error(f"a picture needs the shape (height, width[, 3]), not {pixels.shape}")
    if pixels.dtype.kind == "u":
        pixels = pixels / np.iinfo(pixels.dtype).max
    elif pixels.size and pixels.max() > 2:
        pixels = pixels / 255
    levels = np.atleast_3d(np.rint(255 * np.clip(np.nan_to_num(pixels), 0, 1)).astype(np.uint8))
    return _core.encode_png(levels[::-1, :, [0, 1, 2] if levels.shape[2] > 2 else [0, 0, 0]])


class Inputs:
    """Names for objects, which the library knows for as long as this lives."""

    def __init__(self) -> None:
        self._held: list[_core.InMemory] = []

    def name_of(self, thing: object, kind: str = "settings") -> str:
        """A file's name is returned as it is. `kind` names a dict in messages."""
        if isinstance(thing, str | os.PathLike):
            return os.fsdecode(thing)
        if isinstance(thing, Mesh):
            held = hold_mesh(thing)
        elif isinstance(thing, HasTable):
            return self.name_of(thing._table, "fabric")
        elif isinstance(thing, Mapping):
            held = _core.hold_table(kind, self._plain("", thing))
        elif isinstance(thing, np.ndarray) and kind == "start":
            held = _core.hold_frames(rows_of(thing, "starting positions", 3)[np.newaxis])
        elif isinstance(thing, np.ndarray):
            held = _core.hold_frames(thing) if kind == "cache" else _core.hold_png(png_of(thing))
        else:
            raise TypeError(
                f"expected a file's name or an object of Muslin's, not {type(thing).__name__}"
            )
        self._held.append(held)
        return held.name

    def _plain(self, key: str, value: object) -> object:
        """As dicts, lists, numbers and encoded texts, with a name in place of each object."""
        if isinstance(value, Mapping):
            return {
                str(own): self._plain("fabric" if key == "fabrics" else own, item)
                for own, item in value.items()
                if item is not None
            }
        if key in {"cache", "start"} and isinstance(value, list | tuple):
            value = np.asarray(value, float)
        elif key == "cache" and isinstance(value, str | os.PathLike):
            value = Path(value).absolute()  # It is read later, perhaps from another folder.
        is_file = key in FILE_KEYS or (key == "proxy" and isinstance(value, Mesh | os.PathLike))
        if is_file and not isinstance(value, list | tuple):
            return os.fsencode(self.name_of(value, key))
        return self._plain_value(
            value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        )

    def _plain_value(self, value: object) -> object:
        if isinstance(value, str):
            return value.encode(errors="surrogateescape")
        if isinstance(value, int):
            return value if abs(value) < 2**63 else float(value)
        if isinstance(value, float):
            return value
        if isinstance(value, Iterable):
            return [self._plain("", item) for item in value]
        raise TypeError(f"a {type(value).__name__} has no place in a table of settings")
