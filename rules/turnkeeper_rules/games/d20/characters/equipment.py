"""What a character's items add to its derived stats."""

import re
from collections.abc import Iterator

from turnkeeper_rules.core.interface.values import UNARMED
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.games.d20.gear import armor, catalog, powers
from turnkeeper_rules.games.d20.gear.catalog import Kit, Ware
from turnkeeper_rules.games.d20.gear.weapons import Wielder
from turnkeeper_rules.games.d20.sheet import ACTION, NOTE, edition_on, named

from . import classes
from .grants import Grants

_AROUND_A_WEAPON = re.compile(r"^off-hand | \(.*", re.I)


def outfit(stats: Stats, grants: Grants, kit: Kit) -> Stats:
    """Return the AC, and any actions, of a character with these other stats."""
    figures, found = numbers.of(stats), dict[str, int | str](ac=armor.ac(stats, grants, kit))
    for stat, figure in (("spell dc", "dc"), ("spell attack", "attack")):
        if more := grants.number(stat):
            found[stat] = figures[figure] = figures[figure] + more
    actions = Wielder(figures, grants, kit, edition_on(stats)).actions(named(stats, ACTION))
    own = {cls.key for cls, _ in classes.levels_on(stats)} | {*grants.names("scrolls")}
    for ware in catalog.in_use(kit):
        if ware.kind == catalog.CONSUMABLE or not powers.can_read(ware, own):
            continue
        for name, text, note in powers.actions(ware, figures):
            name = f"{name} (charge)" if name in actions else name
            actions[name] = text
            found |= {f"{NOTE} {name}": note} if note else {}
        effects = [*armor.hindrances(ware, stats, grants)] if ware.is_worn else []
        actions |= _strains(ware, stats) if "heavy" in ware.properties else ()
        if effect := ", ".join(filter(None, (*effects, ware.gives))):
            actions[powers.name_of(f"Bearing {ware.name}")] = powers.passive(ware.name, effect)
    return found | {f"{ACTION} {name}": text for name, text in actions.items()}


def _strains(weapon: Ware, stats: Stats) -> Iterator[tuple[str, str]]:
    """Yield the passive action of each way in which a heavy weapon is too much to wield."""
    strain = "disadvantage on attacks if heavy"
    kind, ability = ("ranged", "dex") if "ranged weapon" in weapon.properties else ("melee", "str")
    if stats.get("size") in content.rule("too_small_for_heavy", weapon.edition):
        yield "Too small", powers.passive("too small", strain)
    if int(stats[ability]) < content.rule("score_for_heavy", weapon.edition):
        yield f"Too heavy ({kind})", powers.passive("overmatched", f"{strain} if {kind} weapon")


def described(stats: Stats, grants: Grants, kit: Kit) -> Stats:
    """Return the written attacks, each saying what the weapon of its name is like."""
    wielder = Wielder(numbers.of(stats), grants, kit, edition_on(stats))
    written = named(stats, ACTION)
    return {f"{ACTION} {name}": wielder.describing(name, text) for name, text in written.items()}


def usable(stats: Stats) -> Stats:
    """Leave out a written multiattack while a weapon that it lists gives no attack."""
    actions, edition = named(stats, ACTION), edition_on(stats)

    def is_missing(part: str) -> bool:
        weapon = _AROUND_A_WEAPON.sub("", part)
        is_from_gear = weapon.lower().startswith(UNARMED) or catalog.identify(weapon, edition)
        return bool(is_from_gear) and singular(part) not in map(singular, actions)

    idle = {
        f"{ACTION} {name}"
        for name, text in actions.items()
        if any(is_missing(part) for routine in does.read(text).routines for _, part in routine)
    }
    return {name: value for name, value in stats.items() if name not in idle}
