"""A move under way. It goes in legs, and between two legs the game's hooks may change anything."""

from itertools import accumulate, pairwise
from math import inf

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.dungeon import stops
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused

from . import fog, paths, steps
from .events import Walked
from .hazards import Hazards, Meeting
from .paths import Path
from .survey import Survey


class Walk:
    """Whatever happens on the way, it takes no dash and no action that its plan did not."""

    def __init__(self, survey: Survey, end: Square) -> None:
        self.table, self.survey = survey.table, survey
        self.ahead = survey.path_to(end)
        """The rest of the plan, from where the mover is."""
        feet = survey.routes.feet_to(end)
        self.may_dash, self.most_actions = survey.is_dash(feet), survey.actions_for(feet)
        self.feet = self.actions = 0
        """What it has paid so far."""
        self.trail: Path = ()
        self.has_provoked = False
        """The step that is next has provoked already."""
        self.was_pushed = False
        self.is_halted = False
        """It has met some of the map's stock."""

    @property
    def mover(self) -> AnyCreature:
        return self.table.current(self.survey.creature)

    @property
    def _allies(self) -> set[str]:
        side = self.mover.side
        return {id for id, (other, _) in self.survey.others.items() if other.side == side}

    def go(self) -> None:
        """Walk as far as can be. Only the first leg may be refused."""
        meeting = self._walk_a_leg(is_first=True)
        while meeting:
            self._meet(meeting)
            meeting = self._walk_a_leg(is_first=False) if self._goes_on() else None
        if steps.is_present(self.table, self.survey.creature):
            steps.show(self.table, self.mover, self.trail)

    def _walk_a_leg(self, *, is_first: bool) -> Meeting | None:
        """Walk until the move is over or meets something, and return what it meets."""
        table, survey, mover = self.table, self.survey, self.mover
        hazards = Hazards.actual(table, mover)
        path, met = self._possible(hazards)
        if stop := stops.first(table, mover, path):
            path, met = steps.clear_part(table, mover, path[: stop.last + 1], self._allies)
        meeting = self._first_meeting(hazards, path)
        if is_first or len(path) > 1:
            if meeting:
                path = path[: meeting.start + (1 if meeting.foe_ids else 2)]
            feet = self._feet_along(hazards, path)[-1]
            actions = max(0, survey.actions_for(self.feet + feet) - self.actions)
            dashes = survey.is_dash(feet)
            turns.spend_on_map(table, mover, actions, "move")
            table.rules.before_move(table, self.mover)
            turns.spend_feet(table, mover, feet)
            self.feet, self.actions = self.feet + feet, self.actions + actions
        else:
            feet, actions, dashes = 0, 0, False
        self.ahead = self.ahead[len(path) - 1 :]
        if len(path) > 1 or not meeting:
            self._record(path, feet, actions, dashes, stopped=not meeting and len(self.ahead) > 1)
        if not meeting:
            steps.run_into(table, met)
        if stop and (not meeting or len(path) > stop.last):
            self.is_halted = True
            stops.meet(table, self.mover, stop)
        return meeting

    def _possible(self, hazards: Hazards) -> tuple[Path, list[AnyCreature]]:
        """Return the part of the plan that can be walked as things are, and whom it runs into."""
        table, mover, allies = self.table, self.mover, self._allies
        path, met = steps.clear_part(table, mover, self.ahead, allies)
        feet_left = self._feet_left()
        affordable = sum(feet <= feet_left for feet in self._feet_along(hazards, path))
        if affordable < len(path):
            return steps.clear_part(table, mover, path[:affordable], allies)
        return path, met

    def _feet_left(self) -> float:
        survey = self.survey
        if survey.actions is None:
            return inf
        if turns.counts_actions(self.table, survey.creature):
            return max(0, survey.feet_left(self.most_actions) - self.feet)
        return survey.feet if self.may_dash else survey.easy_feet

    @staticmethod
    def _feet_along(hazards: Hazards, path: Path) -> list[int]:
        costs = (paths.feet_of_step(hazards.ground, hazards.size, *step) for step in pairwise(path))
        return list(accumulate(costs, initial=0))

    def _first_meeting(self, hazards: Hazards, path: Path) -> Meeting | None:
        for meeting in hazards.along(path):
            if meeting.start or not self.has_provoked:
                return meeting
            if meeting.zones:
                return meeting._replace(foe_ids=())
        return None

    def _record(self, path: Path, feet: int, actions: int, dashes: bool, *, stopped: bool) -> None:
        table, mover = self.table, self.mover
        self.trail, seen = steps.take(table, mover, path, self.trail)
        counted = actions if actions and turns.counts_actions(table, mover) else None
        table.record(Walked(table.ref(mover), path, feet, counted, seen, stopped, dashes))

    def _meet(self, meeting: Meeting) -> None:
        table = self.table
        fog.update(table)
        self.has_provoked = bool(meeting.foe_ids)
        if meeting.foe_ids:
            table.rules.leave_reach(table, self.mover, meeting.foe_ids)
        else:
            table.rules.enter_zones(table, self.mover, meeting.zones)

    def _goes_on(self) -> bool:
        """Take stock after a hook. Return whether there is more to walk, and the mover may."""
        table = self.table
        if self.is_halted or not steps.is_present(table, self.survey.creature):
            return False
        self.survey = Survey(table, self.mover)
        if self.survey.token.at != self.ahead[0] and not self._finds_new_way():
            return False
        if len(self.ahead) == 1:
            return False
        try:
            owed = self.most_actions - self.actions
            turns.spend_on_map(table.copy(table.dice), self.mover, max(0, owed), "move")
        except Refused:
            self._record(self.ahead[:1], 0, 0, False, stopped=True)
            return False
        return True

    def _finds_new_way(self) -> bool:
        """After a push, plan again: once, and only by a way that is known to meet nothing."""
        survey, board, end = self.survey, self.table.board, self.ahead[-1]
        if board.mover == survey.creature.id and board.trail[-1:] == (survey.token.at,):
            self.trail = steps.joined(self.trail, board.trail)
        if self.was_pushed or not survey.routes.reaches(end):
            return False
        self.ahead, self.was_pushed, self.has_provoked = survey.path_to(end), True, False
        return survey.is_safe(self.ahead)
