"""Where a character's spells go beyond its classes. Tables bend these rules, so none is refused."""

from collections.abc import Iterator, Sequence

from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.compendium import known, numbers
from turnkeeper_rules.games.d20.compendium.known import Known
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.stats import DEFAULTS

from . import building
from .choosing import Picked, names_in


def tell(table: D20Table, creature: D20Creature) -> None:
    for said in excesses(table.current(creature)):
        table.record(Remark(table.ref(creature), said, ""))


def excesses(creature: D20Creature) -> Iterator[str]:
    sheet = creature.sheet
    if sheet.given is None or sheet.true_form:
        return
    blank = {"spells": "", "without": DEFAULTS, "features": sheet.stats.get("features", "")}
    stats, choices = building.derive({**sheet.given, **blank}, creature.items)
    picks = [picked for picked in choices if picked.choice.picks == "spells"]
    granted, figures = names_in(stats, "spells"), numbers.of(sheet.stats)
    rest = [
        spell
        for spell in library.spells(creature)
        if spell.entry.name not in granted and known.HOMEBREW not in spell.terms
    ]
    for picked in picks:
        fitting = [spell for spell in rest if _fits(spell, picked)]
        # What no other choice could hold comes first.
        fitting.sort(key=lambda spell: sum(_fits(spell, other) for other in picks))
        prepared = picked.choice.prepared
        taken = fitting if prepared else fitting[: picked.room]
        rest = [spell for spell in rest if spell not in taken]
        ready = sum(spell.is_prepared for spell in taken)
        if prepared and ready > (most := picked.held.number(prepared, figures)):
            yield (
                f"has {counted(ready, 'spell')} prepared, and {_who(picked)} prepares {most}. "
                "Choose fewer with /spell prepare."
            )
    yield from _left_over(rest, picks)


def _left_over(spells: Sequence[Known], picks: Sequence[Picked]) -> Iterator[str]:
    classes = {picked.held.of_class.key for picked in picks if picked.held.of_class}
    reasons: dict[str, list[str]] = {}
    for spell in spells:
        if full := next((picked for picked in picks if _fits(spell, picked)), None):
            kind = "spell" if spell.entry.level else "cantrip"
            reason = f"beyond the {counted(full.room, kind)} that {_who(full)} knows"
        elif classes.isdisjoint(spell.entry.classes):
            reason = "not on its class's list"
        else:
            reason = "of a higher level than its class can learn yet"
        reasons.setdefault(reason, []).append(spell.entry.name)
    for reason, names in reasons.items():
        yield f"has {listing(names, most=10)}, {reason}. That needs the GM's consent."


def _fits(spell: Known, picked: Picked) -> bool:
    return spell.entry.name in picked.options and picked.choice.terms in spell.terms


def _who(picked: Picked) -> str:
    return (
        f"a level-{picked.held.level} {(picked.held.of_class or picked.held.source).name.lower()}"
    )
