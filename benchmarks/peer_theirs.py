"""Play the fight of `peer_fight.py` in `dnd5e-engine`. `peer.py` runs this in that one's Python.

Each line of input is a JSON list of seeds. Each of output has the processor time and the outcomes.
"""

import asyncio
import json
import logging
import sys
import time
from importlib import import_module
from typing import Any

from benchmarks import peer_fight as fight
from benchmarks.peer_fight import Outcome

engine: Any = import_module("dnd5e_engine")  # It is no dependency, so mypy cannot see it.


def slug(name: str) -> str:
    return name.lower().replace(" ", "-")


PARTY = [
    engine.PartyMemberSpec(
        entity_id=name,
        name=name,
        initiative=None,
        hp_current=hero.hp,
        hp_max=hero.hp,
        ac=hero.ac,
        zone_id=engine.cell_id(*hero.at),
        class_slug=hero.vocation,
        character_level=fight.LEVEL,
        spells_known=[slug(spell) for spell, _ in hero.spells],
        spell_slots=fight.SLOTS if hero.spells else {},
        opportunity_attack_weapon_id=None if hero.spells else slug(fight.WEAPON),
        **hero.scores,
    )
    for name, hero in fight.PARTY.items()
]
FOES = [
    engine.EncounterMemberSpec(
        entity_id=name,
        entity_type="Monster",
        name=name,
        initiative=None,
        hp_current=fight.FOE_HP,
        hp_max=fight.FOE_HP,
        ac=fight.FOE_AC,
        attack_bonus=fight.FOE_BONUS,
        damage_dice=fight.FOE_DAMAGE,
        behavior_profile="DEFENSIVE",  # The others flee.
        zone_id=engine.cell_id(*at),
    )
    for name, at in fight.FOES.items()
]
SCENE = engine.GridScene(width=fight.SIDE, height=fight.SIDE)


async def take_turn(handle: Any, view: Any, name: str) -> None:
    async def send(kind: str, **details: object) -> None:
        intent = engine.PlayerIntent(intent_type=kind, **details)
        await engine.submit_player_intent(handle, name, intent)

    def is_up(now: Any) -> bool:
        return not now.ended and now.initiative[now.current_turn_index].entity_id == name

    if view.tracked_hp[name] > 0:
        hp = {one.entity_id: view.tracked_hp[one.entity_id] for one in view.initiative}
        at = {id: engine.parse_cell(view.actor_zone[id]) for id in hp if id not in view.dead_ids}
        turn = fight.turn_of(name, hp, at, view.spell_slots_by_entity.get(name, {}))
        if turn.to:
            await send("move", target_zone_id=engine.cell_id(*turn.to))
        if turn.spell:
            spell, level = slug(turn.spell), turn.level or None
            await send("cast_spell", spell_id=spell, slot_level=level, target_id=turn.target)
        view = engine.get_live(handle)
        for _ in range(view.turn.attacks_remaining if turn.strikes and is_up(view) else 0):
            if view.tracked_hp[turn.target] > 0 and view.tracked_hp[name] > 0:
                await send("attack", weapon_id=slug(fight.WEAPON), target_id=turn.target)
                view = engine.get_live(handle)
    if is_up(view):
        await send("pass")


async def play(seed: int) -> Outcome:
    started = await engine.start_combat(
        session_id=str(seed), party=PARTY, encounter=FOES, grid_scene=SCENE, rng_seed=seed
    )
    handle, rounds, turns = started.handle, 0, 0
    while True:
        view = engine.get_live(handle)
        standing = {name in fight.PARTY for name, hp in view.tracked_hp.items() if hp > 0}
        if len(standing) < 2:
            await engine.end_combat(handle)
            return Outcome(True in standing, rounds, turns)
        name, rounds = view.initiative[view.current_turn_index].entity_id, view.round_number
        turns += view.tracked_hp[name] > 0
        if name in fight.PARTY:
            await take_turn(handle, view, name)
        else:
            await engine.advance_monster_turn(handle)


async def main() -> None:
    logging.disable(logging.WARNING)
    for line in sys.stdin:
        started = time.process_time()
        outcomes = [await play(seed) for seed in json.loads(line)]
        print(json.dumps([time.process_time() - started, outcomes]), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
