"""Command options that autocomplete. Each suggests only what the person typing may see."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from inspect import isawaitable
from itertools import chain, islice
from typing import Any

from discord import Interaction, app_commands
from discord.app_commands import Choice, Transform

from turnkeeper.play.by_post import orders
from turnkeeper.play.campaign import bestiary, campaign_options, campaigns
from turnkeeper.play.combat import encounters, using
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.ui.flow import reading
from turnkeeper.ui.transport import permissions
from turnkeeper.ui.transport.fitting import length
from turnkeeper.ui.transport.payload import CHOICE_LENGTH, CHOICES
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper.ui.views import help
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import FOES, PARTY, AnyCreature
from turnkeeper_rules.core.parsing.names import family, fold
from turnkeeper_rules.refusal import Refused

Source = Callable[[PlayContext, Any], Iterable[str] | Awaitable[Iterable[str]]]
"""Returns the candidates, from the game and the command's other options."""


class _Group(str):
    """A group's name, which is suggested with its size: `Goblins (4)`."""

    label: str


def choices(typed: str, candidates: Iterable[str], *, kept: str = "") -> list[Choice[Any]]:
    """Return the candidates that hold what was typed, those that start with it first.

    `kept` is the earlier part of a list, which goes before each.
    """
    wanted, names = fold(typed), dict.fromkeys(candidates)
    starting = (name for name in names if fold(name).startswith(wanted))
    found = chain(starting, (name for name in names if fold(name).find(wanted) > 0))
    pairs = ((kept + (e.label if isinstance(e, _Group) else e), kept + e) for e in found)
    offered = (pair for pair in pairs if 0 < length(pair[0]) <= CHOICE_LENGTH)
    return [Choice(name=label, value=value) for label, value in islice(offered, CHOICES)]


class Text(app_commands.Transformer):
    """A string option. People can submit anything, whatever was suggested."""

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        return value


class Suggest(Text):
    """Suggests from the campaign. With `listed`, it completes the last entry of a list."""

    def __init__(self, source: Source, *, listed: bool = False) -> None:
        self._source = source
        self._listed = listed

    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[Choice[Any]]:
        before, comma, typed = str(value).rpartition(",") if self._listed else ("", "", str(value))
        try:
            async with reading(interaction) as context:
                found = self._source(context, interaction.namespace)
                candidates = await found if isawaitable(found) else found
                return choices(typed, candidates, kept=f"{before}, " if comma else "")
        except (Refused, Unavailable):
            return []


class FirstOf(Text):
    """Suggests what the first of several options does that has anything to suggest."""

    def __init__(self, options: Iterable[Text]) -> None:
        self._options = list(options)

    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[Choice[Any]]:
        for each in self._options:
            if found := await each.autocomplete(interaction, value):
                return found
        return []


class _Topics(Text):
    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[Choice[Any]]:
        if not permissions.is_in_its_server(interaction):
            return choices(str(value), help.TOPICS_ANYWHERE)
        with suppress(Refused, Unavailable):
            async with reading(interaction) as context:
                return choices(str(value), help.topics(context))
        return choices(str(value), help.topics(None))


class _Campaigns(Text):
    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[Choice[Any]]:
        with suppress(Refused, Unavailable):
            mine = await campaigns.linkable(
                services_of(interaction).pipeline, caller_of(interaction)
            )
            return choices(str(value), campaigns.labels(mine))
        return []


def actor_of(context: PlayContext, options: Any) -> AnyCreature:
    """Find whom the command being typed would act as."""
    return groups.actors(context, getattr(options, "as"))[0]


def _names(creatures: Iterable[AnyCreature]) -> list[str]:
    return [each.name for each in creatures]


def _groups(context: PlayContext, creatures: Iterable[AnyCreature]) -> Iterator[str]:
    for name, size in groups.named(context, list(creatures)).items():
        group = _Group(name)
        group.label = f"{name} ({size})"
        yield group


def _groups_then_names(context: PlayContext, creatures: Iterable[AnyCreature]) -> list[str]:
    creatures = list(creatures)
    return [*_groups(context, creatures), *_names(creatures)]


def _targets(context: PlayContext, options: Any) -> list[str]:
    present = lookup.present(context)
    return [*_groups(context, (each for each in present if not each.has(DEAD))), *_names(present)]


def _fighters(context: PlayContext, options: Any) -> list[str]:
    every = (*context.table.fighters, *positions.waiting(context.table))
    return _groups_then_names(context, filter(context.viewer.sees, every))


def _effects(context: PlayContext, options: Any) -> list[str]:
    amount = context.rules.example_amount
    others = "+2 attacks", "-1 attacks", "-1 checks", "+1 defence", "no actions", "helpless", "none"
    return [f"{amount} damage", f"{amount} healing", *others, *context.rules.effect_examples]


def _foes_first(context: PlayContext, options: Any) -> list[str]:
    side = PARTY
    with suppress(Refused):
        side = actor_of(context, options).side
    table = context.table
    here = [each for each in lookup.present(context) if table.has_joined(each)] or lookup.present(
        context
    )
    return _names(sorted(here, key=lambda each: (each.side == side, turns.is_out(table, each))))


def actors(context: PlayContext, options: Any) -> list[str]:
    mine = lookup.controlled(context)
    up = _names(each for each in mine if turns.is_up(context.table, each))
    families = [family(name) for name in up]
    return [
        *(each for each in families if families.count(each) > 1),
        *up,
        *_groups(context, (each for each in mine if not each.has(DEAD))),
        *_names(mine),
    ]


async def _ordered(context: PlayContext, options: Any) -> list[str]:
    names = actors(context, options)
    return [*chain(names, await bestiary.entries(context))] if context.is_gm else names


def _styles(context: PlayContext, options: Any) -> list[str]:
    allies: list[AnyCreature] = []
    with suppress(Refused):
        actor = actor_of(context, options)
        allies = [c for c in lookup.present(context) if c.side == actor.side and c.id != actor.id]
    return [*orders.STYLES, *(f"guard {ally.name}" for ally in allies)]


def _readable(context: PlayContext, options: Any) -> list[str]:
    known = (*lookup.known(context), *context.offstage)
    return _names(each for each in known if context.viewer.sees_stats(context.table.ref(each)))


def _weapons(context: PlayContext, options: Any) -> list[str]:
    return context.rules.weapons(actor_of(context, options))


def _conditions(context: PlayContext, options: Any) -> list[str]:
    return [*context.rules.own_conditions, *context.rules.conditions, *_COMMON_CONDITIONS]


def _conditions_of_target(context: PlayContext, options: Any) -> list[str]:
    bearers = groups.targets(context, options.target or "", with_dead=True)
    return [each.name for bearer in bearers for each in bearer.conditions]


def _skills(context: PlayContext, options: Any) -> list[str]:
    stats = context.rules.stats
    return [*filter(stats.is_skill, context.rules.stats_of(actor_of(context, options)))]


def _stats(context: PlayContext, options: Any) -> list[str]:
    """Each stat's name, and each of its choices if it has them."""
    return [
        f"{stat.name} {choice}".strip()
        for stat in context.rules.stats.stats
        if context.is_gm or not stat.is_override
        for choice in dict.fromkeys(stat.choices.values()) or [""]
    ]


def _sides(context: PlayContext, options: Any) -> list[str]:
    return [
        FOES,
        PARTY,
        *(each.side for each in context.table.fighters if context.viewer.sees(each)),
    ]


async def _other_fights(context: PlayContext, options: Any) -> Iterable[str]:
    context.require_gm("resume a fight")
    return await encounters.others(context)


_COMMON_CONDITIONS = (
    "asleep",
    "bleeding",
    "blinded",
    "frightened",
    "paralyzed",
    "poisoned",
    "prone",
    "stunned",
)

Topic = Transform[str, _Topics]
CampaignName = Transform[str, _Campaigns]
FightName = Transform[str, Suggest(_other_fights)]
OptionName = Transform[
    str, Suggest(lambda ctx, _: [o.name for o in campaign_options.options_of(ctx.rules)])
]
OptionValue = Transform[str, Suggest(lambda ctx, o: campaign_options.examples(ctx, o.option or ""))]

Targets = Transform[str, Suggest(_targets, listed=True)]
Foe = Transform[str, Suggest(_foes_first)]
OrderedFoe = Transform[
    str, Suggest(lambda ctx, o: [orders.NEXT_FOE, *orders.PREFERENCES, *_foes_first(ctx, o)])
]
OrderedStyle = Transform[str, Suggest(_styles)]
Ordered = Transform[str, Suggest(_ordered, listed=True)]
Actor = Transform[str, Suggest(actors, listed=True)]
Readable = Transform[str, Suggest(_readable)]
Fighter = Transform[
    str, Suggest(lambda ctx, _: _names(filter(ctx.viewer.sees, ctx.table.fighters)))
]
Fighters = Transform[str, Suggest(_fighters, listed=True)]
Hidden = Transform[
    str,
    Suggest(
        lambda ctx, _: _groups_then_names(ctx, (c for c in lookup.present(ctx) if c.hidden)),
        listed=True,
    ),
]
MonsterName = Transform[str, Suggest(lambda ctx, _: bestiary.entries(ctx))]
Side = Transform[str, Suggest(_sides)]

StatsText = Transform[str, Suggest(_stats, listed=True)]
Ability = Transform[str, Suggest(lambda ctx, _: ctx.rules.abilities)]
Skill = Transform[str, Suggest(_skills)]
NewCondition = Transform[str, Suggest(_conditions)]
EffectText = Transform[str, Suggest(_effects, listed=True)]
Save = Transform[str, Suggest(lambda ctx, _: ctx.rules.abilities)]
TargetsCondition = Transform[str, Suggest(_conditions_of_target)]

HealingMeans = Transform[str, Suggest(lambda ctx, o: ctx.rules.healing_means(actor_of(ctx, o)))]
Usable = Transform[str, Suggest(lambda ctx, o: using.names(ctx.table, actor_of(ctx, o)))]
Weapon = Transform[str, Suggest(_weapons)]
Kind = Transform[str, Suggest(lambda ctx, _: ctx.rules.require_gear().kinds)]
