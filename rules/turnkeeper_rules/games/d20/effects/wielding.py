"""Facts about the weapon that is used and the armor that is worn."""

from turnkeeper_rules.games.d20.actions.model import Action
from turnkeeper_rules.games.d20.sheet import D20Creature

WEAPON_TRAITS = (
    *("finesse", "light", "heavy", "loading", "one-handed", "two-handed", "off-hand", "alone"),
    *("melee weapon", "ranged weapon", "strength", "unarmed", "monk weapon"),
    *("cleave", "graze", "nick", "push", "sap", "slow", "topple", "vex"),
)
"""What `weapon (…)` can say. `alone` is with no other weapon in hand."""
OFF_HAND = "off-hand"
ARMORS = ("light armor", "medium armor", "heavy armor")
SHIELD = "shield"
WORN = {"armored": ARMORS, **{kind: (kind,) for kind in (*ARMORS, SHIELD)}}
"""The kinds of item that make each fact true."""

_ANY_BLADE, _ANY_BOW = ("melee weapon", "strength", "finesse"), ("ranged weapon",)


def is_with(trait: str, action: Action | None) -> bool:
    """An attack that does not describe its weapon gets the benefit of the doubt."""
    if action is None or action.bonus is None or action.level is not None:
        return False
    return trait in (action.weapon or (_ANY_BOW if action.is_ranged(None) else _ANY_BLADE))


def wears(creature: D20Creature, kinds: tuple[str, ...]) -> bool:
    is_itself = creature.sheet.true_form is None
    return is_itself and any(item.equipped and item.kind in kinds for item in creature.items)


def is_so(creature: D20Creature, facts: tuple[str, ...]) -> bool:
    """Check that clauses such as `unless armored or shield` are only about armor, and hold."""
    clauses = [(word, rest.split(" or ")) for word, _, rest in (f.partition(" ") for f in facts)]
    return all(
        {*names} <= WORN.keys() and any(wears(creature, WORN[n]) for n in names) == (word == "if")
        for word, names in clauses
    )
