"""Measuring and comparing photos."""

import math
import random
import tempfile
from collections import Counter
from itertools import combinations, product
from pathlib import Path
from statistics import mean

from PIL import Image, ImageDraw

from .harness import REAL_FABRICS, REAL_SCALE, at_most, muslin

Spectrum = list[float]


def drawn_error(rng: random.Random) -> float:
    """Of the coefficient of r = mean + wave * cos(folds * angle), at a random scale."""
    radius, wave, folds = rng.uniform(108, 132), rng.uniform(0, 17), rng.randint(3, 14)
    scale, fine = rng.uniform(0.4, 1.5), 8
    size = round(330 / scale) * fine
    points = []
    for angle in (2 * math.pi * i / 3000 for i in range(3000)):
        # Pillow fills the pixels that an edge touches, which adds half a pixel.
        reach = (radius + wave * math.cos(folds * angle)) / scale * fine - 0.5
        points.append((size / 2 + reach * math.cos(angle), size / 2 + reach * math.sin(angle)))
    image = Image.new("L", (size, size), 255)
    ImageDraw.Draw(image).polygon(points, fill=0)
    image.reduce(fine).save("drawn.png")
    found: float = muslin("measure", "drawn.png", "--scale", f"{scale}mm/px")["drape_coefficient"]
    return abs(found - (radius**2 + wave**2 / 2 - 90**2) / (150**2 - 90**2))


def turned_similarity(photo: Path, rng: random.Random) -> float:
    shift = (rng.randint(-9, 9), rng.randint(-9, 9))
    with Image.open(photo) as image:
        turned = image.convert("L").rotate(
            rng.uniform(0, 360), Image.Resampling.BICUBIC, translate=shift, fillcolor=255
        )
    turned.save("turned.png")
    return float(muslin("compare", photo, "turned.png", *REAL_SCALE)["similarity"])


def measurement() -> list[bool]:
    rng = random.Random(1)
    met = [at_most("30 drawn shapes, worst", max(drawn_error(rng) for _ in range(30)), 0.003)]
    results = [(real, muslin("measure", *real.photos(), *REAL_SCALE)) for real in REAL_FABRICS]
    coefficient = max(abs(found["drape_coefficient"] - real.coefficient) for real, found in results)
    folds = max(abs(found["folds"] - real.folds) for real, found in results)
    worst = min(turned_similarity(photo, rng) for real in REAL_FABRICS for photo in real.photos())
    return [
        *met,
        at_most("real coefficients, worst", coefficient, 0.01),
        at_most("real fold counts, worst", folds, 1),
        at_most("1 - similarity when turned and shifted, worst", 1 - worst, 0.02),
    ]


def similarity(pair: tuple[Spectrum, Spectrum]) -> float:
    return sum(min(a, b) for a, b in zip(*pair, strict=True))


def verdict_shares(groups: list[list[float]]) -> str:
    """Each fabric, or pair of fabrics, counts alike."""
    same = mean(mean(value > 0.9 for value in group) for group in groups)
    different = mean(mean(value < 0.8 for value in group) for group in groups)
    return (
        f"mean {mean(map(mean, groups)):.0%}; same {same:.0%}, "
        f"inconclusive {1 - same - different:.0%}, different {different:.0%}"
    )


def verdicts() -> list[bool]:
    """The published method's two tables: similarity within a fabric, and between fabrics."""
    spectra = {}
    for real in REAL_FABRICS:
        images = muslin("measure", *real.photos(), *REAL_SCALE)["images"]
        spectra[real.name] = [image["spectrum"] for image in images]
    groups = {(a, a): list(map(similarity, combinations(own, 2))) for a, own in spectra.items()}
    within = list(groups.values())
    for a, b in combinations(spectra, 2):
        groups[a, b] = list(map(similarity, product(spectra[a], spectra[b])))
    print("|    | sd | " + " | ".join(spectra) + " |")
    for a in spectra:
        spread = math.sqrt(mean((value - mean(groups[a, a])) ** 2 for value in groups[a, a]))
        cells = (f"{100 * mean(groups[a, b]):.0f}" if a <= b else "  " for b in spectra)
        print(f"| {a} | {100 * spread:2.0f} | " + " | ".join(cells) + " |")
    print("One fabric: ", verdict_shares(within))
    print("Two fabrics:", verdict_shares([group for (a, b), group in groups.items() if a != b]))
    return []


def set_verdict(first: list[Path], second: list[Path]) -> str:
    folders = [Path(tempfile.mkdtemp(dir=".")) for _ in range(2)]
    for folder, photos in zip(folders, (first, second), strict=True):
        for photo in photos:
            (folder / photo.name).symlink_to(photo)
    return str(muslin("compare", *folders, *REAL_SCALE)["verdict"])


def set_verdicts() -> list[bool]:
    """Five fabrics have twelve specimens with four photos each, which are split at random."""
    rng = random.Random(1)
    pairs = combinations(REAL_FABRICS, 2)
    print("Two fabrics:", Counter(set_verdict(a.photos(), b.photos()) for a, b in pairs))
    for per_specimen in (1, 4):
        counts: Counter[str] = Counter()
        for real, _ in product(REAL_FABRICS[:5], range(20)):
            photos = real.photos()
            specimens = [rng.sample(photos[i : i + 4], per_specimen) for i in range(0, 48, 4)]
            rng.shuffle(specimens)
            chosen = [photo for specimen in specimens for photo in specimen]
            counts[set_verdict(chosen[: len(chosen) // 2], chosen[len(chosen) // 2 :])] += 1
        print(f"One fabric, six specimens a side, {per_specimen} photo(s) of each:", counts)
    return []
