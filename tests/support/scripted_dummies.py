"""A Dungeons & Dummies table, with a short way to say each command."""

from fractions import Fraction
from itertools import product

from tests.support.scripted_table import Script, ScriptedTable
from turnkeeper_rules.core.combat import attacks
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.gear.item_lists import Traits
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.dummies.gear import load, wear
from turnkeeper_rules.games.dummies.ruleset import Dummies
from turnkeeper_rules.games.dummies.time import clock

RULES = Dummies()
PASS, FAIL = 1, 20


class ScriptedDummies(ScriptedTable):
    def __init__(self, die=None, **options):
        super().__init__(RULES, die, **options)

    def as_gm(self):
        self.table.controller = Controller.GM
        return self

    def add(self, name, text, **traits):
        self.do(verbs.add, self[name], item_lists.parse(text), as_traits(**traits))

    def item(self, verb, name, text, *more, faces=()):
        if verb in ("equip", "stow"):
            more = ({"assistants": more[0] if more else None},)
        rule = wear.strain if verb == "strain" else getattr(verbs, verb)
        self.do(rule, self[name], item_lists.parse(text), *more, faces=faces)

    def set_item(self, name, item, count=None, **traits):
        self.do(verbs.edit, self[name], item, as_traits(**traits), count)

    def attack(self, attacker, target, *faces, unaware=None, **options):
        attack = Attack(**options, extras={"unaware": unaware})
        return self.do(attacks.attack_once, self[attacker], self[target], attack, faces=faces)

    def damage(self, name, amount, *faces):
        self.do(RULES.damage, self[name], amount, faces=faces)

    def wait(self, minutes, *faces, who=()):
        def wait(table):
            list(clock.pass_time(table, clock.gather(table, [self[name] for name in who]), minutes))

        self.do(wait, faces=faces)

    def harm(self, name):
        return self[name].sheet.injuries, self[name].sheet.afflictions

    def load(self, name):
        return load.of(self[name])

    def thing(self, name, item):
        return next(thing for thing in self[name].items if thing.name == item)

    def in_hand(self, name):
        return sorted(item.name for item in self[name].items if item.equipped)

    def last(self, kind):
        return next(each for each in reversed(self.table.events) if isinstance(each, kind))


def as_traits(kind=None, **extras):
    return Traits(kind=kind, extras=extras)


def duel(attacker="weapon standard", target="weapon standard", die=None, **options):
    """Ada and Bo, in no fight."""
    game = ScriptedDummies(die, **options)
    game.create("Ada", attacker)
    game.create("Bo", target)
    return game


def always(face):
    return lambda sides: min(face, sides)


def chance(table, rule):
    """The share of all throws of the dice in which a rule, which throws them once, gives True."""
    counting = DiceSource(always(1))
    rule(table.copy(counting))
    throws = list(product(range(1, 21), repeat=len(counting.faces)))
    wins = sum(rule(table.copy(DiceSource(Script(*faces)))) for faces in throws)
    return Fraction(wins, len(throws))
