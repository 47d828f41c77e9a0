"""What goes under a reply during a fight: the buttons, and a line on who has actions left.

Everyone sees these, so nothing here depends on a hidden creature.
"""

from collections.abc import Sequence
from functools import partial

from discord import ButtonStyle

from turnkeeper.play.by_post import begin_and_end, stand_in, waiting
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves import catalog
from turnkeeper.play.moves.move import Verdict, key_of, scratch
from turnkeeper.play.moves.presses import Press, stamp
from turnkeeper.ui.map import cards as map_cards
from turnkeeper.ui.reply import Button, timestamp
from turnkeeper.ui.transport.fitting import clip
from turnkeeper.ui.views import crowds
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import fog, positions
from turnkeeper_rules.core.model.events import PLAYERS, Event
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, join, md

_MOST_TARGETS = _MOST_NAMED = 4
_MOST_READIED = 2
_MOST_TRIED = 4
"""For Move and attack, each pair of creatures takes a search. More… tries them all."""
_MOST_STAMPS = 6
"""No more fit in a button's id."""
_NAME_LENGTH = 24


def rows(context: PlayContext, more: Sequence[Button] = ()) -> list[list[Button]]:
    """Return the buttons that would work at this point of the fight, with `more` at the end."""
    encounter, timer = context.encounter, context.timer
    if encounter is None:
        return [[*more]]
    if not encounter.fight.round:
        begin = Button("Begin", "begin", (encounter.id,), ButtonStyle.success)
        return [[Button("Join", "join", (encounter.id,), ButtonStyle.primary), begin, *more]]
    if encounter.fight.decided:
        more = [Button("End fight", "end", (encounter.id,), ButtonStyle.danger), *more]
    if encounter.paused == "stalled":
        more = [Button("Carry on", "unstall", (encounter.id,), ButtonStyle.success), *more]
    if not timer or not encounter.fight.spent or context.table.pause:
        return [[*more]]
    if begin_and_end.offers_retreat(context):
        more = [*more, Button("Retreat", "retreat", (encounter.id,))]
    if _waits_for_gm(context):
        more = [Button("Play for me", "play_for_me", (timer.token,), ButtonStyle.success), *more]
    return _turn_rows(context, timer.token, more)


def status(context: PlayContext, events: Sequence[Event]) -> Markup | None:
    """Return one small line on where the turn stands, starting with whoever just acted."""
    up = _seen_up(context)
    if not up:
        return None
    named = [who.id for event in events for who in event.creatures]
    up.sort(key=lambda each: named.index(each.id) if each.id in named else len(named))
    line = partial(_actions_left, context.table)
    left = [line(each, called) for each, called in crowds.fold(up, line)]
    more = "and others" if len(left) > _MOST_NAMED else None
    due = context.timer and context.timer.deadline_at
    clock = md("⏳ {}", timestamp(due)) if due else None
    return md("-# {}", join(" · ", (*left[:_MOST_NAMED], more, clock)))


def _waits_for_gm(context: PlayContext) -> bool:
    """Check for a turn of the GM's that the tracker shows to be one."""
    if context.require_encounter().paused or context.taken_over or waiting.is_over(context):
        return False
    own = stand_in.up_for_gm(context)
    return any(map(PLAYERS.sees, own)) or len(own) == len(turns.up(context.table))


def _turn_rows(context: PlayContext, token: str, more: Sequence[Button]) -> list[list[Button]]:
    up = _seen_up(context)
    attackers, far, likely = [], [], {}
    plain = scratch(context.table)
    one_of_each = {creature.side: creature for creature in up}
    foes = {side: turns.foes_standing(plain, one) for side, one in one_of_each.items()}
    for creature in up:
        table = _as_played(context, plain, creature)
        verdict = _attack_verdict(table, creature, foes[creature.side])
        if verdict is Verdict.WORKS:
            attackers.append(creature)
        elif verdict is Verdict.REFUSED:
            far.append(creature)
        # A monster's own moves would tell of its gear.
        for move in () if creature.is_monster else catalog.likely(table, creature):
            if move.label not in likely and move.verdict(table, creature) is Verdict.WORKS:
                likely[move.label] = move.shown
    if any(_can_close_in(_as_played(context, plain, one), one) for one in far[:_MOST_TRIED]):
        likely = {catalog.MOVE_AND_ATTACK: catalog.MOVE_AND_ATTACK, **likely}
    own = [
        Button(shown, "move", press, ButtonStyle.primary)
        for label, shown in likely.items()
        if (press := _press(context, token, label))
    ]
    # If nobody is seen to be up, the GM may be, and may need to move.
    moves = map_cards.moves_of(context, up) if up else [map_cards.MOVE] if context.table.map else []
    if up and moves and not any(_has_movement(context.table, creature) for creature in up):
        moves.remove(map_cards.MOVE)
    own += [*moves, *_readied(context, token)]
    end_turn, menu = Button("End turn", "end_turn", (token,)), Button("More…", "moves", (token, ""))
    if up and not attackers:
        return [[*own, end_turn, menu], [*more]]
    attack = Button("Attack", "attack", (token, 0), ButtonStyle.primary)
    attack_and_end = Button("Attack and end", "attack", (token, 1), ButtonStyle.primary)
    targets = _targets(context, token, attackers)
    return [targets, [attack, attack_and_end, end_turn], [*own, menu, *more]]


def _targets(context: PlayContext, token: str, attackers: Sequence[AnyCreature]) -> list[Button]:
    """Return a button for each of a few foes, unless Attack itself takes only one press."""
    press = _press(context, token, catalog.ATTACK)
    if press is None or len({each.side for each in attackers}) != 1:
        return []
    foes = turns.foes_standing(context.table, attackers[0])
    if context.table.map:
        foes = _open_to_any(context.table, foes, attackers)
    spent = turns.begun_fight(context.table).spent[attackers[0].id]
    weapon = _weapon_named(context.table, attackers)
    is_one_press = len(foes) == len(_seen_up(context)) == 1 and not spent
    if len(foes) > _MOST_TARGETS or (is_one_press and not weapon):
        return []
    return [
        Button(
            f"⚔️ {clip(foe.name, _NAME_LENGTH)}{weapon}",
            "move",
            press._replace(target=foe.id),
            ButtonStyle.danger,
        )
        for foe in foes
    ]


def _weapon_named(table: AnyTable, attackers: Sequence[AnyCreature]) -> str:
    """Return the end of a label that names what all of them attack with, if that is no secret."""
    names = {None if table.hides_stats(c) else table.rules.default_weapon(c) for c in attackers}
    name = names.pop() if len(names) == 1 else None
    return f" · {clip(name, _NAME_LENGTH)}" if name else ""


def _attack_verdict(table: AnyTable, creature: AnyCreature, foes: list[AnyCreature]) -> Verdict:
    near = catalog.within_reach(table, creature, foes)
    return catalog.attack(table, creature, foes=foes).verdict(table, creature, near)


def _can_close_in(table: AnyTable, creature: AnyCreature) -> bool:
    if not positions.is_on_map(table, creature):
        return False
    move = catalog.move_and_attack(table, creature)
    return move.verdict(table, creature, (move.targets or ())[:_MOST_TRIED]) is Verdict.WORKS


def _has_movement(table: AnyTable, creature: AnyCreature) -> bool:
    """The lack of a button would tell a monster's speed."""
    return table.hides_stats(creature) or table.rules.has_movement(table, creature)


def _open_to_any(
    table: AnyTable, foes: Sequence[AnyCreature], attackers: Sequence[AnyCreature]
) -> list[AnyCreature]:
    near = {foe.id for one in attackers for foe in catalog.within_reach(table, one, foes)}
    return [foe for foe in foes if foe.id in near]


def _readied(context: PlayContext, token: str) -> list[Button]:
    """Return a button for each of a few who may act out of turn. More… reaches any others."""
    table = context.table
    readied = turns.begun_fight(table).readied
    waiting = [each for each in table.fighters if each.id in readied and PLAYERS.sees(each)]
    return [
        Button(f"🎯 {clip(each.name, _NAME_LENGTH)}", "moves", (token, each.id))
        for each in waiting[:_MOST_READIED]
    ]


def _press(context: PlayContext, token: str, label: str) -> Press | None:
    """Return one id for all who are up, or None if they have too many players."""
    alike = {each.player: each for each in _seen_up(context)}  # One player's share a stamp.
    stamps = dict.fromkeys(stamp(context.table, each) for each in alike.values())
    return Press(token, ".".join(stamps), key_of(label)) if len(stamps) <= _MOST_STAMPS else None


def _as_played(context: PlayContext, plain: AnyTable, creature: AnyCreature) -> AnyTable:
    """Copy the table as it is for whoever runs a creature, who may not be the caller."""
    table = scratch(plain)
    by_player = context.player_of(creature) and not context.taken_over
    table.controller = Controller.PLAYER if by_player else Controller.GM
    return table


def _seen_up(context: PlayContext) -> list[AnyCreature]:
    """List those who are up, apart from any who are hidden or out of the party's sight."""
    up = [creature for creature in turns.up(context.table) if PLAYERS.sees(creature)]
    unseen = fog.unlocated(context.table, PLAYERS, up)
    return [creature for creature in up if creature.id not in unseen]


def _actions_left(table: AnyTable, creature: AnyCreature, called: str) -> str:
    if (
        not table.hides_stats(creature)
        and (parts := table.rules.turn_left(table, creature)) is not None
    ):
        return f"{called}: {listing(parts) or 'nothing'} left"
    if not turns.counts_actions(table, creature):
        return f"{called} {'is' if called == creature.name else 'are'} up"
    return f"{called}: {counted(turns.actions_left(table, creature), 'action')} left"
