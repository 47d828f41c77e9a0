"""Spreadsheets in every form that people save them in."""

import codecs
import csv
import io
import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnkeeper.play.files import dry_run, statblocks
from turnkeeper.play.files.tabular import grid, spreadsheet
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.refusal import Refused

DANCE, DUMMIES = RULESETS["dance"], RULESETS["dummies"]
HEADER = ["name", "kick_ass", "bad_ass", "smart_ass", "weapon"]
ROWS = [["Goblin", 3, 1, 0, "d3"], ["Zoë’s rat, the elder", 1, -6, 2, None]]
MONSTERS = {
    "Goblin": {"kick_ass": 3, "bad_ass": 1, "smart_ass": 0, "weapon": "d3"},
    "Zoë’s rat, the elder": {"kick_ass": 1, "bad_ass": -6, "smart_ass": 2},
}


def text(rows=(HEADER, *ROWS), separator=",", end="\n", **dialect):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end, **dialect).writerows(rows)
    return out.getvalue()


def workbook(*sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Level {number}")
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def headed(*header):
    return text([header, *ROWS])


def three_as(spelling, **how):
    return text([HEADER, ["Goblin", spelling, 1, 0, "d3"], ROWS[1]], **how)


def read(data, rules=DANCE):
    found = statblocks.read(rules, data.encode() if isinstance(data, str) else data)
    return {each.name: each.stats for each in found.blocks}, " ".join(found.remarks)


def refusal(data, rules=DANCE):
    with pytest.raises(Refused) as refused:
        read(data, rules)
    return str(refused.value)


FORMS = {
    "clean": text(),
    "semicolons": text(separator=";"),
    "tabs": text(separator="\t"),
    "Excel's separator line": "sep=;\n" + text(separator=";"),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "spaces after separators": text(separator=";").replace(";", " ; "),
    "trailing separators": text().replace("\n", ",,\n"),
    "trailing separators, but not on the header": text([HEADER]) + text(ROWS).replace("\n", ",\n"),
    "UTF-8 with a mark": text().encode("utf-8-sig"),
    "UTF-16, little end": codecs.BOM_UTF16_LE + text(separator="\t").encode("utf-16-le"),
    "UTF-16, big end": codecs.BOM_UTF16_BE + text().encode("utf-16-be"),
    "UTF-16, little end, no mark": text().encode("utf-16-le"),
    "UTF-16, big end, no mark": text().encode("utf-16-be"),
    "decomposed accents": text().replace("ë", "e\u0308"),
    "CRLF": text(end="\r\n"),
    "CR": text(end="\r"),
    "no last line end": text().rstrip(),
    "titles": headed("Name", "Kick Ass", "BAD ASS", "Smart-Ass", "Weapon"),
    "spacing": headed(" name ", "kickass", "bad  ass", "smart\u00a0ass", "weapon:"),
    "short forms": headed("Monster", "KA", "bad", "sa", "weapon"),
    "another order": text([row[::-1] for row in (HEADER, *ROWS)]),
    "a title": "My monsters, level 1; draft\n\n" + text(separator=";"),
    "a title like a heading": "Monster\n" + text(),
    "empty rows": text([[], HEADER, [""] * 5, ROWS[0], [], [" "], ROWS[1], []]),
    "an empty first column": text([["", *row] for row in (HEADER, *ROWS)]),
    "the header again": text([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "copied from a chat": f"```csv\n{text()}```\n",
    "a Markdown table": text([HEADER, ["---", *[":---:"] * 4], *ROWS], separator="|"),
    "Markdown's bold": text(separator="|").replace("Goblin", "**Goblin**"),
    "padded headings": headed("Name", "Kick Ass (KA)", "Bad score", "sa", "Weapon(s)"),
    "3.0": three_as("3.0"),
    "3,0": three_as("3,0", separator=";"),
    "3,0 in quotation marks": three_as("3,0"),
    "+3": three_as("+3"),
    "3.00E+00": three_as("3.00E+00"),
    "a real minus sign": text().replace("-6", "−6"),
    "xlsx": workbook([HEADER, *ROWS]),
    "xlsx with a title": workbook([["Monsters"], [], *([None, *r] for r in (HEADER, *ROWS))]),
    "xlsx with numbers as text": workbook([HEADER, ["Goblin", "+3", 1.0, "0,0", "D3"], ROWS[1]]),
    "xlsx with a cover sheet": workbook([["Read me"]], [HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_file_does(form):
    assert read(FORMS[form]) == (MONSTERS, "")


@pytest.mark.parametrize(
    ("saved_as", "names"),
    [
        ("cp1252", ["Kobold-Häuptling", "Riesenkröte", "Wächter"]),
        ("mac-roman", ["Kobold-Häuptling", "Riesenkröte", "Wächter"]),
        ("utf-16-le", ["Гоблин"]),
        ("utf-16-be", ["竜"]),
        ("cp1251", ["Крыса", "Скелет"]),
        ("cp1250", ["Wściekły niedźwiedź", "Żółw", "Pająk"]),
        ("cp1250", ["Kostlivec", "Vlčí žena", "Skřet"]),
        ("cp1250", ["Sárkány", "Erdő őre", "Bűvész", "Csontváz"]),
        ("cp1253", ["Λύκος", "Δράκος", "Σκελετός"]),
        ("cp932", ["ゴブリン", "スライム"]),
    ],
)
def test_a_short_file_is_read_in_its_own_encoding(saved_as, names):
    data = text([["name", "ka", "ba", "sa"], *([name, 1, 2, 3] for name in names)])
    found, _ = read(data.encode(saved_as))
    assert list(found) == names


@pytest.mark.parametrize(("saved_as", "name"), [("cp1252", "Hyène"), ("cp1251", "Крыса")])
def test_an_ambiguous_file_shows_the_names_that_the_guess_affects(saved_as, name):
    data = text([["name", "ka", "ba", "sa"], ["Rat", 1, 2, 3], [name, 1, 2, 3]])
    (_, as_read), remarks = read(data.encode(saved_as))
    assert f"a guess, which gives “{as_read}”. To be sure, save it as UTF-8" in remarks


def test_a_guessed_encoding_is_named():
    found, remarks = read(text(separator=";").encode("cp1252"))
    assert found == MONSTERS
    assert remarks.startswith(
        "That file was read as Windows-1252, a guess, which gives “Zoë’s rat, the elder”. "
        "To be sure, save it as UTF-8"
    )


def test_a_windows_file_whose_only_accent_comes_late():
    notes = [[f"Rat {number}", 1, 2, 3, "x" * 400] for number in range(900)]
    data = text([["name", "ka", "ba", "sa", "notes"], *notes, ["Hyène", 1, 2, 3, ""]])
    found, _ = read(data.encode("cp1252"))
    assert list(found)[-1] == "Hyène"


def test_commas_in_a_title_do_not_decide_the_separator():
    data = "Crypt, level 1\nby Ann, May\nname|ka|ba|sa|gear\nRat, giant|2|3|3|bow; 20 arrows\n"
    found, _ = read(data)
    assert list(found) == ["Rat, giant"]


def test_a_workbook_with_two_cells_far_apart_is_read_without_filling_the_gap():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["CQ1048576"] = "name", "x"
    book.save(out)
    [sheet] = spreadsheet.read(out.getvalue())
    assert [row.number for row in sheet.rows] == [1, 1_048_576]


@pytest.mark.parametrize(
    ("data", "remark"),
    [
        (text([[*HEADER, "Loot"], *ROWS]), "Unknown columns, left out: “Loot”."),
        (text([[*HEADER, ""], [*ROWS[0], "x"], ROWS[1]]), "Unknown columns, left out: F."),
        (text([HEADER, *ROWS, ["Total", 4, -5, 2]]), "Row 4 was taken for totals, and left out."),
        (workbook([HEADER, *ROWS], [HEADER, ROWS[0]]), "Sheets that were not read: “Level 2”."),
    ],
    ids=["column", "unnamed column", "totals", "sheet"],
)
def test_what_is_left_out_is_named(data, remark):
    assert read(data) == (MONSTERS, remark)


@pytest.mark.parametrize("nothing", ["", "None", "-"])
def test_no_gear_is_not_an_item(nothing):
    data = f"name,ka,ba,sa,gear\nPip,1,1,1,{nothing}".encode()
    [pip] = statblocks.read(DANCE, data, with_gear=True).blocks
    assert pip.gear == []


def test_a_column_is_a_skill_only_if_it_says_so():
    found, remarks = read("name,STR,level,Skill: Stealth,monstrous\nRat,6,2,3,TRUE", DUMMIES)
    assert found == {"Rat": {"strength": 6, "monstrous": 1, "stealth": 3}}
    assert "“level”" in remarks
    assert "skill stealth" in remarks


@pytest.mark.parametrize(
    "value", ["lots", "3.5", "1,000", "3.000", "101", "", "NaN", "1e99", "3 4"]
)
def test_a_bad_value_names_its_row_and_column(value):
    assert "Row 4, column “kick_ass”: kick_ass takes" in refusal("Title\n\n" + three_as(value))


FAULTS = {
    "Row 2, column “HP”: Rat can have at most 13 HP": "name,ka,ba,sa,HP\nRat,1,1,1,99",
    "Row 2, column “name”: The name is empty": "name,ka,ba,sa\n,1,1,1",
    "Row 3, column “name”: RAT is in row 2 too": "name,ka,ba,sa\nRat,1,1,1\nRAT,2,2,2",
    "Row 2 has more cells than the header": "name,ka,ba,sa\nRat,3,0,1,1",
    "Row 3 has more cells than the header": "name,ka,ba,sa,tough\nBat,1,1,1,\nRat,3,0,1,1,",
    "Row 2 opens a quotation mark": 'name,ka,ba,sa,notes\nRat,1,1,1,"big\nBat,1,1,1,',
    "Columns “ka” and “kick” both give kick_ass": "name,ka,kick,ba,sa\nRat,1,2,1,1",
    "a column for smart_ass. Unknown columns, left out: “smrt”": "name,ka,ba,smrt\nRat,1,1,1",
    "…and 2 more.": "name,ka,ba,sa\n" + "".join(f"Rat {n},x,y,1\n" for n in range(6)),
    "no header row": "Rat,1,1,1",
    "nothing under it": "name,ka,ba,sa\n",
    "Row 2, column “bad_ass”": workbook([HEADER, ["Rat", 1, date(2020, 1, 2), 1]]),
    "not “=1+1”": workbook([[*HEADER, "tough"], ["Rat", 1, 1, 1, None, "=1+1"]]),
    "not “#DIV/0!”": workbook([[*HEADER, "tough"], ["Rat", 1, 1, 1, None, "#DIV/0!"]]),
    "is not text": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81" + bytes(range(256)),
    "a guess. To be sure, save it as UTF-8": text().encode("utf-8-sig") + b"\xff",
    "workbook is damaged": workbook([HEADER, *ROWS])[:-40],
    "Save it as xlsx or CSV": b"\xd0\xcf\x11\xe0 an old .xls",
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_refusal_names_the_cause(words):
    assert words in refusal(FAULTS[words])


def test_limits_come_before_parsing(monkeypatch):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(spreadsheet.SPREADSHEET_BYTES + 1))

    monkeypatch.delattr(csv, "reader")
    monkeypatch.delattr(openpyxl, "load_workbook")
    assert "10 MiB" in refusal(b"x" * (spreadsheet.SPREADSHEET_BYTES + 1))
    assert "Unpacked, that workbook is larger than the 10 MiB" in refusal(bomb.getvalue())


@pytest.mark.parametrize("saved", [text, workbook])
def test_the_limit_counts_creatures_and_comes_before_any_is_tried(saved, monkeypatch):
    def file(count):
        rows = ([f"Rat {n}", 1, 1, 1, "Two\nlines"] for n in range(count))
        return saved([["My rats"], ["name", "ka", "ba", "sa", "notes"], *rows])

    assert len(read(file(grid.MOST_ROWS))[0]) == 2000
    monkeypatch.delattr(dry_run, "create")
    assert "2,000 rows" in refusal(file(grid.MOST_ROWS + 1))
    assert "2,000 rows" in refusal(file(grid.MOST_ROWS + 500))


def test_a_padded_heading_yields_to_a_plain_one_and_a_modifiers_is_no_stat():
    found, remarks = read("name,Weapons,weapon,STR (mod),DEX\nRat,2,knife,3,9", DUMMIES)
    assert found == {"Rat": {"dexterity": 9, "weapon": "knife"}}
    assert "“Weapons” and “STR (mod)”" in remarks


@pytest.mark.parametrize(
    "data",
    ["name\nRat", "Name,CR,HP\nRat,1,2", "name,str\nRat,\nBat,NA", "Name,HD,Morale\nRat,1,8"],
)
def test_a_file_without_this_games_stats_is_refused_with_the_columns(data):
    assert "none of this game's stats" in refusal(data, DUMMIES)
    assert "reads the columns name, strength, dexterity" in refusal(data, DUMMIES)
    assert "needs a column for kick_ass, bad_ass and smart_ass" in refusal(data)


def test_a_name_alone_is_remarked_on_and_survives_an_export():
    assert read("name,str\nUndead,\nGhoul,13", DUMMIES) == (
        {"Undead": {}, "Ghoul": {"strength": 13}},
        "A name with no stats was given this game's defaults: Undead.",
    )
    assert read(statblocks.write(DUMMIES, {"Mob": {}}), DUMMIES)[0] == {"Mob": {}}


def test_every_bad_cell_is_named_and_only_good_rows_are_remarked_on():
    with pytest.raises(statblocks.BadCells) as refused:
        read("name,ka,ba,sa,tough\n,x,y,1,NA\nBat,1,1,1,NA\nbat,1,1,z,\nElk,1,1,1,")
    assert [each.partition(":")[0] for each in refused.value.faults] == [
        "Row 2, column “name”",
        "Row 2, column “ka”",
        "Row 2, column “ba”",
        "Row 4, column “name”",
        "Row 4, column “sa”",
    ]
    good = refused.value.good
    assert [each.name for each in good.blocks] == ["Bat", "Elk"]
    assert good.remarks == ["A dash, “NA” or the like was read as an empty cell: Bat."]


NAMES = st.sampled_from(["=SUM(A1)", "'=1", "+1", "-x", "@a", "a;=b", "Total", "name", '"', "```"])
NAMES |= st.text(max_size=20).map(lambda text: clean(clean(f"{text}x")))


@given(st.lists(NAMES, min_size=1, max_size=4, unique_by=fold))
def test_an_export_has_no_formulas_and_imports_back_unchanged(names):
    monsters = {name: {"strength": 8, "lock picking": n + 1} for n, name in enumerate(names)}
    data = statblocks.write(DUMMIES, monsters)

    assert data.startswith(codecs.BOM_UTF8)
    for separator in ",;":
        rows = csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator)
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    assert read(data, DUMMIES) == (monsters, "")


def test_an_export_of_long_stat_blocks_is_read_back():
    rules = RULESETS["d20"]
    stats = rules.stats.parse(f"hp 9, ac 12; note Lore: {'Очень старый дракон. ' * 130}")
    [(_, data)] = statblocks.write_in_parts(rules, {f"Wyrm {n}": stats for n in range(450)}, 2**30)
    blocks = statblocks.read(rules, data).blocks
    assert (len(data) > 2 * 2**20, len(blocks), blocks[-1].stats) == (True, 450, stats)
