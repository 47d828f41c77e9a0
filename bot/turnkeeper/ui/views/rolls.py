"""What /roll and /macro say."""

from collections.abc import Mapping
from dataclasses import replace

from discord import Interaction

from turnkeeper.events.rolls import Rolled, shown
from turnkeeper.play.rolls import button_rolls, macros
from turnkeeper.play.rolls.free_rolls import FreeRoll, Visibility
from turnkeeper.ui.paging import Page
from turnkeeper.ui.readings import question
from turnkeeper.ui.reply import Button, Card, Reply, mention
from turnkeeper.ui.transport.services import services_of
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.dice import DiceError
from turnkeeper_rules.markup import Markup, join, lines, md

from . import reports

_PAGE = 3900


async def again_button(interaction: Interaction, text: str, visibility: Visibility) -> Button:
    [argument] = await button_rolls.to_arguments(
        services_of(interaction).pipeline, interaction.user.id, [text]
    )
    return Button("Roll again", "roll", (visibility, argument))


def result(roll: FreeRoll, again: Button, *, private: bool, presser: int | None) -> Reply:
    """Show a roll. Discord does not say who pressed a button, so then the reply does."""
    name = md("**{}**", roll.roller.name) if roll.roller else None
    heading = join(" as ", (presser and mention(presser), name))
    return _reply(roll, shown(heading, roll.results), again, private=private)


def notice(roll: FreeRoll, presser: int | None) -> Reply:
    """Say in public that a secret roll was made."""
    assert roll.report is not None
    step = roll.report.steps[0]
    text = join(" ", (*PLAYERS.describe(step.events[:1]), presser and md("({})", mention(presser))))
    return _reply(roll, text, reports.see_roll_buttons(roll.report)[0], private=False)


async def readings(
    interaction: Interaction, error: DiceError, action: str, option: object
) -> Reply:
    """Refuse a roll, with a button for each thing that it may have meant. With none, raise it."""
    if not (texts := error.readings):
        raise error
    arguments = await button_rolls.to_arguments(
        services_of(interaction).pipeline, interaction.user.id, texts
    )
    return question(error, action, [(option, each) for each in arguments])


def macro_list(saved: Mapping[str, str], number: int = 0, *, replaces: bool = False) -> Reply:
    if not saved:
        return Reply("You have no macros. Make one with /macro save.", private=True)
    page = Page([md("**{}**: {}", *each) for each in saved.items()], number, room=_PAGE, wraps=True)
    footer = f"{len(saved)} of {macros.MOST_MACROS}. Use one by name: /roll {next(iter(saved))}"
    card = Card("Your macros", lines(page.lines), footer=footer)
    row = page.buttons("macros", lambda to: (to,))
    return Reply(cards=[card], rows=[row], private=True, replaces=replaces)


def _reply(roll: FreeRoll, text: Markup, button: Button, *, private: bool) -> Reply:
    report = roll.report
    if report and not all(isinstance(event, Rolled) for event in report.events):
        # A turn that was due to play itself has done so, and the table must hear of that too.
        whole = reports.to_reply(report)
        return replace(whole, rows=[[button], *whole.rows])
    return Reply(text, rows=[[button]], private=private, report=report)
