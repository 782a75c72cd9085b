import tomllib

import pytest


def test_outputs_are_the_same_bytes_at_any_thread_count(muslin, examples):
    def outputs(threads):
        files = ["--mesh", "drape.obj", "--silhouette", "drape.png"]
        words = ["lab", "drape", examples / "poplin.toml", "--drops", 3, "--threads", threads]
        printed = muslin.run(*words, *files, "--json").stdout
        return [printed, *((muslin.folder / name).read_bytes() for name in files[1::2])]

    assert outputs(1) == outputs(2)


def test_a_silhouette_measures_as_its_drop_did(muslin, examples):
    words = ["lab", "drape", examples / "poplin.toml", "--drops", 1, "--silhouette", "drape.png"]
    for scale in ([], ["--scale", "1.3964mm/px"]):
        drop = muslin.json(*words, *scale, "--resolution", "8mm")
        photo = muslin.json("measure", "drape.png", *scale)
        assert photo["drape_coefficient"] == pytest.approx(drop["drape_coefficient"], abs=0.002)


def test_a_short_cantilever_follows_beam_theory_in_each_direction(muslin, examples):
    for direction, rigidity in (("warp", 10e-6), ("weft", 4e-6)):
        words = ["lab", "cantilever", examples / "poplin.toml", "--length", "8mm"]
        tip = muslin.json(*words, "--direction", direction)
        assert tip["drop"] == pytest.approx(0.15 * 9.81 * 0.008**4 / (8 * rigidity), rel=0.005)
        assert tip["reach"] == pytest.approx(0.008, rel=0.001)


def test_calibration_finds_the_example_fabric_and_says_what_is_assumed(muslin, examples):
    words = ["calibrate", examples / "synthetic-photos", "--weight", "150gsm", "-o", "fit.toml"]
    result = muslin.json(*words, "--report", "fit.html")
    truth = muslin.json("fabric", "show", examples / "poplin.toml")["bending_length"]
    length = result["bending_length"]
    assert length["low"] < (truth["warp"] * truth["weft"]) ** 0.5 < length["high"]
    assert length["stiffest"] == pytest.approx(truth["warp"], rel=0.08)
    assert length["softest"] == pytest.approx(truth["weft"], rel=0.08)
    assert result["simulations"] <= 36

    text = (muslin.folder / "fit.toml").read_text()
    assert tomllib.loads(text)["format"] == 1
    assert "prior" in next(line for line in text.splitlines() if line.startswith("shear"))
    fitted = muslin.json("fabric", "show", "fit.toml")["bending_length"]
    assert fitted["warp"] == pytest.approx(length["stiffest"])
    assert "Photographed and simulated" in (muslin.folder / "fit.html").read_text()


def test_a_genetic_search_that_gives_up_still_writes_its_best(muslin, draw):
    draw(mean=112, wave=20, folds=3).save(muslin.folder / "odd.png")
    rig = ["odd.png", "--scale", "1mm/px"]
    search = ["--method", "genetic", "--max-simulations", 3, "--weight", "150gsm"]
    result = muslin.json("calibrate", *rig, *search, "-o", "best.toml", status=3)
    assert result["simulations"] == 3
    assert "short of 0.95" in result["warnings"][0]

    (drop,) = muslin.json("lab", "drape", "best.toml", "--drops", 1)["drops"]
    (photo,) = muslin.json("measure", *rig)["images"]
    assert sum(map(min, drop["spectrum"], photo["spectrum"])) == pytest.approx(result["similarity"])


def test_a_prior_fabric_gives_the_weight_and_the_stretch(muslin, examples):
    words = ["calibrate", examples / "synthetic-photos/drop-1.png", "-o", "fit.toml"]
    result = muslin.json(*words, "--from", examples / "poplin.toml", "--max-simulations", 2)
    assert result["simulations"] == 2
    fitted = muslin.json("fabric", "show", "fit.toml")
    assert fitted["weight"] == pytest.approx(0.15)
    assert fitted["stretch"] == {"warp": 3000, "weft": 1500, "shear": 35}
