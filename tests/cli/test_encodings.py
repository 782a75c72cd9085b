"""Text is UTF-8 unless a byte-order mark or --encoding says otherwise."""

import pytest
from conftest import ROOT

TABLE = "name,weight (g/m2),EM (%)\nplain,120,4\n{},150,5\n"
NAMES = {
    "cp1252": "Œil-de-perdrix \u2013 12 € \u2018léger\u2019",
    "shift_jis": "平織り",
    "cp1251": "Поплин",
    "gbk": "府绸",
}
IMPORT = ("fabric", "import", "t.csv", "-o", "out")


@pytest.mark.parametrize("encoding", NAMES)
def test_another_encoding_is_refused_with_its_line_until_it_is_named(muslin, encoding):
    (muslin.folder / "t.csv").write_text(TABLE.format(NAMES[encoding]), encoding)
    message = muslin.error(*IMPORT)
    assert all(part in message for part in ("t.csv:3:", "not UTF-8", "--encoding"))
    assert not (muslin.folder / "out").exists()
    assert muslin.json(*IMPORT, "--encoding", encoding)["fabrics"][1]["name"] == NAMES[encoding]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_flag_leaves_utf8_and_marked_files_alone(muslin, encoding):
    (muslin.folder / "t.csv").write_text(TABLE.format("Köper"), encoding)
    assert muslin.json(*IMPORT, "--encoding", "cp1252")["fabrics"][1]["name"] == "Köper"


def test_utf16_without_a_mark_needs_the_flag(muslin):
    (muslin.folder / "t.csv").write_text(TABLE.format("Köper"), "utf-16-le")
    assert "t.csv:1: not a text file" in muslin.error(*IMPORT)
    assert muslin.json(*IMPORT, "--encoding", "utf-16le")["fabrics"][1]["name"] == "Köper"
    assert "--encoding: unknown encoding 'klingon'" in muslin.error(*IMPORT, "--encoding=klingon")


def test_stray_bytes_in_comments_and_notes_stop_nothing(released):
    stray = b"Gr\xf6\xdfe \x81\xff\x00"
    wif = (ROOT / "tests/fuzz/seeds/draft/twill.wif").read_bytes()
    (released.folder / "twill.wif").write_bytes(wif)
    words = ("weave", "patch.obj", "--units=cm", "--draft=twill.wif", "--look=own.toml", "-o")
    (released.folder / "own.toml").write_text("format = 1")
    released.run(*words, "clean.hair")
    (released.folder / "twill.wif").write_bytes(wif + b"\n[NOTES]\n1=" + stray + b"\n; " + stray)
    for name in ("patch.obj", "own.toml"):
        path = released.folder / name
        path.write_bytes(b"# " + stray + b"\n" + path.read_bytes().rstrip() + b" # " + stray)
    released.run(*words, "stray.hair")
    assert (released.folder / "stray.hair").read_bytes() == (
        released.folder / "clean.hair"
    ).read_bytes()


def test_a_name_in_an_obj_is_never_garbled(case):
    muslin = case("obj-hash-names")
    path = muslin.folder / "cloth.obj"
    path.write_text(path.read_text().replace("Material_#25", "Köper"), "cp1252")
    words = ("simulate", "plain.toml", "-o", "out")
    assert "cloth.obj:6: 'usemtl K" in muslin.error(*words)
    muslin.run(*words, "--encoding", "cp1252")
    assert "usemtl Köper" in (muslin.folder / "out/cloth_0001.obj").read_text()


def test_a_batch_passes_the_encoding_to_its_jobs(released):
    fabric = (released.folder / "linear.toml").read_text().replace('"linear"', '"Köper"')
    (released.folder / "Köper.toml").write_text(fabric, "cp1252")
    (released.folder / "m.csv").write_text(
        "name,fabric,command\nä,Köper.toml,fabric show", "cp1252"
    )
    words = ("batch", "m.csv", "-o", "out", "--encoding", "cp1252")
    assert [released.json(*words)["kept"] for _ in range(2)] == [0, 1]
    assert "ä,done" in (released.folder / "out/results.csv").read_text()


def test_a_sequence_beyond_unicode_is_not_utf8(muslin):
    (muslin.folder / "t.csv").write_bytes(TABLE.encode().replace(b"{}", b"\xf4\x90\x80\x80"))
    assert "t.csv:3:" in muslin.error(*IMPORT)
