"""Gaining levels, and changing choices."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import fights
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20.characters import advancing, answering, building, classes
from turnkeeper_rules.games.d20.characters.choosing import names_in
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused


class Hero(ScriptedTable):
    def __init__(self, stats, **options):
        super().__init__(RULESET, lambda sides: 1, **options)
        self.create("Ada", stats)

    @property
    def stats(self):
        return self["Ada"].sheet.stats

    def level(self, in_class=None):
        self.do(advancing.gain_level, self["Ada"], in_class)
        self.openings = self.table.events[0].openings

    def pick(self, words, *names):
        [asked] = [opening for opening in self.openings if opening.choice.endswith(words)]
        key = answering.key_of(asked.choice)
        self.do(answering.fill, self["Ada"], key, asked.kept, asked.room, names)

    def swap(self, choice, old, new):
        self.do(answering.swap, self["Ada"], answering.key_of(choice), old, new)

    def scores(self):
        return {name: self.stats[name] for name in ABILITIES}


def changed(before, after):
    return {name: after[name] - before[name] for name in before if after[name] != before[name]}


@pytest.mark.parametrize(
    ("stats", "in_class", "because"),
    [
        ("fighter 1, xp 299", None, "299 XP, and the next level takes 300"),
        ("fighter 20, xp 999999", None, "is the highest"),
        ("fighter 1, xp 300", "wizard", "needs int 13"),
        ("fighter 1, rogue 1, xp 900", None, "In which class"),
        ("hp 5, ac 10, xp 900", None, "written by hand"),
    ],
)
def test_a_level_is_refused(stats, in_class, because):
    with pytest.raises(Refused, match=because):
        Hero(stats).level(in_class)


def test_nothing_changes_in_a_fight():
    hero = Hero("fighter 1, xp 300")
    hero.foe("Rat", "hp 1, ac 10")
    hero.do(fights.join, hero["Ada"])
    hero.begin()
    for change in (hero.level, lambda: hero.swap("Fighter: Skills", ["athletics"], ["history"])):
        with pytest.raises(Refused, match="is in a fight"):
            change()


@pytest.mark.parametrize("stats", ["fighter 3", "fighter 3, str 17, dex 12, con 15", "fighter 5"])
def test_an_improvement_can_be_picked_again_and_is_always_two_points(stats):
    hero = Hero(f"{stats}, xp 20000")
    before = hero.scores()
    hero.level()
    assert changed(before, hero.scores()) == {"str": 2}
    hero.pick("Improvement", "dex", "con")
    assert changed(before, hero.scores()) == {"dex": 1, "con": 1}
    hero.pick("Improvement", "Grappler")
    assert (hero.scores(), "Grappler" in hero.stats["features"]) == (before, True)
    hero.pick("Improvement", "wis")
    assert changed(before, hero.scores()) == {"wis": 2}
    assert "Grappler" not in names_in(hero.stats, "features")


def test_a_typed_score_stops_at_20_and_no_point_is_lost():
    hero = Hero("wizard 3, int 19, con 12, xp 2700")
    before, hp = hero.scores(), hero["Ada"].sheet.max_hp
    hero.level()
    assert changed(before, hero.scores()) == {"int": 1, "con": 1}
    with pytest.raises(Refused, match="stops at 20"):
        hero.pick("Improvement", "int")
    hero.pick("Improvement", "con")
    assert changed(before, hero.scores()) == {"con": 2}
    assert hero["Ada"].sheet.max_hp == hp + 4 + 1 + 4


def test_a_low_typed_score_can_rise_past_where_the_usual_one_would_stop():
    hero = Hero("fighter 3, str 10, xp 34000")
    before = hero.scores()
    for _ in range(5):
        hero.level()
    assert changed(before, hero.scores()) == {"str": 6}


def test_new_spells_replace_only_the_suggested_ones():
    hero = Hero("wizard 4, xp 6500")
    before = {*names_in(hero.stats, "spells")}
    hero.level()
    hero.pick(": Spells", "Sending", "Tongues")
    hero.pick(": Spells", "Tongues", "Nondetection")
    assert {*names_in(hero.stats, "spells")} == before | {"Tongues", "Nondetection"}


def test_defaults_are_swapped_one_for_one():
    hero = Hero("wizard 4")
    spells, scores = {*names_in(hero.stats, "spells")}, hero.scores()
    hero.swap("Wizard: Spells", ["Magic Missile"], ["illusory"])
    assert {*names_in(hero.stats, "spells")} ^ spells == {"Magic Missile", "Illusory Script"}
    hero.swap("Wizard: Spells", ["Illusory Script"], ["Magic Missile"])
    assert {*names_in(hero.stats, "spells")} == spells
    hero.swap("Wizard: Skills", ["arcana"], ["medicine"])
    assert hero.stats["proficient"] == "investigation, medicine"
    hero.swap("Wizard: Ability Score Improvement", ["int", "int"], ["dex"])
    assert changed(scores, hero.scores()) == {"int": -2, "dex": 2}
    with pytest.raises(Refused, match="one for each"):
        hero.swap("Wizard: Skills", ["medicine"], ["arcana", "history"])


@pytest.mark.parametrize("key", classes.every())
def test_levels_one_by_one_lose_no_spell_and_lead_to_the_numbers_of_typing_the_last(key):
    hero = Hero(f"{key} 1")
    hero.table.controller = Controller.GM
    for _ in range(7):
        spells = {*names_in(hero.stats, "spells")}
        hero.level()
        assert spells <= {*names_in(hero.stats, "spells")}
    typed = building.derive(RULESET.stats.parse(f"{key} 8")).stats
    unlike = {"improved": "", "spells": ""}
    assert {**hero.stats, "max_hp": hero["Ada"].sheet.hp, **unlike} == {**typed, **unlike}


def test_what_another_choice_holds_is_not_offered():
    hero = Hero("bard 1, half-elf")
    choices = building.derive(hero["Ada"].sheet.given).choices
    first, second = (picked for picked in choices if picked.choice.picks == "skills")
    with pytest.raises(Refused, match="option of"):
        hero.swap(first.name, first.names[:1], second.names[:1])
