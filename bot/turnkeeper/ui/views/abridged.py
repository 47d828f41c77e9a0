"""A short account of the turns that the bot played for monsters, from each event's gist.

Alike creatures that did the same in a round share a line. An event that has no gist is told in
full, so nothing new is dropped by default.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from turnkeeper.events.campaign import FightEnded, PlayedFor, RanFight
from turnkeeper.events.speech import Said
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.queries.steps import Step
from turnkeeper.ui.transport.fitting import length
from turnkeeper_rules.core.combat.conditions import ConditionGained
from turnkeeper_rules.core.combat.turns import Decided, Reacted, RoundBegan, TurnEnded
from turnkeeper_rules.core.effects.recurring import ConditionActed
from turnkeeper_rules.core.model.events import CreatureRef, Event, Suffered, Tried, Viewer, Went
from turnkeeper_rules.core.parsing.names import family, listed
from turnkeeper_rules.core.parsing.plurals import all_of
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, escape, join, md

from . import crowds

_MOST_LINES = 12
"""Past this, creatures that are not alike share a line too, and so do rounds."""
_ROOM = 1300
"""The part of a message that an account may take, beside a player's own turn and the pings."""
_VITAL = (ConditionGained, Decided, RanFight, FightEnded)
_BOUNDARIES = (PlayedFor, TurnEnded, Reacted, ConditionActed)
"""What follows one of these is no result of the deed before it."""


def applies_to(context: PlayContext, step: Step) -> bool:
    """Check for a turn played for one who has no player. A question needs its roll in view."""
    played = (context.characters.get(e.who.id) for e in step.events if isinstance(e, PlayedFor))
    return not step.opens and any(not c or c.creature.player is None for c in played)


def is_any_told(context: PlayContext, steps: Sequence[Step], viewer: Viewer) -> bool:
    """Check whether a viewer is told of any such turn, and so needs the Details button."""
    return any(viewer.is_told_of_any(step.events) for step in steps if applies_to(context, step))


def describe(context: PlayContext, steps: Sequence[Step], viewer: Viewer) -> Iterator[Markup]:
    """Describe all but speech, with the monsters' turns in short."""
    has_turns = is_any_told(context, steps, viewer)

    def is_abridged(step: Step) -> bool:
        # A crowd's rolls for the order, or its summary, would push the turns out of the message.
        begins_or_ends = any(isinstance(e, FightEnded) or e == RoundBegan(1) for e in step.events)
        return applies_to(context, step) or (has_turns and begins_or_ends and not step.opens)

    for is_short, run in groupby(steps, is_abridged):
        events = [event for step in run for event in step.events if not isinstance(event, Said)]
        yield from account(events, viewer, _ROOM) if is_short else crowds.describe(viewer, events)


def account(events: Sequence[Event], viewer: Viewer, room: int | None = None) -> list[Markup]:
    told = list(_told(events, viewer))
    rows = _folded(told, coarse=False)
    if len(rows) > _MOST_LINES:
        rows = _folded(told, coarse=True)
    kept = rows if room is None else _within(rows, room)
    left_out = counted(len(rows) - len(kept), "more line")
    note = [md("-# {} under **Details**.", left_out)] if len(kept) < len(rows) else []
    return [*(row.text for row in kept), *note]


@dataclass
class _Deeds:
    """What one creature did at a stretch, or later what several did."""

    who: dict[str, None]
    """Names, in order."""
    where: str | None = None
    outcomes: dict[tuple[str, str, str], Counter[str]] = field(default_factory=dict)
    """By verb, target and means."""
    harm: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By the name of whoever took it."""

    def likeness(self, coarse: bool) -> Hashable:
        if coarse:
            return frozenset((verb, target or means) for verb, target, means in self.outcomes)
        return family(next(iter(self.who))), self.where is None, frozenset(self.outcomes)

    def add(self, other: "_Deeds") -> None:
        self.who |= other.who
        self.where = self.where if other.where is None else other.where
        for deed, outcomes in other.outcomes.items():
            self.outcomes.setdefault(deed, Counter()).update(outcomes)
        for name, amounts in other.harm.items():
            self.harm[name].update(amounts)

    def line(self) -> Markup:
        ending = "s" if len(self.who) == 1 else ""
        parts: list[str] = []
        if self.where is not None:
            parts.append(f"move{ending} {self.where if ending else ''}".strip())
        means, outcomes = (
            defaultdict[Hashable, list[str]](list),
            defaultdict[Hashable, Counter[str]](Counter),
        )
        for (verb, target, used), counts in self.outcomes.items():
            means[verb, target] += filter(None, [used])
            outcomes[verb, target].update(counts)
        for verb, target in dict.fromkeys(deed[:2] for deed in self.outcomes):
            used = listing(means[verb, target], most=3) if means[verb, target] else ""
            what = md("**{}**{}", target, used and f" with {used}") if target else used
            counts = outcomes[verb, target]
            result = next(iter(counts)) if counts.total() == 1 else _tally(counts)
            parts.append(md("{}{} {}{}", verb, ending, what, result and f": {result}"))
        taken = (
            md("{} takes **{}**.", name, _tally(amounts)) for name, amounts in self.harm.items()
        )
        did = join(", ", parts) or f"wait{ending}"
        return join(" ", (md("**{}** {}.", listed(list(self.who), most=4), did), *taken))


@dataclass(frozen=True)
class _Kept:
    """A line that stands as it is. Those that differ only in their `subject` become one."""

    text: Markup
    subject: str = ""
    starts_round: bool = False
    is_vital: bool = False
    """It tells of a fall, another condition or the fight's end, and so is never left out."""


def _within(rows: Sequence[_Kept], room: int) -> list[_Kept]:
    """Keep the vital lines, and the others for as long as there is room."""
    room -= sum(length(row.text) + 1 for row in rows if row.is_vital)
    kept = []
    for row in rows:
        room -= 0 if row.is_vital else length(row.text) + 1
        if row.is_vital or room >= 0:
            kept.append(row)
    return kept


def _told(events: Sequence[Event], viewer: Viewer) -> Iterator[_Deeds | _Kept]:
    """Yield each creature's deeds, which fill up as its turn goes on, and the lines to keep."""
    deeds: _Deeds | None = None
    tried: Tried | None = None
    idle: CreatureRef | None = None
    for event in events:
        if isinstance(event, _BOUNDARIES):
            deeds = tried = None
        if isinstance(event, PlayedFor | TurnEnded):
            if idle:
                yield _Deeds({idle.name: None})
            idle = event.who if isinstance(event, PlayedFor) and viewer.sees(event) else None
            continue
        gist = event.gist(viewer) if viewer.sees(event) else None
        if gist and idle and any(who.id == idle.id for who in event.creatures):
            idle = None
        match gist:
            case Went() | Tried():
                if deeds is None or gist.who.name not in deeds.who:
                    yield (deeds := _Deeds({gist.who.name: None}))
                tried = gist if isinstance(gist, Tried) else None
                if isinstance(gist, Went):
                    deeds.where = gist.where
                else:
                    deed = gist.verb, gist.target.name if gist.target else "", gist.means or ""
                    counts = deeds.outcomes.setdefault(deed, Counter())
                    counts.update(filter(None, [gist.outcome]))
            case Suffered() if deeds and tried and (tried.target or gist.who).id == gist.who.id:
                deeds.harm[gist.who.name].update(gist.amounts)
            case Suffered():
                yield from map(_Kept, viewer.describe([event]))
            case Markup():
                subject = next((who.name for who in event.creatures), "")
                is_vital = isinstance(event, _VITAL)
                yield _Kept(gist, subject, isinstance(event, RoundBegan), is_vital)


def _folded(told: Iterable[_Deeds | _Kept], *, coarse: bool) -> list[_Kept]:
    """Put alike deeds where the first was. A repeated line goes where the last was, as it holds."""
    rows: dict[Hashable, _Deeds | list[_Kept]] = {}
    round_number = 0
    for part in told:
        if isinstance(part, _Deeds):
            alike = rows.setdefault((round_number, part.likeness(coarse)), _Deeds({}))
            assert isinstance(alike, _Deeds)
            alike.add(part)
            continue
        round_number += part.starts_round and not coarse
        wording = part.text.replace(escape(part.subject), "", 1)
        key = (
            "round"
            if part.starts_round and coarse
            else (wording, family(part.subject), round_number)
        )
        same = rows.pop(key, [])
        assert isinstance(same, list)
        same.append(part)
        rows[key] = same[-1:] if part.starts_round else same
    return [_Kept(row.line()) if isinstance(row, _Deeds) else _shared(row) for row in rows.values()]


def _shared(same: Sequence[_Kept]) -> _Kept:
    first, subjects = same[0], list(dict.fromkeys(kept.subject for kept in same))
    name = escape(listed(subjects))
    text = first.text.replace(escape(first.subject), name, 1)
    if len(subjects) > 1:
        # The sentence was written for one creature, and “Each of” keeps its verbs right.
        text = re.sub(rf"^([^\w*]*)(?=\**{re.escape(name)}\** [a-z*])", r"\1Each of ", text)
    shared = Markup(text)
    is_repeated = len(same) > len(subjects)
    return replace(first, text=md("{} (×{})", shared, len(same)) if is_repeated else shared)


def _tally(counts: Counter[str]) -> str:
    plurals = {noun: noun if noun == "damage" else all_of(noun) for noun in sorted(counts)}
    return ", ".join(counted(counts[noun], noun, plural) for noun, plural in plurals.items())
