"""Losing and regaining hit points, and what happens at 0."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.amounts import Amount
from turnkeeper_rules.core.combat.conditions import ASLEEP, DEAD, UNCONSCIOUS
from turnkeeper_rules.core.combat.fights import health_word
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.interface.values import Health
from turnkeeper_rules.core.map import teleporting
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.effects import apart, lasting, moments, noting, shapes, summons
from turnkeeper_rules.games.d20.effects.conditions import is_flagged
from turnkeeper_rules.games.d20.effects.moments import Changes, Moment, Stake
from turnkeeper_rules.games.d20.effects.vocabulary import OPEN_WOUND
from turnkeeper_rules.games.d20.events import D20Roll, Dealt, DeathSaved, Healed, Hurt, Remark
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import MOST_HP, D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import CONCENTRATING, STABLE

from . import morale, rolls, vitality
from .conditions import after_damage, after_gaining, fall_prone, forget_save, keep_concentrating

_SETTLED_AT = 3
_ABSORBED = "absorbed"
_FELLING: Final = "a foe would fell an ally"


def health(creature: D20Creature) -> Health:
    sheet = creature.sheet
    temporary = f" +{sheet.temp_hp} temp" if sheet.temp_hp else ""
    return Health(sheet.hp, sheet.max_hp, f"{sheet.hp}/{sheet.max_hp} HP{temporary}")


def is_down(creature: D20Creature) -> bool:
    return not creature.sheet.hp or creature.has(UNCONSCIOUS, DEAD)


def is_dying(creature: D20Creature) -> bool:
    return not creature.sheet.hp and not creature.has(DEAD, STABLE)


class Blow(NamedTuple):
    """Damage that has been rolled, and is about to be dealt."""

    amounts: Mapping[str, Amount]
    """By type."""
    source: defences.Source
    dealer: D20Creature | None = None
    halved: bool = False
    """By a save."""
    critical: bool = False
    dice_hidden: bool = False
    helped_by: tuple[str, ...] = ()
    reactions: tuple[Changes, ...] = ()
    spares: bool = False
    """It leaves 1 HP."""

    def softened(self, changes: Changes) -> "Blow":
        return self._replace(reactions=(*self.reactions, changes))

    def lessened(self, damage: int) -> int:
        for changes in self.reactions:
            damage = max(0, damage - changes.less) // (2 if changes.halved else 1)
        return damage


def total(table: D20Table, target: D20Creature, blow: Blow) -> int:
    """Return what a target would take from a blow."""
    return blow.lessened(sum([part.taken for part in _parts(table, target, blow)]))


def braced(table: D20Table, target: D20Creature, blow: Blow) -> Blow:
    """Let a target's side react to damage before it takes it."""
    blow = _eased_by_allies(table, table.current(target), blow)
    if not moments.may_react(target, "taking damage") or not total(table, target, blow):
        return blow
    moment = _damage_moment(target, blow, total(table, target, blow))
    moment.stake = lambda table, changes: Stake(True, total(table, target, blow.softened(changes)))
    moments.happen(table, moment)
    return blow.softened(moment.changes)


def _eased_by_allies(table: D20Table, target: D20Creature, blow: Blow) -> Blow:
    dealer = blow.dealer
    if dealer is None or dealer.hidden or dealer.side == target.side or target.is_monster:
        return blow

    def stake(table: D20Table, changes: Changes) -> Stake:
        left = target.sheet.hp + target.sheet.temp_hp
        return Stake(0 < left <= total(table, target, blow.softened(changes)))

    for ally in table.fighters:
        if ally.side == target.side and moments.may_react(ally, _FELLING):
            text = f"{dealer.name} is about to fell {target.name}."
            moment = Moment(when=_FELLING, reactor=ally, other=dealer, text=text, stake=stake)
            moments.happen(table, moment)
            blow = blow.softened(moment.changes)
    return blow


def hurt(table: D20Table, target: D20Creature, blow: Blow) -> dict[str, int]:
    """Deal a blow, and return how much damage of each type was taken."""
    parts = _parts(table, target, blow)
    damage = blow.lessened(sum([part.taken for part in parts]))
    suffer(table, target, blow, damage, parts)
    summons.split(table, target, blow.amounts)
    taken = {}
    for part in parts:
        taken[part.type] = min(part.taken, damage)
        damage -= taken[part.type]
        if _ABSORBED in part.changes and not table.current(target).has(DEAD):
            restore(table, target, Amount(part.rolled.total // (2 if blow.halved else 1)))
    return taken


def suffer(
    table: D20Table, target: D20Creature, blow: Blow, damage: int, parts: tuple[Dealt, ...] = ()
) -> None:
    """Take damage off a target's hit points, with all that follows."""
    sheet = table.current(target).sheet
    soaked = min(sheet.temp_hp, damage)
    left = sheet.hp - (damage - soaked)
    types = {part.type for part in parts if part.taken} if parts else set(blow.amounts)
    if left <= 0 < sheet.hp:
        ways = {"critical": blow.critical, "outright": -left >= sheet.max_hp}
        kinds = frozenset(types | {way for way, holds in ways.items() if holds})
        left = 1 if blow.spares else _stays_up(table, target, damage, kinds) or left
        sheet = table.current(target).sheet
    after = table.set_sheet(target, replace(sheet, hp=max(0, left), temp_hp=sheet.temp_hp - soaked))
    looks = health(after).text, health_word(table, after)
    prevented = sum([part.taken for part in parts]) - damage
    table.record(Hurt(table.ref(after), parts, *looks, blow.dice_hidden, blow.helped_by, prevented))
    if not damage or after.has(DEAD):
        return
    vitality.note_damage(table, after, types)
    noting.note_fighting(table, after)
    if (own := sheet.true_form) and (left <= 0 or shapes.is_worn_through(after)):
        after = shapes.revert(table, after, -left)
        sheet, left = (sheet, left) if sheet.shares_hp else (own, own.hp + left)
    if left > 0:
        _stand_it(table, after, blow, damage)
    elif vitality.outlasts_zero(after):
        fall(table, after)
    elif -left >= sheet.max_hp and _can_be_dying(table, after):
        table.record(
            Remark(table.ref(after), "is killed outright: the damage left over is too much.")
        )
        _die(table, after)
    elif sheet.hp:
        fall(table, after, blow.dealer if blow.source.is_attack else None)
    else:
        suffer_at_zero(table, after, critical=blow.critical)
    if after.conditions and after.id in table.creatures:
        after_damage(table, after, damage)
    if left <= 0 < sheet.hp and blow.dealer and blow.dealer.side != after.side:
        _note_felling(table, blow.dealer, after)


def _note_felling(table: D20Table, dealer: D20Creature, fallen: D20Creature) -> None:
    if dealer.id in table.creatures and moments.may_react(dealer, "felling a foe"):
        text = f"{dealer.name} fells {fallen.name}."
        moments.happen(table, Moment(when="felling a foe", reactor=dealer, text=text))


def _stays_up(
    table: D20Table, creature: D20Creature, damage: int = 0, kinds: frozenset[str] = frozenset()
) -> int:
    """Return the HP that a reaction leaves a creature, or 0."""
    creature = table.current(creature)
    if not moments.may_react(creature, "dropping"):
        return 0
    text = f"{creature.name} is about to drop."
    moment = Moment(when="dropping", reactor=creature, text=text, damage=damage, kinds=kinds)
    moments.happen(table, moment)
    return moment.changes.hp if moment.changes.succeeds else 0


def strike_down(table: D20Table, creature: D20Creature, *, kills: bool) -> None:
    """Kill a creature, or take it to 0 HP, without any damage."""
    was_up = table.current(creature).sheet.hp > 0
    if was_up and kills and _stays_up(table, creature):
        return
    creature = table.set_sheet(creature, replace(table.current(creature).sheet, hp=0))
    if kills:
        _die(table, creature)
    elif was_up:
        fall(table, creature)


def _parts(table: D20Table, target: D20Creature, blow: Blow) -> tuple[Dealt, ...]:
    target, parts, halved = table.current(target), list[Dealt](), blow.halved
    absorbed = vitality.absorbed(target)
    for type, amount in blow.amounts.items():
        if type in absorbed:
            parts.append(Dealt(type, amount, 0, (_ABSORBED,)))
            continue
        kinds = defences.applying(table, target, type, blow.source)
        least = 0 if parts else blow.source.least  # The first type is the weapon's own.
        taken = defences.taken(amount.total, kinds, halved=halved, least=least)
        is_raised = taken > defences.taken(amount.total, kinds, halved=halved)
        changes = halved and "halved", *kinds, is_raised and f"at least {least}"
        parts.append(Dealt(type, amount, taken, tuple([each for each in changes if each])))
    return tuple(parts)


def _stand_it(table: D20Table, creature: D20Creature, blow: Blow, damage: int) -> None:
    conditions.rouse(table, creature)
    lasting.end_flagged(table, creature, "ends on damage")
    if creature.has(CONCENTRATING) and not is_old_school(table):
        keep_concentrating(table, table.current(creature), damage)
    if moments.may_react(creature, "taking damage"):
        moment = _damage_moment(creature, blow, damage)
        moment.is_over = True
        moments.happen(table, moment)


def _damage_moment(target: D20Creature, blow: Blow, damage: int) -> Moment:
    dealer = None if blow.dealer is None or blow.dealer.hidden else blow.dealer
    text = f"{target.name} takes {damage} damage{f' from {dealer.name}' if dealer else ''}."
    return Moment(
        when="taking damage",
        reactor=target,
        other=dealer,
        action=blow.source.action,
        text=text,
        damage=damage,
        critical=blow.critical,
        kinds=frozenset(blow.amounts),
    )


def suffer_at_zero(table: D20Table, creature: D20Creature, *, critical: bool) -> None:
    """Apply what damage does to one at 0 HP, when it is too little to kill outright."""
    if _can_be_dying(table, creature):
        conditions.lift(table, creature, STABLE)
        _count_death_save(table, creature, None, failures=2 if critical else 1)
    else:
        _die(table, creature)


def fall(table: D20Table, creature: D20Creature, attacker: D20Creature | None = None) -> None:
    """Apply what reaching 0 HP does."""
    if creature.sheet.true_form and shapes.revert(table, creature).sheet.hp:
        return
    if _can_be_dying(table, creature) or vitality.outlasts_zero(creature):
        conditions.lift(table, creature, ASLEEP, quietly=True)
        conditions.inflict(table, creature, UNCONSCIOUS)
        forget_save(table, creature, UNCONSCIOUS)
        conditions.lift(table, creature, CONCENTRATING)
        lasting.tidy(table)
    else:
        _die(table, creature, attacker)


def rolls_death_saves(table: D20Table, creature: D20Creature) -> bool:
    return is_dying(creature) and _can_be_dying(table, creature)


def hangs_on(table: D20Table, creature: D20Creature) -> bool:
    """Check for one at 0 HP whose own turn will decide what becomes of it."""
    return is_dying(creature) and (
        _can_be_dying(table, creature) or vitality.outlasts_zero(creature)
    )


def before_turn(table: D20Table, creature: D20Creature) -> None:
    _regenerate(table, creature)
    if rolls_death_saves(table, table.current(creature)):
        roll_death_save(table, creature)


def _regenerate(table: D20Table, creature: D20Creature) -> None:
    trait = vitality.regeneration(creature)
    if trait is None or creature.has(DEAD) or not (creature.sheet.hp or trait.from_zero):
        return
    conditions.lift(table, creature, vitality.SEARED, quietly=True)
    if not vitality.is_stopped(creature):
        if can_gain(creature, temporary=False):
            restore(table, creature, Amount(trait.amount), "regeneration")
    elif creature.sheet.hp:
        table.record(Remark(table.ref(creature), "does not regenerate."))
    else:
        _die(table, creature)


def roll_death_save(table: D20Table, creature: D20Creature, extras: Extras | None = None) -> bool:
    """Roll for a dying creature, and return whether that was a success."""
    roll = rolls.d20(
        table, 0, rolls.edge_of(table, creature, extras or {}, "saves", kinds=["death"])
    )
    creature = table.current(creature)
    if roll.face == 20:
        table.record(DeathSaved(table.ref(creature), roll.face, 0, 0, roll))
        wake(table, table.set_sheet(creature, replace(creature.sheet, hp=1)))
        return True
    if passed := roll.face != 1 and roll.total >= 10:
        _count_death_save(table, creature, roll, successes=1)
    else:
        _count_death_save(table, creature, roll, failures=2 if roll.face == 1 else 1)
    return passed


def stabilize(table: D20Table, creature: D20Creature) -> None:
    _clear_death_saves(table, creature)
    conditions.inflict(table, creature, STABLE)


def most_hp(creature: D20Creature) -> int:
    """Return the hit points to which a creature can be healed now."""
    if is_flagged(creature, "no healing"):
        return creature.sheet.hp
    return max(1, creature.sheet.max_hp // (2 if is_flagged(creature, "half hit points") else 1))


def can_gain(creature: D20Creature, *, temporary: bool) -> bool:
    return temporary or creature.sheet.hp < most_hp(creature)


def restore(
    table: D20Table,
    target: D20Creature,
    amount: Amount,
    means: str | None = None,
    *,
    temporary: bool = False,
    dice_hidden: bool = False,
) -> None:
    """Heal, or give temporary HP, of which a creature keeps the old or the new."""
    old = table.current(target).sheet
    if temporary:
        new = replace(old, temp_hp=min(MOST_HP, max(old.temp_hp, amount.total)))
    else:
        new = replace(
            old, hp=max(old.hp, min(most_hp(table.current(target)), old.hp + amount.total))
        )
    after, gained = table.set_sheet(target, new), new.hp + new.temp_hp - old.hp - old.temp_hp
    woken = replace(after, conditions=()) if new.hp > old.hp == 0 else after
    looks = health(after).text, health_word(table, woken)
    table.record(Healed(table.ref(after), amount, gained, temporary, *looks, means, dice_hidden))
    if new.hp > old.hp:
        lasting.end_flagged(table, after, OPEN_WOUND)
    if new.hp > old.hp == 0:
        wake(table, after)


def wake(table: D20Table, creature: D20Creature) -> None:
    """Apply what rising above 0 HP does."""
    _clear_death_saves(table, creature)
    conditions.lift(table, creature, STABLE, quietly=True)
    conditions.lift(table, creature, UNCONSCIOUS)


def after_condition(table: D20Table, creature: D20Creature, name: str) -> None:
    after_gaining(table, creature, name)
    vitality.settle_maximum(table, creature)
    creature = table.current(creature)
    if is_flagged(creature, "dies") and not creature.has(DEAD):
        _die(table, creature)
    elif creature.sheet.hp > most_hp(creature):
        table.set_sheet(creature, replace(creature.sheet, hp=most_hp(creature)))


def after_lifting(table: D20Table, creature: D20Creature, name: str) -> None:
    forget_save(table, creature, name)
    vitality.settle_maximum(table, creature)
    if name in apart.ABSENT:
        teleporting.make_room(table, creature)
    lasting.tidy(table)
    if creature.has(DEAD):
        return
    if name in (UNCONSCIOUS, ASLEEP):
        fall_prone(table, creature)
    elif name == DEAD and not creature.sheet.hp and not _can_be_dying(table, creature):
        stabilize(table, creature)  # It makes no death saves.


def _can_be_dying(table: D20Table, creature: D20Creature) -> bool:
    return not creature.is_monster and not is_old_school(table)


def _count_death_save(
    table: D20Table,
    creature: D20Creature,
    roll: D20Roll | None,
    successes: int = 0,
    failures: int = 0,
) -> None:
    sheet = table.current(creature).sheet
    successes, failures = sheet.successes + successes, min(_SETTLED_AT, sheet.failures + failures)
    face = roll.face if roll else None
    table.record(DeathSaved(table.ref(creature), face, successes, failures, roll))
    if failures == _SETTLED_AT:
        _die(table, creature)
    elif successes == _SETTLED_AT:
        stabilize(table, creature)
    else:
        table.set_sheet(creature, replace(sheet, successes=successes, failures=failures))


def _clear_death_saves(table: D20Table, creature: D20Creature) -> None:
    table.set_sheet(creature, replace(table.current(creature).sheet, successes=0, failures=0))


def _die(table: D20Table, creature: D20Creature, attacker: D20Creature | None = None) -> None:
    _clear_death_saves(table, creature)
    for name in (STABLE, CONCENTRATING):
        conditions.lift(table, creature, name, quietly=True)
    conditions.kill(table, creature)
    lasting.tidy(table)
    morale.note_loss(table, creature)
    if moments.may_react(creature, "it dies"):
        text = f"{creature.name} dies."
        moments.happen(table, Moment(when="it dies", reactor=creature, other=attacker, text=text))
