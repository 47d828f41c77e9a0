"""Turning a `Report` into one message: its events, the tracker, buttons and pings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from discord import ButtonStyle

from turnkeeper.events.campaign import Called, FightEnded, FightOpened, Overdue, Reminded
from turnkeeper.events.rolls import Rolled
from turnkeeper.events.speech import Said
from turnkeeper.play.by_post.waiting import awaited
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import Report
from turnkeeper.store.queries.steps import Step
from turnkeeper.ui.map import cards as map_cards
from turnkeeper.ui.reply import BLUE, Button, Card, File, Reply
from turnkeeper.ui.transport.fitting import length
from turnkeeper.ui.transport.payload import packed
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.fights import Joined, Left
from turnkeeper_rules.core.combat.turns import Decided, Revealed
from turnkeeper_rules.core.map import fog
from turnkeeper_rules.core.map.events import MapEvent
from turnkeeper_rules.core.model.events import GM, PLAYERS, Event, Viewer
from turnkeeper_rules.core.random_tables.events import RandomTableRolled
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.markup import Markup, lines, md, plain

from . import abridged, questions, rewinds, tracker
from .controls import moves, nerve, turn
from .pings import is_current, with_pings

_MAY_BE_A_REPEAT = md("-# The reply to this may not have arrived. It counts once.")
_LONGEST_IN_FULL = 2000
_MOST_OFFERS = 14
_MOST_SECRET_OFFERS = 5
_LINE_START = re.compile(r"(> |-# )?(.*)")


def to_reply(report: Report) -> Reply:
    """Return a public reply, or a private one to the GM if players may know none of it."""
    return _public(report) or _compose(report, report.context.viewer, private=True)


def notice(report: Report) -> Reply | None:
    """Return what the scheduler posts. A person's step comes this way only if its reply failed."""
    reply = _public(report)
    if reply is None or report.steps[0].member_id is None:
        return reply
    return replace(reply, text=lines((_MAY_BE_A_REPEAT, reply.text)))


def _public(report: Report) -> Reply | None:
    """Return the reply for players, or None if they may know none of it."""
    context, events = report.context, report.events
    calls_someone_seen = is_current(context, events, Called) and any(
        map(PLAYERS.sees, awaited(context) or turns.up(context.table))
    )
    if (
        calls_someone_seen
        or PLAYERS.is_told_of_any(events)
        or is_current(context, events, Reminded)
    ):
        return _compose(report, PLAYERS, private=False)
    return None


def overview(context: PlayContext) -> Reply:
    """Show the tracker on its own."""
    shown = tracker.render(context, PLAYERS)
    more = [*shown.more, map_cards.DETAILS]
    first = [*_decisions(context), *questions.others(context, PLAYERS), *_who_is_up(context)]
    return Reply(
        questions.text(context, PLAYERS),
        cards=[shown.card],
        rows=packed(
            [
                *questions.rows(context, PLAYERS),
                first,
                nerve.buttons(context, PLAYERS),
                *turn.rows(context, more),
                map_cards.free_moves(context),
            ]
        ),
    )


def details(context: PlayContext, steps: Sequence[Step]) -> Reply:
    """Show the GM what a public reply left out, or a player the rolls of a short account."""
    if not context.is_gm and abridged.is_any_told(context, steps, context.viewer):
        return _in_full(steps, context.viewer)
    context.require_gm("see the details")
    shown = tracker.render(context, GM) if context.encounter else None
    cards, rows = ([shown.card], turn.rows(context, shown.more)) if shown else ([], [])
    rows[:0] = nerve.buttons(context, GM), moves.between_turns(context)
    if context.table.map:
        whole = map_cards.view(context, GM, whole=True)
        cards = [replace(cards[0], map=whole) if cards else map_cards.card(context, GM)]
        cards += map_cards.notes(context)
    told = _in_full(steps, GM)
    if not told.text and not cards:
        told = replace(told, text=md("That fight is over. `/log` has all of it."))
    offers = secret_offers([each for step in steps if not step.undone for each in step.events], GM)
    return replace(told, cards=cards, rows=packed([offers, *rows]))


def _in_full(steps: Sequence[Step], viewer: Viewer) -> Reply:
    """Return every line of the steps, with a file of them if they are too many for a message."""
    text = lines(line for step in steps for line in step_lines(step, viewer))
    is_long = length(text) > _LONGEST_IN_FULL
    files = [File("details.txt", plain(text).encode("utf-8-sig"))] if is_long else []
    return Reply(text, files=files, private=True)


def secret_offers(events: Sequence[Event], viewer: Viewer) -> list[Button]:
    """Return the buttons that are for the GM alone, such as those of a table rolled in secret."""
    secret = [
        event
        for event in events
        if (isinstance(event, RandomTableRolled) and event.private)
        or any(offer.secret for offer in event.offers())
    ]
    return _offers(secret, viewer)[:_MOST_SECRET_OFFERS]


def changes_order(context: PlayContext, events: Sequence[Event]) -> bool:
    """Check for a change in who is fighting that is shown by posting the tracker."""
    changes = (FightOpened, Joined, Left, Decided)
    return any(isinstance(each, changes) for each in events) and not is_early_join(context, events)


def is_early_join(context: PlayContext, events: Sequence[Event]) -> bool:
    """Check whether someone's character has joined a fight that has yet to begin."""
    fight, creatures = context.table.fight, context.table.creatures
    joined = [creatures.get(each.who.id) for each in events if isinstance(each, Joined)]
    by_players = bool(joined) and all(each and each.player for each in joined)
    return by_players and fight is not None and not fight.round


def step_lines(step: Step, viewer: Viewer) -> list[Markup]:
    described = rewinds.describe(step, viewer)
    return list(struck(described)) if step.undone and not step.targets else described


def struck(described: Iterable[Markup]) -> Iterable[Markup]:
    """Strike lines through, keeping any quote or small-print marker."""
    for line in lines(described).splitlines():
        start, rest = next(iter(_LINE_START.findall(line)))
        yield Markup(f"{start}~~{rest.strip().replace('~~', '')}~~" if rest.strip() else start)


def _compose(report: Report, viewer: Viewer, *, private: bool) -> Reply:
    context, events = report.context, report.events
    described = [
        *abridged.describe(context, report.steps, viewer),
        *rewound_lines(report, viewer),
    ]
    cards = [_speech(context, each, viewer) for each in events if isinstance(each, Said)]
    shows_map = _shows_map(report, viewer)
    tracked = _needs_tracker(context, events) or (shows_map and context.encounter is not None)
    first = _decisions(context) if tracked else []
    is_abridged = abridged.is_any_told(context, report.steps, viewer)
    more = _details_button(report, tracked or is_abridged) if is_abridged or not private else []
    if tracked:
        shown = tracker.render(context, viewer)
        cards.append(shown.card)
        more = [*shown.more, *more]
    elif shows_map:
        cards.append(map_cards.card(context, viewer))
        more = more or ([] if private else [map_cards.DETAILS])
    rows, answers = [more], []
    if context.table.pause and (tracked or _changed_something(report)):
        described.append(questions.text(context, viewer))
        answers = questions.rows(context, viewer)
        first += questions.others(context, viewer)
    if tracked or (not private and _changed_something(report)):
        described += filter(None, [None if tracked else turn.status(context, events)])
        first += [] if private else _who_is_up(context)
        rows = turn.rows(context, more)
        if any(each.map for each in cards):
            rows.append(map_cards.free_moves(context))
    offers = _offers(events, viewer)
    if tracked or _changed_something(report):
        rows.insert(0, nerve.buttons(context, viewer, beside=offers))
    if len(offers) > _MOST_OFFERS:
        described.append(
            md("-# Not every choice fits here. Use `/encounter remove` or `/condition add`.")
        )
    reply = Reply(
        lines(described) or ("" if cards else "Done."),
        cards=cards,
        rows=packed([*answers, first, *rows, [*see_roll_buttons(report), *offers[:_MOST_OFFERS]]]),
        private=private,
        report=report,
    )
    return reply if private else with_pings(reply, context, events)


def _changed_something(report: Report) -> bool:
    """Check for snapshots, or for a ping, since steps read back for a notice have no snapshots."""
    called = is_current(report.context, report.events, Called)
    return called or any(step.snapshots for step in report.steps)


def _needs_tracker(context: PlayContext, events: Sequence[Event]) -> bool:
    if context.encounter is None:
        return False
    if changes_order(context, events):
        return True
    return any(is_current(context, events, kind) for kind in (Called, Reminded, Overdue))


def _shows_map(report: Report, viewer: Viewer) -> bool:
    """Check whether the steps did, or took back, something that the picture shows."""
    table = report.context.table
    if table.map is None:
        return False
    if fog.is_on(table) and any(isinstance(event, FightEnded) for event in report.events):
        return True  # Exploring resumes, and its buttons come with the map.
    events = (*report.events, *(each for step in report.rewound for each in step.events))
    return any(isinstance(each, MapEvent | Revealed) and viewer.sees(each) for each in events)


def rewound_lines(report: Report, viewer: Viewer) -> list[Markup]:
    """Return all that an undo took back, struck through, or that a redo put back."""
    described = [line for step in report.rewound for line in viewer.describe(step.events)]
    return list(struck(described)) if report.steps and report.steps[0].kind == "undo" else described


def _speech(context: PlayContext, said: Said, viewer: Viewer) -> Card:
    speaker = context.table.creatures.get(said.who.id) if said.who else None
    return Card(
        said.speaker,
        said.speech(viewer),
        colour=BLUE,
        thumbnail=speaker.portrait if speaker else None,
    )


def _who_is_up(context: PlayContext) -> list[Button]:
    """Return a button for the GM, if the tracker says no more than that the GM is up."""
    up = turns.up(context.table)
    if not up or any(map(PLAYERS.sees, up)):
        return []
    return [Button("Who is up?", "who_is_up", style=ButtonStyle.success)]


def see_roll_buttons(report: Report) -> list[Button]:
    """Return the button that shows a secret roll. Its id does not hold the dice."""
    return [
        Button("See the roll", "secret_roll", (step.id,))
        for step in report.steps
        if any(isinstance(event, Rolled) and event.secret for event in step.events)
    ]


def _decisions(context: PlayContext) -> list[Button]:
    """Return the GM's buttons, if a deadline has passed."""
    if not context.timer or not context.timer.overdue:
        return []
    actions = {"Pass": "pass", "Extend": "extend", "Take over": "take_over"}
    return [
        Button(label, do, (context.timer.token,), ButtonStyle.success)
        for label, do in actions.items()
    ]


def _offers(events: Sequence[Event], viewer: Viewer) -> list[Button]:
    """Return the buttons that events offer. With several creatures, each label says whose."""
    offering = [event for event in events if viewer.sees(event) and event.offers()]
    several = len({who.id for event in offering for who in islice(event.creatures, 1)}) > 1
    buttons = [
        Button(
            f"{shorten(who.name, 30)}: {offer.label}" if who and several else offer.label,
            offer.action,
            offer.arguments,
        )
        for event in offering
        for who in [next(event.creatures, None)]
        for offer in event.offers()
        if viewer.gm or not offer.secret
    ]
    # Discord refuses a message in which two buttons have one id.
    return list({(button.action, button.arguments): button for button in buttons}.values())


def _details_button(report: Report, is_needed: bool) -> list[Button]:
    """Return the Details button if it is needed, judging only by what players can see."""
    seen = list(filter(PLAYERS.sees, report.events))
    has_more = any(who.stats_hidden for each in seen for who in each.creatures)
    if report.steps and (is_needed or has_more or any(each.calls_for for each in seen)):
        return [Button("Details", "details", (report.steps[0].id, report.steps[-1].id))]
    return []
