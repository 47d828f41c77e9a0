"""`/rest`, and the buttons and form that change its plan before any die is rolled."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from discord import Interaction
from discord.app_commands import Range
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.campaign import retirement
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.proposals import proposing
from turnkeeper.ui.flow import play, play_long, reading, show
from turnkeeper.ui.reply import Field, Form, Reply, Response
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper_rules.core.gear import item_lists
from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.dummies.ruleset import Dummies
from turnkeeper_rules.games.dummies.sheet import LONGEST_REST, DummiesCreature, RestKind
from turnkeeper_rules.games.dummies.time import rest
from turnkeeper_rules.games.dummies.time.rest import Resters
from turnkeeper_rules.refusal import Refused

from .party_actions import CallRest, RestLong, TakeRest
from .targets import Group, group
from .time import who_option


class Rest(commands.Cog):
    @command()
    @who_option
    async def rest(
        self,
        interaction: Interaction,
        kind: RestKind | None = None,
        who: Group | None = None,
        days: Range[int, 1, LONGEST_REST] | None = None,
    ) -> Reply:
        """GM or party: call a rest, to heal and to recover.

        Args:
            kind: A night, a whole day, or a day at a workshop. By default, a night.
            days: Rest this many whole days at once, with no plan.
        """
        async with reading(interaction) as context:
            context.require_rules(Dummies)
            retired_at = tuple(sorted(c.sheet.place for c in await retirement.veterans(context)))

        def choose(context: PlayContext) -> CallRest | RestLong:
            if days is None:
                return CallRest(group(context, who), kind or "night", retired_at)
            return RestLong(group(context, who), kind or "day", days, retired_at)

        use_case = partial(proposing.lead_long, what="call a rest", choose=choose)
        return await play_long(interaction, use_case)


@control("rest")
async def take_rest(interaction: Interaction, token: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        context.require_rules(Dummies)
        proposing.lead(context, "start the rest", lambda _: TakeRest(token))

    return await play(interaction, use_case)


@control("rest_armor")
async def set_armor(interaction: Interaction, token: str, armor: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        mine = [each.id for each, _ in _resters(context, token) if context.controls(each)]
        rest.set_armor(context.table, token, mine, off=armor == "off")

    return await play(interaction, use_case)


@control("rest_plan")
async def open_plan(interaction: Interaction, token: str) -> Response:
    def view(context: PlayContext) -> Form:
        resters = _resters(context, token)
        room, renewals = (
            rest.capacity(context.table, resters),
            rest.renewals(context.table, resters),
        )
        maintain = ((each, camp.maintain) for each, camp in resters)
        renew = ((each, camp.renew) for each, camp in resters)
        fields = [_field("maintain", f"Maintain, up to weight {room}", maintain)]
        if renewals:
            fields.append(_field("renew", f"Clear of Wear or mend, up to {renewals}", renew))
        return Form("Change the plan", "rest_plan_form", fields, (token,))

    return await show(interaction, view)


@control("rest_plan_form")
async def change_plan(interaction: Interaction, token: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        creatures, form = [each for each, _ in _resters(context, token)], filled_in(interaction)
        maintain, renew = (_read(form.get(key, ""), creatures) for key in ("maintain", "renew"))
        rest.change(context.table, token, maintain, renew)

    return await play(interaction, use_case)


def _resters(context: PlayContext, token: str) -> Resters:
    """The work is pooled, so the whole plan is open to all who have a share in it."""
    context.require_rules(Dummies)
    resters = rest.resters(context.table, token)
    if not context.is_gm and not any(context.owns(each) for each, _ in resters):
        raise Refused("That plan is for the GM and those who are resting to change.")
    return resters


def _field(key: str, label: str, shares: Iterable[tuple[DummiesCreature, Iterable[str]]]) -> Field:
    text = "\n".join(f"{creature.name}: {_written(names)}" for creature, names in shares)
    hint = "A line for each character, such as Ada: sword, 2 shields"
    field = Field(key, label, text, paragraphs=True, required=False, hint=hint)
    if len(text) > field.longest:
        raise Refused("That plan is too long for a form. Rest in smaller groups, with “who”.")
    return field


def _written(names: Iterable[str]) -> str:
    return ", ".join(f"{name} x{n}" if n > 1 else name for name, n in Counter(names).items())


def _read(text: str, creatures: list[DummiesCreature]) -> dict[str, list[ItemRequest]]:
    """What each line asks for, by creature. Whoever has no line asks for nothing."""
    asked: dict[str, list[ItemRequest]] = {each.id: [] for each in creatures}
    for line in filter(None, map(str.strip, text.splitlines())):
        creature, items = _owner(line, creatures)
        owned = (item.name for item in creature.items)
        asked[creature.id] += item_lists.parse(items, known=owned) if items.strip(" ,") else []
    return asked


def _owner(line: str, creatures: list[DummiesCreature]) -> tuple[DummiesCreature, str]:
    # A name may have a colon in it, so whole names are tried first, the longest before the rest.
    for creature in sorted(creatures, key=lambda each: -len(each.name)):
        if line.startswith(f"{creature.name}:"):
            return creature, line.removeprefix(f"{creature.name}:")
    name, colon, items = line.partition(":")
    if colon:
        return pick(name, creatures, "resting character", lambda each: each.name), items
    if len(creatures) > 1:
        raise Refused(f"Whose is {quote(line)}? Start the line with a name and a colon.")
    return creatures[0], line
