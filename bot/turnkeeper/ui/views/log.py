"""The log as pages, and a recap."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.history import log
from turnkeeper.store.queries.steps import Step
from turnkeeper.ui.reply import Button, Card, Reply, timestamp
from turnkeeper.ui.transport.fitting import fit, length, pages
from turnkeeper_rules.core.combat.turns import RoundBegan, TurnEnded
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, join, lines, md

from . import sheets, tracker
from .controls import turn
from .reports import step_lines

_ROOM = 3900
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
