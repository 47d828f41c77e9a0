"""Dry runs: trying imported data on a table of its own, before any campaign depends on it."""

from contextlib import suppress
from dataclasses import replace

from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.dice_source import DiceSource, Die
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.options import Options
from turnkeeper_rules.core.model.state import FOES, AnyCreature, Fight
from turnkeeper_rules.core.model.table import AnyTable, Controller, Table
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.refusal import Refused

_FIXED_DICE: tuple[Die, ...] = (lambda sides: 1, lambda sides: sides)


def table_of(rules: AnyRuleset, *creatures: AnyCreature, fight: Fight | None = None) -> AnyTable:
    laid = {each.id: each for each in creatures}
    return Table(
        rules=rules,
        dice=DiceSource(_FIXED_DICE[0]),
        creatures=laid,
        fight=fight,
        controller=Controller.GM,
    )


def create(
    rules: AnyRuleset, name: str, stats: Stats, options: Options | None = None
) -> tuple[AnyTable, AnyCreature]:
    """Make a creature with these stats, or raise the rules' reason why there can be none."""
    table = replace(table_of(rules), options=options or {})
    return table, sheets.create(table, "trial", name, stats)


def faulty_stat(rules: AnyRuleset, name: str, stats: Stats) -> str:
    """Find the last of some refused stats without which they would be accepted, if any."""
    for left_out in reversed(list(stats)):
        with suppress(Refused):
            create(rules, name, {stat: value for stat, value in stats.items() if stat != left_out})
            return left_out
    return ""


def in_order(rules: AnyRuleset, stats: Stats) -> Stats:
    """Sort stats: the game's own as it lists them, then any Skills by name, then the rest."""
    own = [stat.name for stat in rules.stats.stats if stat.name in stats]
    skills = sorted(filter(rules.stats.is_skill, stats))
    return {name: stats[name] for name in (*own, *skills, *stats)}


def check_stats(rules: AnyRuleset, name: str, stats: Stats) -> None:
    """Refuse stats that nobody could have typed."""
    typed = rules.stats.parse(rules.stats.write(stats))
    if odd := [stat for stat in stats if typed.get(stat) != stats[stat]]:
        raise Refused(f"The stat “{odd[0][:50]}” is not written as an export writes it.")
    create(rules, name, stats)


def try_views(table: AnyTable, creature: AnyCreature) -> None:
    """Work out all that a sheet or a tracker shows of a creature."""
    rules = table.rules
    rules.health(creature)
    list(rules.describe(table, creature))
    rules.actions_per_turn(creature)
    for viewer in (GM, PLAYERS):
        rules.notes(table, creature, viewer)
    for item in creature.items:
        rules.require_gear().describe(item)


def try_attacks(rules: AnyRuleset, creature: AnyCreature) -> None:
    """Have a creature attack and be attacked, with the lowest dice and the highest."""
    sample = next(iter(rules.samples.values()), None)
    stats = rules.stats_of(creature) if sample is None else rules.stats.parse(sample)
    _, partner = create(rules, "Partner", stats)
    pair = replace(creature, conditions=(), hidden=False), replace(partner, side=FOES)
    for die in _FIXED_DICE:
        for attacker, target in (pair, pair[::-1]):
            table = table_of(rules, *pair).copy(DiceSource(die))
            with suppress(Refused):
                rules.resolve_attack(table, attacker, target, Attack())
            GM.describe(table.events)
