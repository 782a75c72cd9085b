import json
import zipfile

import jsonschema
import openpyxl
import pytest

from validate.lab import fab_misses

ROWS = """Name,Weight (g/m2),KES B warp (gf*cm2/cm),KES B weft (gf*cm2/cm),EM (%),G (gf/cm/deg)
Poplin,120,0.05,0.02,4.5,0.6
"""

LAYOUTS = {
    "rows": ROWS,
    "capitals": ROWS.upper().replace("POPLIN", "Poplin"),
    "european": "Prüfbericht KES-F;;;;;\nDatum;2024;;;;\n\n"
    "Probe;Masse W [mg/cm²];B-1 [cN·cm²/cm];B-2 [cN·cm²/cm];EMT [%];G [N/m/°]\n"
    "Poplin;12;0,049033;0,019613;4,5;0,5884\n",
    "merged": "Fabric,W,B,,EM,G\n,,warp,weft,mean,mean\n"
    ",g/m2,\u00d710⁻⁴ N·m²/m,\u00d710⁻⁴ N·m²/m,%,gf/(cm·deg)\n"
    "Poplin,120,0.049033,0.019613,4.5 ± 0.2,0.6\n",
    "columns": "symbol\tunit\tdirection\tPoplin\nW\tgsm\t\t120\nB\tgf.cm2/cm\twarp\t0.05\n"
    "B\tgf.cm2/cm\tweft\t0.02\nEM\t%\t\t4.5\nG\tg/cm.deg\t\t0.6\n2HB\tgf.cm/cm\t\tn/a\n",
    "two lines": "Sample,Direction,Mass (g/m2),Bending rigidity (gf cm2/cm),EM (%),G (gf/cm deg)\n"
    "Poplin,warp,120,0.05,4.5,0.5\n,weft,,0.02,4.5,0.7\n",
}


def check_poplin(muslin, path):
    shown = muslin.json("fabric", "show", path)
    assert (shown["name"], shown["weight"]) == ("Poplin", pytest.approx(0.12))
    assert shown["kes"]["B"] == pytest.approx({"warp": 0.05, "weft": 0.02}, rel=1e-4)
    assert shown["stretch"] == pytest.approx(
        {"warp": 10896, "weft": 10896, "shear": 33.71}, rel=1e-3
    )


@pytest.fixture
def table(muslin):
    def write(text, encoding="utf-8"):
        (muslin.folder / "t.csv").write_text(text, encoding)
        return "t.csv"

    return write


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_fabric(muslin, table, layout):
    encoding = "cp1252" if layout == "european" else "utf-8-sig"
    file = table(LAYOUTS[layout], encoding)
    result = muslin.json("fabric", "import", file, "--encoding", "cp1252", "-o", "f.toml")
    assert result["warnings"] == []
    check_poplin(muslin, "f.toml")


def test_a_workbook_with_percent_cells_and_a_sheet_for_each_instrument(muslin):
    book = openpyxl.Workbook()
    book.active.append(["Notes & <remarks>"])
    kes = book.create_sheet("one")
    kes.append(ROWS.splitlines()[0].split(","))
    kes.append(["Poplin", 120, 0.05, 0.02, 0.045, 0.6])
    kes["E2"].number_format = "0.0%"
    fast = book.create_sheet("two")
    for row in (["Name", "FAST B (µN·m)", "E100 (%)"], ["Poplin", 9, 2]):
        fast.append(row)
    book.save(muslin.folder / "t.xlsx")
    muslin.run("fabric", "import", "t.xlsx", "-o", "out")
    check_poplin(muslin, "out/Poplin.toml")
    assert muslin.json("fabric", "show", "out/Poplin.toml")["fast"]["B"] == pytest.approx(9)

    whole = (muslin.folder / "t.xlsx").read_bytes()
    (muslin.folder / "cut.xlsx").write_bytes(whole[: len(whole) // 2])
    assert "cut.xlsx: the archive is damaged" in muslin.error(
        "fabric", "import", "cut.xlsx", "-o", "x"
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Weight (g/m2)", "Weight", "t.csv:1:2: 'Weight': it has no unit"),
        ("G (gf/cm/deg)", "G (N/m)", "t.csv:1:6: 'G (N/m)': 'N m' is not a known unit"),
        ("0.02", "0.o2", "t.csv:2:4: '0.o2' is not a number"),
        ("120", "12000", "t.csv:2:2: weight: 12000 g/m2 is implausible"),
        ("120", "", "'Poplin' has no weight"),
        (ROWS, "name,W (gsm),B (uNm)\na,100,5\n", "B could be KES's or FAST's"),
        (ROWS, "strain,force (N/m)\n0,0\n1,5\n2,20\n", "t.csv:1:1: 'strain': it has no unit"),
        (
            ROWS,
            "name,direction,EM (%),W (gsm)\na,0,4,99\na,90,9,99\n",
            "t.csv:2:2: '0' is not a known",
        ),
        (ROWS, "x,y\n1,2\n", "t.csv: found no table"),
    ],
)
def test_doubt_is_refused_and_nothing_is_written(muslin, table, old, new, message):
    assert message in muslin.error("fabric", "import", table(ROWS.replace(old, new)), "-o", "out")
    assert not (muslin.folder / "out").exists()


def test_a_name_cannot_leave_the_folder_or_take_anothers_file(muslin, table):
    rows = ROWS + "".join(f"{name},99,0.1,0.1,3,1\n" for name in ("../../up", "poplin", "..."))
    muslin.run("fabric", "import", table(rows), "-o", "out")
    names = {path.name for path in (muslin.folder / "out").iterdir()}
    assert names == {"Poplin.toml", "up.toml", "poplin-2.toml", "fabric.toml"}
    assert "need a folder" in muslin.error("fabric", "import", "t.csv", "-o", "f.toml")
    muslin.run("fabric", "import", "t.csv", "--only", "Poplin", "-o", "f.toml")
    check_poplin(muslin, "f.toml")


def test_curves_are_added_to_a_fabric(muslin, table):
    curves = "Extension (%),Warp load (gf/cm),Weft load (N/cm)\n0,0,0\n2,100,0.2\n4,500,0.6\n"
    muslin.run("fabric", "import", table(curves), "--from", "thin-wool", "-o", "f.toml")
    shown = muslin.json("fabric", "show", "f.toml")
    assert (shown["stretch"]["warp"], shown["stretch"]["weft"]) == pytest.approx((12258.3, 1500))
    assert shown["bending"] == pytest.approx(muslin.json("fabric", "show", "thin-wool")["bending"])


def test_the_published_tables_import_and_only_the_misprints_are_flagged(muslin, data):
    result = muslin.json("fabric", "import", data / "lab/petrak2021.csv", "-o", "nine")
    assert len(result["fabrics"]) == 9
    unused, *misprints = result["warnings"]
    assert unused.endswith(
        "'composition', 'weave', 'ends_per_cm', 'picks_per_cm', 'drape_coefficient'"
    )
    assert [text.split(": ")[1][:18] for text in misprints] == [
        "kes.B.weft of 'F6'",
        "kes.B.weft of 'F7'",
    ]
    result = muslin.json("fabric", "import", data / "lab/kes_16_values.csv", "-o", "four")
    assert (len(result["fabrics"]), result["warnings"]) == (4, [])


def test_u3m_carries_a_whole_fabric_unless_another_program_changed_it(muslin):
    muslin.run("fabric", "export", "denim", "-o", "d.u3m")
    with zipfile.ZipFile(muslin.folder / "d.u3ma", "w") as archive:
        for name in ("d.u3m", "d-physics.json"):
            archive.write(muslin.folder / name, f"inner/{name}")
    for name in ("d.u3m", "d.u3ma"):
        muslin.run("fabric", "import", name, "-o", "f.toml")
        assert muslin.json("fabric", "show", "f.toml") == muslin.json("fabric", "show", "denim")

    physics = json.loads((muslin.folder / "d-physics.json").read_text())
    physics["custom"]["browzwear"]["bend"]["length"] = 500
    (muslin.folder / "d-physics.json").write_text(json.dumps(physics))
    muslin.run("fabric", "import", "d.u3m", "-o", "f.toml")
    assert muslin.json("fabric", "show", "f.toml")["bending"]["warp"] == pytest.approx(5e-5)


def test_exported_physics_meet_the_schema(muslin, data):
    muslin.run("fabric", "export", "chiffon", "-o", "p.json")
    schema = json.loads((data / "lab/u3m/physics_schema.json").read_text())
    jsonschema.validate(json.loads((muslin.folder / "p.json").read_text()), schema)


def test_a_fab_record_gives_its_curves_and_its_loops_give_a_rigidity(muslin, data):
    source = data / "lab/u3m/physics_example2.json"
    record = json.loads(source.read_text())
    record["custom"] = None
    (muslin.folder / "raw.json").write_text(json.dumps(record))
    muslin.run("fabric", "import", "raw.json", "-o", "f.toml")
    bending = muslin.json("fabric", "show", "f.toml")["bending"]
    assert (bending["warp"], bending["weft"]) == pytest.approx((4.34e-6, 5.28e-6), rel=0.2)
    for direction, key in (("warp", "L"), ("bias", "B")):
        test = record["raw_data"][key]["S2"]
        assert fab_misses(muslin.folder / "f.toml", direction, test)[0] < 0.1

    record["raw_data"]["L"]["S2"]["samplesTree"][0].pop()
    (muslin.folder / "raw.json").write_text(json.dumps(record))
    error = muslin.error("fabric", "import", "raw.json", "-o", "f.toml")
    assert "raw.json: raw_data.L.S2.samplesTree[0]: expected pairs" in error
