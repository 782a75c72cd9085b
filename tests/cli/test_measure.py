import math
import random

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps

SCALE = ("--scale", "1mm/px")
COEFFICIENT = (120**2 + 15**2 / 2 - 90**2) / (150**2 - 90**2)


def measured(muslin, image, *words, name="photo.png"):
    image.save(muslin.folder / name)
    return muslin.json("measure", name, *SCALE, *words)


def refusal(muslin, image, scale="1mm/px"):
    image.save(muslin.folder / "photo.png")
    return muslin.error("measure", "photo.png", "--scale", scale)


def back_lit(draw, **shape):
    """A sheer specimen with the disc showing through, in a black frame."""
    image = draw(ink=205, paper=250, disc=40, **shape)
    ImageDraw.Draw(image).rectangle((0, 0, 399, 359), outline=0, width=12)
    return image


def test_a_drawn_shape_has_its_known_measures(muslin, draw):
    result = measured(muslin, draw())
    assert result["drape_coefficient"] == pytest.approx(COEFFICIENT, abs=0.003)
    assert result["folds"] == 7
    assert result["warnings"] == []
    (image,) = result["images"]
    assert image["file"] == "photo.png"
    assert image["area"] == pytest.approx(math.pi * (0.12**2 + 0.015**2 / 2), rel=0.002)
    assert len(image["radius"]) == 512
    assert len(image["spectrum"]) == 33
    assert sum(image["spectrum"]) == pytest.approx(1)


def test_radius_runs_anticlockwise_from_the_right(muslin, draw):
    image = draw(folds=2).rotate(45, Image.Resampling.BICUBIC, fillcolor=255)
    radius = measured(muslin, image)["images"][0]["radius"]
    assert radius[64] == pytest.approx(0.135, abs=0.0005)
    assert radius[192] == pytest.approx(0.105, abs=0.0005)


def with_noise(image):
    levels = random.Random(1).randbytes(image.width * image.height)
    noise = Image.frombytes("L", image.size, levels).point(lambda level: level // 6)
    return ImageChops.add(image, noise)


def with_shading(image):
    shade = Image.linear_gradient("L").resize(image.size).point(lambda level: 255 - level // 3)
    return ImageChops.multiply(image, shade)


def cut_out(image):
    return Image.merge("LA", (Image.new("L", image.size, 255), ImageOps.invert(image)))


LOOKS = {
    "light on dark": lambda draw: draw(ink=255, paper=0),
    "faint": lambda draw: draw(ink=110, paper=150),
    "noisy": lambda draw: with_noise(draw(ink=30, paper=170)),
    "unevenly lit": lambda draw: with_shading(draw()),
    "back-lit": back_lit,
    "back-lit negative": lambda draw: ImageOps.invert(back_lit(draw)),
    "dark disc on a light specimen": lambda draw: draw(ink=240, paper=10, disc=10),
    "one bit": lambda draw: draw().convert("1", dither=Image.Dither.NONE),
    "palette": lambda draw: ImageOps.colorize(draw(), "navy", "ivory").quantize(64),
    "sixteen bits": lambda draw: draw().convert("I").point(lambda v: v * 257).convert("I;16"),
    "transparent": lambda draw: cut_out(draw()),
    "close to the frame": lambda draw: draw(centre=(262, 180)),
}


@pytest.mark.parametrize("look", LOOKS)
def test_the_look_of_a_photo_does_not_change_its_measures(muslin, draw, look):
    result = measured(muslin, LOOKS[look](draw))
    assert result["drape_coefficient"] == pytest.approx(COEFFICIENT, abs=0.003)
    assert result["folds"] == 7


def test_a_flat_rectangle_has_coefficient_one(muslin):
    image = Image.new("RGB", (300, 300), "white")
    image.paste("black", (60, 20, 230, 270))
    result = measured(muslin, image, "--specimen", "17x25cm", "--disc", "10cm", name="photo.jpg")
    assert result["drape_coefficient"] == pytest.approx(1, abs=0.003)


def test_turning_and_shifting_keeps_the_similarity(muslin, examples):
    original = examples / "synthetic-photos/drop-1.png"
    with Image.open(original) as image:
        turned = image.rotate(37, Image.Resampling.BICUBIC, translate=(11, -7), fillcolor=255)
    turned.save(muslin.folder / "turned.jpg")
    result = muslin.json("compare", original, "turned.jpg", "--scale", "20px/cm")
    assert result["similarity"] >= 0.98
    assert result["verdict"] == "same"


def test_unusable_photos_are_refused_with_their_cause(muslin, draw):
    assert "photo.png: no specimen found" in refusal(muslin, Image.new("L", (99, 99), 200))
    assert "no specimen found" in refusal(muslin, Image.new("L", (1, 1)))
    assert "no specimen found" in refusal(muslin, with_noise(Image.new("L", (300, 300), 99)))
    assert "no specimen found" in refusal(muslin, draw(mean=3, wave=0))
    assert "cut off by the frame" in refusal(muslin, draw(centre=(300, 180)))
    assert "cut off by the frame" in refusal(muslin, back_lit(draw, centre=(275, 180)))
    opaque = ImageOps.expand(draw(centre=(270, 180)), border=10, fill=0)
    assert "cut off by the frame" in refusal(muslin, opaque, "0.8mm/px")
    assert "less than the disc's" in refusal(muslin, draw(), "0.7mm/px")
    assert "more than the flat specimen's" in refusal(muslin, draw(), "1.3mm/px")


def test_every_unreadable_file_is_named(muslin, draw):
    draw().save(muslin.folder / "whole.jpg")
    whole = (muslin.folder / "whole.jpg").read_bytes()
    (muslin.folder / "half.jpg").write_bytes(whole[: len(whole) // 2])
    (muslin.folder / "text.png").write_text("not a picture")
    error = muslin.error("measure", "whole.jpg", "half.jpg", "text.png", "absent.png", *SCALE)
    assert "half.jpg: unreadable JPEG" in error
    assert "text.png: unreadable image" in error
    assert "absent.png: cannot read: no such file" in error
    assert "whole.jpg" not in error
    assert "--scale" in muslin.error("measure", "whole.jpg")


def test_the_report_stands_alone_and_never_replaces_a_photo(muslin, draw):
    measured(muslin, draw(), "--report", "report.html", name="a<b>.png")
    page = (muslin.folder / "report.html").read_text()
    assert "data:image/png;base64," in page
    assert "a&lt;b&gt;.png" in page
    assert "http" not in page
    assert "must end in .html" in muslin.error("measure", "--report", "a<b>.png", "x.png", *SCALE)


REAL = {"01": (0.50, 8.6), "03": (0.16, 11.9), "17": (0.95, 4.9), "25": (0.31, 8.4)}


@pytest.mark.parametrize("fabric", REAL)
def test_real_silhouettes_match_an_independent_measurement(muslin, data, fabric):
    folder = data / f"drape-silhouettes/fabric-{fabric}"
    result = muslin.json("measure", folder, "--scale", "1.3964mm/px")
    assert result["drape_coefficient"] == pytest.approx(REAL[fabric][0], abs=0.01)
    assert result["folds"] == pytest.approx(REAL[fabric][1], abs=1)


def test_a_real_back_lit_photo_is_outlined_beyond_its_disc(muslin, data):
    photo = data / "drape-photos/backlit_drapemeter.jpg"
    assert 0.4 < muslin.json("measure", photo, "--scale", "0.316mm/px")["drape_coefficient"] < 0.6


def test_two_folders_of_real_fabrics_differ(muslin, data):
    first, second = (data / f"drape-silhouettes/fabric-{name}" for name in ("11", "13"))
    result = muslin.json("compare", first, second, "--scale", "1.3964mm/px")
    assert result["verdict"] == "different"
    assert result["p_value"] < 0.01
