"""The moves of d20 games: one for each action that a creature can choose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from turnkeeper.play.moves import catalog
from turnkeeper.play.moves.move import Move
from turnkeeper_rules.core.combat import choices, deeds, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.games.d20.actions import casting, choosing, library, offering, uses
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import (
    ACTION,
    BONUS_ACTION,
    FREE,
    LEGENDARY,
    Escape,
    Gain,
    Give,
    LayZone,
)
from turnkeeper_rules.games.d20.actions.steps.beings import Become
from turnkeeper_rules.games.d20.actions.steps.life import Revive
from turnkeeper_rules.games.d20.combat import economy, healing, health, vitality
from turnkeeper_rules.games.d20.deeds import GoAndHeal, StandUp
from turnkeeper_rules.games.d20.ruleset import D20
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import CONCENTRATING, HOLDS, PRONE
from turnkeeper_rules.refusal import Refused

from . import prompts

_MOST_FEATURES = 3
"""Under the tracker."""
_MOST_HEALING_SPELLS = 1
_CAST = "Cast a spell"


@catalog.moves_of(D20)
def _every(table: D20Table, me: D20Creature) -> Iterator[Move]:
    for chosen in _own(me):
        yield _action(table, me, chosen)
        if chosen.action.heals and not _takes_more_than_a_patient(chosen):
            yield _go_and_heal(table, me, chosen.name, _spends(me, chosen))
    if spells := _spells(me):
        yield _cast(me)
        yield from (move for name in spells for move in _spell(table, me, name))
    for chosen in map(Named._make, library.noted(me).items()):
        yield Move(
            f"Use {chosen.name}",
            partial(_use_on_self, Attack(weapon=chosen.name)),
            caption=chosen.name + _spends(me, chosen),
            between_turns=chosen.action.cost == LEGENDARY,
        )
    yield from _first_aid(table, me)
    yield _STAND_UP
    for chosen in map(Named._make, offering.common(table, me).items()):
        yield replace(_action(table, me, chosen, is_common=True), minor=True)


@catalog.likely_moves_of(D20)
def _likely(table: D20Table, me: D20Creature) -> Iterator[Move]:
    """Yield what gets a creature or an ally out of trouble, and then a few features."""
    if me.has(PRONE):
        yield _STAND_UP
    if me.has(*HOLDS):
        yield _action(table, me, library.find(me, "Escape"), is_common=True)
    if _spells(me):
        yield _cast(me)
    features = [chosen for chosen in _own(me) if _is_likely(table, me, chosen)]
    if any(
        ally.side == me.side and not ally.hidden and health.is_dying(ally)
        for ally in table.fighters
    ):
        spells = (library.as_it_would_be_used(me, name) for name in _spells(me))
        cures = [s for s in spells if s.action.heals and _can_pay(table, me, s)]
        for name, _ in cures[:_MOST_HEALING_SPELLS]:
            yield next(_spell(table, me, library.base_name(name)))
        for chosen in (chosen for chosen in _own(me) if chosen.action.heals):
            yield _action(table, me, chosen)
            if not _takes_more_than_a_patient(chosen):
                go = _go_and_heal(table, me, chosen.name, _spends(me, chosen))
                yield from [go] if any(map(health.is_dying, go.targets or ())) else []
        yield from _first_aid(table, me)
    yield from (_action(table, me, chosen) for chosen in features[:_MOST_FEATURES])


def _own(me: D20Creature) -> Iterator[Named]:
    """Yield what a creature can choose, apart from the spells that it lists."""
    own = library.of(me)
    return (
        Named(n, action)
        for n, action in own.actions.items()
        if action.is_chosen and not own.spell(n)
    )


def _spells(me: D20Creature) -> list[str]:
    own = library.of(me)
    names = (name for name in own.sources if own.actions[name].is_chosen and own.spell(name))
    return sorted(names, key=lambda name: (own.actions[name].level, name))


def _cast(me: D20Creature) -> Move:
    def rule(table: D20Table, me: D20Creature) -> None:
        spells = (library.as_it_would_be_used(me, name) for name in _spells(me))
        if not any(_can_pay(table, me, spell) for spell in spells):
            raise Refused(f"{me.name} has no spell to cast now.")

    return Move(_CAST, rule, caption="Cast", asks=f"What does {me.name} cast?")


def _can_pay(table: D20Table, me: D20Creature, spell: Named) -> bool:
    has_time = economy.left(table, me, spell.action.cost) and economy.may_cast(table, me, spell)
    return bool(has_time) and uses.is_ready(me, spell)


def _spell(table: D20Table, me: D20Creature, name: str) -> Iterator[Move]:
    """Yield a spell's move and, if the slot changes what it does, one under it for each level."""
    own, action = library.of(me), library.as_it_would_be_used(me, name).action
    level = f"level {action.level}" if action.level else "cantrip"
    ends = ", ends concentration" if action.concentration and me.has(CONCENTRATING) else ""
    move = _action(table, me, Named(name, action))
    move = replace(move, caption=f"{name} ({level}{ends})", under=_CAST)
    levels = casting.open_levels(me, name) if casting.scales(me, name) else []
    if len(levels) < 2:
        yield move
        return
    yield replace(move, asks=f"At which level does {me.name} cast {name}?")
    for slot in levels:
        upcast = Named(f"{name} (level {slot})", own.at_level(name, slot).action)
        is_free = library.needs_no_slot(me, upcast.action)
        left = "no slot" if is_free else f"{library.slots_left(me)[slot]} left"
        caption = f"Level {slot} ({left})"
        yield replace(_action(table, me, upcast), caption=caption, under=move.label)


def _is_likely(table: D20Table, me: D20Creature, chosen: Named) -> bool:
    """Check for a boon that is not in force, or for what can follow the turn's action."""
    name, action = chosen
    if action.cost == ACTION and action.harms:
        default = choosing.chosen(me, None)
        is_next = name in (economy.attacks_left(table, me) or ())
        return is_next and name != default.name and not default.action.routines
    if action.cost not in (ACTION, BONUS_ACTION, FREE) or not uses.is_ready(me, chosen):
        return False
    if action.cost != FREE and not economy.left(table, me, action.cost):
        return False
    if (action.concentration and me.has(CONCENTRATING)) or action.has(Escape):
        return False
    if action.has(Give) and not action.harms:
        causes = (c.cause for fighter in table.fighters for c in fighter.conditions if c.cause)
        return not any((cause.giver, cause.action) == (me.id, name) for cause in causes)
    if action.has(Gain) or action.heals:
        return not economy.left(table, me, ACTION)
    return action.cost != ACTION


def _action(table: D20Table, me: D20Creature, chosen: Named, *, is_common: bool = False) -> Move:
    """Return an action's move. Its label is in the ids of posted buttons, so it must not change."""
    name, action = chosen
    attack, is_hostile = Attack(weapon=name), offering.is_for_foes(action)
    is_attack = action.harms and not is_common
    label = f"Heal with {name}" if action.heals else f"Attack with {name}" if is_attack else name
    if action.heals:
        targets = [me] if action.on_self and not action.area else healing.in_need(table, me, name)
    elif action.has(Revive):
        targets = [ally for ally in _side(table, me) if ally.has(DEAD)]
    elif is_hostile and action.has(Become):
        targets = [*_foes(table, me), *_allies(table, me)]
    else:
        targets = _foes(table, me) if is_hostile else _allies(table, me)
    if action.area:
        # A zone is worth laying where nobody is yet.
        targets += [me] if action.has(LayZone) and is_hostile else []
        move = catalog.area_move(label, attack, targets, helps=not is_hostile)
        move = replace(move, spares_allies=action.side == "foes")
    elif not action.takes_group:
        move = replace(catalog.attack(table, me, name), label=label, targets=_foes(table, me))
    elif action.on_self:
        prompt, fill = prompts.needed(table, me, chosen, [me])
        move = Move(label, partial(_use_on_self, attack, fill=fill), prompt=prompt)
    else:
        prompt, fill = prompts.needed(table, me, chosen, targets)
        move = Move(
            label,
            partial(_use, attack, fill=fill),
            targets=[target for target in targets if not (is_common and target.id == me.id)],
            most_targets=action.missiles[0] if action.missiles else action.most_targets or 1,
            prompt=prompt,
            helps=not is_hostile,
        )
    is_legendary = action.cost == LEGENDARY
    is_plain = action.heals or not (action.takes_group or is_legendary)
    caption = (label if is_plain else name) + _spends(me, chosen)
    return replace(move, caption=caption, between_turns=is_legendary)


def _spends(me: D20Creature, chosen: Named) -> str:
    """Return the end of a caption that says what is limited: ` (2 left)` or ` (3 Slots left)`."""
    name, action = chosen
    said = [
        f"{uses.left(me, drawn)} left" if drawn == name else f"{uses.left(me, drawn)} {drawn} left"
        for drawn in uses.drawn_on(me, chosen)
    ]
    said += [f"{action.legendary} legendary"] if action.cost == LEGENDARY else []
    said += ["ends concentration"] if action.concentration and me.has(CONCENTRATING) else []
    return f" ({', '.join(said)})" if said else ""


def _takes_more_than_a_patient(chosen: Named) -> bool:
    action = chosen.action
    return bool(action.area or action.most_targets or action.on_self) or prompts.is_pool(chosen)


def _foes(table: D20Table, me: D20Creature) -> list[D20Creature]:
    """List the standing foes, and then the fallen who would regenerate."""
    fallen = (c for c in table.fighters if c.side != me.side and vitality.will_rise(c))
    foes = (*turns.foes_standing(table, me), *(foe for foe in fallen if not foe.hidden))
    return [*{foe.id: foe for foe in foes}.values()]


def _allies(table: D20Table, me: D20Creature) -> list[D20Creature]:
    """List a creature and then its living allies."""
    return [me, *(ally for ally in _side(table, me) if not ally.has(DEAD))]


def _side(table: D20Table, me: D20Creature) -> list[D20Creature]:
    return [c for c in table.fighters if c.side == me.side and c.id != me.id and not c.hidden]


def _use(
    attack: Attack,
    table: D20Table,
    me: D20Creature,
    targets: Sequence[D20Creature],
    text: str = "",
    fill: prompts.Fill | None = None,
) -> None:
    attack = fill(table, attack, text.strip()) if fill else attack
    choices.play(table, deeds.UseOn(catalog.alone(me), deeds.ids(targets), attack))


def _use_on_self(
    attack: Attack,
    table: D20Table,
    me: D20Creature,
    text: str = "",
    fill: prompts.Fill | None = None,
) -> None:
    _use(attack, table, me, [me], text, fill)


def _first_aid(table: D20Table, me: D20Creature) -> Iterator[Move]:
    means = healing.FIRST_AID
    dying = healing.in_need(table, me, means)
    yield Move(means, partial(catalog.heal, means=means), targets=dying, helps=True)
    yield _go_and_heal(table, me, means)


def _go_and_heal(table: D20Table, me: D20Creature, means: str, spends: str = "") -> Move:
    def rule(table: D20Table, healer: D20Creature, patient: D20Creature) -> None:
        choices.play(table, GoAndHeal(healer.id, patient.id, means))

    needy, reach = healing.in_need(table, me, means), healing.reach(me, means)
    far = [ally for ally in needy if not positions.is_within(table, me, ally, reach)]
    is_first_aid = means == healing.FIRST_AID
    label = "Move and give first aid" if is_first_aid else f"Move and heal with {means}"
    return Move(label, rule, caption=label + spends, targets=far, helps=True)


_STAND_UP = Move("Stand up", lambda table, me: choices.play(table, StandUp(me.id)))
