"""Ordinary photos: real ones, and synthetic ones whose truth is known."""

import csv
import math
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from .frames import read_obj
from .harness import at_most, data_folder, muslin, write_fabric
from .threads import Floats

DISC_HEIGHT = 0.12  # m, above the table.


@dataclass
class Phone:
    """A pinhole camera that looks at a point of the disc's plane. Y is up."""

    tilt: float = 0  # Degrees.
    heading: float = 0
    distance: float = 0.8
    aim: float = 0.1  # Along X, toward the markers.
    width: int = 2400
    height: int = 1800
    focal: float = 1900

    def pixels(self, points: Floats) -> Floats:
        tilt, heading = math.radians(self.tilt), math.radians(self.heading)
        back = np.array(
            [math.sin(tilt) * math.sin(heading), math.cos(tilt), math.sin(tilt) * math.cos(heading)]
        )
        right = np.array([1.0, 0, 0]) - back[0] * back
        right /= np.linalg.norm(right)
        offsets = points - (np.array([self.aim, 0, 0]) + self.distance * back)
        seen = np.stack([offsets @ right, offsets @ np.cross(right, back)], -1)
        middle = np.array([self.width, self.height]) / 2
        return np.array(middle + self.focal * seen / (offsets @ -back)[:, None])

    def shadow_of(self, points: Floats, faces: list[list[int]]) -> Image.Image:
        """White where the faces are."""
        mask = Image.new("L", (3 * self.width, 3 * self.height))
        pen, pixels = ImageDraw.Draw(mask), 3 * self.pixels(points)
        for face in faces:
            pen.polygon([tuple(pixels[corner]) for corner in face], fill=255)
        return mask.reduce(3)

    def lay_sheet(self, photo: Image.Image, page: Image.Image) -> None:
        """An A4 page on the table, beside the disc."""
        shares = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)
        corners = [[0.17 + 0.21 * u, -DISC_HEIGHT, 0.297 * (v - 0.5)] for u, v in shares]
        rows, sides = [], shares * page.size
        for (x, y), (u, v) in zip(2 * self.pixels(np.array(corners)), sides, strict=True):
            rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
        terms = list(np.linalg.solve(rows, sides.ravel()))
        size, method = (2 * self.width, 2 * self.height), Image.Transform.PERSPECTIVE
        laid = page.convert("RGBA").transform(size, method, terms, Image.Resampling.BILINEAR)
        photo.paste(laid.reduce(2), mask=laid.reduce(2))

    def photograph(
        self, mesh: Path, page: Image.Image | None = None, shadow_blur: float = 40
    ) -> Image.Image:
        """Striped cloth over a beige table, with its shadow and some noise."""
        drape = read_obj(mesh)
        faces = [list(face) for face in drape.triangles]
        photo = Image.new("RGB", (self.width, self.height), (205, 195, 180))
        if page:
            self.lay_sheet(photo, page)
        fallen = drape.points * [1, 0, 1] + [-0.03, -DISC_HEIGHT, 0.03]
        shade = self.shadow_of(fallen, faces).filter(ImageFilter.GaussianBlur(shadow_blur))
        photo.paste((0, 0, 0), mask=shade.point(lambda level: level // 3))
        stripes = (np.indices((self.height, self.width)).sum(0) // 30 % 2)[..., None]
        cloth = np.where(stripes, [150, 30, 50], [225, 230, 240]).astype(np.uint8)
        photo.paste(Image.fromarray(cloth), mask=self.shadow_of(drape.points, faces))
        noise = np.random.default_rng(0).normal(0, 2, (self.height, self.width, 1))
        return Image.fromarray(np.clip(np.array(photo) + noise, 0, 255).astype(np.uint8))


def marker_page(folder: Path) -> Image.Image:
    muslin("template", "-o", folder / "sheets.pdf")
    command = ["pdftoppm", "-r", "200", "-png", "-singlefile", "sheets.pdf", "page"]
    subprocess.run(command, cwd=folder, check=True)
    return Image.open(folder / "page.png")


def draped(folder: Path, length: float) -> tuple[Path, float]:
    """A mesh for a bending length in mm, and its coefficient."""
    fabric, mesh = write_fabric(folder / "true.toml", length, 2), folder / "drape.obj"
    return mesh, muslin("lab", "drape", fabric, "--drops", 1, "--mesh", mesh)["drape_coefficient"]


def tilts() -> list[bool]:
    page, met = marker_page(Path()), []
    for length in (9, 13, 18, 26):
        mesh, truth = draped(Path(), length)
        for tilt, heading in ((20, 0), (20, 90), (20, 225)):
            Phone(tilt, heading).photograph(mesh, page).save("photo.jpg", quality=90)
            result = muslin("measure", "photo.jpg", "--disc-height", DISC_HEIGHT)
            name = f"{truth:.2f} at {tilt} degrees from {heading}"
            warned = ", with a warning" if result["warnings"] else ""
            met.append(at_most(name + warned, abs(result["drape_coefficient"] - truth), 0.02))
    return met


def colour_photos() -> dict[str, tuple[float, list[str]]]:
    """By photo: the relative error of its area in pixels, and its warnings."""
    # In px/cm. The authors' scale does not hold at the disc's height; the disc itself gives that.
    published, at_disc = 64.1, 87
    folder, found = data_folder() / "drape-photos", {}
    for row in csv.DictReader((folder / "published.csv").read_text().splitlines()):
        rig = ("--specimen", f"{row['short_side_cm']}x{row['long_side_cm']}cm")
        scale = ("--disc", f"{row['disc_cm']}cm", "--scale", f"{at_disc}px/cm")
        result = muslin("measure", folder / row["photo"], *rig, *scale)
        pixels = 1e4 * result["images"][0]["area"] * at_disc**2
        error = pixels / (float(row["area_cm2"]) * published**2) - 1
        found[row["photo"]] = (error, result["warnings"])
    return found


def areas() -> list[bool]:
    return [
        at_most(f"{name}{', with a warning' if warnings else ''}", abs(error), 0.05)
        for name, (error, warnings) in colour_photos().items()
    ]


if __name__ == "__main__":  # Draws the manual's picture.
    with tempfile.TemporaryDirectory() as scratch:
        shown = Phone(20, 200).photograph(draped(Path(scratch), 15)[0], marker_page(Path(scratch)))
    shown.crop((300, 300, 2100, 1500)).reduce(3).save(sys.argv[1], quality=80)
