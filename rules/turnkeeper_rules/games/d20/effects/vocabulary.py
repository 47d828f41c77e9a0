"""Which modifiers these games have."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from turnkeeper_rules.core.effects import modifiers
from turnkeeper_rules.core.effects.modifiers import ADD, AGAINST_IT, DAMAGE_TO_IT, Modifier
from turnkeeper_rules.core.model.state import Effect
from turnkeeper_rules.games.d20 import amounts
from turnkeeper_rules.games.d20.terms import (
    ABILITIES,
    DAMAGE_TYPES,
    MISSILES,
    SKILLS,
    SURPRISED,
)

from . import facts

SENSE = re.compile(r"(blindsight|truesight) ([0-9]{1,3})")
LIGHT = re.compile(r"(light|dim light|darkvision) ([0-9]{1,3})")

COMPULSIONS = "halts", "grovels", "drops what it holds", "flees", "approaches", "acts at random"
"""Each takes over its bearer's turns."""
SPELL_PROOF = tuple(f"stops spells up to level {level}" for level in range(10))
ONE_DEED = "single deed"
"""An action or a bonus action, and one attack at most."""
ONE_ACTION = "single action"
"""An action or a bonus action."""
OPEN_WOUND = "open wound"
"""Healing or first aid ends it."""
ENDS_WHEN_IDLE, NEVER_IDLE = "ends when idle", "never idle"
ENDS_ON_FALLING, ENDS_ON_LETTING_GO = "ends on falling", "ends on letting go"
TWO_FIRST_TURNS = "two first turns"
CRITICAL_DICE = {f"{n} more critical {'dice' if n > 1 else 'die'}": n for n in range(1, 6)}
LOW_DAMAGE = {"rerolls low damage": "ro<3", "damage dice roll at least 3": "mi3"}
NO_ADVANTAGE, FIGHTS_UNSEEN = "denies advantage", "fights the unseen"
LEAST_TEN = "checks roll at least 10"
LEAST_STRENGTH = "str checks reach the score"
MIGHTY_SAVES = "str saves reach the score"
ONES_AGAIN = "rerolls ones"
HARMLESS_FLAGS = (
    ONES_AGAIN,
    MIGHTY_SAVES,
    *(ENDS_WHEN_IDLE, NEVER_IDLE, ENDS_ON_FALLING, ENDS_ON_LETTING_GO, TWO_FIRST_TURNS),
    *(*CRITICAL_DICE, *LOW_DAMAGE, NO_ADVANTAGE, FIGHTS_UNSEEN, LEAST_TEN, LEAST_STRENGTH),
    *(*SPELL_PROOF, *(f"splits on {kind}" for kind in DAMAGE_TYPES)),
    *("fullest healing", "fades with rest"),
    *("never misses", "triple criticals", "sees in darkness", "needs magic", "echolocates"),
    *("magic weapons", "evasion", "sees invisible", "automatic criticals", "ends on casting"),
    *("double speed", "extra action", "unseen", "provokes nothing"),
    "keeps its shape",
    *("ends on attacking", "ends on damage", "ends out of reach"),
)
FLAGS = (
    *(
        *COMPULSIONS,
        ONE_DEED,
        ONE_ACTION,
        "changes sides",
        "no attacks",
        "no opportunity attacks",
        "no spells",
        "saves only out of sight",
    ),
    *("deals half damage", "revealed", OPEN_WOUND),
    *("half speed", "no speed", "half hit points", "critical hits", "certain hits", "dies"),
    *("no reactions", "no concentration", "no harming", "no healing", "no sight"),
    *HARMLESS_FLAGS,
)


def is_harmless(flag: str) -> bool:
    return flag in HARMLESS_FLAGS or bool(SENSE.fullmatch(flag) or LIGHT.fullmatch(flag))


_SHORT = {name.lower(): short for short, name in ABILITIES.items()}
_ROLLS = {
    "attacks": (),
    "saves": (*ABILITIES, "death", "concentration"),
    "checks": (*ABILITIES, *SKILLS, "ability", "skill"),
    "initiative": (),
}
"""Each with the words that can narrow it."""
_SUBJECTS: dict[str, Mapping[str, tuple[str, ...]]] = {
    ADD: {**_ROLLS, "damage": DAMAGE_TYPES, DAMAGE_TO_IT: DAMAGE_TYPES, "AC": (), "speed": ()},
    modifiers.ADVANTAGE: {**_ROLLS, AGAINST_IT: ()},
    modifiers.DISADVANTAGE: {**_ROLLS, AGAINST_IT: ()},
    modifiers.FAILS: {"saves": tuple(ABILITIES), "checks": _ROLLS["checks"]},
    modifiers.CRIT: {"": ()},
    modifiers.FLAG: dict.fromkeys(FLAGS, ()),
    modifiers.RESIST: dict.fromkeys((*DAMAGE_TYPES, "all"), ()),
    modifiers.VULNERABLE: dict.fromkeys((*DAMAGE_TYPES, "all"), ()),
    modifiers.IMMUNE: dict.fromkeys((*DAMAGE_TYPES, "all", "spells", *facts.STATES, *MISSILES), ()),
    modifiers.AT_LEAST: {"AC": ()},
    modifiers.BASE: {"AC": (*ABILITIES, *map("+".join, permutations(ABILITIES, 2)))},
}


class Vocabulary:
    """What `effect_text.read` needs of the game, which is also how a `does` reads its effects."""

    implied_effects: Mapping[str, Effect] = dict.fromkeys(
        ("incapacitated", SURPRISED), Effect(no_actions=True)
    )
    effect_examples: Sequence[str] = (
        *("+1d4 attacks", "-1d4 saves", "+2 to damage", "+2 AC", "advantage on attacks"),
        *("disadvantage on dex saves", "advantage against it", "resist fire", "half speed"),
    )

    def split_amount(self, amount: str) -> list[tuple[str, str]]:
        return amounts.split(amount)

    def accept_modifier(self, modifier: Modifier) -> Modifier | None:
        is_of_an_attack = modifier.to in ("attacks", "damage", AGAINST_IT, DAMAGE_TO_IT)
        if is_of_an_attack and modifier.kind in ("melee", "ranged", "spell"):
            modifier = replace(modifier, kind="", facts=(f"if {modifier.kind}", *modifier.facts))
        kind = _SHORT.get(modifier.kind, modifier.kind)
        narrowers = _SUBJECTS[modifier.does].get(modifier.to)
        if modifier.does == modifiers.FLAG and any(
            p.fullmatch(modifier.to) for p in (SENSE, LIGHT)
        ):
            return None if modifier.facts else modifier
        is_fixed = modifier.to in ("AC", "speed")
        if narrowers is None or kind not in ("", *narrowers) or (is_fixed and modifier.amount.dice):
            return None
        facts.require_known(modifier.facts)
        return replace(modifier, kind=kind)
