"""Which commands hold a secret.

Anyone can open the options of a command that is answered in public, or that has a public follow-up.
So if a GM's options say anything that the table is not told anyway, the command is answered in
private, and the table is told in an ordinary message. The options are compared with the text
itself, so a new command or option needs nothing added here.
"""

import re
from collections.abc import Mapping, Sequence

import discord

from turnkeeper.play.engine.pipeline import Report
from turnkeeper.ui.map import cards as map_cards
from turnkeeper.ui.reply import Button, Reply
from turnkeeper.ui.views import reports
from turnkeeper_rules.core.combat.actions import HeldBack
from turnkeeper_rules.core.combat.fights import Joined
from turnkeeper_rules.core.map import fog
from turnkeeper_rules.core.map.events import MapEdited, Placed
from turnkeeper_rules.core.model.events import PLAYERS, Event
from turnkeeper_rules.core.parsing.names import family, fold
from turnkeeper_rules.core.parsing.plurals import all_of
from turnkeeper_rules.markup import lines, md, plain

from .controls import has_upload, options
from .services import services_of

_SECRET = "secret"
_SHOWN_BY_THE_TRACKER = {"done"}
_WORD = re.compile(r"\d+|[^\W\d_]+")


def keep_options_secret(interaction: discord.Interaction) -> None:
    """Say that even a player's options are secret. Call it before the handler's first `await`."""
    interaction.extras[_SECRET] = True


def may_be_secret(interaction: discord.Interaction) -> bool:
    """Check, before the command has run, whether its options could hold a secret."""
    by_gm = interaction.user.id in services_of(interaction).pipeline.gms
    return _is_anyones_secret(interaction) or (by_gm and bool(options(interaction)))


def is_secret(interaction: discord.Interaction, report: Report) -> bool:
    """Check, once the command has run, whether it must be answered apart from the table."""
    if _is_anyones_secret(interaction):
        return True
    if not any(step.privileged for step in report.steps):
        return False
    if any(each.calls_for for each in report.events):
        return True  # The private answer is how the GM learns what was rolled.
    given = options(interaction)
    return bool(given) and (
        bool(_untold(report)) or _sets_up_map(report) or _says_more(given, report.events)
    )


def private_part(report: Report) -> Reply:
    """Return the answer to a secret command: what happened, as its sender may see it."""
    # After a random table the rest is long, and is posted just below.
    is_long = any(each.calls_for for each in report.events)
    return _to_sender(report, _untold(report) if is_long else report.events)


def aside(report: Report) -> Reply | None:
    """Return what a public answer left out for its sender, such as a hidden monster's part."""
    untold = _untold(report) if report.context.is_gm else []
    return _to_sender(report, untold) if untold else None


def not_posted(report: Report, why: str, text: str = "") -> Reply:
    """Say that the table has not been told. A button's reply needs no permission, so offer one."""
    warning = md(
        "⚠️ That is saved, but the bot could not tell the table: {}. "
        "Press the button to post it without your command's options.",
        why,
    )
    post = Button("Tell the table", "post", (report.steps[0].id, report.steps[-1].id))
    return Reply(lines((text, warning)), rows=[[post]], private=True)


def _to_sender(report: Report, events: Sequence[Event]) -> Reply:
    viewer = report.context.viewer
    rows = [reports.secret_offers(events, viewer)]
    text = lines((*viewer.describe(events), *reports.rewound_lines(report, viewer))) or "Done."
    cards = [map_cards.card(report.context, viewer)] if _sets_up_map(report) else []
    return Reply(text, cards=cards, rows=rows, private=True)


def _untold(report: Report) -> list[Event]:
    """List the events of which the sender is told, and the table nothing, or not why."""
    viewer = report.context.viewer
    unseen = (
        event
        for event in report.events
        if not PLAYERS.is_told_of_any([event])
        or (isinstance(event, HeldBack) and event.secret)
        or (event.is_for_gm and event.describe(viewer) != event.describe(PLAYERS))
    )
    return [event for event in unseen if viewer.is_told_of_any([event])]


def _says_more(given: Mapping[str, object], events: Sequence[Event]) -> bool:
    """Check for an option that the table cannot read in what it is told.

    An option may name creatures that the text names. Any other has to be in the rest of the text,
    so that neither `like:Robber` nor `amount:2` is taken for a part of “Robber Chief 2”.
    """
    names = {who.name for event in filter(PLAYERS.sees, events) for who in event.creatures}
    known = {fold(form) for name in names for form in (name, family(name), all_of(family(name)))}
    unnamed = [
        (option, value)
        for option, value in given.items()
        if option not in _SHOWN_BY_THE_TRACKER and not _is_among(value, known)
    ]
    if not unnamed:
        return False
    text = _words(plain(lines(PLAYERS.describe(events))))
    for name in sorted(filter(None, map(_words, names)), key=len, reverse=True):
        text = text.replace(name, " | ")
    for option, value in unnamed:
        if not isinstance(value, str | int):  # A person or a channel.
            return True
        said = option if isinstance(value, bool) else str(value)
        # The last word may be cut short, as in `ability:str`. A number may not.
        phrase = _words(said).rstrip() if said[-1:].isalpha() else _words(said)
        if (phrase or said) not in text:
            return True
    return False


def _is_among(value: object, names: set[str]) -> bool:
    return isinstance(value, str) and names.issuperset(map(fold, value.split(",")))


def _words(text: str) -> str:
    """Keep only the words and numbers, each between spaces of its own."""
    return "".join(f" {word} " for word in _WORD.findall(fold(text)))


def _sets_up_map(report: Report) -> bool:
    """Check whether the GM needs to see the map, since the table's picture may leave things out."""
    sets_up = any(isinstance(each, MapEdited | Placed | Joined) for each in report.events)
    return sets_up and report.context.is_gm and fog.is_on(report.context.table)


def _is_anyones_secret(interaction: discord.Interaction) -> bool:
    # A file may hold more than the bot takes from it.
    is_marked = _SECRET in interaction.extras or has_upload(interaction)
    return is_marked or options(interaction).get("visibility") == "gm"
