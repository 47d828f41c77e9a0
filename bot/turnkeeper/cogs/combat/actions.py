"""What a creature does in any game."""

from typing import Any

from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Cost, Count, Difficulty, Feet, Say, action_options, as_option
from turnkeeper.play.combat import actions, conditions, order, using
from turnkeeper.play.combat.acting import ActionOptions
from turnkeeper.ui.autocomplete.suggest import (
    Ability,
    Actor,
    EffectText,
    Fighters,
    Foe,
    HealingMeans,
    NewCondition,
    Save,
    Skill,
    Targets,
    TargetsCondition,
    Usable,
    Weapon,
)
from turnkeeper.ui.flow import play
from turnkeeper.ui.reply import Reply
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.values import Attack, Check, Heal


class Actions(commands.Cog):
    @command()
    @action_options
    async def attack(
        self,
        interaction: Interaction,
        target: Foe,
        weapon: Weapon | None = None,
        times: Range[int, 1, 10] = 1,
        modifier: Range[int, -100, 100] = 0,
        cost: Cost | None = None,
        distance: Feet | None = None,
        move: bool = False,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
        **extras: Any,
    ) -> Reply:
        """Attack someone.

        Args:
            target: Whom to attack. An action with an area also takes a group, or a square.
            weapon: If not the one in hand, or your default action.
            times: Attack up to this often, stopping if the target drops.
            modifier: A positive one helps the attacker.
            cost: GM: the actions that each attack takes.
            distance: Feet to the target, for a shot without a map.
            move: On a map, move into reach first.
        """
        attack = Attack(
            weapon=weapon,
            modifier=modifier,
            cost=cost,
            distance=distance,
            approach=move,
            extras=extras,
        )
        options = ActionOptions(as_, say, done)
        return await play(interaction, actions.make_attack, target, attack, times, options)

    @command()
    @action_options
    async def use(
        self,
        interaction: Interaction,
        name: Usable,
        target: Targets | None = None,
        amount: Count | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
        **extras: Any,
    ) -> Reply:
        """Use an action, a feature or an item.

        Args:
            name: What to use.
            target: A name, a list, a group, or a square for an area. By default, yourself.
            amount: How much to draw from a pool, or how many of an item.
        """
        options = ActionOptions(as_, say, done)
        return await play(interaction, using.use, name, target, amount, extras, options)

    @command()
    @action_options
    async def act(
        self,
        interaction: Interaction,
        what: Say,
        cost: Cost | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
    ) -> Reply:
        """Do anything that has no command of its own.

        Args:
            what: What you do.
            cost: GM: the actions that it takes, if not 1.
        """
        return await play(interaction, actions.act, what, cost, ActionOptions(as_, say, done))

    @command()
    @as_option
    async def done(
        self, interaction: Interaction, as_: Actor | None = None, say: Say | None = None
    ) -> Reply:
        """End your turn. A GM ends that of every monster that is up.

        Args:
            say: Narration to show.
        """
        return await play(interaction, actions.done, as_, say)

    @command()
    @action_options
    async def check(
        self,
        interaction: Interaction,
        ability: Ability,
        skill: Skill | None = None,
        difficulty: Difficulty | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
        **extras: Any,
    ) -> Reply:
        """Test an ability.

        Args:
            ability: The ability to test.
            skill: A Skill that helps.
            difficulty: How hard it is.
        """
        check = Check(ability=ability, skill=skill, difficulty=difficulty, extras=extras)
        return await play(interaction, actions.check, check, ActionOptions(as_, say, done))

    @command()
    @app_commands.rename(means="with")
    @action_options
    async def heal(
        self,
        interaction: Interaction,
        target: Targets,
        means: HealingMeans | None = None,
        amount: str | None = None,
        condition: TargetsCondition | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
        **extras: Any,
    ) -> Reply:
        """Heal someone.

        Args:
            target: Whom to heal: a name, a list, a family or a side.
            means: What does the healing.
            amount: GM: dice or a number.
            condition: A bodily condition to remove instead.
        """
        heal = Heal(means=means, amount=amount, condition=condition, extras=extras)
        return await play(interaction, actions.heal, target, heal, ActionOptions(as_, say, done))

    @command()
    async def damage(
        self,
        interaction: Interaction,
        target: Targets,
        amount: str,
        say: Say | None = None,
        save: Save | None = None,
        half: bool = False,
    ) -> Reply:
        """GM: hurt someone, or a whole group, without an attack.

        Args:
            target: A name, a list, a family, a side, or an area such as within 10 of D4.
            amount: Dice or a number, rolled once.
            say: Narration to show.
            save: An ability and a difficulty. Each who passes that check takes nothing.
            half: Each who passes the save takes half.
        """
        return await play(interaction, actions.damage, target, amount, say, save, half)

    @command()
    @as_option
    async def delay(
        self, interaction: Interaction, after: Fighters, as_: Actor | None = None
    ) -> Reply:
        """Before you act, move to a later place in the order, for good.

        Args:
            after: Whom to go just after.
        """
        return await play(interaction, order.delay, after, as_)

    @command()
    @as_option
    async def ready(
        self,
        interaction: Interaction,
        what: Range[str, 1, limits.TRIGGER_LENGTH],
        as_: Actor | None = None,
    ) -> Reply:
        """End your turn, and keep its actions for one command before your next.

        Args:
            what: What you will do, and when.
        """
        return await play(interaction, order.ready, what, as_)


class Conditions(commands.GroupCog, name="condition"):
    """Give and remove conditions."""

    @command()
    async def add(
        self,
        interaction: Interaction,
        target: Targets,
        name: NewCondition,
        rounds: Range[int, 1, 1000] | None = None,
        effect: EffectText | None = None,
        save: Save | None = None,
    ) -> Reply:
        """Give a condition. Players can give them only to their own characters.

        Args:
            target: Who gets it: a name, a list, a family such as Goblins, or a side.
            name: Any words, such as prone.
            rounds: How many of its bearer's whole turns it lasts.
            effect: What it does, such as 1d4 damage, -1 attacks or no actions.
            save: An ability and a difficulty. Each who passes that check does not get it.
        """
        return await play(interaction, conditions.add, target, name, rounds, effect, save)

    @command()
    async def remove(
        self, interaction: Interaction, target: Targets, name: TargetsCondition
    ) -> Reply:
        """Remove a condition.

        Args:
            target: Who has it.
            name: The condition.
        """
        return await play(interaction, conditions.remove, target, name)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Actions())
    await bot.add_cog(Conditions())
