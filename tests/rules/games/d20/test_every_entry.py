"""Every spell and feature of the compendium can be read, worded, used and weighed."""

import re
from contextlib import suppress
from random import Random

import pytest

from tests.support.mapped_table import MappedTable, floor
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, turns
from turnkeeper_rules.core.interface.tactics import Circumstances
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map.squares import as_square
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import FOES, PARTY
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20.actions import does, library, offering
from turnkeeper_rules.games.d20.combat.tactics import D20Tactics
from turnkeeper_rules.games.d20.compendium import entries, known, numbers
from turnkeeper_rules.games.d20.options import EDITIONS, edition_for
from turnkeeper_rules.refusal import Refused

CASTER = "hp 50, max_hp 99, ac 12, int 18, level 17, slots 1/1/1/1/1/1/1/1/1"
OTHER = "hp 60, max_hp 99, ac 10; action Club: +4, 1d4 bludgeoning"
OLDER = {kind: entries.every(kind, "") for kind in entries.KINDS}
ENTRIES = [
    (style, kind, entry)
    for style in ("5e", *EDITIONS)
    for kind in entries.KINDS
    for name, entry in entries.every(kind, edition_for(style)).items()
    if style == "5e" or name not in OLDER[kind] or entry.does != OLDER[kind][name].does
]
NEEDS_MORE = {
    "Spare the Dying": "is not dying",
    **dict.fromkeys(("Revivify", "Raise Dead", "Reincarnate"), "is alive"),
    **dict.fromkeys(("Resurrection", "True Resurrection"), "is alive"),
    **dict.fromkeys(("Arcane Recovery", "Natural Recovery", "Archdruid"), "has spent no slot"),
    **dict.fromkeys(("Eldritch Master", "Hurl Through Hell", "Magical Cunning"), "Pact Slots 5"),
    **dict.fromkeys(("Dragon Wings", "Font of Inspiration"), "nothing changes"),
    **dict.fromkeys(("Sorcerous Restoration", "Wild Resurgence"), "so no"),
    **dict.fromkeys(("Martial Arts", "Flurry of Blows"), "if it has attacked"),
    **dict.fromkeys(("Open Hand Technique", "Horde Breaker"), "if it has attacked"),
    **dict.fromkeys(("Intimidating Presence", "Quivering Palm"), "if target bears its"),
    "Frenzy": "if it bears raging",
    "Grappler": "grappled by it",
    "Lay on Hands": "Say how much",
    "Volley": "no ranged attack",
    "Font of Magic": "so no",
    "Create Undead": "needs a higher slot",
}
"""The entries that a plain fight refuses, each with words of the reason."""
NEEDS_MORE_IN_2024 = {
    **dict.fromkeys(("Brutal Strike", "Improved Brutal Strike"), "if it bears reckless"),
    **dict.fromkeys(("Holy Nimbus", "Intimidating Presence"), "nothing changes"),
    "Open Hand Technique": "no unarmed attack",
    "Superior Hunter's Prey": "if it bears hunting",
}

every_entry = pytest.mark.parametrize(
    ("style", "kind", "entry"), ENTRIES, ids=[f"{s} {kind} {e.name}" for s, kind, e in ENTRIES]
)


def levels(entry):
    scales = entry.level and any(map(numbers.scales_with_slot, entry.does.values()))
    return sorted({entry.level, 9}) if scales else [entry.level]


def with_what_it_needs(style, entry):
    """List an entry, and the features that have the counters or the attacks that it names."""
    text = " ".join(entry.does.values()) if entry.kind == "feature" else ""
    others = entries.every("feature", edition_for(style)).values() if text else ()
    needed = (
        other.name
        for other in others
        if any(name in text for name in (*other.counters, f"2 {other.name}", f"3 {other.name}"))
    )
    return dict.fromkeys((entry.name, *needed))


def table_for(style, kind, entry, *, on_map, in_fight=True):
    random = Random(entry.name)
    die = lambda sides: random.randint(1, sides)  # noqa: E731
    game = MappedTable(floor(9, 9), "d20", die) if on_map else ScriptedTable(RULESETS["d20"], die)
    game.table.options = {"style": style}
    game.table.controller = Controller.GM
    ada = f"{CASTER}; {kind}s {', '.join(with_what_it_needs(style, entry))}"
    for name, at, side in (("Ada", "D4", PARTY), ("Bo", "C4", PARTY), ("Ogre", "E4", FOES)):
        stats = ada if name == "Ada" else OTHER
        game.put(name, at, side, stats) if on_map else game.join(name, stats, side)
    if in_fight:
        game.begin()
        game.do(turns.hand_to, game["Ada"])
    return game


def use(game, name, action):
    target = "Ada" if action.on_self else "Ogre" if offering.is_for_foes(action) else "Bo"
    how, ada = Attack(weapon=name), game["Ada"]
    if game.table.map and "teleports" in library.of(ada).texts[library.base_name(name)]:
        how = Attack(weapon=name, aim=as_square("D6"))
    if game.table.rules.takes_group(ada, how):
        game.do(attacks.attack_group, ada, [game[target]], how)
    else:
        game.do(attacks.attack_once, ada, game[target], how)
    assert game.told()
    assert game.told(PLAYERS)


@every_entry
def test_an_entry_reads_back_as_it_is_worded(style, kind, entry):
    assert entry.does or entry.note or entry.counters or entry.stats
    for name in entry.does:
        for level in levels(entry):
            line = does.read(known.text_of(known.Known(entry), name, {"level": 17}, level))
            assert does.read(str(line)) == line
            assert kind == "feature" or line.level == level


@every_entry
def test_an_entry_can_be_used_and_the_fight_goes_on(style, kind, entry):
    ways = [(n, level, m) for n in entry.does for level in levels(entry) for m in (False, True)]
    for name, level, on_map in ways:
        text = known.text_of(known.Known(entry), name, {}, level)
        is_slow = bool(re.search(r"takes \d+ (minute|hour)", text))
        game = table_for(style, kind, entry, on_map=on_map, in_fight=not is_slow)
        own = library.of(game["Ada"])
        chosen = own.at_level(name, level) if level else library.Named(name, own.actions[name])
        try:
            if chosen.action.is_chosen:
                use(game, *chosen)
        except Refused as refusal:
            reasons = NEEDS_MORE | (NEEDS_MORE_IN_2024 if style == "2024" else {})
            assert reasons.get(entry.name, "no refusal") in str(refusal)  # noqa: PT017
        for _ in range(0 if is_slow else 3):
            game.done()
            game.told()


@every_entry
def test_tactics_can_weigh_an_entry(style, kind, entry):
    game, tactics = table_for(style, kind, entry, on_map=False), D20Tactics()
    for ploy in tactics.ploys(game.table, game["Ada"]):
        for part in set(ploy.parts):
            duel = game.table.copy(game.table.dice)
            with suppress(Refused):  # As a duel does.
                tactics.try_out(
                    duel, game["Ada"], part, game["Ogre"], Circumstances(5, False, False)
                )
            assert "Ogre" in duel.creatures
