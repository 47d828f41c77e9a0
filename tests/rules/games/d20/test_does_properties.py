"""Any `does` is refused or reads back as itself, and any that is accepted can be played."""

import random
from contextlib import suppress

import pytest

from tests.rules.games.d20.test_effects import PLAIN, sheet
from tests.support.mapped_table import MappedTable, floor
from turnkeeper_rules.core.combat import attacks, deeds, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map.squares import as_square
from turnkeeper_rules.core.model.state import FOES, PARTY
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused

DEEDS = (
    *("+5, 1d8+3 fire", "+5", "DC 14 dex, 9d6 cold, half", "DC 14 wis, stunned, save ends"),
    *("save, prone", "always hits, 40 force", "heals 2d4", "heals amount", "heals 5 temp"),
    *("gives blessed (+1d4 attacks, +2 AC)", "gives marked", "gives dead"),
    *("gives burning (1d6 fire)", "gives slow (no speed, no reactions)"),
    *("athletics against athletics, grappled", "stealth against passive perception"),
    *("ends prone", "escapes", "extra action", "extra dash", "Axe", "2 Axe", "when hit, halves"),
    *("when hitting, adds 2d8", "when failing a save, rerolls", "when a spell is cast, counters"),
    *("when taking damage, reduces by 3", "zone (rough), cube 10"),
    "zone (on casting or entering or starting a turn), emanation 10",
)
DETAILS = (
    *("bonus action", "reaction", "no action", "passive", "one attack", "2 legendary actions"),
    *("when hit", "when hitting", "when taking damage", "when its turn starts"),
    *("when its turn ends", "when a foe leaves reach", "when targeted", "when failing a save"),
    *("self", "up to 2 targets", "allies only", "foes only", "3 darts", "zone", "concentration"),
    *("level 2", "cantrip", "for 2 rounds", "for 200 hours", "until next turn"),
    *("until end of turn", "until end of its next turn", "once", "once per turn", "escape DC 12"),
    *("pushes 10", "if melee", "unless close", "reach 10", "range 30/60", "cone 15", "radius 10"),
    *("line 30", "magical", "2 per day", "recharge 5", "uses Slots", "half", "save ends", "also"),
    "also self",
)


def texts(count, joints=(", ",)):
    chance = random.Random(26)
    for _ in range(count):
        parts = chance.sample(DEEDS, chance.choice((1, 1, 2)))
        parts += chance.sample(DETAILS, chance.randint(0, 4))
        chance.shuffle(parts)
        yield "".join(chance.choice(joints) + part for part in parts).lstrip(", ")


def accepted(candidates):
    for text in candidates:
        with suppress(Refused):
            yield does.read(text)


def test_a_text_is_refused_or_reads_back_as_itself():
    lines = list(accepted(texts(3000, (", ",) * 8 + (" ", " + ", " or ", "; ", " (", ": "))))
    assert len(lines) > 500
    for line in lines:
        assert does.read(str(line)) == line, str(line)


@pytest.mark.parametrize("is_mapped", [False, True])
def test_an_accepted_line_can_be_played(is_mapped):
    played = 0
    for seed, line in enumerate(accepted(texts(250))):
        with suppress(Refused):
            played += play(fight(str(line), random.Random(seed), is_mapped), is_mapped)
    assert played > 50


def fight(text, chance, is_mapped):
    game = MappedTable(floor(6, 6), "d20", lambda sides: chance.randint(1, sides))
    game.table.controller = Controller.GM
    game.table.choose = lambda *questions: ["yes"] * len(questions)
    if not is_mapped:
        game.table.map = None
    own = sheet(Deed=text, Zap="DC 15 dex, 1d4 fire, cantrip")
    for name, at, side, stats in (
        ("Ada", "B2", PARTY, own),
        ("Bo", "B3", PARTY, PLAIN),
        ("Ogre", "C2", FOES, own),
    ):
        game.put(name, at, side, stats) if is_mapped else game.join(name, stats, side)
    game.start("Ada")
    return game


def play(game, is_mapped):
    """Use the action on everyone, and set off each moment. Return whether a use was accepted."""

    def tried(rule, *arguments):
        with suppress(Refused):
            game.do(rule, *arguments)
            game.told()
            return True
        return False

    def use(user, weapon, *targets, **how):
        named = [game[target] for target in targets]
        return tried(attacks.attack_group, game[user], named, Attack(weapon=weapon, **how))

    uses = [use("Ada", "Deed", *targets) for targets in (["Ogre"], [], ["Bo"], ["Ada", "Ogre"])]
    uses += use("Ogre", "Deed", "Ada"), use("Ada", "Deed", "Bo", amount=1)
    if is_mapped:
        use("Ada", "Deed", aim=as_square("D3"))
        with suppress(Refused):
            game.move("Ada", "A6")
    for weapon in ("Axe", "Zap"):
        use("Ogre", weapon, "Ada")
        tried(turns.hand_to, game["Ogre"])
    for _ in range(4):
        tried(deeds.move_on)
    assert list(RULESET.describe(game.table, game["Ada"]))
    return any(uses)


@pytest.mark.parametrize("limit", ["", ", 3 per long rest", ", uses Slots"])
@pytest.mark.parametrize(
    "names",
    [
        *("3 Darts", "2 Ray + Bolt", "Push 10", "Zone", "Zone (big)", "Self Destruct", "Reaction"),
        *("Legendary Bite", "Self + 3 Spell", "Escapes", "when cornered + bite", "2 If Hungry"),
        *("Gives Pain", "gives pain + bite", "Ends Life or Halves", "Extra Action"),
        "Gives Pain + 2 Zone (big)",
    ],
)
def test_a_stored_multiattack_may_list_names_that_look_like_clauses(names, limit):
    line = does.read(names + limit)
    assert line.routines
    assert (str(line), line.cost, line.trigger) == (names + limit, "action", None)


def test_a_stored_line_of_no_width_reads_back():
    assert str(does.read("save, line 60 by 0")) == "save, line 60 by 0"


def test_a_zone_cannot_alter_a_moment():
    with pytest.raises(Refused, match="A zone lasts"):
        does.read("when a spell is cast, zone, cube 10, counters")
