"""The exact odds of one attack, found by running it for every possible roll."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from turnkeeper_rules.core.combat import attacks
from turnkeeper_rules.core.interface.values import Attack, AttackResult, Forecast
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.refusal import Refused

from .branches import every_outcome


def forecast(
    table: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack
) -> Forecast:
    """Work out the odds as if the attack were made now, whoever's turn it is."""
    scratch = _out_of_turn(table, table.dice)
    aimed = attacks.aim(scratch, attacker, target, attack)
    own = table.rules.forecast(scratch, attacker, target, aimed)
    return own or _by_every_roll(table, attacker, target, attack)


def _by_every_roll(
    table: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack
) -> Forecast:
    """Run the attack itself, once for each way that its dice can fall."""
    hit = drop = Fraction()
    harm, tags = defaultdict[str, Fraction](Fraction), defaultdict[str, Fraction](Fraction)
    outcomes = every_outcome(lambda dice: _try(_out_of_turn(table, dice), attacker, target, attack))
    for (result, dropped), chance in outcomes:
        hit += chance * result.hit
        drop += chance * dropped
        for name, amount in result.harm.items():
            harm[name] += chance * amount
        for tag in result.tags:
            tags[tag] += chance
    return Forecast(hit, dict(harm), drop, dict(tags))


def forecasts(
    table: AnyTable, viewer: Viewer, attacker: AnyCreature, target: AnyCreature, attack: Attack
) -> dict[str, Forecast]:
    """Return the odds that a viewer may know, by label.

    These are the true odds, labelled with the target's name. If the target's stats are hidden, they
    are the odds against each of the game's guesses at it (`Ruleset.stand_ins`).
    """
    known = _as_seen(table, viewer)
    stats_hidden = not viewer.sees_stats(table.ref(target))
    targets = _stand_ins(table, target) if stats_hidden else {target.name: target}
    return {
        label: forecast(known, attacker, known.put(guess), attack)
        for label, guess in targets.items()
    }


def _as_seen(table: AnyTable, viewer: Viewer) -> AnyTable:
    """Copy the table, replacing creatures with hidden stats by stand-ins so that no stat leaks."""
    seen = table.copy(table.dice)
    for creature in table.creatures.values():
        if not viewer.sees_stats(table.ref(creature)):
            seen.put(next(iter(_stand_ins(table, creature).values())))
    return seen


def _stand_ins(table: AnyTable, creature: AnyCreature) -> Mapping[str, AnyCreature]:
    if stand_ins := table.rules.stand_ins(table, creature):
        return stand_ins
    raise Refused("The foes' numbers are the GM's secret, so only the GM can see these odds.")


def _out_of_turn(table: AnyTable, dice: DiceSource) -> AnyTable:
    """Copy the table with nobody up and the GM in control, so that an attack costs nothing."""
    scratch = table.copy(dice)
    scratch.controller, scratch.pause = Controller.GM, None
    scratch.fight = table.fight and replace(table.fight, spent={})
    return scratch


def _try(
    table: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack
) -> tuple[AttackResult, bool]:
    result = attacks.attack_once(table, attacker, target, attack)
    return result, table.rules.is_down(table.current(target))
