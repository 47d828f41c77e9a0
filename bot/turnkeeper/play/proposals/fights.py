"""Opening, beginning and ending a fight, as players may propose them."""

from contextlib import suppress
from dataclasses import dataclass

from turnkeeper.play.by_post import begin_and_end, stand_in, waiting
from turnkeeper.play.combat import encounters
from turnkeeper.play.dungeon import arrivals
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import fights, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.dungeon import residents
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import PARTY, AnyCreature, Fight
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import proposing
from .actions import GroupAction, PartyAction, ids


@dataclass(frozen=True)
class Open(PartyAction, kind="open"):
    """A GM's `/encounter start`."""

    name: str | None

    def play(self, context: PlayContext) -> None:
        encounters.start(context, self.name)
        arrivals.call_in_view(context)


@dataclass(frozen=True)
class Engage(GroupAction, kind="engage"):
    """A player's `/encounter start`: a fight with the monsters that wait on the map, in sight."""

    name: str | None

    def summary(self, context: PlayContext) -> str:
        return f"fight {_names(_standing(context, _at_hand(context)))}"

    def check_for_players(self, context: PlayContext) -> None:
        if context.encounter:
            raise Refused("There is already a fight here. See it with /encounter show.")
        if not _standing(context, _at_hand(context)):
            raise Refused("No foe is in sight, and only a GM can add monsters.")
        super().check_for_players(context)

    def play(self, context: PlayContext) -> None:
        encounters.start(context, self.name)
        for member in self.group(context):
            if not member.has(DEAD):
                fights.join(context.table, context.table.current(member))
        arrivals.call_in_view(context)
        encounters.begin(context)


@dataclass(frozen=True)
class Begin(PartyAction, kind="begin"):
    surprised: str | None

    def summary(self, context: PlayContext) -> str:
        return "begin the fight"

    def check_for_players(self, context: PlayContext) -> None:
        _unpaused_fight(context)
        if not any(map(context.player_of, context.table.fighters)):
            raise Refused("No player has joined yet. Press Join first.")

    def take_part(self, context: PlayContext) -> None:
        if any(map(context.owns, waiting.yet_to_join(context))):
            with suppress(Refused), context.table.attempt():  # One who cannot join may still agree.
                encounters.join(context)

    def play(self, context: PlayContext) -> None:
        if stand_in.runs_fights(context):
            begin_and_end.bring_hirelings(context.table)
        encounters.begin(context, self.surprised)


@dataclass(frozen=True)
class End(PartyAction, kind="end"):
    def summary(self, context: PlayContext) -> str:
        return "end the fight"

    def check_for_players(self, context: PlayContext) -> None:
        if not _unpaused_fight(context).round:
            raise Refused("Only a GM can call off a fight that has not begun.")
        if foes := _standing(context, context.table.fighters):
            raise Refused(f"Only a GM can end a fight while a foe stands: {_names(foes)}.")
        if context.table.pause:
            raise Refused("The fight waits for an answer. See it with /encounter show.")

    def play(self, context: PlayContext) -> None:
        encounters.end(context)


def start(context: PlayContext, name: str | None) -> None:
    def choose(context: PlayContext) -> PartyAction:
        if context.is_gm:
            return Open(name)
        placed = [creature for creature, _ in positions.everyone(context.table)]
        party = [creature for creature in placed if creature.side == PARTY]
        return Engage(ids(context.onlookers(party)), name)

    proposing.lead(context, "start a fight", choose)


def begin(context: PlayContext, surprised: str | None = None) -> None:
    def choose(context: PlayContext) -> PartyAction:
        context.require_gm_for(surprised=surprised)
        return Begin(surprised)

    proposing.lead(context, "begin the fight", choose)


def end(context: PlayContext) -> None:
    proposing.lead(context, "end the fight", lambda _: End())


def _unpaused_fight(context: PlayContext) -> Fight:
    encounter = context.require_encounter()
    if encounter.paused == "gm":
        raise Refused("The GM has paused the fight. That waits for /encounter resume.")
    return encounter.fight


def _at_hand(context: PlayContext) -> list[AnyCreature]:
    """List the waiting monsters that would join a fight."""
    table = context.table
    others = (m for m in positions.waiting(table) if m.id not in table.board.residents)
    return [*others, *residents.in_view(table)]


def _standing(context: PlayContext, creatures: list[AnyCreature]) -> list[AnyCreature]:
    """Keep the foes who are not beaten. To count a hidden one would give it away."""
    foes = (creature for creature in creatures if creature.side != PARTY and PLAYERS.sees(creature))
    return [foe for foe in foes if not turns.is_beaten(context.table, foe)]


def _names(creatures: list[AnyCreature]) -> str:
    return listing([creature.name for creature in creatures], most=4)
