"""What follows an attack's roll: blocking, harm, and a firearm's Wear check."""

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.values import AttackResult, Question
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.dummies.expedition import wandering
from turnkeeper_rules.games.dummies.gear import armor, hands, wear
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable, Hit

from . import engagement, house_rules, weapons
from .events import Blocked, Exploded, Gunshot, Unharmed
from .outcomes import Harm

BLOCK, TAKE = "block", "take"
EXPLOSION = Harm(injuries=1)


def succeed(
    table: DummiesTable, target: DummiesCreature, hit: Hit, unaware: bool | None
) -> AttackResult:
    """Resolve a successful attack, which lands unless the target blocks with a shield.

    The target's `block` stat decides whether it blocks, or whether a question is asked.
    """
    shield = _shield(target, unaware)
    if shield is None or target.sheet.block == "never":
        return _land(table, target, hit)
    if target.sheet.block == "ask":
        return ask(table, target, hit)
    if target.sheet.block == "always" or _would_injure(table, target, hit):
        return _block(table, target, hit, shield)
    return _land(table, target, hit)


def fail(table: DummiesTable, target: DummiesCreature, hit: Hit) -> AttackResult:
    """Resolve a failed attack, which may still graze the target.

    A standard weapon always grazes, and a small or big one does on a d2 that shows 2. Heavy armor
    prevents it.
    """
    chance = weapons.graze_chance(hit.weapon, armor.protection(table.current(target)))
    grazed, working = chance == 1, ""
    if 0 < chance < 1:
        (face,), grazed = table.dice.test(1, 2, max, lambda face: face == 2)
        working = f" (d2: {face})"
    if grazed:
        house_rules.wound(table, target, weapons.GRAZE, working)
    elif working:
        table.record(Unharmed(table.ref(target), working))
    _check_firearm(table, hit)
    return _result(weapons.GRAZE if grazed else weapons.NOTHING, hit=False)


def question(table: DummiesTable, target: DummiesCreature, hit: Hit) -> Question:
    return Question(
        asked=table.ref(target),
        text=f"{hit.attacker_name}'s attack is about to land. Does {target.name} block?",
        answers={BLOCK: "Block", TAKE: "Take it"},
        default=BLOCK if _would_injure(table, target, hit) else TAKE,
    )


def ask(table: DummiesTable, target: DummiesCreature, hit: Hit) -> AttackResult:
    """Ask whether the target blocks. The GM may kill it or take its shield meanwhile."""
    [answer] = table.choose(question(table, target, hit))
    target = table.current(target)
    if target.has(DEAD):
        _check_firearm(table, hit)
        return _result(weapons.NOTHING, hit=True)
    if answer == BLOCK and (shield := _shield(target, unaware=False)):
        return _block(table, target, hit, shield)
    return _land(table, target, hit)


def _shield(target: DummiesCreature, unaware: bool | None) -> DummiesItem | None:
    """Return the shield that the target can block with, or None.

    Being outnumbered does not prevent a block, but the GM's ruling that it is `unaware` does.
    """
    reason = engagement.off_guard_reason(target)
    if unaware or target.has(DEAD) or (reason and (reason, unaware) != ("surprised", False)):
        return None
    return hands.shield(target)


def _harm(target: DummiesCreature, hit: Hit) -> Harm:
    if hit.fills:
        return Harm(injuries=max(1, target.sheet.free_slots), fills=True)
    return weapons.WEAPONS[hit.weapon].success[armor.protection(target)]


def _would_injure(table: DummiesTable, target: DummiesCreature, hit: Hit) -> bool:
    return house_rules.injuries_from(table, target.sheet, _harm(target, hit)) > 0


def _block(
    table: DummiesTable, target: DummiesCreature, hit: Hit, shield: DummiesItem
) -> AttackResult:
    table.record(Blocked(table.ref(target), shield.name))
    wear.check(table, target, shield)
    return replace(fail(table, target, hit), tags=("blocked",))


def _land(table: DummiesTable, target: DummiesCreature, hit: Hit) -> AttackResult:
    harm = _harm(target, hit)
    if harm:
        house_rules.wound(table, target, harm)
    else:
        table.record(Unharmed(table.ref(target), " (heavy armor)"))
    _check_firearm(table, hit)
    return _result(harm, hit=True)


def _check_firearm(table: DummiesTable, hit: Hit) -> None:
    """Record a firearm's noise and make its Wear check. If it breaks, it explodes."""
    shooter = table.creatures.get(hit.attacker) if hit.weapon == "firearm" else None
    if shooter is None:
        return
    empty = (t for t in reversed(shooter.items) if t.needs_loading and not t.broken)
    gun = next((item for item in empty if item.name == hit.weapon_name), None)
    if gun and gun.wears_out and wear.check(table, shooter, gun).broken:
        table.record(Exploded(table.ref(shooter), gun.name))
        if not shooter.has(DEAD):
            house_rules.wound(table, shooter, EXPLOSION)
    if wandering.is_on(table):
        wandering.check(table)
    else:
        table.record(Gunshot(table.ref(shooter)))


def _result(harm: Harm, *, hit: bool) -> AttackResult:
    return AttackResult(hit, {"Injuries": harm.injuries, "Afflictions": harm.afflictions})
