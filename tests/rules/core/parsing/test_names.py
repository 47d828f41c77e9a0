import pytest

from turnkeeper_rules.core.parsing.names import clean, fold, matches, numbered, pick
from turnkeeper_rules.refusal import Refused

NAMES = ["Éowyn", "Goblin", "Goblin King", "Gorm", "Straße"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("eowyn", "Éowyn"),
        ("  GOBLIN ", "Goblin"),
        ("goblin k", "Goblin King"),
        ("gor", "Gorm"),
        ("strasse", "Straße"),
    ],
)
def test_case_accents_and_unique_prefixes(typed, meant):
    assert pick(typed, NAMES, "creature") == meant


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("gob", "Goblin or Goblin King"),
        ("Grom", "Did you mean Gorm"),
        ("zzz", "Choose from"),
        ("", "no creature"),
    ],
)
def test_doubt_is_refused_with_suggestions(typed, says):
    with pytest.raises(Refused, match=says):
        pick(typed, NAMES, "creature")


def test_a_new_name_is_one_visible_line():
    assert clean(" Sir\n Bob\u202e\0 ") == "Sir Bob"
    assert clean("x" * 80) == "x" * 80


@pytest.mark.parametrize(
    ("typed", "because"),
    [
        ("", "is empty"),
        (" \u200b\u200d ", "is empty"),
        ("x" * 81, "81 characters"),
    ],
)
def test_empty_and_overlong_names_are_refused(typed, because):
    with pytest.raises(Refused, match=because):
        clean(typed)


@pytest.mark.parametrize(
    ("name", "count", "taken", "given"),
    [
        ("Goblin", 1, [], ["Goblin"]),
        ("Goblin", 2, [], ["Goblin 1", "Goblin 2"]),
        ("Goblin", 1, ["goblin"], ["Goblin 2"]),
        ("Goblin", 1, ["Goblin 1", "Goblin 7"], ["Goblin 8"]),
        ("Goblin 2", 1, ["Goblin 2"], ["Goblin 3"]),
        ("Goblin 5", 1, ["Goblin 2"], ["Goblin 5"]),
        ("Goblin", 1, ["Goblin King"], ["Goblin"]),
        ("Unit", 1, ["Unit 9999", "Unit 10000"], ["Unit 10001"]),
    ],
)
def test_numbering_never_repeats_a_name(name, count, taken, given):
    assert numbered(name, count, taken) == given


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("パン", "ハン"),
        ("パン", "バン"),
        ("かぎ", "かき"),
        ("सुमन", "समन"),
        ("Йота", "Иота"),
        ("Їжак", "Іжак"),
        ("ข้าว", "ขาว"),
        ("பல்", "பலா"),
    ],
)
def test_a_mark_that_the_script_needs_makes_another_name(one, other):
    assert matches(one, [one, other]) == [one]
    assert matches(other, [one, other]) == [other]


def test_the_start_of_a_name_includes_its_marks():
    assert matches("ハ", ["パン", "ハン"]) == ["ハン"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Zoë", "zoe"),
        ("Nguyễn", "nguyen"),
        ("İpek", "ipek"),
        ("Σοφία", "σοφια"),
        ("Пётр", "петр"),
        ("Ива\u0301н", "иван"),
        ("И\u0306ота", "йота"),
        ("ﾊﾟﾝ", "パン"),
        ("דָּוִד", "דוד"),
        ("أَحْمَد", "احمد"),
        ("⚔\ufe0f", "⚔"),
    ],
)
def test_accents_and_reading_aids_are_ignored(one, other):
    assert fold(one) == fold(other)
