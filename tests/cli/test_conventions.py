import pytest

CALIBRATE = ["calibrate", "photo.png", "-o", "out.toml"]
MISTAKES = [
    (["mesure"], "did you mean 'measure'?"),
    (["lab"], "drape, cantilever"),
    (["measure"], "IMAGE is required"),
    (["measure", "photo.png", "--scael", "1mm/px"], "did you mean '--scale'?"),
    (["measure", "photo.png", "--scale", "1.4"], 'did you mean "1.4 mm/px"?'),
    (["measure", "photo.png", "--specimen", "17x25cm"], "does not overhang"),
    (["measure", "photo.png", "--threads", "-1"], "--threads"),
    (["measure", "photo.png", "--seed", "x"], "--seed"),
    (["measure", "."], "no JPEG, HEIC"),
    (CALIBRATE, "missing weight"),
    ([*CALIBRATE, "--weight", "150"], 'did you mean "150 g/m2"?'),
    ([*CALIBRATE, "--weight", "150gsm", "--method", "genetics"], "did you mean 'genetic'?"),
    ([*CALIBRATE, "--weight", "150gsm", "--report", "no/r.html"], "no/r.html: cannot write"),
    (["lab", "drape", "fabric.toml", "--drops", "0"], "--drops"),
    (["lab", "drape", "fabric.toml", "--resolution", "0.05mm"], "vertices"),
    (["lab", "cantilever", "fabric.toml", "--length", "5"], 'did you mean "5 cm"?'),
    (["fabric", "show", "absent.toml"], "absent.toml: cannot read"),
    (["fabric", "show", "fabric.toml", "more.toml"], "more.toml"),
]


@pytest.mark.parametrize(("words", "cause"), MISTAKES)
def test_a_mistake_gets_its_cause_and_loses_nothing(muslin, examples, words, cause):
    (muslin.folder / "fabric.toml").write_text((examples / "poplin.toml").read_text())
    (muslin.folder / "out.toml").write_text("earlier work")
    assert cause in muslin.error(*words)
    assert cause in muslin.json(*words, status=2)["error"]
    assert (muslin.folder / "out.toml").read_text() == "earlier work"
    assert len(list(muslin.folder.iterdir())) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_fabric_show_reads_what_editors_write(muslin, examples, encoding, line_end):
    text = (examples / "poplin.toml").read_text().replace("uN*m", "µN·m").replace("m2", "m²")
    (muslin.folder / "fabric.toml").write_text(text, encoding=encoding, newline=line_end)
    flags = ["--encoding", encoding.replace("-", "")] if encoding == "latin-1" else []
    shown = muslin.json("fabric", "show", "fabric.toml", *flags)
    assert shown["weight"] == pytest.approx(0.15)
    bias = ((10e-6**0.5 + 4e-6**0.5) / 2) ** 2
    assert shown["bending"] == pytest.approx({"warp": 10e-6, "weft": 4e-6, "bias": bias})
    assert shown["warnings"] == []


def test_quiet_silences_messages_but_not_results(muslin, examples):
    words = ["measure", examples / "synthetic-photos", "--report", "report.html"]
    assert "Wrote report.html" in muslin.run(*words).stderr
    quiet = muslin.run(*words, "--quiet")
    assert quiet.stderr == ""
    assert "drop-6.png" in quiet.stdout


def test_writing_through_a_link_replaces_its_target(muslin, examples):
    (muslin.folder / "target.html").write_text("old")
    (muslin.folder / "link.html").symlink_to("target.html")
    muslin.run("measure", examples / "synthetic-photos", "--report", "link.html")
    assert (muslin.folder / "link.html").is_symlink()
    assert (muslin.folder / "target.html").read_text().startswith("<!doctype html>")
