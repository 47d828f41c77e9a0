"""The log as pages, and a recap."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from turnkeeper.events.campaign import FightEnded
from turnkeeper.events.speech import Said
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.history import log
from turnkeeper.store.queries.steps import Step
from turnkeeper.ui.reply import Button, Card, File, Reply, timestamp
from turnkeeper.ui.transport.fitting import fit, length, pages
from turnkeeper.ui.transport.payload import packed
from turnkeeper_rules.core.combat.turns import Decided, RoundBegan, TurnEnded
from turnkeeper_rules.core.model.events import Event, Viewer
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, join, lines, md, plain

from . import abridged, sheets, tracker
from .controls import turn
from .reports import secret_offers, step_lines

_ROOM = 3900
_DIGEST_ROOM = 1800
_STEPS_ON_A_PAGE = 15


async def page(
    context: PlayContext, everywhere: bool, *, beyond: int | None = None, backwards: bool = True
) -> Reply:
    """The newest page, or the one just older or newer than a step."""
    entries: list[tuple[int, Markup]] = []
    room, more = _ROOM, False
    async for step in log.walk(context, everywhere=everywhere, backwards=backwards, beyond=beyond):
        if entry := _entry(context, step):
            room -= length(entry) + 1
            if more := bool(entries) and (room < 0 or len(entries) == _STEPS_ON_A_PAGE):
                break
            entries.append((step.id, entry))
    entries.sort()
    older, newer = (more, beyond is not None) if backwards else (True, more)
    row = [Button("Download", "transcript", (int(everywhere),))]
    if entries and newer:
        row.insert(0, Button("Newer", "log", (int(everywhere), entries[-1][0], 0)))
    if entries and older:
        row.insert(0, Button("Older", "log", (int(everywhere), entries[0][0], 1)))
    body = lines(entry for _, entry in entries) or "Nothing has happened here yet."
    shown = Card(f"Log of {context.campaign.name}", body)
    return Reply(cards=[shown], rows=[row], private=True, replaces=beyond is not None)


async def recap(context: PlayContext) -> Reply:
    missed = await log.since_i_acted(context) if context.is_gm else []
    if any(abridged.applies_to(context, step) or _left_to_gm(step) for step in missed):
        return _digest(context, missed)
    steps = await log.since_my_turn(context)
    entries = dict(_folded(context, steps))
    newest = pages([*entries.values()][::-1], _ROOM)[0][::-1]
    body = lines(newest) or "Nothing has happened since."
    is_cut = len(newest) < len(entries) or len(steps) == log.RECAP_STEPS
    footer = "There is more: press Older." if is_cut else ""
    first_shown = [*entries][-len(newest)] if newest else steps[0].id if steps else 0
    more = [Button("Older", "log", (0, first_shown, 1))] if is_cut else []
    mine = [each for each in lookup.present(context) if context.owns(each)]
    cards = [Card("Since your last turn", body, footer=footer)]
    shown = tracker.render(context, context.viewer) if context.encounter else None
    cards += [shown.card] if shown else []
    rows = turn.rows(context, [*(shown.more if shown else ()), *more])
    where = (
        md("**{}** {}", each.name, sheets.health_line(context, each, context.viewer))
        for each in mine
    )
    return Reply(fit(lines(where), 1000), cards=cards, rows=rows, private=True)


def _digest(context: PlayContext, steps: Sequence[Step]) -> Reply:
    """Show a GM what is theirs to rule on, and in short what was played, fight by fight."""
    viewer = context.viewer
    notes = Counter(viewer.describe(event for step in steps for event in _left_to_gm(step)))
    to_rule = [md("{} (×{})", note, count) if count > 1 else note for note, count in notes.items()]
    fights: list[list[Event]] = [[]]
    for event in (event for step in steps for event in step.events):
        if not event.is_for_gm and not isinstance(event, Said):
            fights[-1].append(event)
        if isinstance(event, FightEnded | Decided):
            fights.append([])
    played = [line for events in fights for line in abridged.account(events, viewer)]
    sections = {"For you to rule": lines(to_rule), "Played since you last acted": lines(played)}
    cards = [Card(title, fit(body, _DIGEST_ROOM)) for title, body in sections.items() if body]
    files = []
    if any(length(body) > _DIGEST_ROOM for body in sections.values()):
        whole = "\n\n".join(f"{title}\n{plain(body)}" for title, body in sections.items() if body)
        files = [File("recap.txt", whole.encode("utf-8-sig"))]
    is_cut = len(steps) == log.DIGEST_STEPS
    more = [Button("Older", "log", (0, steps[0].id, 1))] if is_cut else []
    shown = tracker.render(context, viewer) if context.encounter else None
    cards += [shown.card] if shown else []
    dice = secret_offers([e for step in steps[::-1] for e in _left_to_gm(step)], viewer)
    rows = packed([dice, *turn.rows(context, [*(shown.more if shown else ()), *more])])
    return Reply(md("-# `/log` has the rolls."), cards=cards, files=files, rows=rows, private=True)


def _left_to_gm(step: Step) -> list[Event]:
    return [event for event in step.events if event.is_for_gm]


def _folded(context: PlayContext, steps: Iterable[Step]) -> Iterator[tuple[int, Markup]]:
    """Yield each entry with its first step's id. Turns that ended and did no more share a line."""
    viewer = context.viewer
    shown = (step for step in steps if step_lines(step, viewer))
    for bare, group in groupby(shown, key=lambda step: _only_ends_turns(step, viewer)):
        run = list(group)
        if not bare:
            yield from ((step.id, entry) for step in run if (entry := _entry(context, step)))
            continue
        events = [event for step in run for event in step.events if viewer.describe([event])]
        names = dict.fromkeys(each.who.name for each in events if isinstance(each, TurnEnded))
        rounds = viewer.describe(each for each in events if isinstance(each, RoundBegan))
        ended = f"Turn ended: {listing(list(names), most=6)}." if names else None
        yield run[0].id, join(" ", (ended, *rounds[-1:]))


def _only_ends_turns(step: Step, viewer: Viewer) -> bool:
    others = (each for each in step.events if not isinstance(each, TurnEnded | RoundBegan))
    return not step.undone and not viewer.describe(others)


def _entry(context: PlayContext, step: Step) -> Markup | None:
    described = step_lines(step, context.viewer)
    if not described:
        return None
    link, origin = None, "imported" if step.kind == "imported" else None
    if step.message_id:
        place = f"{context.campaign.guild_id}/{step.channel_id}/{step.message_id}"
        link = Markup(f"[message](https://discord.com/channels/{place})")
    heading = join(" · ", (timestamp(step.at, "f"), link, origin))
    return fit(lines((md("-# {}", heading), *described)), _ROOM)
