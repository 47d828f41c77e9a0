"""The `Table`: all that a rule can see and change."""

from collections.abc import Hashable, Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic

from turnkeeper_rules.core.interface.command_options import not_in_this_game, only_for_gms
from turnkeeper_rules.core.interface.values import Question
from turnkeeper_rules.refusal import Refused

from .dice_source import DiceSource
from .events import CreatureRef, Event
from .frozen import replace
from .maps import EMPTY_BOARD, BattleMap, Board
from .options import HIDE_MONSTERS, Option, Options, ValueT
from .pauses import AnyPause, Unanswered
from .state import PARTY, SUMMONED, Creature, Fight, ItemT, SheetT

if TYPE_CHECKING:
    from turnkeeper_rules.core.interface.ruleset import Ruleset

_shared_ref = lru_cache(maxsize=1024)(CreatureRef)
"""Nearly every event holds one, and finding one is quicker than making it."""


class Controller(Enum):
    """Who is controlling the creatures that act. Some rules apply only to players."""

    PLAYER = "player"
    GM = "gm"
    ORDERS = "orders"


@dataclass(kw_only=True)
class Table(Generic[SheetT, ItemT]):
    """The state of play in one channel, with the dice to roll and the events recorded so far.

    The values on a table are frozen, so a rule changes things by replacing them. A rule depends on
    nothing but its table, which lets play, standing orders, odds and simulation run the same code.
    """

    rules: "Ruleset[SheetT, ItemT]"
    dice: DiceSource
    options: Options = field(default_factory=dict)
    creatures: MutableMapping[str, Creature[SheetT, ItemT]] = field(default_factory=dict)
    """By id: those in this channel's fight, and the characters who are in no fight."""
    fight: Fight | None = None
    pile: tuple[ItemT, ...] = ()
    map: BattleMap | None = None
    board: Board = EMPTY_BOARD
    """Who is where on the map. It is empty if there is no map."""
    controller: Controller = Controller.PLAYER
    events: list[Event] = field(default_factory=list)
    pause: AnyPause | None = None
    """The deed that waits for answers."""
    can_pause: bool = False
    """There are people to ask. A copy has none."""
    is_real: bool = False
    """It is play, and no copy for odds or a plan. Only then is the map's secret stock met."""
    is_in_deed: bool = False
    judged: dict[Hashable, Any] = field(default_factory=dict)
    """What tactics have made of each creature, kept until it changes. A copy starts afresh."""

    def option(self, option: Option[ValueT]) -> ValueT:
        return self.options.get(option.name, option.default)  # type: ignore[return-value]

    def current(self, creature: Creature[SheetT, ItemT]) -> Creature[SheetT, ItemT]:
        """Return the latest version of a creature, since one held in a variable may be stale."""
        return self.creatures[creature.id]

    def put(self, creature: Creature[SheetT, ItemT]) -> Creature[SheetT, ItemT]:
        self.creatures[creature.id] = creature
        return creature

    def set_sheet(
        self, creature: Creature[SheetT, ItemT], sheet: SheetT
    ) -> Creature[SheetT, ItemT]:
        return self.put(replace(self.current(creature), sheet=sheet))

    def set_items(
        self, creature: Creature[SheetT, ItemT], items: Iterable[ItemT]
    ) -> Creature[SheetT, ItemT]:
        return self.put(replace(self.current(creature), items=tuple(items)))

    @property
    def fighters(self) -> list[Creature[SheetT, ItemT]]:
        """The fight's members, in the order of joining."""
        return [self.creatures[each] for each in self.fight.members] if self.fight else []

    @property
    def elsewhere(self) -> list[Creature[SheetT, ItemT]]:
        """The campaign's characters who are fighting at other tables."""
        return []

    @property
    def everyone(self) -> list[Creature[SheetT, ItemT]]:
        """Those here and those `elsewhere`. A newcomer's name must differ from all of theirs."""
        return [*self.creatures.values(), *self.elsewhere]

    def has_joined(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check whether a creature is a member of the fight, begun or not."""
        fight = self.fight
        return fight is not None and creature.id in fight.members

    def is_captive(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check for a monster that has outlived its fight, and does not wait on the map."""
        is_free = self.has_joined(creature) or creature.id in self.board.waiting
        return creature.is_monster and not is_free

    def in_combat(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check whether a creature is a member of a fight that has begun."""
        return self.fight is not None and self.fight.round > 0 and self.has_joined(creature)

    def ref(self, creature: Creature[SheetT, ItemT]) -> CreatureRef:
        """Return a reference to a creature, for an event to hold."""
        creature = self.creatures.get(creature.id, creature)
        return _shared_ref(creature.id, creature.name, self.hides_stats(creature), creature.hidden)

    def hides_stats(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check whether players may not see a creature's numbers."""
        is_theirs = creature.true_side == SUMMONED and creature.side == PARTY
        return creature.is_monster and not is_theirs and self.option(HIDE_MONSTERS)

    def accept_options(self, command: str, **options: object) -> None:
        """Refuse any of these command options that belongs to another game, or to the GM."""
        rules = self.rules
        own = {each.name: each for each in rules.command_options.get(command, ())}
        for name, value in options.items():
            if value is None or name in rules.shared_options:
                continue
            if name not in own:
                raise not_in_this_game(rules.title, name)
            if own[name].gm_only and self.controller is not Controller.GM:
                raise only_for_gms(name)
            own[name].check(rules.title, value)

    def choose(self, *questions: Question) -> list[str]:
        """Return the answers to questions that are asked at one moment.

        This is where a deed pauses (see `combat.choices`). The table may have been edited by the
        time that it returns. Where nobody can be asked, the answer is the default.
        """
        if self.is_in_deed and (put := tuple(filter(self.can_ask, questions))):
            raise Unanswered(put)
        return [question.default for question in questions]

    def can_ask(self, question: Question) -> bool:
        """Check that the creature is in a fight, and that a wait would not give it away."""
        creature = self.creatures[question.asked.id]
        return self.in_combat(creature) and not creature.hidden

    def record(self, event: Event) -> None:
        self.events.append(event)

    def record_once(self, event: Event) -> None:
        """Record an event, unless this step has recorded the same already."""
        if event not in self.events:
            self.record(event)

    def copy(self, dice: DiceSource) -> "Table[SheetT, ItemT]":
        """Return a separate table in the same state, with the given dice and no events."""
        return Table(
            rules=self.rules,
            dice=dice,
            options=self.options,
            creatures=dict(self.creatures.items()),
            fight=self.fight,
            pile=self.pile,
            map=self.map,
            board=self.board,
            controller=self.controller,
            pause=self.pause,
        )

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Roll the table back if the block raises `Refused`, for a caller that will continue."""
        before = dict(self.creatures), self.fight, self.pile, list(self.events)
        on_the_map = self.map, self.board
        try:
            yield
        except Refused:
            self.creatures, self.fight, self.pile, self.events = before
            self.map, self.board = on_the_map
            raise


AnyTable = Table[Any, Any]
