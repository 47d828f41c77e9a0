"""Which commands hold a secret.

Anyone can open the options of a command that is answered in public, or that has a public follow-up.
So a command with a secret in its options is answered in private, and the table is told in an
ordinary message. This module alone decides that: no handler has to.
"""

import discord

from turnkeeper.play.engine.pipeline import Report
from turnkeeper.ui.map import cards as map_cards
from turnkeeper.ui.reply import Button, Reply
from turnkeeper.ui.views import reports
from turnkeeper_rules.core.combat.actions import HeldBack
from turnkeeper_rules.core.combat.fights import Joined
from turnkeeper_rules.core.combat.turns import Revealed
from turnkeeper_rules.core.map import fog
from turnkeeper_rules.core.map.events import MapEdited, Placed
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.markup import lines, md

from .controls import has_upload, options
from .services import services_of


def may_be_secret(interaction: discord.Interaction) -> bool:
    """Check, before the command has run, whether its options could hold a secret."""
    by_gm = interaction.user.id in services_of(interaction).pipeline.gms
    return _is_always_secret(interaction) or (by_gm and bool(options(interaction)))


def is_secret(interaction: discord.Interaction, report: Report) -> bool:
    """Check, once the command has run, whether its options must be kept from the table."""
    given = options(interaction)
    if _is_always_secret(interaction):
        return True
    if not any(step.privileged for step in report.steps):
        return False
    events, characters = report.events, report.context.characters.values()
    if any(each.calls_for for each in events):
        return True  # The private answer is how the GM learns what was rolled.
    return bool(given) and (
        any(each.creature.hidden for each in characters)
        or fog.is_on(report.context.table)
        or any(isinstance(each, HeldBack) and each.secret for each in events)
        or any(isinstance(each, MapEdited | Revealed) for each in events)
        or ("stats" in given and any(who.stats_hidden for e in events for who in e.creatures))
        or GM.is_told_of_any(each for each in events if not PLAYERS.is_told_of_any([each]))
    )


def private_part(report: Report) -> Reply:
    """Return the answer to a secret command: what happened, as its sender may see it."""
    viewer, events = report.context.viewer, report.events
    if any(each.calls_for for each in events):
        # The rest is long, and is posted just below.
        events = [each for each in events if not PLAYERS.describe([each])]
    rows = [reports.secret_offers(events, viewer)]
    text = lines(viewer.describe(events)) or "Done."
    cards = [map_cards.card(report.context, viewer)] if _sets_up_map(report) else []
    return Reply(text, cards=cards, rows=rows, private=True)


def not_posted(report: Report, why: str, text: str = "") -> Reply:
    """Say that the table has not been told. A button's reply needs no permission, so offer one."""
    warning = md(
        "⚠️ That is saved, but the bot could not tell the table: {}. "
        "Press the button to post it without your command's options.",
        why,
    )
    post = Button("Tell the table", "post", (report.steps[0].id, report.steps[-1].id))
    return Reply(lines((text, warning)), rows=[[post]], private=True)


def _sets_up_map(report: Report) -> bool:
    """Check whether the GM needs to see the map, since the table's picture may leave things out."""
    sets_up = any(isinstance(each, MapEdited | Placed | Joined) for each in report.events)
    return sets_up and report.context.is_gm and fog.is_on(report.context.table)


def _is_always_secret(interaction: discord.Interaction) -> bool:
    given = options(interaction)
    # A file may hold more than the bot takes from it.
    return given.get("visibility") == "gm" or bool(given.get("hidden")) or has_upload(interaction)
