"""Using an action: an attack roll, several of them, or a save for each target."""

from collections.abc import Sequence

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import has_dropped
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.interface.values import Attack, AttackResult
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.wording import listing, shorten
from turnkeeper_rules.games.d20.actions import choosing, does, uses
from turnkeeper_rules.games.d20.actions.library import UNARMED_STRIKE, Named
from turnkeeper_rules.games.d20.actions.model import Action, Damage, Save
from turnkeeper_rules.games.d20.events import Attacked, Remark, Tested, Used, Verdict
from turnkeeper_rules.games.d20.options import ADVANTAGE, EXTRA, RESULT, is_old_school
from turnkeeper_rules.games.d20.sheet import NOTE, D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import advantage, areas, checks, conditions, damage, healing, health

_NOTE_SHOWN = 600
_OLD_SCHOOL_STRIKE = UNARMED_STRIKE._replace(action=does.read("+str+prof, 1d2+str bludgeoning"))
_FORCED: dict[str | None, Verdict] = {"hit": "hit", "miss": "miss", "critical": "critical"}


def resolve(
    table: D20Table, attacker: D20Creature, target: D20Creature, attack: Attack
) -> AttackResult:
    """Make an action's attacks on one target, until they drop it."""
    chosen = choosing.chosen(attacker, attack.weapon)
    if chosen.action.takes_group:
        return use_on_group(table, attacker, [target], attack)
    parts, extra = parts_of(table, attacker, chosen, attack), extra_of(attack)
    turns.spend(table, attacker, 1, "attack")
    for each in (chosen, *parts):
        uses.require(attacker, each)
    if chosen.action.routines:
        table.record(Used(table.ref(attacker), chosen.name))
    any_hit, dealt, used = False, 0, [chosen]
    for made, part in enumerate(parts):
        if made and has_dropped(table, target):
            if (other := _next_target(table, attacker, part.action)) is None:
                unmade = listing([each.name for each in parts[made:]])
                table.record(
                    Remark(table.ref(attacker), f"has {unmade} left for another target.", "stops.")
                )
                break
            target, attack = (
                other,
                replace(attack, distance=positions.distance(table, attacker, other)),
            )
        struck = _strike(table, attacker, target, part, attack, () if any_hit else extra)
        if struck is None:
            continue
        hit, taken = struck
        any_hit, dealt = any_hit or hit, dealt + taken
        used += [part] if chosen.action.routines else []
        if hit:
            _tell_note(table, attacker, part.name)
    if chosen.action.routines:
        _tell_note(table, attacker, chosen.name)
    for each in used:
        uses.spend(table, attacker, each)
    return AttackResult(any_hit, {"HP": dealt})


def use_on_group(
    table: D20Table, attacker: D20Creature, targets: Sequence[D20Creature], attack: Attack
) -> AttackResult:
    """Use an action that has no attack roll. Its dice are rolled once for all the targets."""
    chosen = name, action = choosing.chosen(attacker, attack.weapon)
    require_fitting(chosen, attack)
    turns.spend(table, attacker, 1, "heal" if action.heals else "attack")
    uses.require(attacker, chosen)
    result = AttackResult(True)
    if action.heals:
        if not action.area and any(each.side != attacker.side for each in targets):
            raise Refused(f"{name} heals. To use it on a foe, name it in “with” of /heal.")
        if action.area:
            targets = areas.announce(table, table.current(attacker), targets, chosen, attack)
        healing.apply(table, attacker, targets, chosen)
    else:
        caught = areas.announce(table, table.current(attacker), targets, chosen, attack)
        result = _affect(table, attacker, caught, action, attack, extra_of(attack))
    _tell_note(table, attacker, name)
    uses.spend(table, attacker, chosen)
    return result


def require_fitting(chosen: Named, attack: Attack) -> None:
    """Refuse the options that mean nothing for an action that has no attack roll."""
    action, given = chosen.action, {"modifier": attack.modifier, **attack.extras}
    unfit = [ADVANTAGE.name, RESULT.name]
    unfit += [] if action.save else ["modifier"]
    unfit += [EXTRA.name] if action.heals else []
    if option := next((each for each in unfit if given.get(each)), None):
        raise Refused(f"{chosen.name} makes no attack roll. Send it without “{option}”.")


def parts_of(table: D20Table, attacker: D20Creature, chosen: Named, attack: Attack) -> list[Named]:
    """List the attacks that an action comes to, in this campaign's style."""
    if chosen == UNARMED_STRIKE and is_old_school(table):
        return [_OLD_SCHOOL_STRIKE]
    return choosing.parts(attacker, chosen, attack.distance)


def extra_of(attack: Attack) -> tuple[Damage, ...]:
    typed = EXTRA.read(attack.extras)
    return () if typed is None else does.read_damage(typed)


def roll_to_hit(
    table: D20Table, attacker: D20Creature, target: D20Creature, part: Named, attack: Attack
) -> Attacked:
    """Roll an attack, and return it for the caller to record."""
    (name, action), ac, feet = part, target.sheet.ac, attack.distance
    who = table.ref(attacker), table.ref(target)
    if forced := _FORCED.get(RESULT.read(attack.extras)):
        return Attacked(*who, name, None, ac, forced)
    if is_old_school(table) and (condition := advantage.makes_hits_certain(target, action, feet)):
        return Attacked(*who, name, None, ac, "hit", f"target {condition}")
    assert action.bonus is not None
    bonus = action.bonus.filled_in(table, attacker.sheet).flat + attack.modifier
    reasons = advantage.on_attack(table, attacker, target, action, feet).with_asked(attack.extras)
    roll = advantage.roll(table, bonus, reasons, borne.on_attack(attacker, target))
    has_criticals = not is_old_school(table)
    if roll.face == 1:
        return Attacked(*who, name, roll, ac, "miss", "natural 1")
    if roll.face == 20:
        return Attacked(*who, name, roll, ac, "critical" if has_criticals else "hit", "natural 20")
    if roll.total < ac:
        return Attacked(*who, name, roll, ac, "miss")
    if has_criticals and (condition := advantage.makes_hits_critical(target, action, feet)):
        return Attacked(*who, name, roll, ac, "critical", f"target {condition}")
    return Attacked(*who, name, roll, ac, "hit")


def roll_save(table: D20Table, target: D20Creature, action: Action, attack: Attack) -> Tested:
    """Roll the save against an action. Without an attack roll, `modifier` changes the DC."""
    assert action.save is not None
    harder_by = 0 if action.bonus else attack.modifier
    return checks.save(table, target, action.save.ability, action.save.dc, harder_by=harder_by)


def _strike(
    table: D20Table,
    attacker: D20Creature,
    target: D20Creature,
    part: Named,
    attack: Attack,
    extra: tuple[Damage, ...],
) -> tuple[bool, int] | None:
    """Make one attack. Return whether it hit and the damage taken, or None if it is held back."""
    attacker, target, action = table.current(attacker), table.current(target), part.action
    if action.bonus is None:
        if not (caught := areas.as_part(table, attacker, target, part)):
            return None
        result = _affect(table, attacker, caught, action, attack, extra)
        return result.hit, result.harm["HP"]
    table.record(attacked := roll_to_hit(table, attacker, target, part, attack))
    if attacked.verdict == "miss":
        return False, 0
    taken = _harm(table, attacker, [target], action, extra, critical=attacked.verdict == "critical")
    if action.save and not has_dropped(table, target):
        taken += _call_for_save(table, attacker, [target], action, attack, ()).harm["HP"]
    return True, taken


def _affect(
    table: D20Table,
    attacker: D20Creature,
    targets: Sequence[D20Creature],
    action: Action,
    attack: Attack,
    extra: tuple[Damage, ...],
) -> AttackResult:
    if action.save:
        return _call_for_save(table, attacker, targets, action, attack, extra)
    return AttackResult(True, {"HP": _harm(table, attacker, targets, action, extra)})


def _harm(
    table: D20Table,
    attacker: D20Creature,
    targets: Sequence[D20Creature],
    action: Action,
    extra: tuple[Damage, ...],
    *,
    critical: bool = False,
) -> int:
    parts = damage.formulas(table, attacker, (*action.harm.damage, *extra), critical=critical)
    rolled, taken, hidden = damage.roll(table, parts), 0, table.ref(attacker).stats_hidden
    source = damage.source_of(table, action, is_hit=True)
    for target in targets:
        if rolled:
            taken += health.hurt(
                table, target, rolled, source, critical=critical, dice_hidden=hidden
            )
        conditions.afflict(table, target, action.harm)
    return taken


def _call_for_save(
    table: D20Table,
    attacker: D20Creature,
    targets: Sequence[D20Creature],
    action: Action,
    attack: Attack,
    extra: tuple[Damage, ...],
) -> AttackResult:
    """Roll the damage, and then each save. It counts as a hit if anyone fails."""
    save, taken, hidden = action.save or Save(), 0, table.ref(attacker).stats_hidden
    rolled = damage.roll(table, damage.formulas(table, attacker, (*save.harm.damage, *extra)))
    source = damage.source_of(table, action, is_hit=False)
    saves = [roll_save(table, table.current(each), action, attack) for each in targets]
    for target, tested in zip(targets, saves, strict=True):
        # An old-school save is against the target's own number.
        table.record(tested if is_old_school(table) else replace(tested, dc_hidden=hidden))
        if rolled and (save.half or not tested.passed):
            halved = bool(tested.passed)
            taken += health.hurt(table, target, rolled, source, halved=halved, dice_hidden=hidden)
        if not tested.passed:
            conditions.afflict(table, target, save.harm, save)
    return AttackResult(not all(each.passed for each in saves), {"HP": taken})


def _next_target(table: D20Table, attacker: D20Creature, action: Action) -> D20Creature | None:
    """Find whom the rest of a multiattack is for, when no person is there to say."""
    if table.controller is not Controller.ORDERS:
        return None
    foes = turns.each_foe_standing(table, attacker)
    return next((c for c in foes if positions.is_within(table, attacker, c, action.farthest)), None)


def _tell_note(table: D20Table, attacker: D20Creature, name: str) -> None:
    """Remind the GM, once, of the part of an action that is not automated."""
    if text := attacker.sheet.stats.get(f"{NOTE} {name}"):
        start = f"has more to its {name}, for the GM to rule"
        remark = Remark(
            table.ref(attacker),
            f"{start}: {shorten(str(text), _NOTE_SHOWN)}",
            f"{start}, under Details.",
        )
        table.record_once(remark)
