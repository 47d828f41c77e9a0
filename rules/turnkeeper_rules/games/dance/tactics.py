"""What a creature can do when the bot plays it: attack with any weapon that it has, or taunt."""

from collections.abc import Hashable, Sequence

from turnkeeper_rules.core.combat.attacks import attack_once
from turnkeeper_rules.core.interface.tactics import Circumstances, Ploy, Tactics
from turnkeeper_rules.core.interface.values import UNARMED, Attack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Item

from . import combat, health, taunts
from .gear import GEAR, choose_weapon, is_ranged
from .options import PSYCHOLOGICAL_WARFARE
from .sheet import DanceCreature, DanceTable, Sheet

_TAUNT = "/taunt"


class DanceTactics(Tactics[Sheet, Item]):
    usual_foe = "kick 4, bad 2, smart 2, weapon d4"
    fewest_actions = combat.ATTACK_COST

    def traits(self, creature: DanceCreature) -> Hashable:
        sheet = creature.sheet
        items = tuple(
            [(item.name, item.kind, item.equipped, item.stored) for item in creature.items]
        )
        return sheet.combat_kick_ass, sheet.armor, sheet.smart_ass, items

    def for_duel(self, creature: DanceCreature, left: int, most: int) -> DanceCreature:
        sheet = replace(creature.sheet, hp=left, fixed_max_hp=most, emotional_damage={})
        return replace(creature, sheet=replace(sheet, fumbles=(), hp_changes=()))

    def hidden_reserve(self, creature: DanceCreature) -> float:
        """It breaks at twice its HP of Emotional Damage, so each point is worth half of one."""
        return -creature.sheet.worst_emotional_damage / 2

    def ploys(self, table: DanceTable, creature: DanceCreature) -> list[Ploy]:
        weapons = sorted(GEAR.weapons(creature), key=lambda weapon: not weapon.equipped)
        ranged = {weapon.name: is_ranged(weapon) for weapon in weapons} | {UNARMED: False}
        can_taunt = table.option(PSYCHOLOGICAL_WARFARE) and creature.sheet.smart_ass > 0
        ranged |= {_TAUNT: True} if can_taunt else {}
        return [
            Ploy(name, (name,), reach=None, best_within=None, is_ranged=True)
            if is_shot
            else Ploy(name, (name,))
            for name, is_shot in ranged.items()
        ]

    def ordered(
        self, table: DanceTable, creature: DanceCreature, ploys: Sequence[Ploy], weapon: str | None
    ) -> list[Ploy]:
        held = choose_weapon(creature, weapon)
        return [ploy for ploy in ploys if ploy.name == (held.name if held else UNARMED)]

    def try_out(
        self,
        duel: DanceTable,
        user: DanceCreature,
        name: str,
        target: DanceCreature,
        circumstances: Circumstances,
    ) -> None:
        self.use(duel, user, [target], Attack(weapon=name))

    def use(
        self,
        table: DanceTable,
        creature: DanceCreature,
        targets: Sequence[DanceCreature],
        attack: Attack,
    ) -> None:
        [target] = targets
        if health.is_down(target):
            combat.kill_check(table, creature, target)
        elif attack.weapon == _TAUNT:
            pools = target.sheet.emotional_damage
            taunts.taunt(table, creature, target, max(pools, key=pools.__getitem__, default=None))
        else:
            attack_once(table, creature, target, attack)
