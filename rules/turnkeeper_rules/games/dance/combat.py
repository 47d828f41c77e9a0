"""Attack Checks and Kill Checks."""

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.combat.attacks import require_valid_target
from turnkeeper_rules.core.combat.conditions import DEMORALIZED
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.interface.values import Attack, AttackResult
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.wording import signed
from turnkeeper_rules.refusal import Refused

from . import health, hp_history
from .events import Attacked, Fumbled, FumbleLifted, KillChecked
from .gear import choose_weapon, is_ranged, shown_name
from .options import DAMAGE_PERCENT, DICE_ADDICT, EIGHT_PERCENT
from .sheet import ACTIONS, HELPLESS, WEAPON_DICE, DanceCreature, DanceTable, Fumble

ATTACK_COST = 2
KILL_COST = 1
NEARBY = 10
"""On a map, the feet within which a fumble can hit an ally."""


def attack_check(
    table: DanceTable, attacker: DanceCreature, target: DanceCreature, attack: Attack
) -> AttackResult:
    """Roll d12 + Kick Ass. Higher than the target's Armor hits, and a tie misses."""
    weapon = choose_weapon(attacker, attack.weapon)
    turns.spend(table, attacker, ATTACK_COST if attack.cost is None else attack.cost, "attack")
    face, bonus, armor = table.dice.roll(12), attacker.sheet.combat_kick_ass, target.sheet.armor
    natural = table.option(EIGHT_PERCENT) and face in (1, 12)
    effects = borne.on_attack(table.dice, attacker, target)
    hit = face == 12 if natural else face + bonus + attack.modifier + borne.total(effects) > armor
    sides = table.ref(attacker), table.ref(target)
    held = shown_name(weapon)
    table.record(Attacked(*sides, held, face, bonus, attack.modifier, armor, hit, natural, effects))
    if not hit:
        if natural:
            _fumble(table, attacker)
        return AttackResult(hit=False, harm={"HP": 0})
    base, dice = _base_damage(table, attacker, weapon)
    if added := borne.added_to(table.dice, attacker, "damage"):
        dice = " ".join((dice or str(base), *(f"{signed(more)} {name}" for name, more in added)))
    damage, breakdown = _scale(table, max(0, base + borne.total(added)), dice, doubled=natural)
    health.hurt(table, target, damage, breakdown, by=attacker)
    return AttackResult(hit=True, harm={"HP": damage})


def reach(table: DanceTable, attacker: DanceCreature, attack: Attack) -> int | None:
    return None if is_ranged(choose_weapon(attacker, attack.weapon)) else SQUARE_FEET


def is_defenceless(target: DanceCreature) -> bool:
    return health.is_down(target) or target.has(HELPLESS) or borne.is_helpless(target)


def check_killable(table: DanceTable, attacker: DanceCreature, target: DanceCreature) -> None:
    require_valid_target(table, attacker, target)
    if not is_defenceless(target):
        raise Refused(f"{target.name} is neither unconscious nor helpless. Use /attack.")
    positions.require_next_to(table, attacker, target)


def kill_check(table: DanceTable, attacker: DanceCreature, target: DanceCreature) -> None:
    """Roll d12 + Kick Ass. Higher than the target's Kick Ass kills it."""
    check_killable(table, attacker, target)
    turns.spend(table, attacker, KILL_COST, "kill")
    face, bonus = table.dice.roll(12), attacker.sheet.combat_kick_ass
    difficulty = target.sheet.combat_kick_ass
    table.record(KillChecked(table.ref(attacker), table.ref(target), face, bonus, difficulty))
    if face + bonus > difficulty:
        conditions.kill(table, target)


def find_fumble(fumbler: DanceCreature, number: int) -> Fumble:
    fumble = next((each for each in fumbler.sheet.fumbles if each.number == number), None)
    if fumble is None or fumbler.has(conditions.DEAD):
        raise Refused("That fumble is settled. Use /heal and /damage to mend anything else.")
    return fumble


def allies(table: DanceTable, fumbler: DanceCreature) -> list[DanceCreature]:
    """Return the allies that a fumble's damage could be moved to."""
    return [
        each
        for each in table.creatures.values()
        if each.side == fumbler.side and each.id != fumbler.id and not each.has(conditions.DEAD)
        if table.has_joined(each) == table.has_joined(fumbler)
        if positions.is_within(table, fumbler, each, NEARBY)
    ]


def move_fumble(
    table: DanceTable, fumbler: DanceCreature, number: int, ally: DanceCreature | None
) -> None:
    """Leave the attacker as if a fumble had never been, and put it on an ally if one is named."""
    fumble = find_fumble(fumbler, number)
    if ally is not None and ally not in allies(table, fumbler):
        raise Refused(f"{ally.name} is not a nearby ally of {fumbler.name}. Choose another.")
    sheet, broke, would_break, would_fall = hp_history.without_fumble(fumbler.sheet, fumble)
    owed = 0 if would_fall else sheet.actions_lost
    still_lost = sheet.actions_lost - owed if sheet.fumbles else 0
    sheet = replace(sheet, actions_lost=still_lost, actions_owed=sheet.actions_owed + owed)
    mended = table.set_sheet(fumbler, sheet)
    table.record(FumbleLifted(table.ref(mended), ally is not None, sheet.hp, sheet.max_hp, owed))
    health.follow_hp(table, mended, fumbler.sheet.hp)
    if (broke or fumble.demoralized) and not would_break:
        conditions.lift(table, mended, DEMORALIZED)
    elif would_break and not broke:
        health.lose_nerve(table, mended)
    if ally is not None:
        health.hurt(table, ally, fumble.damage, by=fumbler)
    repay_actions(table, table.current(fumbler))


def note_lost_turn(table: DanceTable, creature: DanceCreature, actions: int = ACTIONS) -> None:
    """Count the actions missed at 0 HP, in case the GM waives the fumble that led there."""
    sheet = creature.sheet
    if sheet.fumbles and sheet.hp == 0:
        table.set_sheet(creature, replace(sheet, actions_lost=sheet.actions_lost + actions))


def repay_actions(table: DanceTable, creature: DanceCreature) -> None:
    """Add the actions that a creature is owed to its turn, if it is up."""
    fight, owed = table.fight, creature.sheet.actions_owed
    if owed and fight and turns.is_up(table, creature):
        spent = {**fight.spent, creature.id: fight.spent[creature.id] - owed}
        table.fight = replace(fight, spent=spent)
        table.set_sheet(creature, replace(creature.sheet, actions_owed=0))


def _base_damage(
    table: DanceTable, attacker: DanceCreature, weapon: Item | None
) -> tuple[int, str]:
    """Return a hit's base damage, and the text of any dice rolled for it."""
    strength = max(0, attacker.sheet.combat_kick_ass)
    if not table.option(DICE_ADDICT) or not strength:
        return strength, ""
    count, sides = _divide_up(strength, 2), WEAPON_DICE[weapon.kind if weapon else "d2"]
    faces = table.dice.pool(count, sides)
    return sum(faces), f"{count}d{sides}: {', '.join(map(str, faces))}"


def _scale(
    table: DanceTable, base: int, dice: str = "", *, doubled: bool = False
) -> tuple[int, str]:
    """Double a critical hit, then apply `damage_percent`. Return the damage and its breakdown."""
    percent = table.option(DAMAGE_PERCENT)
    damage = _divide_up(base * (2 if doubled else 1) * percent, 100)
    steps = ["doubled"] if doubled else []
    if percent != 100:
        steps.append(f"at {percent}%")
    return damage, f" ({'; '.join([dice or str(base), *steps])})" if dice or steps else ""


def _fumble(table: DanceTable, attacker: DanceCreature) -> None:
    damage, breakdown = _scale(table, max(0, attacker.sheet.combat_kick_ass))
    health.hurt(table, attacker, damage, breakdown, by=attacker)
    if not damage:
        return
    after = table.current(attacker)
    number = after.sheet.fumbled + 1
    fumble = Fumble(number, damage, attacker.sheet.hp - after.sheet.hp, after.has(DEMORALIZED))
    table.set_sheet(after, hp_history.with_fumble(attacker.sheet, after.sheet, fumble))
    note_lost_turn(table, table.current(after), turns.actions_left(table, after))
    table.record(Fumbled(table.ref(after), number))


def _divide_up(number: int, by: int) -> int:
    return -(-number // by)
