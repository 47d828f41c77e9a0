"""Who is engaged with whom, and who is unaware. The map decides, or else melee attacks do."""

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import UNCONSCIOUS
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.dummies.gear import hands
from turnkeeper_rules.games.dummies.options import OUTNUMBERING
from turnkeeper_rules.games.dummies.sheet import UNAWARE, DummiesCreature, DummiesTable


def engage(
    table: DummiesTable, attacker: DummiesCreature, target: DummiesCreature, *, in_melee: bool
) -> None:
    """Engage the target of a melee attack. Any attack on a new target ends the old engagement."""
    sheet = table.current(attacker).sheet
    is_unmapped = not positions.are_on_map(table, attacker, target)
    engaged = target.id if in_melee and is_unmapped and table.has_joined(attacker) else None
    if sheet.engaged not in (target.id, engaged):
        table.set_sheet(attacker, replace(sheet, engaged=engaged))


def break_off(table: DummiesTable, creature: DummiesCreature) -> None:
    """End a creature's engagement, and those of others with it, when it moves or falls."""
    for each in table.fighters:
        if each.sheet.engaged and creature.id in (each.id, each.sheet.engaged):
            table.set_sheet(each, replace(each.sheet, engaged=None))


def off_guard_reason(creature: DummiesCreature) -> str | None:
    """Return why a creature is unaware and cannot even block with a shield, or None."""
    if creature.has(UNCONSCIOUS):
        return "unconscious"
    if creature.conditions and borne.is_helpless(creature):
        return "helpless"
    if creature.sheet.dragging:
        return "dragging"
    return "surprised" if creature.has(UNAWARE) else None


def unaware(
    table: DummiesTable, creature: DummiesCreature, closing: DummiesCreature | None = None
) -> str | None:
    """Return why a creature is unaware, or None. `closing` is about to attack it in melee."""
    if reason := off_guard_reason(creature):
        return reason
    return "outnumbered" if is_outnumbered(table, creature, closing) else None


def is_outnumbered(
    table: DummiesTable, creature: DummiesCreature, closing: DummiesCreature | None = None
) -> bool:
    """Check whether a creature is outnumbered. `closing` is about to attack it in melee.

    Count the opponents engaged with it, minus each ally who is engaged with one of them.
    """
    opponents = opponents_of(table, creature) | ({closing.id} if closing else set())
    return outnumber(table, opponents, creature)


def outnumber(table: DummiesTable, opponents: set[str], creature: DummiesCreature) -> bool:
    if creature.sheet.monstrous or not opponents:
        return False
    to_spare = len(opponents) - outnumbered_at(table, creature)
    return to_spare >= 0 and to_spare >= sum(
        each.side == creature.side and each.id != creature.id and each.id not in opponents
        for each in _engaged_with(table, opponents)
    )


def opponents_of(table: DummiesTable, creature: DummiesCreature) -> set[str]:
    return {opponent.id for opponent in _engaged_with(table, {creature.id})}


def outnumbered_at(table: DummiesTable, creature: DummiesCreature) -> int:
    """Return how many opponents it takes to outnumber a creature.

    That is 1 + Fighting, or Fighting (at least 1) if it is unarmed. The lenient option adds one.
    """
    return _as_written(creature) + (table.option(OUTNUMBERING) == "lenient")


@by_identity
def _as_written(creature: DummiesCreature) -> int:
    return max(1, creature.sheet.fighting + bool(hands.weapons(creature)))


def _engaged_with(table: DummiesTable, ids: set[str]) -> list[DummiesCreature]:
    """List those engaged with any of these. On a map, that is each standing foe next to one."""
    engaged = [c for c in table.fighters if c.sheet.engaged in ids and not turns.is_out(table, c)]
    placed = [c for id in ids if id in table.board.tokens and (c := table.creatures.get(id))]
    if not placed:
        return engaged
    near = {
        each.id: each
        for one in filter(table.has_joined, placed)
        for each in positions.neighbours(table, one, foes=True)
        if table.has_joined(each) and not each.hidden
        if turns.is_standing(table, each) and not turns.is_out(table, each)
    }
    apart = (c for c in engaged if not {c.id, c.sheet.engaged} <= table.board.tokens.keys())
    return [*(near | {each.id: each for each in apart}).values()]
