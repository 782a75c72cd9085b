"""Photos and pictures as cameras and renderers write them, and scales that cannot be right."""

import struct

import numpy as np
import OpenEXR
import pytest
from PIL import ExifTags, Image, ImageDraw, TiffImagePlugin

from validate.pictures import read_exr

TAG = ExifTags.Base


def coefficient(muslin, name):
    return muslin.json("measure", name, "--scale", "1mm/px")["drape_coefficient"]


def test_a_heic_with_the_gain_map_of_ios_18_is_read(case):
    muslin = case("heic-ios18")
    assert coefficient(muslin, "photo.heic") == coefficient(muslin, "control.heic")
    assert coefficient(muslin, "photo.heic") == pytest.approx(0.414, abs=0.001)


def test_the_focal_planes_tags_give_the_focal_length(case):
    muslin = case("exif-focal-plane")
    assert coefficient(muslin, "photo.jpg") == pytest.approx(0.549, abs=0.001)


def tiff_with_its_directories_last(picture, first, exif):
    """A number is written as a short, a list as a long, and a pair as a rational."""
    pixels = picture.convert("L").tobytes()
    width, height = picture.size
    first = first | {256: width, 257: height, 258: 8, 259: 1, 262: 1, 273: [8], 279: [len(pixels)]}

    def directory(tags, start):
        entries, rationals, end = b"", b"", start + 6 + 12 * len(tags)
        for tag, value in sorted(tags.items()):
            if isinstance(value, tuple):
                entries += struct.pack("<HHII", tag, 5, 1, end + len(rationals))
                rationals += struct.pack("<II", *value)
            else:
                kind, number = (4, value[0]) if isinstance(value, list) else (3, value)
                entries += struct.pack("<HHII", tag, kind, 1, number)
        return struct.pack("<H", len(tags)) + entries + bytes(4) + rationals

    start = 8 + len(pixels)
    own = directory(exif, start) if exif else b""
    main = directory(first | ({34665: [start]} if exif else {}), start + len(own))
    return b"II*\0" + struct.pack("<I", start + len(own)) + pixels + own + main


# Each is a lens of 50 mm over 400 px of 0.0765 mm. The last picture was shrunk to a tenth.
LENSES = {
    "35 mm": ({}, {0xA405: 50}),
    "inches": ({}, {0x920A: (50, 1), 0xA20E: (33207, 100)}),
    "centimetres": ({}, {0x920A: (50, 1), 0xA20E: (13074, 100), 0xA210: 3}),
    "first directory": ({0x920A: (50, 1), 0xA20E: (33207, 100), 0xA210: 2}, {}),
    "TIFF/EP": ({0x920A: (50, 1), 0x920E: (13074, 1000), 0x9210: 4}, {}),
    "shrunk": ({}, {0x920A: (50, 1), 0xA20E: (33207, 10), 0xA002: 4000, 0xA003: [4000]}),
}


@pytest.mark.parametrize("lens", LENSES)
def test_the_focal_length_is_found_wherever_it_is(case, lens):
    muslin = case("exif-focal-plane")
    with Image.open(muslin.folder / "photo.jpg") as photo:
        picture = Image.frombytes(photo.mode, photo.size, photo.tobytes())
    (muslin.folder / "a.tif").write_bytes(tiff_with_its_directories_last(picture, *LENSES[lens]))
    exif = Image.Exif()
    for tags, directory in zip(LENSES[lens], (exif, exif.get_ifd(ExifTags.IFD.Exif)), strict=True):
        for tag, value in tags.items():
            is_ratio = isinstance(value, tuple)
            directory[tag] = TiffImagePlugin.IFDRational(*value) if is_ratio else int(np.max(value))
    picture.save(muslin.folder / "a.png", exif=exif.tobytes())
    assert [coefficient(muslin, name) for name in ("a.tif", "a.png")] == pytest.approx(
        [0.549, 0.549], abs=0.002
    )


def test_drafts_are_turned_upright(case):
    muslin = case("picture-orientation")
    exif = Image.Exif()
    exif[TAG.Orientation] = 8
    with Image.open(muslin.folder / "control.png") as control:
        control.transpose(Image.Transpose.ROTATE_270).save(muslin.folder / "turned.png", exif=exif)
    drawn = set()
    for name in ("control.png", "draft.jpg", "turned.png"):
        muslin.run("weave", "--draft", name, "-o", "d.png")
        drawn.add((muslin.folder / "d.png").read_bytes())
    assert len(drawn) == 1


def test_a_scale_that_the_specimen_rules_out_is_refused(muslin):
    def run(width, length, specimen="16x32cm", status=2):
        picture = Image.new("L", (400, 400), 255)
        box = (200 - width / 2, 200 - length / 2, 200 + width / 2, 200 + length / 2)
        ImageDraw.Draw(picture).ellipse(box, fill=0)
        picture.rotate(30, fillcolor=255).save(muslin.folder / "a.png")
        words = ("a.png", "--scale", "1mm/px", "--specimen", specimen, "--disc", "10cm")
        return muslin.run("measure", *words, status=status).stderr

    assert run(158, 240, status=0) == ""
    assert "at least 16.4 cm wide" in run(163, 240, status=0)
    assert "at least 19.8 cm wide, but the flat specimen only 16 cm" in run(197, 240)
    assert "26.1 cm across, but the flat specimen at most 22 cm" in run(140, 260, "22cm")
    assert "wide, but the disc under it 10 cm" in run(80, 240)


@pytest.mark.parametrize("shades", [{"ink": 150, "disc": 40}, {"ink": 40, "disc": 150}])
def test_a_scale_is_checked_against_a_disc_that_shows(muslin, draw, shades):
    draw(**shades).save(muslin.folder / "a.png")
    draw().save(muslin.folder / "mask.png")
    words = ("measure", "a.png", "--specimen", "40cm", "--scale")
    assert muslin.json(*words, "1.01mm/px")["warnings"] == []
    assert "the disc that shows through is 22.5 cm across" in muslin.error(*words, "1.25mm/px")
    muslin.run(*words, "1.25mm/px", "--mask", "mask.png")


def test_a_small_miss_of_the_disc_widens_the_interval(muslin, draw):
    draw(ink=150, disc=40).save(muslin.folder / "a.png")
    words = ("calibrate", "a.png", "--weight=150gsm", "--max-simulations=1", "-o", "f.toml")
    right, off = (muslin.json(*words, "--scale", scale) for scale in ("1mm/px", "1.05mm/px"))
    assert "the disc that shows through is 18.9 cm" in off["warnings"][0]
    assert off["uncertainty"]["scale"] > 5 * right["uncertainty"]["scale"]


def test_the_published_scale_of_the_colour_photos_is_refused(muslin, data):
    photo = data / "drape-photos/light_blue_elastane_v.jpg"
    words = ("measure", photo, "--specimen=16x32cm", "--disc=10cm", "--scale=64.1px/cm")
    assert "the flat specimen only 16 cm" in muslin.error(*words)


def sky_of(muslin, name):
    words = ("quad.obj", "--environment", name, "--camera=0,0,5", "--target=0,0,9", "--size=8x8")
    muslin.run("render", *words, "--samples=1", "-o", "out.exr")
    return read_exr(muslin.folder / "out.exr").mean((0, 1))


@pytest.mark.parametrize("name", ["control.exr", "sky.exr", "chroma.exr"])
def test_an_exr_gives_its_colour(case, name):
    assert sky_of(case("exr-layers"), name) == pytest.approx([0.8, 0.2, 0.05], abs=0.005)


def test_the_whole_picture_is_chosen_among_passes_and_parts(case):
    muslin = case("exr-layers")

    def layer(name, colour=(1, 1, 1), letters="RGB"):
        planes = zip(letters, colour, strict=False)
        return {f"{name}{letter}": np.full((4, 8), level, "f") for letter, level in planes}

    def write(*parts):
        named = [OpenEXR.Part({}, channels, name) for name, channels in parts]
        OpenEXR.File(named).write(str(muslin.folder / "a.exr"))

    colour = (0.8, 0.2, 0.05)
    write(("", layer("A.AO.") | layer("A.Combined.", colour) | layer("A.Depth.", letters="Z")))
    assert sky_of(muslin, "a.exr") == pytest.approx(colour)
    write(("depth", layer("", letters="Z")), ("albedo", layer("")), ("rgba", layer("", colour)))
    assert sky_of(muslin, "a.exr") == pytest.approx(colour)
    write(("", layer("", (0.5, 1), "YA")))
    assert sky_of(muslin, "a.exr") == pytest.approx([0.5] * 3)
    write(("", layer("left.") | layer("right.")))
    message = muslin.error("render", "quad.obj", "--environment", "a.exr", "-o", "out.png")
    assert "could be in 'left.R' or in 'right.R'" in message
