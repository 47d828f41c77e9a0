"""An entry or a condition in plain sentences, made from the data that the rules run."""

import re
from collections.abc import Iterator, Mapping

from turnkeeper_rules.core.effects import effect_text
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions import does, zone_details
from turnkeeper_rules.games.d20.actions.model import FREE, LEGENDARY, PASSIVE
from turnkeeper_rules.games.d20.actions.notation import (
    ROUNDS_IN,
    UNTIL,
    Harm,
    Line,
)
from turnkeeper_rules.games.d20.actions.steps.casting_time import Takes
from turnkeeper_rules.games.d20.characters import classes
from turnkeeper_rules.games.d20.characters.classes import HIGHEST_LEVEL
from turnkeeper_rules.games.d20.effects.conditions import modifiers_of
from turnkeeper_rules.games.d20.effects.vocabulary import Vocabulary
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.markup import Markup, escape, md

from . import numbers
from .entries import HIGHEST_SLOT, Entry

_NOVICE: Stats = {"level": 1, "int": 16}
_CLAUSE = re.compile(r"(?:\{[^{}]*\}|[^,{}\[\]()])+")


def entry_lines(entry: Entry, stats: Stats | None = None) -> Iterator[Markup]:
    """Word an entry in a sheet's own figures, or else in those of a caster of level 1."""
    figures = numbers.of(stats or _NOVICE)
    yield md("*{}*", _heading(entry))
    for name, text in entry.does.items():
        later = _first_figures(text, figures)
        if not (filled := entry.filled(text, later, entry.level or 0)):
            continue
        line = does.read(filled)
        start = f"From level {later['level']}:" * (later != figures)
        said = " ".join((start, *_header(line), *_body(line))).strip()
        yield escape(said) if name == entry.name else md("**{}.** {}", name, said)
        yield from map(escape, _scaling(entry, text, later))
        yield md("-# {}", " ".join(text.split()))
    for name, text in entry.counters.items():
        if limit := numbers.filled(text, figures):
            yield md("It counts {}: {}.", name, does.read_limit(limit))
    if changes := [*_stat_changes(entry, figures)]:
        yield md("It gives a character that has a class: {}.", "; ".join(changes))
    elif changes := [*_stat_changes(entry, numbers.of({"level": HIGHEST_LEVEL}))]:
        yield md("By level {}, it gives: {}.", HIGHEST_LEVEL, "; ".join(changes))
    if entry.note:
        yield md("**Left to the table:** {}", entry.note)
    if not stats and re.search(r"\{(?:dc|attack|mod)\}", " ".join(entry.does.values())):
        yield md("-# The figures are for a caster of level 1 with a modifier of +3.")


def _first_figures(text: str, figures: numbers.Numbers) -> numbers.Numbers:
    """Return these figures or, if a text comes to nothing with them, those of its first level."""
    if numbers.filled(text, figures):
        return figures
    later = (_at_level(figures, level) for level in range(1, classes.HIGHEST_LEVEL + 1))
    return next((row for row in later if numbers.filled(text, row)), figures)


def _at_level(figures: numbers.Numbers, level: int) -> numbers.Numbers:
    tier = numbers.of({"level": level})["tier"]
    return {**figures, **dict.fromkeys(("level", *classes.every()), level), "tier": tier}


def _from_its_level(text: str, figures: numbers.Numbers) -> str:
    later = _first_figures(text, figures)
    return numbers.filled(text, later) + f" (from level {later['level']})" * (later != figures)


def _stat_changes(entry: Entry, figures: numbers.Numbers) -> Iterator[str]:
    for stat, value in entry.stats.items():
        parts = value if isinstance(value, list) else [value]
        if said := ", ".join(_from_its_level(str(part), figures) for part in parts):
            yield f"{stat.replace('_', ' ')} {said}"


def condition_lines(name: str, style: str) -> Iterator[Markup]:
    implied = effect_text.read(Vocabulary(), name, None)
    lost_turns = ["no actions"] if implied and implied.no_actions else []
    rules = [*lost_turns, *map(str, modifiers_of(name, None, style))]
    yield md("*Condition*")
    yield md("While it lasts, the bot applies these:" if rules else "It adds no modifier.")
    yield from (md("- {}", rule) for rule in rules)


def notation_lines(topic: str) -> Iterator[Markup]:
    for row in content.notation()[topic]:
        yield Markup(f"{row['write']}: {row['means']}")
        if "example" in row:
            yield md("-# {}", row["example"])


def _heading(entry: Entry) -> str:
    if entry.level is None:
        return "Feature"
    kind = f"level {entry.level} {entry.school or 'spell'}" if entry.level else "cantrip"
    kind = kind if entry.level else f"{entry.school} {kind}".strip()
    users = f", for the {listing(entry.classes)}" if entry.classes else ""
    return f"{kind.capitalize()}{' (ritual)' * entry.ritual}{users}"


def _header(line: Line) -> Iterator[str]:
    slow = next((s for s in line.compiled().every_step if isinstance(s, Takes)), None)
    cost = counted(line.legendary, LEGENDARY) if line.cost == LEGENDARY else line.cost
    cost = cost if line.cost in (FREE, LEGENDARY) else f"one {cost.removeprefix('one ')}"
    when = f", when {line.trigger}" if line.trigger else ""
    if line.cost == PASSIVE:
        yield "It is always at work."
    else:
        yield f"It {slow}." if slow else f"It takes {cost}{when}."
    if feet := (line.range[-1] if line.range else line.reach):
        yield f"It reaches {feet} ft."
    if line.area:
        yield f"It covers a {line.area.in_words}{f', for {line.side} only' * bool(line.side)}."
    if line.missiles:
        yield "It makes {} {}, each for one target.".format(*line.missiles)
    elif line.most_targets:
        yield f"It takes up to {counted(line.most_targets, 'target')}."
    if line.facts:
        yield f"It works only {listing(line.facts)}."
    if line.concentration:
        yield f"It needs concentration{f', for up to {_time(line.rounds)}' if line.rounds else ''}."
    elif line.rounds:
        yield f"It lasts {_time(line.rounds)}."
    if line.limit or line.once_per_turn:
        yield f"Its limit is {line.limit or 'once per turn'}."


def _body(line: Line) -> Iterator[str]:
    who = "its user" if line.on_self and not line.area else "a target"
    if zone := line.zone:
        yield f"The area stays, as a {zone_details.in_words(zone)}."
    if line.only:
        yield f"It affects a target only {listing(line.only)}."
    if line.bonus:
        yield f"It makes an attack at {line.bonus.signed}."
    if line.contest:
        yield f"It calls for a contest of {line.contest.skill}."
    if outcome := _outcome(line.harm):
        start = "On a hit, " if line.bonus else "On a win, " if line.contest else ""
        yield f"{f'{start}{who}'.capitalize()} {outcome}."
    if save := line.save:
        roll = f"DC {save.dc} {ABILITIES[save.ability]} save" if save.ability else "save"
        yield f"A target makes a {roll}."
        yield from [f"If it fails, it {outcome}."] if (outcome := _outcome(save.harm)) else []
        yield from ["If it succeeds, it takes half the damage."] * save.half
        yield from ["It saves again as each of its turns ends."] * save.repeats
    if heals := line.heals:
        verb, kind = ("gains", "temporary ") if heals.temporary else ("regains", "")
        yield f"{who.capitalize()} {verb} {heals.formula or 'some'} {kind}hit points."
    if others := tuple(step for step in line.others if not isinstance(step, Takes)):
        yield f"Its effect: {Line(others=others)}."
    if line.also:
        yield from _body(line.also)


def _outcome(harm: Harm) -> str:
    conditions = listing([name for name in (harm.condition, *harm.more) if name])
    lasting = (
        conditions and f"is {conditions}",
        harm.effect and f"({harm.effect})",
        harm.rounds and f"for {_time(harm.rounds)}",
        harm.until and UNTIL[harm.until],
        harm.once and "until that has been used once",
    )
    parts = (
        harm.damage and f"takes {' plus '.join(map(str, harm.damage))} damage",
        " ".join(part for part in lasting if part),
        harm.escape and f"can escape at DC {harm.escape}",
        *(f"can use {name} ({text})" for name, text in harm.grants),
        harm.push and f"is pushed {harm.push} ft",
        *(f"has this effect: {step}" for step in harm.steps),
    )
    return listing([part for part in parts if part]).replace("damage damage", "damage")


def _time(rounds: int) -> str:
    unit = next(unit for unit in reversed(ROUNDS_IN) if not rounds % ROUNDS_IN[unit])
    return counted(rounds // ROUNDS_IN[unit], unit)


def _scaling(entry: Entry, text: str, figures: Mapping[str, int]) -> Iterator[str]:
    if base := entry.level:
        slots = range(base, HIGHEST_SLOT + 1)
        by_slot = {slot: {**figures, "slot": slot, "up": slot - base} for slot in slots}
        yield from _changes("With a higher slot", text, by_slot)
    by_level = {level: _at_level(figures, level) for level in range(1, classes.HIGHEST_LEVEL + 1)}
    shown = {level: row for level, row in by_level.items() if level >= figures["level"]}
    yield from _changes("As its user gains levels", text, shown)


def _changes(start: str, text: str, rows: Mapping[int, Mapping[str, int]]) -> Iterator[str]:
    """Yield a sentence with the clauses that differ from one level to the next, if any do."""
    parts, said, before = _CLAUSE.findall(text), [], None
    for level, figures in rows.items():
        now = [numbers.filled(part, figures).strip() for part in parts]
        changed = dict.fromkeys(
            new for old, new in zip(before or now, now, strict=True) if old != new
        )
        said += [f"{listing([*changed])} at level {level}"] if changed else []
        before = now
    if said:
        yield f"{start}: {'; '.join(said)}."
