"""The commands and moves that only The Slow Dungeon Dance has."""

from collections.abc import Iterator

from discord import ButtonStyle, Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Say, action_options, as_option
from turnkeeper.play.combat import buttons
from turnkeeper.play.combat.acting import ActionOptions, perform, perform_as
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves.catalog import moves_of
from turnkeeper.play.moves.move import Move, Prompt
from turnkeeper.ui.autocomplete.suggest import Actor, Foe
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Button, Card, Menu, Reply, Response
from turnkeeper.ui.transport.controls import chosen, control, stand_in
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.dance import combat, plans, taunts
from turnkeeper_rules.games.dance.ruleset import Dance
from turnkeeper_rules.games.dance.sheet import DanceCreature, DanceTable
from turnkeeper_rules.markup import Markup, md, plain
from turnkeeper_rules.refusal import Refused


class DanceCommands(commands.Cog):
    @command()
    @action_options
    async def kill(
        self,
        interaction: Interaction,
        target: Foe,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Make a Kill Check on someone unconscious or helpless.

        Args:
            target: Whom to finish. For a player's character, it asks first.
        """
        options = ActionOptions(as_, say, done)
        async with reading(interaction) as context:
            context.require_rules(Dance)
            if context.user_of(lookup.target(context, target)):
                return _ask_to_kill(context, target, options)
        return await play(interaction, _kill, target, options)

    @command()
    @action_options
    async def taunt(
        self,
        interaction: Interaction,
        target: Foe,
        theme: str | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Attack someone's nerve, with psychological_warfare on.

        Args:
            target: Whom to taunt.
            theme: What it plays on; by default fear. Taunts of one theme add up.
        """

        def use_case(context: PlayContext) -> None:
            context.require_rules(Dance)
            foe = lookup.target(context, target)
            perform(context, ActionOptions(as_, say, done), taunts.taunt, foe, theme)

        return await play(interaction, use_case)

    @command()
    @as_option
    async def plan(self, interaction: Interaction, text: Say, as_: Actor | None = None) -> Reply:
        """Say what you will do this turn, with goblin_tactics on.

        Args:
            text: Your plan, in no more words than you rolled.
        """

        def use_case(context: PlayContext) -> None:
            context.require_rules(Dance)
            perform(context, ActionOptions(as_), plans.plan, text)

        return await play(interaction, use_case)


@moves_of(Dance)
def _moves(table: DanceTable, me: DanceCreature) -> Iterator[Move]:
    words = counted(me.sheet.plan.words if me.sheet.plan else 0, "word")
    yield Move("Plan", plans.plan, prompt=Prompt(f"Your plan, in at most {words}"), prominent=True)
    theme = Prompt("What does it play on?", taunts.DEFAULT_THEME, limits.LABEL_LENGTH)
    yield Move("Taunt", taunts.taunt, targets=turns.foes_standing(table, me), prompt=theme)
    foes = [each for each in table.fighters if each.side != me.side and not each.hidden]
    asks_first = any(each.player for each in foes)
    # Every reply tries this on each target. One that is refused can still say why.
    victims = [*filter(combat.is_defenceless, foes)] or foes[:1]
    yield Move("Kill", combat.kill_check, targets=victims, prominent=True, confirms=asks_first)


def _kill(context: PlayContext, target: str, options: ActionOptions) -> None:
    victim = lookup.target(context, target)
    _kill_as(context, lookup.actors(context, options.as_), victim, options)


def _kill_as(
    context: PlayContext,
    killers: list[DanceCreature],
    victim: DanceCreature,
    options: ActionOptions,
) -> None:
    def kill(killer: DanceCreature) -> None:
        combat.kill_check(context.table, killer, victim)

    perform_as(context, killers, options, kill, target=victim)


def _ask_to_kill(context: PlayContext, target: str, options: ActionOptions) -> Reply:
    killer, victim = lookup.actor(context, options.as_), lookup.target(context, target)
    combat.check_killable(context.table, killer, victim)
    about = context.timer.token if context.timer else "", killer.id, victim.id, int(options.done)
    return Reply(
        md(
            "**{}** is a player's character. Should **{}** try to kill them?",
            victim.name,
            killer.name,
        ),
        # Narration is too long for a button to carry, so it rides on the message.
        cards=[Card("", options.say)] if options.say else [],
        rows=[[Button("Kill", "kill", about, ButtonStyle.danger)]],
        private=True,
    )


@control("kill")
async def kill_confirmed(
    interaction: Interaction, token: str, killer: str, victim: str, done: str
) -> Reply:
    embeds = interaction.message.embeds if interaction.message else []
    say = plain(Markup(embeds[0].description)) if embeds else None
    stand_in(interaction, {"say": say} if say else {})

    def use_case(context: PlayContext) -> None:
        if token:
            buttons.require_turn(context, token)
        actor, target = lookup.actor_by_id(context, killer), lookup.by_id(context, victim)
        _kill_as(context, [actor], target, ActionOptions(say=say, done=done == "1"))

    return await play(interaction, use_case)


@control("fumble_ally")
async def choose_ally(interaction: Interaction, fumbler_id: str, number: str) -> Response:
    def view(context: PlayContext) -> Reply:
        context.require_gm("move a fumble")
        fumbler = lookup.by_id(context, fumbler_id)
        combat.find_fumble(fumbler, int(number))
        allies = {each.id: each.name for each in combat.allies(context.table, fumbler)}
        if not allies:
            raise Refused(f"{fumbler.name} has no ally nearby. Let it stand, or waive it.")
        menu = Menu("Ally", "fumble_onto", allies, (fumbler_id, number))
        return Reply("Whom does the fumble hit instead?", rows=[[menu]], private=True)

    return await show(interaction, view)


@control("fumble_onto")
async def move_fumble(interaction: Interaction, fumbler_id: str, number: str) -> Reply:
    return await play(interaction, _move_fumble, fumbler_id, int(number), chosen(interaction))


@control("fumble")
async def waive_fumble(interaction: Interaction, fumbler_id: str, number: str) -> Reply:
    return await play(interaction, _move_fumble, fumbler_id, int(number), None)


def _move_fumble(context: PlayContext, fumbler_id: str, number: int, ally_id: str | None) -> None:
    context.require_gm("move or waive a fumble")
    ally = None if ally_id is None else lookup.by_id(context, ally_id)
    combat.move_fumble(context.table, lookup.by_id(context, fumbler_id), number, ally)


COGS = (DanceCommands,)
