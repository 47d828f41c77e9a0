"""What armor and a shield give a character, and what they cost it."""

from collections.abc import Iterator

from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.characters.grants import Grants
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.games.d20.effects.wielding import SHIELD
from turnkeeper_rules.games.d20.sheet import edition_on

from .catalog import Kit, Ware

_CLUMSY = (
    *(f"disadvantage on {a} {roll}" for roll in ("checks", "saves") for a in ("str", "dex")),
    "disadvantage on attacks",
)


def worn(kit: Kit) -> list[Ware]:
    return [ware for item, ware in kit if item.equipped and ware.is_worn]


def ac_of(armor: Ware, dex: int) -> int:
    """Heavy armor takes no account of Dexterity, even of a poor one."""
    added = dex if armor.most_dex is None else min(dex, armor.most_dex) if armor.most_dex else 0
    return armor.ac + armor.bonus + added


def ac(stats: Stats, grants: Grants, kit: Kit) -> int:
    dex, wearing = numbers.of(stats)["dex"], worn(kit)
    shield = max((w.ac + w.bonus for w in wearing if w.kind == SHIELD), default=0)
    shield *= not _is_shield_useless(stats, grants)
    ways = ("unarmored_ac",) if shield else ("unarmored_ac", "unshielded_ac")
    bare = max(grants.number(way, 10 + dex) for way in ways)
    body = max((ac_of(ware, dex) for ware in wearing if ware.kind != SHIELD), default=bare)
    body += grants.number("armored_ac") * any(ware.kind != SHIELD for ware in wearing)
    return max(1, grants.number("ac", body + shield))


def hindrances(armor: Ware, stats: Stats, grants: Grants) -> Iterator[str]:
    trained = grants.names("armor")
    group = "shields" if armor.kind == SHIELD else armor.kind.removesuffix(" armor")
    is_idle = armor.kind == SHIELD and _is_shield_useless(stats, grants)
    if group not in trained and armor.name.lower() not in trained and not is_idle:
        yield from (*_CLUMSY, "no spells")
    if armor.noisy and not armor.weightless:
        yield "disadvantage on stealth checks"
    is_borne_well = armor.weightless or "heavy at full speed" in trained
    if int(stats["str"]) < armor.strength and not is_borne_well:
        yield "-10 speed"


def _is_shield_useless(stats: Stats, grants: Grants) -> bool:
    needs_training = content.rule("shield_needs_training", edition_on(stats))
    return bool(needs_training) and "shields" not in grants.names("armor")
