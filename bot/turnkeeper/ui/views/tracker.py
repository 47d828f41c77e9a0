"""The tracker: a fight at a glance, one short line for each creature."""

from typing import NamedTuple

from turnkeeper.play.by_post import deadlines, waiting
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.map import cards as map_cards
from turnkeeper.ui.paging import Page
from turnkeeper.ui.reply import BLUE, GREEN, GREY, RED, Button, Card, Reply, timestamp
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.state import PARTY, Fight
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, lines, md

from .tracker_rows import Rows

_ROOM = 2200
_MOST_ROWS = 30

_PAUSED = {
    "gm": "⏸️ Paused by the GM.",
    "idle": "⏸️ Paused until a player acts.",
    "stalled": "⏸️ Paused until a player acts, or someone presses Carry on.",
    "unreachable": "⏸️ Deadlines are off: the bot could not post here. See `/encounter resume`.",
}


class Tracker(NamedTuple):
    card: Card
    more: list[Button]
    """The Whole order button, if the card could not hold everyone."""


def render(context: PlayContext, viewer: Viewer, rest: str = "under Whole order") -> Tracker:
    """Show the order, or as much of it as fits from whoever is up, and say where the `rest` is."""
    rows = Rows(context, viewer)
    shown = rows.window(_ROOM, _MOST_ROWS)
    if len(shown) == len(rows):
        return Tracker(_card(context, viewer, shown, ""), [])
    footer = f" · {len(rows) - len(shown)} more {rest}"
    more = Button("Whole order", "order", (context.require_encounter().id, 0, 0))
    return Tracker(_card(context, viewer, shown, footer), [more])


def card_alone(context: PlayContext, viewer: Viewer) -> Card:
    """Show the order on a message whose buttons are not the tracker's to choose."""
    return render(context, viewer, "in /encounter show").card


def whole_order(context: PlayContext, number: int, *, replaces: bool) -> Reply:
    """Show every creature that the caller may see, a page at a time."""
    page = Page(Rows(context, context.viewer).every(), number)
    row = page.buttons("order", lambda to: (context.require_encounter().id, to, 1))
    shown = _card(context, context.viewer, page.lines, f" · page {page.number + 1} of {page.count}")
    return Reply(cards=[shown], rows=[row], private=True, replaces=replaces)


def pause(context: PlayContext) -> Markup | None:
    paused = context.require_encounter().paused
    if not paused and waiting.is_over(context) and deadlines.seconds_allowed(context):
        return md("🏁 The fight is decided, so its clock has stopped.")
    return Markup(_PAUSED[paused]) if paused else None


def deadline(context: PlayContext) -> Markup | None:
    timer = context.timer
    if timer and timer.begin_at:
        return md("⏳ Everyone is in. The fight begins five minutes after the GM's last change.")
    if timer is None or timer.deadline_at is None:
        return None
    due = timer.deadline_at
    word = "Overdue since" if timer.overdue else "Deadline"
    return md("⏳ {} {} ({})", word, timestamp(due, "f"), timestamp(due))


def who_is_up(context: PlayContext, viewer: Viewer) -> str:
    names = [each.name for each in turns.up(context.table) if viewer.sees(each)]
    if not names:
        return "The GM is up" if turns.up(context.table) else "Nobody is up"
    return f"{listing(names, most=4)} {'is' if len(names) == 1 else 'are'} up"


def _card(context: PlayContext, viewer: Viewer, shown: list[Markup], footer: str) -> Card:
    encounter = context.require_encounter()
    fight = encounter.fight
    title = f"Round {fight.round} · {who_is_up(context, viewer)}" if fight.round else "Who is in?"
    empty = None if shown else md("Nobody yet. Press Join; the GM adds foes with `/encounter add`.")
    body = lines((*shown, empty, pause(context), deadline(context)))
    return Card(
        title,
        body,
        colour=_colour(context, fight),
        footer=encounter.name + footer,
        map=map_cards.view(context, viewer),
    )


def _colour(context: PlayContext, fight: Fight) -> int:
    if not fight.round or not fight.spent:
        return GREY
    if fight.decided:
        return GREEN
    party = any(each.side == PARTY and not each.hidden for each in turns.up(context.table))
    return BLUE if party else RED
