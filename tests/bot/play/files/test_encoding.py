"""A guess at a file's encoding is shown, or refused, by each kind of import."""

import pytest

from turnkeeper.play.files.maps import uploads as maps
from turnkeeper.play.files.random_tables import uploads as random_tables
from turnkeeper_rules.refusal import Refused

RESULT = "The innkeeper tells the travellers of the weather, and then of the ogre’s pet"
TABLES = {
    "a.txt": f"1. Rain\n2. {RESULT}",
    "a.csv": f'd2,Result\n1,Rain\n2,"{RESULT}"',
    "a.json": f'{{"results": [{{"range": [1, 2], "text": "{RESULT}"}}]}}',
}


@pytest.mark.parametrize("name", TABLES)
def test_a_random_table_shows_the_part_of_a_result_that_a_guess_affects(name):
    [found] = random_tables.read(name, TABLES[name].encode("cp1252"))
    assert found.table.rows[-1].text == RESULT
    assert "which gives “…weather, and then of the ogre’s pet”. To be sure" in found.remarks[-1]


def test_a_map_that_is_not_unicode_is_refused():
    with pytest.raises(Refused, match="save it as UTF-8"):
        maps.read("a.json", None, '{"title": "Forêt", "rects": []}'.encode("cp1252"))


def test_text_that_starts_like_a_picture_is_read_once_saved_as_the_refusal_says():
    text = "BMX tricks\n1. Hop\n2. Spin"
    with pytest.raises(Refused, match=r"looks like image/bmp.*UTF-8 with BOM"):
        random_tables.read("a.txt", text.encode())
    [found] = random_tables.read("a.txt", text.encode("utf-8-sig"))
    assert found.table.name == "BMX tricks"
