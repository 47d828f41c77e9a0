"""Deriving a character's stats from those that were given, and from its items."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from turnkeeper_rules.core.map import growth
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.compendium import entries, known, numbers
from turnkeeper_rules.games.d20.gear import catalog
from turnkeeper_rules.games.d20.sheet import COUNTER, MOST_HP, NONE, D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.stats import CLASS, PACT_SLOTS
from turnkeeper_rules.games.d20.terms import ABILITIES, SKILLS

from . import choosing, classes, equipment, slots
from .choosing import STAT_OF, Chooser, Held, Picked, names_in
from .classes import Changes, Levels
from .grants import Grants

STANDARD_ARRAY = (15, 14, 13, 12, 10, 8)
HIT_DICE = "Hit Dice d"

_USUAL_SPEED, _LEAST_TO_MIX = 30, 13
_JOINED = ("features", "spells", "proficient", "expertise", "subclass", "level", *ABILITIES)
"""What was given for these is already part of what is derived."""


class Build(NamedTuple):
    stats: Stats
    """With `max_hp`."""
    choices: Sequence[Picked]


def levels_of(stats: Stats | None) -> Levels:
    return classes.levels_on(stats or {})


def derive(given: Stats, items: Sequence[Item] = ()) -> Build:
    """Work out every stat of a character that has class levels. What is given wins."""
    given = choosing.with_background(given)
    levels, chooser = levels_of(given), Chooser(given)
    level, edition = sum(count for _, count in levels), chooser.edition
    stats: dict[str, int | str] = {CLASS: given[CLASS], "level": level}
    stats["prof"] = given.get("prof", 2 + (level - 1) // 4)
    if casts := given.get("casts") or next((cls.casts for cls, _ in levels if cls.casts), ""):
        stats["casts"] = casts
    if chosen := choosing.subclasses(given):
        stats["subclass"] = " / ".join(subclass.name for subclass in chosen.values())

    chooser.pick_features(numbers.of(stats))
    own = [held.source.stats for held in chooser.held]
    own += [cls.later if place else cls.first for place, (cls, _) in enumerate(levels)]
    kit = catalog.carried(items, edition)
    worn = [ware.stats for ware in catalog.in_use(kit)]
    kept = (entries.find("feature", name, edition) for name in _kept(chooser.features, chooser))
    from_features = [entry.stats for entry in kept if entry]
    stats |= _scores(given, chooser, own, from_features, numbers.of(stats))
    from_items = _summed(worn, numbers.of(stats))
    stats |= {name: min(30, from_items.number(name, int(stats[name]))) for name in ABILITIES}

    figures = numbers.of(stats)
    grants = _summed((*own, *from_features, *worn), figures)
    stats |= _body(levels, grants, figures)
    stats |= _proficiencies(chooser, grants, figures)
    stats["slots"], stats[PACT_SLOTS] = slots.shared(levels), slots.of_pact(levels)
    features = _kept(grants.names("features") | chooser.features, chooser)
    stats["features"] = known.joined(features)
    stats["spells"] = known.joined(_spells(given, chooser, grants, figures, str(casts)))
    stats |= {name: value for name, value in given.items() if name not in _JOINED}
    stats = {name: value for name, value in stats.items() if value != ""}
    stats |= equipment.described(stats, grants, kit)
    outfit = equipment.outfit(stats, grants, kit)
    stats |= {n: v for n, v in outfit.items() if n not in given}
    return Build(equipment.usable(stats), chooser.picked)


def rebuilt(sheet: Sheet, given: Stats, items: Sequence[Item]) -> Sheet:
    """Return a sheet with the stats that follow. A new maximum neither wounds nor heals."""
    stats = dict(derive(given, items).stats)
    most = min(MOST_HP, max(1, int(stats.pop("max_hp")) + sheet.max_hp_change))
    hp = most if sheet.hp == sheet.max_hp else min(sheet.hp, most)
    return replace(sheet, hp=hp, max_hp=most, stats=stats, given=given)


def refresh(table: D20Table, creature: D20Creature) -> D20Creature:
    """Derive a creature's stats again, if it has class levels, as after a change to its items."""
    creature = table.current(creature)
    sheet, own = creature.sheet, creature.sheet.true_form or creature.sheet
    if own.given is None:
        return creature
    own = rebuilt(own, own.given, creature.items)
    table.set_sheet(creature, replace(sheet, true_form=own) if sheet.true_form else own)
    growth.follow_sheet(table, creature)
    return table.current(creature)


def advanced(before: Stats, after: Stats, fixed: Iterable[str]) -> Stats:
    """Move each given number that is not `fixed` by as much as its derived twin has moved."""
    moved, skipped = dict(after), {*fixed, CLASS}
    saves = (f"{name} save" for name in ABILITIES)
    rest = ("max_hp", "init", "spell dc", "spell attack", "slots", PACT_SLOTS, *saves, *SKILLS)
    for group in (("prof", *ABILITIES), rest):  # The second depends on the first.
        if not (names := [n for n in group if n in before and n in after and n not in skipped]):
            continue
        old, new = (_twins(stats, group) for stats in (before, moved))
        for name in names:
            was, now, value = old.get(name, ""), new.get(name, ""), moved[name]
            if isinstance(value, str):
                moved[name] = _moved_slots(value, str(was), str(now))
            elif name in ABILITIES:
                most = max(classes.HIGHEST_SCORE, value, int(now))
                moved[name] = max(1, min(most, value + int(now) - int(was)))
            else:
                moved[name] = value + int(now) - int(was)
    return moved | ({"max_hp": max(1, int(moved["max_hp"]))} if "max_hp" in moved else {})


def answer(given: Stats, choice: str, names: Sequence[str]) -> Stats:
    """Return the stats to set so that the choice with this `Picked.name` holds these names."""
    every = derive(given).choices
    asked = next(picked for picked in every if picked.name == choice)
    alike = [picked for picked in every if picked.choice.picks == asked.choice.picks]
    place, stat = alike.index(asked), STAT_OF[asked.choice.picks]
    placed = Counter(name for picked in alike for name in picked.given)

    def kept(earlier: Picked) -> Sequence[str]:
        """Fix the defaults of a choice that would otherwise take the answer."""
        return earlier.names if {*names} & {*earlier.options} else earlier.given

    listed = [
        *(name for picked in alike[:place] for name in kept(picked)),
        *names,
        *(name for picked in alike[place + 1 :] for name in picked.given),
        *(Counter(names_in(given, stat)) - placed).elements(),
    ]
    terms = dict(known.listed(given.get(stat)))
    return {stat: ", ".join(known.joined({n: terms.get(n, "")}) for n in listed) or NONE}


def unmet(stats: Stats) -> list[str]:
    """List the scores that are too low for a character's classes to be mixed."""
    levels = levels_of(stats)
    needs = (need for cls, _ in levels if len(levels) > 1 for need in cls.needs)
    low = (n for n in needs if all(int(stats[a]) < _LEAST_TO_MIX for a in n.split(" or ")))
    return [f"{need} {_LEAST_TO_MIX}" for need in dict.fromkeys(low)]


def _kept(features: Mapping[str, str], chooser: Chooser) -> dict[str, str]:
    wanted = (name for name in features if name not in chooser.declined)
    found = {name: entries.find("feature", name, chooser.edition) for name in wanted}
    replaced = {entry.replaces for entry in found.values() if entry}
    return {
        name: features[name]
        for name, entry in found.items()
        if name not in replaced and (entry or known.HOMEBREW in features[name])
    }


def _summed(changes: Iterable[Changes], figures: numbers.Numbers) -> Grants:
    grants = Grants()
    for change in changes:
        grants.take(change, figures)
    return grants


def _scores(
    given: Stats,
    chooser: Chooser,
    own: Sequence[Changes],
    from_features: Sequence[Changes],
    figures: numbers.Numbers,
) -> Stats:
    levels = levels_of(given)
    # The scores that a later class needs come straight after the first class's best.
    best, *others = levels[0][0].scores
    needed = (need for cls, _ in levels if len(levels) > 1 for need in cls.needs)
    order = [*dict.fromkeys((best, *(need for need in needed if need in ABILITIES), *others))]
    born, gained = _summed(own, figures), _summed(from_features, figures)
    scores = {name: born.number(name, n) for name, n in zip(order, STANDARD_ARRAY, strict=True)}
    scores = chooser.raise_scores(scores, order, figures)
    return {name: given.get(name, gained.number(name, scores[name])) for name in ABILITIES}


def _body(levels: Levels, grants: Grants, figures: numbers.Numbers) -> Stats:
    dice = [cls.hit_die for cls, level in levels for _ in range(level)]
    rolls = (dice[0], *(die // 2 + 1 for die in dice[1:]))
    stats: dict[str, int | str] = {
        "max_hp": grants.number("max_hp", sum(max(1, roll + figures["con"]) for roll in rolls)),
        "init": grants.number("init", figures["dex"]),
        "speed": grants.number("speed", grants.number("base_speed") or _USUAL_SPEED),
        "size": next(iter(grants.names("size")), ""),
        "darkvision": grants.number("darkvision") or "",
    }
    for kind in defences.KINDS:
        stats[kind] = defences.write(defences.read("; ".join(grants.names(kind)))[0])
    return stats | {f"{COUNTER} {HIT_DICE}{die}": str(n) for die, n in Counter(dice).items()}


def _proficiencies(chooser: Chooser, grants: Grants, figures: numbers.Numbers) -> Stats:
    prof, stats = figures["prof"], dict[str, int | str]()
    for ability in filter(grants.names("saves").__contains__, ABILITIES):
        stats[f"{ability} save"] = figures[ability] + prof
    skills = chooser.pick_skills("skills", grants.names("proficient"), [*SKILLS], figures)
    expertise = chooser.pick_skills("expertise", grants.names("expertise"), skills, figures)
    skills = sorted({*skills, *expertise})
    for skill in skills:
        stats[skill] = figures[SKILLS[skill]] + prof * (2 if skill in expertise else 1)
    return stats | {"proficient": ", ".join(skills), "expertise": ", ".join(sorted(expertise))}


def _spells(
    given: Stats, chooser: Chooser, grants: Grants, figures: numbers.Numbers, casts: str
) -> dict[str, str]:
    def terms(held: Held, *said: str) -> str:
        is_settled = held.casts == casts or any(map(known.ability_in, said))
        return ", ".join(filter(None, (*said, "" if is_settled else held.casts)))

    typed, spells = dict(known.listed(given.get("spells"))), grants.names("spells")
    for held in chooser.held:
        spells |= {name: terms(held, t) for name, t in held.reached(held.source.spells).items()}
    for picked in chooser.pick_spells({*spells}, figures):
        idle = _unprepared(picked, typed, figures, chooser.edition)
        for name in picked.names:
            said = typed.pop(name, "") or picked.choice.terms
            spells[name] = terms(picked.held, said, known.UNPREPARED * (name in idle))
    for name, said in typed.items():
        entry = entries.find("spell", name, chooser.edition)
        lists = entry.classes if entry else ()
        owner = next((h for h in chooser.held if h.of_class and h.of_class.key in lists), None)
        spells[name] = terms(owner, said) if owner else said
    return {name: said for name, said in spells.items() if name not in chooser.declined}


def _unprepared(
    picked: Picked, typed: Mapping[str, str], figures: numbers.Numbers, edition: str
) -> list[str]:
    """Return the defaults that there is no room to prepare. Each level keeps its best."""
    if picked.choice.prepared is None:
        return []
    room = max(1, picked.held.number(picked.choice.prepared, figures))
    room -= sum(known.UNPREPARED not in typed[name] for name in picked.given)
    seen, ranks = Counter[int](), {}
    for name in picked.defaults:
        entry = entries.every("spell", edition)[name]
        seen[level := entry.level or 0] += 1
        ranks[name] = entry.ritual, seen[level], -level
    return sorted(ranks, key=ranks.__getitem__)[max(0, room) :]


def _twins(given: Stats, names: Sequence[str]) -> Stats:
    """Return what these stats would be if they were not given."""
    stats = derive({name: value for name, value in given.items() if name not in names}).stats
    figures = numbers.of(stats)
    return {
        **{f"{ability} save": figures[ability] for ability in ABILITIES},
        **{skill: figures[ability] for skill, ability in SKILLS.items()},
        "spell dc": figures["dc"],
        "spell attack": figures["attack"],
        **stats,
    }


def _moved_slots(given: str, before: str, after: str) -> str:
    own, old, new = (
        Counter({level: int(n) for level, n in enumerate(text.split("/")) if n})
        for text in (given, before, after)
    )
    moved = own + new - old
    return "/".join(str(moved[level]) for level in range(max(moved, default=0) + 1))
