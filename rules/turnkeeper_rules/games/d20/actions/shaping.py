"""The changes to a spell that tell only as it is cast: on its saves, its dice and its caster."""

from collections.abc import Iterator, Sequence

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.amounts import Amount, roll_amount
from turnkeeper_rules.core.model.state import Condition, Effect
from turnkeeper_rules.games.d20.combat import checks, health
from turnkeeper_rules.games.d20.combat.damage import Rolled
from turnkeeper_rules.games.d20.defences import NO_WEAPON
from turnkeeper_rules.games.d20.events import Healed, Remark
from turnkeeper_rules.games.d20.options import ADVANTAGE
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from .formulas import MOST_DICE
from .library import Named
from .model import Shaping


def saves(
    table: D20Table,
    targets: Sequence[D20Creature],
    save: checks.Save,
    damage_to: checks.DamageTo,
    shaping: Shaping,
) -> Iterator[tuple[D20Creature, bool]]:
    """Roll a spell's saves. The weakest allies are shielded, and the first foe is hindered."""
    caster, rest = save.by, list(targets)
    if caster and (shaping.spares or shaping.saves_for):
        allies = [t for t in targets if t.side == caster.side and t.id != caster.id]
        allies.sort(key=lambda ally: ally.sheet.hp)
        for place, ally in enumerate(allies[: shaping.spares + shaping.saves_for]):
            rest.remove(ally)
            is_spared = place < shaping.spares
            said = "is spared" if is_spared else "passes the save"
            table.record(Remark(table.ref(ally), f"{said}, by the caster's care."))
            yield from () if is_spared else [(ally, True)]
    if caster and shaping.is_heightened:
        for foe in [target for target in rest if target.side != caster.side][:1]:
            rest.remove(foe)
            hindered = save._replace(extras={ADVANTAGE.name: "disadvantage"})
            yield from checks.saves(table, [foe], hindered, damage_to)
    yield from checks.saves(table, rest, save, damage_to)


def reroll(table: D20Table, rolled: list[Rolled], most: int) -> int:
    """Roll the lowest of the dice that are below average again, and return how many those were."""
    low = sorted(
        (face - (dice[0].sides + 1) / 2, index, place)
        for index, (part, _, faces) in enumerate(rolled)
        if len(dice := part.formula.dice) == 1 and dice[0].number > 0 and not dice[0].operators
        for place, face in enumerate(faces)
        if 2 * face <= dice[0].sides
    )[:most]
    for _, index, place in low:
        part, total, faces = rolled[index]
        face = table.dice.roll(part.formula.dice[0].sides)
        new = [*faces[:place], face, *faces[place + 1 :]]
        rolled[index] = Rolled(part, total - faces[place] + face, new)
    return len(low)


def begin(table: D20Table, caster: D20Creature, spell: Named) -> None:
    """Use up what was readied for a spell."""
    for condition in table.current(caster).conditions:
        granted = dict(condition.cause.grants) if condition.cause else {}
        if not granted.keys().isdisjoint(spell.action.shaping.by):
            conditions.end(table, caster, condition)


def finish(table: D20Table, caster: D20Creature, spell: Named, since: int) -> None:
    """Heal or hurt the caster of a spell that has been paid for. `since` is its first event."""
    (name, action), caster = spell, table.current(caster)
    healed = (e for e in table.events[since:] if isinstance(e, Healed) and not e.temporary)
    points, backlash = action.shaping.heals_caster, action.shaping.backlash
    is_blessed = points and any(event.who.id != caster.id for event in healed)
    if is_blessed and health.can_gain(caster, temporary=False):
        health.restore(table, caster, Amount(points), f"the blessing of {name}")
    if resists := action.shaping.resists:
        effect = Effect(modifiers=(f"resist {resists[0]}",))
        conditions.give(table, table.current(caster), Condition("attuned", resists[1], effect))
    if backlash and action.level and (times := caster.sheet.used.get(backlash[1], 0)) > 1:
        dice = f"{min(times * action.level, MOST_DICE)}d{backlash[0]}"
        table.record(Remark(table.ref(caster), "overreaches."))
        # Nothing resists it, so it has no type.
        health.hurt(table, caster, health.Blow({"": roll_amount(table.dice, dice)}, NO_WEAPON))
