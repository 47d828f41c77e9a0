"""An attack, from choosing the weapon to the roll."""

from operator import attrgetter

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.gear.stacks import carried, find
from turnkeeper_rules.core.interface.values import UNARMED, Attack, AttackResult
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.games.dummies.gear import ammunition, armor, hands, load
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.options import TARGET_UNAWARE
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable, Hit
from turnkeeper_rules.refusal import Refused

from . import engagement, hidden_weapons, hits, house_rules, weapons
from .events import Attacked, Equipped
from .outcomes import Term

_REPEAT_KEY = attrgetter("attacker.id", "target.id", "weapon", "terms")


def roll_attack(
    table: DummiesTable, attacker: DummiesCreature, target: DummiesCreature, attack: Attack
) -> AttackResult:
    weapon = choose_weapon(attacker, attack)
    kind = weapon.weapon_kind if weapon else "unarmed"
    distance = weapons.range_penalty(table, kind, attack.distance)
    in_melee = not (weapon and weapon.is_ranged)
    ruled = TARGET_UNAWARE.read(attack.extras)
    was_hidden = ruled is None and hidden_weapons.is_hidden(table, attacker, weapon)
    weapon = _pay(table, attacker, weapon, attack)
    attacker = table.current(attacker)

    # Bare hands gain nothing from an unaware target.
    unaware = _unaware(table, target, attacker if in_melee else None, attack) if weapon else None
    if was_hidden and not unaware and hidden_weapons.goes_unseen(table, target):
        unaware, ruled = "hidden weapon", True
    terms = _difficulty(table, attacker, target, kind, unaware, distance, attack)
    score = attacker.sheet.strength if in_melee else attacker.sheet.dexterity
    difficulty = sum(term.points for term in terms)
    roll = house_rules.check(table, score, attacker.sheet.fighting, difficulty)

    shots = None if in_melee or not weapon else ammunition.fire(table, attacker, weapon)
    name = weapon.name if weapon else None
    _record_attack(
        table, Attacked(table.ref(attacker), table.ref(target), name, terms, roll, shots)
    )
    engagement.engage(table, attacker, target, in_melee=in_melee)
    if suit := armor.suit(target):
        hands.use(table, target, suit)
    hit = Hit(attacker.id, attacker.name, kind, name, bool(unaware) and not target.sheet.monstrous)
    if not roll.passed:
        return hits.fail(table, target, hit)
    return hits.succeed(table, table.current(target), hit, ruled)


def reach(table: DummiesTable, attacker: DummiesCreature, attack: Attack) -> int | None:
    weapon = choose_weapon(attacker, attack)
    return weapons.reach(table, weapon.weapon_kind if weapon else "unarmed")


def choose_weapon(creature: DummiesCreature, attack: Attack) -> DummiesItem | None:
    """Return the named weapon, or else the one in hand that suits the distance. None is unarmed."""
    if attack.weapon is not None:
        return _named_weapon(creature, attack.weapon)
    held, far = hands.weapons(creature), (attack.distance or 0) > weapons.MELEE_REACH
    if len(held) > 1:
        return min(held, key=lambda item: _unsuited(creature, item, far))
    return held[0] if held else None


@by_identity
def _named_weapon(creature: DummiesCreature, typed: str) -> DummiesItem | None:
    if fold(typed) == UNARMED:
        return None
    owned = [item for item in carried(creature.items) if item.is_weapon]
    of_kind = [item for item in owned if item.kind == fold(typed)]
    name = (of_kind[0] if of_kind else find(typed, owned, "weapon to attack with")).name
    weapon = min(
        (item for item in owned if item.name == name),
        key=lambda t: (t.broken, not ammunition.is_ready(creature, t), not t.equipped),
    )
    if weapon.broken:
        raise Refused(f"{creature.name}'s {weapon.name} is broken. Use another weapon, or unarmed.")
    return weapon


def draw(
    table: DummiesTable, creature: DummiesCreature, item: DummiesItem, *, first: bool = True
) -> DummiesItem:
    """Put a weapon or shield in hand, and record the event."""
    away = tuple(each.name for each in hands.in_the_way(table.current(creature), item))
    table.record(Equipped(table.ref(creature), item.name, away))
    return hands.take_up(table, creature, item, first=first)


def _pay(
    table: DummiesTable, attacker: DummiesCreature, weapon: DummiesItem | None, attack: Attack
) -> DummiesItem | None:
    """Spend the Action for an attack, and return the weapon, now in hand.

    Only a small weapon can be drawn as part of that Action.
    """
    counted = turns.may_act(table, attacker) and attack.cost is None
    turns.spend(table, attacker, 1 if attack.cost is None else attack.cost, "attack")
    if weapon is None:
        return None
    ammunition.require_ready(attacker, weapon)
    if not weapon.equipped:
        if counted and weapon.kind != "small":
            raise Refused(f"{weapon.name} is not in hand. Taking it out is an Action: /item equip.")
        weapon = draw(table, attacker, weapon, first=False)
    return hands.use(table, attacker, weapon)


def _record_attack(table: DummiesTable, attack: Attacked) -> None:
    """Record an attack, marking a repeat of the previous one.

    A repeat does not list its Difficulty again, which keeps the report of a group's turn short.
    """
    last = next((each for each in reversed(table.events) if isinstance(each, Attacked)), None)
    again = last is not None and _REPEAT_KEY(last) == _REPEAT_KEY(attack)
    table.record(replace(attack, again=True) if again else attack)


def _unaware(
    table: DummiesTable, target: DummiesCreature, closing: DummiesCreature | None, attack: Attack
) -> str | None:
    ruled = TARGET_UNAWARE.read(attack.extras)
    if ruled is None:
        return engagement.unaware(table, target, closing)
    return "the GM's word" if ruled else None


def _difficulty(
    table: DummiesTable,
    attacker: DummiesCreature,
    target: DummiesCreature,
    kind: str,
    unaware: str | None,
    distance: int,
    attack: Attack,
) -> tuple[Term, ...]:
    weapon, met = weapons.WEAPONS[kind], armor.protection(target)
    terms = [Term(f"unaware ({unaware})", 0) if unaware else Term("base", 1)]
    if met and kind != "firearm":
        terms.append(Term(str(met), met.difficulty))
    if distance:
        terms.append(Term(f"range {attack.distance} ft", distance))
    if weapon.difficulty:
        terms.append(Term("big weapon", weapon.difficulty))
    if burden := load.difficulty(attacker):
        terms.append(Term("load", burden, secret=True))
    terms += house_rules.injury_penalty(table, attacker)
    terms += armor.hindrance(attacker, "dexterity" if weapon.range_penalty else "strength")
    if attack.modifier:
        terms.append(Term("modifier", -attack.modifier))
    terms += (Term(name, -points) for name, points in borne.on_attack(table.dice, attacker, target))
    return tuple(terms)


def _unsuited(creature: DummiesCreature, weapon: DummiesItem, far: bool) -> tuple[bool, bool]:
    return weapon.is_ranged != far, not ammunition.is_ready(creature, weapon)
