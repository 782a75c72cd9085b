"""Tables as labs keep them: with titles, replicates, summaries and columns of their own."""

import datetime
import math

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HEAD = "Fabric,Weight (g/m2),KES B (gf.cm2/cm)\n"
TWO = HEAD + "poplin,150,0.05\nvoile,70,0.02\n"
BY_THREAD = "Symbol,Unit,Warp,Weft\nB,gf.cm2/cm,0.06,0.03\nEM,%,4,9\n"


@pytest.fixture
def imported(muslin):
    """Of a file or a text: the fabrics as they are shown, by name, and the warnings as one text."""

    def run(source):
        if "\n" in source:
            (muslin.folder / "t.csv").write_text(source)
        result = muslin.json("fabric", "import", "t.csv" if "\n" in source else source, "-o", "out")
        shown = [muslin.json("fabric", "show", own["file"]) for own in result["fabrics"]]
        assert len({own["name"] for own in shown}) == len(shown)
        return {own["name"]: own for own in shown}, "\n".join(result["warnings"])

    return run


def test_a_report_with_a_title_block_is_one_fabric(case, imported):
    case("kes-title")
    fabrics, warnings = imported("kes.csv")
    assert (list(fabrics), warnings) == (["Poplin 40s"], "")
    assert fabrics["Poplin 40s"]["weight"] == pytest.approx(0.121)
    assert fabrics["Poplin 40s"]["kes"]["B"] == pytest.approx({"warp": 0.062, "weft": 0.031})


@pytest.mark.parametrize(
    "title",
    [
        "Sample:,Poplin,Weight:,121 g/m2\n",
        "Report\nFabric: Poplin\nWeight (g/m2):,121\nTemperature (°C):,20,RH (%):,65\n\n",
        "Client,North mill,Date,04.03.2026\nArticle,Poplin\nWeight,121,gsm\n,,,\n",
        "Operator:,,Sample ID:,Poplin\nMASS (G/M2):,121,Lot:,7\n",
    ],
)
@pytest.mark.parametrize(
    "table", [BY_THREAD, "Direction,B (gf.cm2/cm),EM (%)\nwarp,0.06,4\nweft,0.03,9\n"]
)
def test_labels_above_a_table_give_its_name_and_weight(imported, title, table):
    fabrics, _ = imported(title + table)
    assert list(fabrics) == ["Poplin"]
    assert fabrics["Poplin"]["weight"] == pytest.approx(0.121)
    assert fabrics["Poplin"]["kes"]["EM"] == pytest.approx({"warp": 4, "weft": 9})


def test_a_title_block_leaves_the_names_of_several_fabrics(imported):
    fabrics, _ = imported("Client:,North mill,Date:,2026-03-04\nSample:,Spring range\n" + TWO)
    assert list(fabrics) == ["poplin", "voile"]


REPLICATES = {
    "rows": "Fabric,Weight (g/m2),KES B warp (gf.cm2/cm)\nP,121,0.05\nP,121,0.06\nP,121,0.07\n",
    "merged": "Fabric,Specimen,Weight (g/m2),KES B warp (gf.cm2/cm)\nP,1,121,0.05\n,2,,0.06\n"
    ",3,,0.07\n,Mean,121,0.06\n,SD,,0.01\n,CV,,16.7\n",
    "specimen first": "Specimen,Fabric,Operator,Weight (g/m2),KES B warp (gf.cm2/cm)\n"
    "1,P,AB,120,0.05\n2,P,CD,121,0.06\n3,P,AB,122,0.07\n",
    "columns": "Fabric,Weight (g/m2),"
    + ",".join(f"KES B warp {label} (gf.cm2/cm)" for label in (1, 2, 3, "mean"))
    + "\nP,121,0.05,0.06,0.07,0.06\n",
    "titled": "Sample:,P\nWeight:,121 gsm\nNo.,B warp (gf.cm2/cm),EM (%)\n1,0.05,4\n2,0.06,4\n"
    "3,0.07,4\nAverage,0.06,4\nStd. dev.,0.01,0\n",
    "turned": "Sample:,P\nSymbol,Unit,Warp 1,Warp 2,Warp 3,Warp mean\nW,gsm,121,,,\n"
    "B,gf.cm2/cm,0.05,0.06,0.07,0.06\n",
}


@pytest.mark.parametrize("layout", REPLICATES)
def test_replicates_give_their_mean_and_their_scatter(imported, layout):
    fabrics, _ = imported(REPLICATES[layout])
    assert list(fabrics) == ["P"]
    assert fabrics["P"]["weight"] == pytest.approx(0.121)
    assert fabrics["P"]["kes"]["B"]["warp"] == pytest.approx(0.06)
    assert fabrics["P"]["scatter"]["kes"]["B"] == {"warp": pytest.approx(0.01)}


def test_replicates_of_each_thread(case, imported):
    case("kes-title")
    shown = imported("replicates.csv")[0]["Poplin"]
    assert shown["kes"]["EM"] == pytest.approx({"warp": 4.2, "weft": 9.8})
    assert shown["scatter"]["kes"]["EM"] == pytest.approx({"warp": 0.2, "weft": 0.3})


def test_rows_that_a_word_tells_apart_are_no_replicates(muslin):
    (muslin.folder / "t.csv").write_text(
        "Fabric,Finish,Weight (g/m2),KES B (gf.cm2/cm)\nP,raw,150,0.09\nP,washed,150,0.03\n"
    )
    assert len(muslin.json("fabric", "import", "t.csv", "-o", "out")["fabrics"]) == 2


@pytest.mark.parametrize(
    "rows",
    [
        "TOTAL:,220,0.07",
        "Grand total,220,0.07",
        "Average (n=2),110,0.035\nStd. Dev.,57,0.02\nCV (%),52,60",
        "Min,70,0.02\nMax,150,0.05",
        "voile mean,70,0.02\nMedian,110,0.035",
    ],
)
def test_a_summary_is_no_fabric(imported, rows):
    fabrics, _ = imported(TWO + rows)
    assert {name: own["kes"]["B"] for name, own in fabrics.items()} == pytest.approx(
        {"poplin": 0.05, "voile": 0.02}
    )


def test_a_total_is_left_out_but_names_like_one_are_kept(case, imported):
    case("kes-total")
    assert list(imported("kes.csv")[0]) == ["poplin", "voile"]
    names = ["Air Max", "Total Eclipse", "CV", "CD 12", "SD-2", "Variation 1", "Twill 2-1", "7"]
    assert list(imported(HEAD + "".join(f"{name},150,0.05\n" for name in names))[0]) == names


def test_each_column_that_is_not_used_is_listed(imported):
    _, warnings = imported(
        "Fabric,Colour,Weight (g/m2),KES B (gf.cm2/cm),B SD,EM bias (%),Temperature (°C),\n"
        "poplin,red,150,0.05,0.01,20,21,x\n"
    )
    assert "not used: 'Colour', 'B SD', 'EM bias (%)', 'Temperature (°C)', column 8" in warnings
    _, warnings = imported(
        "Weight:,150 gsm\nTime (s),Extension (%),Warp load (gf/cm)\n0,0,0\n1,2,100\n2,4,500\n"
    )
    assert "1 column is not used: 'Time (s)'" in warnings


def test_a_strip_on_the_bias_droops_as_it_was_measured(muslin, case, imported):
    case("columns-dropped")
    rows = "Fabric,Direction,Weight (g/m2),Bending length (cm)\nPoplin,warp,121,2.2\n,weft,,1.7\n"
    for source, length in (("bias.csv", "3.2cm"), (rows + ",bias,,2\n", "4cm")):
        assert "not used" not in imported(source)[1]
        words = ("lab", "cantilever", "out/Poplin.toml", "--direction=bias", "--length", length)
        tip = muslin.json(*words)
        assert math.degrees(math.atan2(tip["drop"], tip["reach"])) == pytest.approx(41.5, abs=0.2)
    assert "as no sheet" in imported(rows + ",bias,,0.5\n")[1]


def test_youngs_modulus_gives_stretch_and_shear(case, imported):
    case("columns-dropped")
    stretch = imported("leather.csv")[0]["nappa"]["stretch"]
    assert stretch == pytest.approx({"warp": 25200, "weft": 25200, "shear": 9000})
    film = "name,weight (g/m2),thickness (um),Young's modulus (GPa),Poisson's ratio\n"
    shown = imported(film + "film,70,50,4,0.25")[0]["film"]
    held = 4e9 * 50e-6 / (1 - 0.25**2)
    assert shown["stretch"] == pytest.approx({"warp": held, "weft": held, "shear": 8e4})
    assert shown["bending"]["warp"] == pytest.approx(held * 50e-6**2 / 12)
    thin = HEAD.strip() + ",Elastic modulus (MPa)\npoplin,150,0.05,21\n"
    assert "has no thickness, so its Young's modulus is not used" in imported(thin)[1]


def test_a_blank_formula_is_an_empty_cell(case, imported):
    case("xlsx-blank-formula")
    fabrics, _ = imported("kes.xlsx")
    assert ["kes.G" in own["estimates"] for own in fabrics.values()] == [False, True]


def test_numbers_as_names_are_as_the_sheet_shows_them(case, imported):
    case("xlsx-names")
    assert list(imported("kes.xlsx")[0]) == ["1.1", "007"]


@pytest.mark.parametrize("from_1904", [False, True])
def test_hidden_sheets_are_passed_over_and_dates_are_no_numbers(muslin, imported, from_1904):
    book = openpyxl.Workbook()
    if from_1904:
        book.epoch = CALENDAR_MAC_1904
    old, shown = book.active, book.create_sheet("now")
    for sheet, name in ((old, "stale"), (shown, datetime.date(2026, 3, 9))):
        sheet.append(HEAD.strip().split(","))
        sheet.append([name, 150, 0.054])
    shown.append([1.1, 150, 0.054])
    shown["A3"].number_format = shown["C3"].number_format = "0.00"
    old.sheet_state, book.active = "hidden", 1
    book.save(muslin.folder / "t.xlsx")
    fabrics, warnings = imported("t.xlsx")
    assert list(fabrics) == ["2026-03-09", "1.10"]
    assert fabrics["1.10"]["kes"]["B"] == pytest.approx(0.054)
    assert "t.xlsx[Sheet]: this sheet is hidden" in warnings
    shown["C2"] = datetime.date(2026, 2, 1)
    book.save(muslin.folder / "t.xlsx")
    message = muslin.error("fabric", "import", "t.xlsx", "-o", "out")
    assert "t.xlsx[now]:2:3: the cell became a date, 2026-02-01" in message


def test_the_first_fabric_may_have_one_value_alone(muslin):
    (muslin.folder / "t.csv").write_text(
        "Fabric,Weight (g/m2),KES B (gf.cm2/cm),EM (%)\nfirst,,0.05,\nsecond,70,0.02,4\n"
    )
    made = muslin.json("fabric", "import", "t.csv", "--weight=150gsm", "-o", "out")["fabrics"]
    assert [own["name"] for own in made] == ["first", "second"]
