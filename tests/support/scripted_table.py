"""A table to try rules on, with dice that show what a test says they will."""

from turnkeeper_rules.core.combat import deeds, fights, turns
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.events import GM
from turnkeeper_rules.core.model.state import FOES, PARTY, Fight
from turnkeeper_rules.core.model.table import Table
from turnkeeper_rules.markup import plain


class Script:
    """A die that gives its faces in order, and objects to any roll that was not foreseen."""

    def __init__(self, *faces):
        self.faces = list(faces)
        self.sides = []

    def __call__(self, sides):
        assert self.faces, f"an unscripted d{sides} was rolled"
        assert 1 <= self.faces[0] <= sides, f"a d{sides} cannot show {self.faces[0]}"
        self.sides.append(sides)
        return self.faces.pop(0)


class ScriptedTable:
    def __init__(self, rules, die=None, **options):
        self.die = die or Script()
        self.table = Table(rules=rules, dice=DiceSource(self.die), options=options)

    def __getitem__(self, name):
        return self.table.creatures[name]

    def create(self, name, stats, side=PARTY, **more):
        """A creature whose id is its name. Those of the party have a player."""
        more.setdefault("player", name if side == PARTY else None)
        parsed = self.table.rules.stats.under(self.table.options).parse(stats)
        return sheets.create(self.table, name, name, parsed, side=side, **more)

    def join(self, name, stats, side=PARTY, *, faces=(), **more):
        self.table.fight = self.table.fight or Fight()
        return self.do(fights.join, self.create(name, stats, side, **more), faces=faces)

    def foe(self, name, stats, **more):
        return self.join(name, stats, FOES, **more)

    def begin(self, *faces, **more):
        return self.do(fights.begin, faces=faces, **more)

    def do(self, rule, *arguments, faces=(), **more):
        """Run a rule as the bot would: undone if refused, then settled. It must use every face."""
        self.table.events = []
        if faces:
            self.die.faces = list(faces)
        with self.table.attempt():
            result = rule(self.table, *arguments, **more)
        turns.advance(self.table)
        assert not faces or not self.die.faces, f"{self.die.faces} were never rolled"
        return result

    def done(self, *faces):
        self.do(deeds.move_on, faces=faces)

    @property
    def up(self):
        """Each creature that may act, with its actions left."""
        return {each.name: turns.actions_left(self.table, each) for each in turns.up(self.table)}

    def told(self, viewer=GM):
        """The words for the last thing done."""
        return "\n".join(plain(line) for line in viewer.describe(self.table.events))
