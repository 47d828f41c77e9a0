"""The attack rules that every game shares. The game's `resolve_attack` does the rest."""

from collections.abc import Sequence

from turnkeeper_rules.core.interface.values import Attack, AttackResult
from turnkeeper_rules.core.map import positions, reach
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.refusal import Refused

from . import conditions, turns


def attack_repeatedly(
    table: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack, times: int = 1
) -> int:
    """Attack up to `times` times, until that drops the target or a repeat is refused.

    Return the number of attacks made, which is 0 only if a move to make them was stopped short.
    """
    accept_options(table, "attack", attacker, target, attack)
    turns.require_counted(table, attacker, cost=attack.cost)
    if attack.approach:
        require_valid_target(table, table.current(attacker), table.current(target))
        if not reach.approach(table, table.current(attacker), table.current(target), attack):
            return 0
    before = table.current(target)
    attack_once(table, attacker, target, attack)
    for made in range(1, times):
        if conditions.has_dropped(table, before):
            return made
        try:
            with table.attempt():
                attack_once(table, attacker, target, attack)
        except Refused:
            return made
    return times


def attack_once(
    table: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack
) -> AttackResult:
    attacker, target = table.current(attacker), table.current(target)
    aimed = aim(table, attacker, target, attack)
    result = table.rules.resolve_attack(table, attacker, target, aimed)
    if result.hit:
        _note_hit(table, attacker, [target])
    return result


def aim(table: AnyTable, attacker: AnyCreature, target: AnyCreature, attack: Attack) -> Attack:
    """Refuse a senseless target or one out of reach, and give the attack its distance."""
    require_valid_target(table, attacker, target)
    return reach.measured(table, attacker, target, attack)


def attack_group(
    table: AnyTable, attacker: AnyCreature, targets: Sequence[AnyCreature], attack: Attack
) -> None:
    """Make an attack that `Ruleset.takes_group`. The attacker may be among its targets."""
    others = [table.current(each) for each in targets if each.id != attacker.id]
    accept_options(table, "attack", attacker, targets[0] if targets else attacker, attack)
    turns.require_counted(table, attacker, cost=attack.cost)
    _require_will(attacker)
    for target in others:
        if not (target.has(conditions.DEAD) and table.rules.is_for_the_dead(attacker, attack)):
            require_valid_target(table, attacker, target)
    if attack.approach and others and not reach.approach(table, attacker, others[0], attack):
        return
    for target in () if table.rules.area(attacker, attack) else others:
        reach.measured(table, attacker, target, attack)
    before, health = table.fighters, table.rules.health
    table.rules.resolve_on_group(table, table.current(attacker), targets, attack)
    changed = (c for c in before if table.creatures.get(c.id, c) is not c)
    _note_hit(
        table, attacker, [c for c in changed if health(table.current(c)).left < health(c).left]
    )


def accept_options(
    table: AnyTable, command: str, attacker: AnyCreature, target: AnyCreature, attack: Attack
) -> None:
    """Refuse another game's options. On a map, a distance means something in every game."""
    on_map = positions.are_on_map(table, attacker, target)
    table.accept_options(command, distance=None if on_map else attack.distance, **attack.extras)


def require_valid_target(table: AnyTable, attacker: AnyCreature, target: AnyCreature) -> None:
    """Refuse a hostile action that this attacker cannot take against this target."""
    if attacker.id == target.id:
        raise Refused(f"{attacker.name} is both attacker and target. Name another target.")
    _require_will(attacker)
    if target.has(conditions.DEAD):
        raise Refused(f"{target.name} is already dead. Name another target.")
    is_met = target.id in table.board.waiting and target.is_monster and not target.hidden
    if is_met and table.controller is not Controller.GM:
        # Outside a fight there are no turns, so it could be killed before it had one.
        how = "The GM opens one with /encounter start."
        if target.id in table.board.residents:
            how = "Press Attack under /map show."
        raise Refused(f"{target.name} is in no fight yet. {how}")
    turns.require_same_fight(table, attacker, target)


def _note_hit(table: AnyTable, attacker: AnyCreature, targets: Sequence[AnyCreature]) -> None:
    fight = table.fight
    new = [target.id for target in targets if fight and fight.hit_by.get(target.id) != attacker.id]
    if fight and new and table.in_combat(attacker):
        table.fight = replace(fight, hit_by={**fight.hit_by, **dict.fromkeys(new, attacker.id)})


def _require_will(attacker: AnyCreature) -> None:
    if attacker.has(conditions.DEMORALIZED):
        raise Refused(f"{attacker.name} is demoralized, and will not fight.")
