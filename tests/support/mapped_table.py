"""A scripted table with a map, which is drawn as rows of text."""

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import fights, turns
from turnkeeper_rules.core.map import fog, movement, positions
from turnkeeper_rules.core.map.squares import as_square
from turnkeeper_rules.core.model.maps import SIZES, BattleMap, Terrain, Token
from turnkeeper_rules.core.model.state import FOES, PARTY

PLAIN = {"dance": "kick 3, bad 3, smart 3", "dummies": "fighting 1, weapon sword"}
PLAIN["d20"] = "hp 20, ac 10, attack +9 1d4 slashing"


def terrain(drawn, **thin):
    return Terrain(tuple(drawn.split()), **thin)


def floor(width, height):
    return " ".join(["." * width] * height)


class MappedTable(ScriptedTable):
    """Every die shows 2, unless another is given."""

    def __init__(self, drawn, ruleset="dance", die=None, **options):
        super().__init__(RULESETS[ruleset], die or (lambda sides: 2), **options)
        self.table.map = BattleMap(terrain=terrain(drawn) if isinstance(drawn, str) else drawn)

    def put(self, name, at, side=PARTY, stats=None, size="medium", unseen=False, **more):
        self.join(name, stats or PLAIN[self.table.rules.key], side, **more)
        positions.put(self.table, self[name], Token(as_square(at), SIZES[size], unseen))
        fog.update(self.table)
        return self[name]

    def put_foe(self, name, at, **more):
        return self.put(name, at, FOES, **more)

    def start(self, name):
        """Begin the fight, with this creature up."""
        self.do(fights.begin)
        self.do(turns.hand_to, self[name])

    def do(self, rule, *arguments, **more):
        result = super().do(rule, *arguments, **more)
        fog.update(self.table)
        return result

    def move(self, name, to):
        if square := as_square(to):
            self.do(movement.move_to, self[name], square)
        else:
            self.do(movement.move_up_to, self[name], self[to])

    def at(self, name):
        return str(positions.block_of(self.table, self[name]))
