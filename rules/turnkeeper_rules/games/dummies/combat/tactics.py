"""What a creature can do when the bot plays it: draw, reload, and attack with any weapon."""

from collections.abc import Hashable, Sequence

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.attacks import attack_once
from turnkeeper_rules.core.gear.stacks import carried
from turnkeeper_rules.core.interface.tactics import Circumstances, Ploy, Tactics
from turnkeeper_rules.core.interface.values import UNARMED, Attack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.games.dummies.gear import ammunition, hands, load, natural
from turnkeeper_rules.games.dummies.gear.items import DummiesItem, divide_up
from turnkeeper_rules.games.dummies.options import TARGET_UNAWARE
from turnkeeper_rules.games.dummies.sheet import QUARTERS, DummiesCreature, DummiesTable, Sheet

from . import attacks, engagement, morale, weapons

_BARE_HANDS = Ploy(UNARMED, (UNARMED,), appeal=0.2, is_last_resort=True)
_CHANGE_OF_WEAPON = 0.8
_GATHERING = 0.3
"""How much of an opening it is to be among the first of enough attackers to outnumber a foe."""


class DummiesTactics(Tactics[Sheet, DummiesItem]):
    usual_foe = "str 11, fighting 2, weapon sword, armor light"

    def traits(self, creature: DummiesCreature) -> Hashable:
        sheet = creature.sheet
        arms = [
            (item.name, item.kind, item.equipped, item.loaded, _is_usable(creature, item))
            for item in creature.items
            if (item.hands or item.is_armor) and not (item.broken or item.stored)
        ]
        scores = sheet.strength, sheet.dexterity, sheet.fighting, sheet.speed_ft
        burden = load.actions(creature), load.difficulty(creature)
        return scores, sheet.monstrous, sheet.dragging, sheet.block, burden, tuple(arms)

    def for_duel(self, creature: DummiesCreature, left: int, most: int) -> DummiesCreature:
        slots = divide_up(most, QUARTERS)
        injuries, afflictions = divmod(slots * QUARTERS - left, QUARTERS)
        harm = {"max_injuries": slots, "injuries": injuries, "afflictions": afflictions}
        items = [
            replace(item, loaded=True) if item.needs_loading else item for item in creature.items
        ]
        sheet = replace(creature.sheet, engaged=None, **harm)  # type: ignore[arg-type]
        return replace(creature, sheet=sheet, items=tuple(items))

    def ploys(self, table: DummiesTable, creature: DummiesCreature) -> list[Ploy]:
        usable = (item for item in carried(creature.items) if _is_usable(creature, item))
        by_name = {item.name: item for item in sorted(usable, key=lambda t: (t.loaded, t.equipped))}
        return [*(_with(table, weapon) for weapon in reversed(by_name.values())), _BARE_HANDS]

    def ordered(
        self,
        table: DummiesTable,
        creature: DummiesCreature,
        ploys: Sequence[Ploy],
        weapon: str | None,
    ) -> Sequence[Ploy]:
        """With nothing usable in hand, it draws a weapon that spends no shots."""
        if named := [ploy for ploy in ploys if fold(ploy.name) == fold(weapon or "")]:
            return named
        held = {item.name for item in hands.weapons(creature)}
        spares = [ploy for ploy in ploys if not ploy.is_limited and ploy is not _BARE_HANDS]
        return [ploy for ploy in ploys if ploy.name in held] or spares or [_BARE_HANDS]

    def opening(
        self, table: DummiesTable, attacker: DummiesCreature, ploy: Ploy, target: DummiesCreature
    ) -> float:
        if ploy is _BARE_HANDS or target.sheet.monstrous:
            return 0
        opponents = engagement.opponents_of(table, target)
        if ploy.is_ranged:
            return engagement.outnumber(table, opponents, target)
        opponents.add(attacker.id)
        if engagement.outnumber(table, opponents, target):
            return 1
        needed = engagement.outnumbered_at(table, target)
        to_come = sum(ally.side == attacker.side for ally in turns.up(table))
        can_gather = len(opponents) - 1 + to_come >= needed
        return can_gather * _GATHERING * min(1, len(opponents) / needed)

    def opens_doors(self, creature: DummiesCreature) -> bool:
        return not natural.is_beast(creature)

    def try_out(
        self,
        duel: DummiesTable,
        user: DummiesCreature,
        name: str,
        target: DummiesCreature,
        circumstances: Circumstances,
    ) -> None:
        extras = {TARGET_UNAWARE.name: True} if circumstances.has_opening else {}
        _strike(duel, user, target, Attack(weapon=name, distance=circumstances.feet, extras=extras))

    def use(
        self,
        table: DummiesTable,
        creature: DummiesCreature,
        targets: Sequence[DummiesCreature],
        attack: Attack,
    ) -> None:
        weapon = attacks.choose_weapon(creature, attack)
        if weapon and not weapon.equipped and weapon.kind != "small":
            turns.spend(table, creature, 1, "equip")
            attacks.draw(table, creature, weapon)
        elif weapon and weapon.needs_loading:
            ammunition.reload(table, creature)
        else:
            _strike(table, creature, targets[0], attack)

    def bide(self, table: DummiesTable, creature: DummiesCreature) -> bool:
        held = hands.weapons(creature)
        if is_empty := any(item.needs_loading and _is_usable(creature, item) for item in held):
            ammunition.reload(table, creature)
        return is_empty

    def check_nerve(self, table: DummiesTable, creature: DummiesCreature) -> None:
        morale.check(table, [creature])


def _with(table: DummiesTable, weapon: DummiesItem) -> Ploy:
    draws = int(not weapon.equipped and weapon.kind != "small")
    appeal = _CHANGE_OF_WEAPON if draws else 1
    if not weapon.is_ranged:
        return Ploy(weapon.name, (weapon.name,), setup=draws, appeal=appeal)
    reloads = weapon.kind == "advanced"
    return Ploy(
        weapon.name,
        (weapon.name,),
        reach=weapons.reach(table, weapon.kind),
        best_within=weapons.band(table) * (1 + reloads),
        is_ranged=True,
        is_limited=not weapon.equipped,  # A shot is spent only from what someone put in hand.
        pace=1 + reloads,
        setup=draws - (reloads and weapon.loaded),
        once=weapon.kind == "firearm",
        appeal=appeal,
    )


def _strike(
    table: DummiesTable, attacker: DummiesCreature, target: DummiesCreature, attack: Attack
) -> None:
    """Attack. Without a map or a distance, a shot is from one band away."""
    weapon, feet = attacks.choose_weapon(attacker, attack), attack.distance
    feet = (weapons.band(table) if feet is None else feet) if weapon and weapon.is_ranged else None
    attack_once(table, attacker, target, replace(attack, distance=feet))


def _is_usable(creature: DummiesCreature, item: DummiesItem) -> bool:
    if not item.is_weapon or item.broken:
        return False
    is_loadable = item.kind == "advanced" and bool(ammunition.quiver(creature, item))
    return is_loadable or ammunition.is_ready(creature, item)
