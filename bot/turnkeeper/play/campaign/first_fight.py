"""Use cases: getting into a fight by buttons, and a newcomer's sample fight and character."""

from contextlib import suppress

from turnkeeper.events.campaign import FightOpened
from turnkeeper.play.combat import buttons, encounters
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.queries import steps
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.refusal import Refused

from . import characters, claims


def sample_foe(rules: AnyRuleset) -> str | None:
    """Return the monster of a game's sample fight, or None if it cannot have one."""
    return (rules.demo_foe or next(iter(rules.samples), None)) if rules.examples else None


def free_examples(context: PlayContext) -> dict[str, str]:
    """Return the stats of the game's example characters that nobody has taken, by name."""
    taken = {fold(each.name) for each in context.roster if not each.hidden}
    examples = context.rules.ready_made(context.table.options)
    return {name: stats for name, stats in examples.items() if fold(name) not in taken}


def needs_character(context: PlayContext) -> bool:
    return not _own(context) and not claims.waiting(context)


async def open_sample_fight(context: PlayContext) -> None:
    """Open a fight between the GM's character, or an example, and one sample monster."""
    encounters.start(context, "A sample fight")
    # The button outlives the welcome, and must not upset a campaign that is under way.
    connection, campaign_id = context.records.connection, context.campaign.id
    for step in await steps.mentioning(connection, campaign_id, None, FightOpened.kind):
        if not step.undone and any(isinstance(each, FightOpened) for each in step.events):
            raise Refused("This campaign has had its first fight. Open one with /encounter start.")
    rules, foe, free = context.rules, sample_foe(context.rules), free_examples(context)
    if foe is None:
        raise Refused(f"{rules.title} has no sample fight. Open one with /encounter start.")
    if not _own(context) and free:
        await characters.create(context, *next(iter(free.items())))
    for each in _own(context)[:1]:
        encounters.join(context, each.name)
    encounters.add(context, foe, rules.stats.parse(rules.samples[foe]), 1, None, False)


async def join_as(context: PlayContext, encounter_id: str, name: str, stats: str | None) -> None:
    """Make the caller a character, and join. With no stats, `name` is an example's."""
    buttons.require_fight(context, encounter_id)
    if not needs_character(context):
        raise Refused("You already have a character. Press Join.")
    if stats is None and name not in free_examples(context):
        raise Refused(f"{name} has been taken. Press Join for the others.")
    await characters.create(context, name, free_examples(context)[name] if stats is None else stats)
    encounters.join(context, _own(context)[0].name)


def to_choose_from(context: PlayContext) -> list[AnyCreature]:
    """List those whom Join offers: nobody, if it can bring in the caller's default character."""
    free = _could_join(context)
    with suppress(Refused):
        if lookup.own_character(context) in free:
            return []
    return free


def join_with(context: PlayContext, encounter_id: str, creature_id: str) -> None:
    """Join with a character that Join offered or, given no id, with all of them."""
    buttons.require_fight(context, encounter_id)
    chosen = [each for each in _could_join(context) if creature_id in ("", each.id)]
    if not chosen:
        raise Refused("That choice is out of date. Press Join for who can still join.")
    for each in chosen:
        if each in claims.waiting(context):
            claims.claim(context, each.name)
        encounters.join(context, each.name)


def _could_join(context: PlayContext) -> list[AnyCreature]:
    """List the caller's living characters that are in no fight, with any that wait for a claim."""
    mine = {each.id for each in (*_own(context), *claims.waiting(context))}
    free = (each for each in lookup.present(context) if not context.table.has_joined(each))
    return [each for each in free if each.id in mine and not each.has(DEAD)]


def _own(context: PlayContext) -> list[AnyCreature]:
    return [each for each in lookup.known(context) if context.owns(each) and not each.has(DEAD)]
