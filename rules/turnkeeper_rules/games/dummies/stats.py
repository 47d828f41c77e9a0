"""Convert between a sheet and typed stats. `weapon`, `armor` and `shield` also equip items."""

from dataclasses import replace
from typing import Any, get_args

from turnkeeper_rules.core.gear import verbs
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.gear.stacks import carried, loose, split, stack
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stat, StatList, Stats
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.dummies.combat import house_rules
from turnkeeper_rules.games.dummies.gear import ammunition, armor, hands, item_names, natural
from turnkeeper_rules.games.dummies.gear.items import AMMO, ARMOR_KINDS, WEAPON_KINDS, DummiesItem
from turnkeeper_rules.refusal import Refused

from .options import MATERIAL
from .sheet import (
    ABILITIES,
    FASTEST,
    HIGHEST_MAX_LOAD,
    HIGHEST_SCORE,
    HIGHEST_SKILL,
    HIGHEST_WAGES,
    MAX_LOAD,
    MOST_AFFLICTIONS,
    MOST_INJURIES,
    MOST_SKILLS,
    SPEED,
    Block,
    DummiesCreature,
    DummiesTable,
    Sheet,
)

NONE = "none"
FEET = ("ft", "feet", "foot", "'", "’")

_WAGES = ("wages", "wage")
_COINS = ("coins", "coin", "gp", "gold")
_HARM = ("max_injuries", "injuries", "afflictions")
_NUMBERS = (*ABILITIES, "fighting", "morale", *_HARM, "speed_ft", "max_load")
_SPARE_SHOTS = {"traditional": 10, "advanced": 4}
_WEAPONS = {
    **{each: each for each in (*WEAPON_KINDS, NONE, *item_names.names_for(WEAPON_KINDS))},
    **{name: kind for name, kind in item_names.KIND_SPELLINGS.items() if kind in WEAPON_KINDS},
    "medium": "standard",
    "heavy": "big",
    "unarmed": NONE,
    **{each: each for each in natural.WEAPONS},
}
_ARMORS: dict[str, str] = {
    **{each: each for each in ("light", "medium", "heavy", NONE)},
    **{kind: kind.split()[0] for kind in ARMOR_KINDS},
    **{name: kind.split()[0] for name, kind in item_names.names_for(ARMOR_KINDS).items()},
}
_ARMORS |= {
    f"{name.removesuffix(' armor')} {word}": category
    for name, category in _ARMORS.items()
    for word in ("armor", "armour")
    if category != NONE
}
_FOREIGN = {
    "hp, hit points, max hp, maximum hp, hp max, health, hd, hit dice, tough, fragile": (
        "It counts Injuries: max_injuries is how many a creature can take, usually 3."
    ),
    "ac, armor class, armour class": "It has armor, which is light, medium or heavy.",
    "kick, kick ass, ka, thac0, bab, attack bonus, to hit, martial artist, inept combatant": (
        "Attacks use strength or dexterity, with fighting."
    ),
    "bad, bad ass, ba, smart, smart ass, sa": f"Its Scores are {listing(ABILITIES)}.",
    "level, lvl, xp, cr": "A veteran has more fighting, and more in other Skills.",
    "initiative, init": "Each side rolls a plain d20 for the order.",
    "load, encumbrance": "Load follows from gear, and “carries” sets how much can be borne.",
    "gold, silver, copper, gp, sp, cp, coin, coins, money, cash, gold pieces, gold coins": (
        "Money is gear: give it with /item add, as in “15 coins”."
    ),
    "mana, mp, magic points, spell points, spell slots": "A sheet keeps no points for magic.",
}


class _Stats(StatList):
    def is_skill(self, name: str) -> bool:
        """An old sheet may have a Skill called wages, though one typed today means the stat."""
        return name in _WAGES or super().is_skill(name)


STATS = _Stats(
    (
        *(Stat(name, (name[:3],), 1, HIGHEST_SCORE, suggested=10) for name in ABILITIES),
        Stat("fighting", ("fight",), highest=HIGHEST_SKILL, suggested=1),
        Stat("weapon", choices=_WEAPONS, suggested=NONE),
        Stat("armor", ("armour",), choices=_ARMORS, suggested=NONE),
        Stat("shield", choices={**item_names.MATERIAL_SPELLINGS, NONE: NONE}, suggested=NONE),
        Stat("block", choices={each: each for each in get_args(Block)}, suggested="injuries"),
        Stat("morale", highest=HIGHEST_SKILL, suggested=0),
        Stat("monstrous", highest=1, implied=1, suggested=0),
        Stat("beast", highest=1, implied=1),
        Stat("max_injuries", lowest=1, highest=MOST_INJURIES, suggested=3),
        Stat("speed_ft", ("speed",), highest=FASTEST, suggested=SPEED, units=FEET),
        Stat("max_load", ("carries",), 1, HIGHEST_MAX_LOAD, suggested=MAX_LOAD),
        Stat("daily_wages", _WAGES, highest=HIGHEST_WAGES, units=_COINS),
        Stat("injuries", highest=MOST_INJURIES),
        Stat("afflictions", highest=MOST_AFFLICTIONS),
    ),
    skill=Stat("skill", highest=HIGHEST_SKILL),
    foreign={name: advice for names, advice in _FOREIGN.items() for name in names.split(", ")},
    also_skills=("speed", "carries"),
)
_KNOWN = frozenset(stat.name for stat in STATS.stats)


def read_stats(creature: DummiesCreature) -> Stats:
    sheet, suit = creature.sheet, armor.suit(creature)
    weapon, shield = next(iter(hands.weapons(creature)), None), hands.shield(creature)
    return {
        **{name: getattr(sheet, name) for name in _NUMBERS},
        "weapon": weapon.kind if weapon else NONE,
        "armor": suit.kind.removesuffix(" armor") if suit and suit.equipped else NONE,
        "shield": (shield and shield.made_of) or NONE,
        "block": sheet.block,
        "monstrous": int(sheet.monstrous),
        **({} if sheet.beast is None else {"beast": int(sheet.beast)}),
        **({"daily_wages": sheet.daily_wages} if sheet.daily_wages else {}),
        **sheet.skills,
    }


def apply_stats(table: DummiesTable, creature: DummiesCreature, stats: Stats) -> None:
    before = read_stats(creature)
    changed = {name: value for name, value in stats.items() if before.get(name) != value}
    table.set_sheet(creature, _edited(table, creature, changed))
    house_rules.follow_injuries(table, creature, creature.sheet)
    # The weapon comes last: if it takes both hands, the shield is put away.
    for stat, outfit in (("armor", _put_on_armor), ("shield", _raise_shield), ("weapon", _arm)):
        if stat in changed:
            outfit(table, table.current(creature), str(changed[stat]))
    if changed.keys() & {"monstrous", "weapon", "armor"}:
        natural.follow_sheet(table, creature)
    verbs.check_limits(table, creature)


def _edited(table: DummiesTable, creature: DummiesCreature, stats: Stats) -> Sheet:
    plain = (*_NUMBERS, "block", "daily_wages")
    fields: dict[str, Any] = {name: stats[name] for name in plain if name in stats}
    sheet = replace(creature.sheet, **fields, skills=_skills(creature.sheet, stats))
    if "injuries" in stats and sheet.injuries > sheet.max_injuries:
        raise Refused(f"{creature.name} has {sheet.max_injuries} Injury slots. Give that or less.")
    tipped, afflictions = 0, sheet.afflictions
    if "afflictions" in stats:
        tipped, afflictions = divmod(afflictions, table.option(house_rules.AFFLICTIONS_PER_INJURY))
    suffered = sheet.injuries + (0 if "injuries" in stats else sheet.excess_injuries)
    return replace(
        sheet,
        injuries=min(sheet.max_injuries, suffered + tipped),
        excess_injuries=min(MOST_INJURIES, max(0, suffered - sheet.max_injuries)),
        afflictions=afflictions,
        monstrous=bool(stats.get("monstrous", sheet.monstrous)),
        beast=bool(stats["beast"]) if "beast" in stats else sheet.beast,
    )


def _skills(sheet: Sheet, stats: Stats) -> dict[str, int]:
    """Return the sheet's Skills with these stats applied. A Skill set to 0 is removed."""
    named = {name: int(ranks) for name, ranks in stats.items() if name not in _KNOWN}
    skills = {name: ranks for name, ranks in {**sheet.skills, **named}.items() if ranks}
    if len(skills) > MOST_SKILLS:
        raise Refused(f"A sheet holds {MOST_SKILLS} Skills. Set one to 0 to rub it out.")
    return skills


def _put_on_armor(table: DummiesTable, creature: DummiesCreature, category: str) -> None:
    if old := armor.suit(creature):
        creature = _pack(table, creature, [old])
    if category != NONE:
        suit = _spare(creature, f"{category} armor") or _new(f"{category} armor")
        items = creature.items if suit in creature.items else (*creature.items, suit)
        rest, one = split(items, suit, 1)
        table.set_items(creature, (*rest, replace(one, equipped=True)))


def _raise_shield(table: DummiesTable, creature: DummiesCreature, material: str) -> None:
    creature = _pack(table, creature, [t for t in hands.held(creature) if t.kind == "shield"])
    if material != NONE:
        spare = _spare(creature, "shield", material)
        _hold(table, creature, spare or _new("shield", material=material), owned=bool(spare))


def _arm(table: DummiesTable, creature: DummiesCreature, typed: str) -> None:
    """Apply the `weapon` stat. A new ranged weapon comes loaded, with its usual ammunition."""
    creature = _pack(table, creature, hands.weapons(creature))
    if typed == NONE:
        return
    if typed in natural.WEAPONS:
        _hold(table, creature, natural.weapon(typed), owned=False)
        return
    weapon = _new(f"{typed} weapon" if typed in WEAPON_KINDS and typed != "firearm" else typed)
    if spare := _spare(creature, weapon.kind, name=None if typed in WEAPON_KINDS else typed):
        _hold(table, creature, spare, owned=True)
        return
    if shots := _SPARE_SHOTS.get(weapon.kind):
        ammo = DummiesItem(name=ammunition.NAMES[weapon.kind], kind=AMMO[weapon.kind], count=shots)
        creature = table.set_items(creature, stack(creature.items, ammo))
    _hold(table, creature, replace(weapon, loaded=weapon.needs_loading), owned=False)


def _new(name: str, material: str | None = None) -> DummiesItem:
    return item_names.make(ItemRequest(name), Traits(extras={MATERIAL.name: material}))


def _spare(
    creature: DummiesCreature, kind: str, material: str | None = None, name: str | None = None
) -> DummiesItem | None:
    sound = (item for item in carried(creature.items) if item.kind == kind and not item.broken)
    named = (item for item in sound if name is None or name in fold(item.name))
    return next((item for item in named if material in (None, item.made_of)), None)


def _hold(
    table: DummiesTable, creature: DummiesCreature, item: DummiesItem, *, owned: bool
) -> None:
    if not owned:
        table.set_items(creature, (*creature.items, item))
    hands.take_up(table, creature, item)


def _pack(
    table: DummiesTable, creature: DummiesCreature, items: list[DummiesItem]
) -> DummiesCreature:
    """Put items away. One that is part of the creature is gone."""
    kept = [item for item in creature.items if item not in items]
    made = (item for item in items if not item.natural)
    packed = (replace(loose(t), chore=None if t.is_armor else t.chore) for t in made)
    return table.set_items(creature, stack(kept, *packed))
