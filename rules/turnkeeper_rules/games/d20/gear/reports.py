"""Telling what an item does, and what a change of gear has changed."""

from collections.abc import Iterator

from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.model import PASSIVE
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import ACTION, D20Creature, D20Table, named
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.markup import Markup, escape, md

from . import armor, catalog, powers, stock
from .catalog import WEAPON, Ware

_MOST_TOLD = 12


def tell_changes(table: D20Table, before: D20Creature, after: D20Creature) -> None:
    old, new = before.sheet.stats, after.sheet.stats
    figures = (name for name in ("ac", "speed", *ABILITIES) if old.get(name) != new.get(name))
    gained = [f"{name if name == 'speed' else name.upper()} {new[name]}" for name in figures]
    had = named(old, ACTION)
    gained += [_in_brief(n, text) for n, text in named(new, ACTION).items() if had.get(n) != text]
    who = table.ref(after)
    if gained:
        table.record(Remark(who, f"now has {listing(gained, most=_MOST_TOLD)}.", ""))
    if said := " ".join([*dict.fromkeys(_cautions(before, after))][:_MOST_TOLD]):
        table.record(Remark(who, f"'s gear: {said}", ""))


def why_inert(owner: D20Creature, ware: Ware) -> str:
    if ware.holds_spell:
        return f"{ware.name} is for a class that has that spell, and {owner.name}'s does not."
    if not stock.is_suited(owner, ware):
        return f"Only a {listing(ware.attuned_by, 'or')} can attune to {ware.name}."
    return f"{ware.name} works once it is equipped. Use /item equip."


def lines(ware: Ware) -> Iterator[Markup]:
    """Word an item for `/lookup`."""
    price = f"{ware.price} for {ware.bundle}" if ware.bundle > 1 else ware.price
    heading = f"{ware.group} {ware.kind}".strip(), ware.base.lower(), ware.rarity, price
    yield md("*{}*", ", ".join(filter(None, heading)).capitalize())
    dex = {None: " + Dex", 0: ""}.get(ware.most_dex, f" + Dex (up to {ware.most_dex})")
    is_heavy = not ware.weightless
    figures = (
        ware.damage and f"{ware.damage} {ware.type}",
        ware.versatile and f"{ware.versatile} in two hands",
        *ware.properties,
        ware.reach > 5 and f"reach {ware.reach}",
        ware.range and f"range {ware.range}",
        ware.ammunition and f"shoots {ware.ammunition.lower()}s",
        ware.on_hit,
        ware.mastery and f"mastery: {ware.mastery}",
        ware.ac and (f"+{ware.ac} AC" if ware.kind == "shield" else f"AC {ware.ac}{dex}"),
        is_heavy and ware.strength and f"10 ft slower below Str {ware.strength}",
        is_heavy and ware.noisy and "disadvantage on Stealth",
        ware.bonus and f"a bonus of +{ware.bonus}",
        *ware.materials,
        *(f"{stat} {value}" for stat, value in ware.stats.items()),
        ware.gives,
    )
    if said := ", ".join(figure for figure in figures if figure):
        yield escape(f"{said[0].upper()}{said[1:]}.")
    if ware.attunes:
        by = f" by a {listing(ware.attuned_by, 'or')}" if ware.attuned_by else ""
        yield md("It needs attuning{}, with `/item equip`.", by)
    if ware.charges:
        back = {"": "All", "0": "None"}.get(ware.regains, ware.regains)
        yield md("Charges: {}. {} come back with a long rest.", ware.charges, back)
    for name, text, _ in powers.actions(ware, numbers.of({"level": 1, "int": 16})):
        yield md("**{}.** {}", name, text) if len(ware.casts) < 2 else _by_name(name, text)
    if ware.note:
        yield md("**Left to the table:** {}", ware.note)


def _by_name(name: str, text: str) -> Markup:
    return md("**{}** {}", name, does.read(text).supply or "")


def _in_brief(name: str, text: str) -> str:
    line = does.read(text)
    if line.weapon and line.bonus and line.harm.damage:
        return f"{name} ({line.bonus.signed}, {' plus '.join(map(str, line.harm.damage))})"
    return str(line.harm.effect) if line.cost == PASSIVE and line.harm.effect else name


def _cautions(before: D20Creature, after: D20Creature) -> Iterator[str]:
    old, new = catalog.borne_by(before), catalog.borne_by(after)
    had = {ware.name for _, ware in old}
    for _, ware in new:
        idle = ware.kind == WEAPON and stock.why_idle(new, ware)
        if idle and not (ware.name in had and stock.why_idle(old, ware)):
            yield idle
        if ware.name not in had and ware.note:
            yield f"Left to the table, for {ware.name}: {ware.note}"
        is_dormant = (ware.is_worn or ware.attunes) and ware.name not in stock.in_hand(after)
        if ware.name not in had and is_dormant:
            yield why_inert(after, ware)
    if "ac" in (after.sheet.given or ()) and armor.worn(old) != armor.worn(new):
        yield "AC stays as it was given. For armor to set it, use /character set with ac none."
