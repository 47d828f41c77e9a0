"""The `Ruleset` interface, through which shared code calls a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic

from turnkeeper_rules.core.combat.choices import Deed
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.effects.modifiers import Modifier
from turnkeeper_rules.core.gear import stacks
from turnkeeper_rules.core.gear.hooks import Gear
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.model import lights
from turnkeeper_rules.core.model.events import Event, Viewer
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.options import Option, Options
from turnkeeper_rules.core.model.pauses import AnyPause
from turnkeeper_rules.core.model.state import Creature, Effect, Item, ItemT, SheetT
from turnkeeper_rules.core.model.table import Table
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.parsing.stats import StatList, Stats
from turnkeeper_rules.markup import Markup, escape
from turnkeeper_rules.refusal import Refused

from .cells import CellReader
from .command_options import CommandOption, Extras, SharedOption
from .forms import FormReader
from .tactics import Tactics
from .values import (
    UNARMED,
    Attack,
    AttackResult,
    Check,
    CheckResult,
    Forecast,
    Heal,
    Health,
    Placed,
    Speeds,
    Task,
)


class Ruleset(ABC, Generic[SheetT, ItemT]):
    """One game. A subclass must define the first four attributes and the abstract methods.

    The rest is optional, and a command that needs what a game leaves out is refused. A method may
    change only the table that it is given. It refuses by raising `Refused`.
    """

    key: str
    """Stored with each campaign, so it never changes."""
    title: str
    sheet_type: type[SheetT]
    """A frozen dataclass, stored as JSON with each creature."""
    stats: StatList
    """What people can type to make or edit a sheet."""

    position: int = 100
    """Games are listed in this order, and the first is the default for the demo."""
    events: Sequence[type[Event]] = ()
    """Every kind of event that its own rules record."""
    deeds: tuple[type[Deed], ...] = ()
    """Its own kinds of deed, so that one that is paused can be stored."""
    item_type: type[Item] = Item
    gear: Gear[SheetT, ItemT] | None = None
    tactics: Tactics[SheetT, ItemT] | None = None
    editions: Mapping[str, Options] = MappingProxyType({})
    """What a new campaign is asked to choose from, each with the options that it sets."""
    cell_reader: type[CellReader] = CellReader
    """How it reads the cells of an imported table of creatures."""
    form_reader: FormReader[Any] | None = None
    """How it reads a character from a PDF form."""
    abilities: tuple[str, ...] = ()
    """What `/check` can test."""
    conditions: tuple[str, ...] = ()
    """The conditions that its rules act on. Only a GM can lift these."""
    own_conditions: tuple[str, ...] = ()
    """More that its rules act on, which a player can also lift from their own character."""
    fight_conditions: tuple[str, ...] = ()
    """Conditions that end when their bearer leaves a fight."""
    implied_effects: Mapping[str, Effect] = {}
    """The effects that conditions have by their names, beyond those that they have in any game."""
    effect_examples: Sequence[str] = ("+1d4 attacks", "+10 speed", "half speed")
    """Some of the modifiers that it accepts."""
    allows_reactions: bool = False
    """Players may act out of turn, though not move."""
    rerolls_initiative: bool = False
    """The order is rolled again for each round."""
    takes_captives: bool = False
    """A monster can outlive its fight, if `choose_captives` names it."""

    # Options

    options: Sequence[Option[Any]] = ()
    """Its own options of a campaign, which the GM sets with `/campaign set`."""
    shared_options: Collection[SharedOption] = ()
    command_options: Mapping[str, Sequence[CommandOption[Any]]] = {}
    """The options that it adds to shared commands, by the command's whole name."""

    # Help text and sample creatures

    topics: Mapping[str, str] = {}
    """Its pages of `/help`, in markdown. The first is its overview."""
    hints: Mapping[tuple[str, str], str] = {}
    """A few words to add to the description of a shared option, by command and option."""
    odds_tags: Mapping[str, str] = {}
    """For each tag that an `AttackResult` may carry, a sentence to show with its chance."""
    samples: Mapping[str, str] = {}
    """The stats of the monsters that it ships with, by name."""
    sample_tables: Mapping[str, str] = {}
    """The random tables that it ships with, by name, each as its rows would be typed."""
    examples: Mapping[str, str] = {}
    """The stats of some characters, by name, for `/help` and the demo."""
    example_amount: str = "1d4"
    """A little damage or healing, as it would be typed."""
    demo_foe: str | None = None
    """The sample that the examples fight in the demo. Without one, the game has no demo."""

    # Sheets

    @abstractmethod
    def new_sheet(self, stats: Stats) -> SheetT:
        """Make an unhurt sheet. `set_stats` is then called with the same stats."""

    @abstractmethod
    def set_stats(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], stats: Stats
    ) -> None:
        """Change the stats given, and whatever follows from them."""

    @abstractmethod
    def stats_of(self, creature: Creature[SheetT, ItemT]) -> Stats:
        """Return a creature's stats, such that passing them to `set_stats` changes nothing."""

    @abstractmethod
    def health(self, creature: Creature[SheetT, ItemT]) -> Health: ...

    def ready_made(self, options: Options) -> Mapping[str, str]:
        """Override this if the `examples` depend on an option."""
        return self.examples

    def character_menus(self, options: Options) -> Mapping[str, Sequence[str]]:
        """Return up to three menus for a new character's form: the choices under each label."""
        return {}

    def stats_picked(self, picks: Mapping[str, str]) -> str:
        """Return as typed stats what was picked in one or more of the `character_menus`.

        A menu whose label is like “This and that” takes two picks, with a comma between.
        """
        raise NotImplementedError

    def after_making(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called when someone has made a character, and the table has been told."""
        return

    def describe(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> Iterable[Markup]:
        """Return the lines of a creature's sheet, apart from health, conditions and items."""
        return [escape(self.stats.write(self.stats_of(creature)))]

    def notes(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], viewer: Viewer
    ) -> Sequence[str]:
        """Return the notes that the tracker shows beside a creature's conditions."""
        return ()

    def describe_party(
        self, table: Table[SheetT, ItemT], in_sight: Callable[[Creature[SheetT, ItemT]], bool]
    ) -> Iterable[Markup]:
        """Return the entries that open the party's card. Players see them."""
        return ()

    def chosen_for(self, creature: Creature[SheetT, ItemT]) -> Sequence[str]:
        """Return lines that say what the game has chosen for a new character."""
        return ()

    def party_notes(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], viewer: Viewer
    ) -> Sequence[str]:
        """Return what the party's card says of one member, besides its health and load."""
        return ()

    def figures(self, creature: Creature[SheetT, ItemT]) -> Mapping[str, Any]:
        """Return a creature's main numbers, which an export lists for other programs."""
        return {}

    def scores(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> dict[str, int]:
        """Return the numbers that a creature's rolls can name."""
        return self.stats.scores(self.stats_of(creature))

    def detach(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Remove a creature's references to other creatures, before it is exported on its own."""
        return

    def edition(self, options: Options) -> str:
        """Name the edition whose content a campaign has, if it is not the first."""
        return ""

    def take_edition(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> str | None:
        """Move a sheet of another edition to the table's if it can be, and say how that went."""
        return None

    def derived_anew(self, creature: Creature[SheetT, ItemT]) -> SheetT:
        """Return a file's sheet with whatever follows from `stats_of` worked out again."""
        return creature.sheet

    def adopt(
        self,
        table: Table[SheetT, ItemT],
        creature: Creature[SheetT, ItemT],
        replaced: Creature[SheetT, ItemT] | None,
    ) -> None:
        """Fit a new or imported creature into the campaign. `replaced` is one it overwrote."""
        return

    # A campaign's own spells and the like. Rules see only sheets, so a sheet carries their texts.

    def read_homebrew(self, name: str, text: str) -> object:
        """Read an entry, or refuse."""
        raise Refused(f"{self.title} has no homebrew.")

    def entries_named(self, creature: Creature[SheetT, ItemT]) -> tuple[object, ...]:
        """Return whatever on a sheet may name an entry. A change to it calls `with_homebrew`."""
        return ()

    def with_homebrew(
        self, creature: Creature[SheetT, ItemT], texts: Mapping[str, str]
    ) -> Creature[SheetT, ItemT]:
        """Return a creature that carries those of these entries that it names."""
        return creature

    # Turns

    @abstractmethod
    def roll_initiative(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> tuple[int, ...]:
        """Roll for a slot in the order. Return the initiative, followed by any tie-breakers."""

    @abstractmethod
    def is_down(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check whether a creature is unable to act, so that its turns are skipped."""

    def takes_square(self, user: Creature[SheetT, ItemT], attack: Attack) -> bool:
        """Check for an action that is aimed at a square even if it has no area."""
        return False

    def is_sure_footed(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check for one whom a map's own rough ground does not slow."""
        return False

    def is_absent(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check for one who keeps a square on the map, and yet is in nobody's way."""
        return False

    def rolls_order_anew(self, table: Table[SheetT, ItemT]) -> bool:
        """Override this if `rerolls_initiative` depends on an option."""
        return self.rerolls_initiative

    def slot_of(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> str:
        """Return the key of a creature's slot. Creatures with the same key share a turn."""
        return creature.id

    def actions_per_turn(self, creature: Creature[SheetT, ItemT]) -> int | None:
        """Return at least 1, or None if actions are not counted and a turn lasts until `/done`."""
        return None

    def turn_left(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> Sequence[str] | None:
        """Return the parts of a turn that one who is up has left, if the game keeps track."""
        return None

    def has_movement(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> bool:
        """Check whether the turn of one who is up has room for more movement on the map."""
        return True

    def acts_between_turns(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> bool:
        """Check whether a creature has actions left that are taken after another's turn."""
        return False

    def join_fight(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], extras: Extras
    ) -> None:
        """Called when a creature joins a fight, before any initiative is rolled for it."""
        return

    def catch_unawares(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> bool:
        """Called for each surprised creature before initiative. Return whether it goes last."""
        return True

    def surprise(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called for each creature of a surprised side, once the order is rolled."""
        return

    def is_dying(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> bool:
        """Check whether a fallen creature's turns have yet to settle if it lives."""
        return False

    def will_rise(self, creature: Creature[SheetT, ItemT]) -> bool:
        """Check for a fallen creature that is sure to get up, so that its side is not beaten."""
        return False

    def before_turn(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called when a creature's place in the order comes, whether or not it can then act."""
        return

    def start_turn(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called when a creature's turn starts, unless that turn is skipped."""
        return

    def end_turn(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called when a creature's turn has ended, unless that turn was skipped."""
        return

    def skip_turn(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called when a creature's turn is skipped, because it cannot act."""
        return

    def permit(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], action: str
    ) -> None:
        """Refuse an action, such as `attack` or `heal`, if the creature may not take it now."""
        return

    def settle(self, table: Table[SheetT, ItemT]) -> None:
        """Called after every change, for whatever follows from how things now stand."""
        return

    def before_leaving(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], fled: bool
    ) -> None:
        """Called when a creature is about to leave a fight that goes on."""
        return

    def before_end(self, table: Table[SheetT, ItemT]) -> None:
        """Called as a fight ends, while everyone is still in it."""
        return

    def leave_fight(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Clear any of a creature's state that lasts only as long as a fight."""
        return

    def choose_captives(self, table: Table[SheetT, ItemT]) -> Collection[str]:
        """Called as a fight ends. Return the ids of the monsters that stay, as captives."""
        return ()

    def after_fight(self, table: Table[SheetT, ItemT]) -> None:
        """Called once a fight has ended, and everyone has left it."""
        return

    # Conditions

    def accept_modifier(self, modifier: Modifier) -> Modifier | None:
        """Return a modifier in the game's own spelling, or None if it means nothing here."""
        return borne.accept(modifier)

    def admits_condition(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], name: str
    ) -> bool:
        """Check whether a creature can be given a condition. If it cannot, record why."""
        return True

    def after_condition(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], name: str
    ) -> None:
        """Called when a creature has been given a condition with `conditions.add`."""
        return

    def after_lifting(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], name: str
    ) -> None:
        """Called when a creature has lost a condition, unless it was lifted quietly."""
        return

    # The map

    def speed(self, creature: Creature[SheetT, ItemT]) -> int:
        """Return the feet that one action moves a creature or, if they are not counted, a turn."""
        return borne.speed(creature, 30)

    def feet_to_rise(self, creature: Creature[SheetT, ItemT]) -> int:
        """Return the feet that a creature must spend before it goes anywhere, in `before_move`."""
        return 0

    def light(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> lights.Light:
        """Return the light that a creature carries. It matters only with the option `dark`."""
        return lights.FLAME if creature.has(*lights.BY_ITEM.values()) else lights.NO_LIGHT

    def darkvision(self, creature: Creature[SheetT, ItemT]) -> int:
        """Return the feet that a creature sees with no light."""
        return 0

    def squares_across(self, sheet: SheetT) -> int:
        """Return the size that a creature has on the map, unless the GM gives it another."""
        return 1

    def reach(
        self, table: Table[SheetT, ItemT], attacker: Creature[SheetT, ItemT], attack: Attack
    ) -> int | None:
        """Return the feet that an attack reaches, or None if it reaches whatever is in sight."""
        return SQUARE_FEET

    def speeds(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> Speeds:
        """Return how far a turn's movement goes, in a game that does not count actions."""
        return Speeds(1, 1)

    def threats(
        self, table: Table[SheetT, ItemT], mover: Creature[SheetT, ItemT]
    ) -> Mapping[str, int]:
        """Return, by id, the feet of reach of each foe who may react to a mover that leaves it."""
        return {}

    def before_move(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called before a move's first step, and again if it goes on after an interruption."""
        return

    def leave_reach(
        self, table: Table[SheetT, ItemT], mover: Creature[SheetT, ItemT], foe_ids: Sequence[str]
    ) -> None:
        """Called just before a mover steps out of the reach of some of its `threats`."""
        return

    def enter_zones(
        self, table: Table[SheetT, ItemT], mover: Creature[SheetT, ItemT], zones: Sequence[Placed]
    ) -> None:
        """Called just after a mover has stepped into some zones."""
        return

    def after_move(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called once when a move on the map is over, even if the mover has dropped."""
        return

    def pace(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> int:
        """Return the feet that a creature explores in ten minutes."""
        return 4 * self.speed(creature)

    def spend_time(
        self, table: Table[SheetT, ItemT], group: Sequence[Creature[SheetT, ItemT]], minutes: int
    ) -> None:
        """Called when whole turns of ten minutes have passed for the party on the map."""

    def has_wanderers(self, table: Table[SheetT, ItemT]) -> bool:
        """Check whether `spend_time` makes wandering checks."""
        return False

    def try_task(
        self,
        table: Table[SheetT, ItemT],
        creature: Creature[SheetT, ItemT],
        task: Task,
        difficulty: int | None,
    ) -> bool:
        """Roll for a task in a dungeon, at the GM's difficulty if any. By default, 2 in 6."""
        return table.dice.roll(6) <= 2

    def move_without_map(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> None:
        """Apply `/move` for a creature that is on no map."""
        raise Refused(
            f"{creature.name} is on no map. Describe a move with /act, "
            "or the GM can use /map new and /map place."
        )

    # Actions

    @abstractmethod
    def resolve_attack(
        self,
        table: Table[SheetT, ItemT],
        attacker: Creature[SheetT, ItemT],
        target: Creature[SheetT, ItemT],
        attack: Attack,
    ) -> AttackResult:
        """Spend the actions with `turns.spend`, roll with `borne.on_attack`, and deal the harm."""

    def takes_group(self, attacker: Creature[SheetT, ItemT], attack: Attack) -> bool:
        """Check whether the target of an attack can be a group or an area."""
        return False

    def is_for_the_dead(self, user: Creature[SheetT, ItemT], attack: Attack) -> bool:
        return False

    def resolve_on_group(
        self,
        table: Table[SheetT, ItemT],
        attacker: Creature[SheetT, ItemT],
        targets: Sequence[Creature[SheetT, ItemT]],
        attack: Attack,
    ) -> None:
        """As `resolve_attack`, for an attack that `takes_group`.

        All are within its reach, unless it has an `area` and both are on the map. Then
        `Aiming` places it, and there may be no target but the attack's `aim`.
        """
        raise NotImplementedError

    def area(self, attacker: Creature[SheetT, ItemT], attack: Attack) -> Area | None:
        """Return the shape of an attack that `takes_group`, if it has one."""
        return None

    def heals_an_area(self, healer: Creature[SheetT, ItemT], heal: Heal) -> Attack | None:
        """Return the attack that `takes_group` which a healing is, if one use serves for all."""
        return None

    def forecast(
        self,
        table: Table[SheetT, ItemT],
        attacker: Creature[SheetT, ItemT],
        target: Creature[SheetT, ItemT],
        attack: Attack,
    ) -> Forecast | None:
        """Return an attack's odds, if it has too many dice to run it for each way they can fall."""
        return None

    @abstractmethod
    def damage(
        self, table: Table[SheetT, ItemT], target: Creature[SheetT, ItemT], amount: str
    ) -> None:
        """Apply the amount that a GM typed into `/damage`."""

    def split_amount(self, amount: str) -> Sequence[tuple[str, str]]:
        """Split an amount of damage or healing into dice and their units, if the game has any."""
        return [(amount, "")]

    def heal(
        self,
        table: Table[SheetT, ItemT],
        healer: Creature[SheetT, ItemT] | None,
        target: Creature[SheetT, ItemT],
        heal: Heal,
    ) -> None:
        """Apply `/heal`, whose action is already spent. `healer` is None when the GM heals."""
        raise Refused(f"{self.title} has no healing. The GM can use /character set.")

    def check(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], check: Check
    ) -> CheckResult:
        """Roll a `/check` or a save, with `borne.on_check`. Any action is already spent."""
        raise Refused(f"{self.title} has no checks. Use /roll.")

    def likely_difficulties(self, creature: Creature[SheetT, ItemT], check: Check) -> Sequence[int]:
        """Return the difficulties to give odds for, if a check needs one and was given none."""
        return ()

    def inherited_pause(self, table: Table[SheetT, ItemT]) -> AnyPause | None:
        """Return as a pause any question that an earlier version left open on a sheet."""
        return None

    def weapons(self, creature: Creature[SheetT, ItemT]) -> list[str]:
        """Return the names to suggest for the `weapon` option."""
        return [*(each.name for each in self.gear.weapons(creature)), UNARMED] if self.gear else []

    def usable(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> list[str]:
        """Return the names of the actions that `/use` takes. Each serves as a `weapon`."""
        return []

    def implied_targets(
        self, table: Table[SheetT, ItemT], user: Creature[SheetT, ItemT], attack: Attack
    ) -> Sequence[Creature[SheetT, ItemT]] | None:
        """Return whom a `usable` action is for when nobody is named, or None if someone must be."""
        return None

    def default_weapon(self, creature: Creature[SheetT, ItemT]) -> str | None:
        """Return what an attack that names no weapon uses, if a button ought to say so."""
        return None

    def healing_means(self, creature: Creature[SheetT, ItemT]) -> Sequence[str]:
        """Return what to suggest for the `with` option of a creature's `/heal`."""
        return ()

    def find_weapon(self, creature: Creature[SheetT, ItemT], typed: str) -> str:
        """Return the full name of the weapon that matches `typed`, for standing orders."""
        what = f"weapon on {creature.name}"
        if self.gear is None:
            return pick(typed, self.weapons(creature), what)
        if fold(typed) == UNARMED:
            return UNARMED
        return stacks.find(typed, self.gear.weapons(creature), what).name

    def compendium(self, options: Options) -> Mapping[str, Stats]:
        """Return the monsters that a campaign can add by name, and that no list of its shows."""
        return {}

    def former_names(self, options: Options) -> Mapping[str, str]:
        """Return the monster of the compendium that each older name stands for."""
        return {}

    def rate_fight(self, table: Table[SheetT, ItemT]) -> str | None:
        """Return what the game's own rules say of a fight's worth and difficulty."""
        return None

    def stand_ins(
        self, table: Table[SheetT, ItemT], target: Creature[SheetT, ItemT]
    ) -> Mapping[str, Creature[SheetT, ItemT]]:
        """Return labelled guesses at a foe whose stats are hidden, for a player's `/odds attack`.

        They must be built only from what players can see of the foe.
        """
        return {}

    # For shared code to call

    def require_gear(self) -> Gear[SheetT, ItemT]:
        if self.gear is None:
            raise Refused(f"{self.title} keeps no gear. Describe what you do with /act.")
        return self.gear

    def require_tactics(self) -> Tactics[SheetT, ItemT]:
        if self.tactics is None:
            raise Refused(f"The bot cannot play a turn of {self.title} by itself.")
        return self.tactics


AnyRuleset = Ruleset[Any, Any]
