"""The party on one card, and the form for a hireling."""

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.people import party
from turnkeeper.ui.paging import Page
from turnkeeper.ui.reply import BLUE, Card, Form, Reply
from turnkeeper.ui.views import sheets
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, join, lines, md

_NOBODY = md("Nobody yet. Players use `/character create`, and the GM `/party hire`.")


def card(context: PlayContext, number: int = 0, *, replaces: bool = False) -> Reply:
    members = [_member(context, each) for each in party.members(context)]
    page = Page([*context.rules.describe_party(context.table, context.can_watch), *members], number)
    shown = Card("The party", lines(page.lines) or _NOBODY, colour=BLUE)
    row = page.buttons("party", lambda to: (to,))
    return Reply(cards=[shown], rows=[row], private=True, replaces=replaces)


def hire_form(context: PlayContext, name: str, count: int) -> Form:
    fields = sheets.name_field(clean(name)), sheets.stats_field(context)
    return Form("Add to the party", "hire", fields, (count,))


def _member(context: PlayContext, creature: AnyCreature) -> Markup:
    health = sheets.health_line(context, creature, context.viewer)
    heading = md("**{}**{} {}", creature.name, " (hidden)" if creature.hidden else "", health)
    gear = context.rules.gear
    if gear is None or not context.can_watch(creature):
        return heading
    supplies = listing([*map(gear.label, gear.supplies(creature))])
    carrying = join(" · ", (gear.load(creature), supplies))
    return lines((heading, carrying and md("└ {}", carrying)))
