"""Commands that pause, as data for the property tests. A game adds its own to `SCENARIOS`."""

from dataclasses import dataclass, replace

from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.values import Question

SHIELDED = "max_injuries 20, monstrous, weapon sword, shield steel, block ask, str 19"
THUG = "max_injuries 20, monstrous, weapon sword, str 19"


@dataclass(frozen=True)
class Scenario:
    """Each command is its sender, its name and its options. In `setup`, every die shows 1."""

    setup: tuple
    action: tuple
    asks_after: str | None = None
    """A hook of Dungeons & Dummies after which everyone is to be asked, as `ask_everyone` does."""
    undos: int = 1
    """A turn that the bot plays is an undo of its own, besides the command that led to it."""


def ask_everyone(monkeypatch, hook):
    """Have a hook ask all who fight. Each Yes writes a die's face in the creature's notes."""
    rules = RULESETS["dummies"]
    plain = getattr(rules, hook)

    def asking(table, *arguments, **options):
        result, fighters = plain(table, *arguments, **options), table.fighters
        questions = [
            Question(
                asked=table.ref(creature),
                text=f"Does {creature.name} cheer?",
                answers={"yes": "Cheer", "no": "Keep quiet"},
                default="no",
            )
            for creature in fighters
        ]
        for creature, answer in zip(fighters, table.choose(*questions), strict=True):
            if answer == "yes":
                creature = table.current(creature)
                table.put(replace(creature, notes=f"{creature.notes}{table.dice.roll(6)}"))
        return result

    monkeypatch.setitem(vars(rules), hook, asking)


def fight(thugs=THUG, *more):
    """Ada and Bo, who are up, against two thugs."""
    return (
        ("gm", "campaign start", {"ruleset": "dummies"}),
        ("ann", "character create", {"name": "Ada", "stats": SHIELDED}),
        ("ben", "character create", {"name": "Bo", "stats": THUG}),
        ("gm", "encounter start", {}),
        ("ann", "encounter join", {}),
        ("ben", "encounter join", {}),
        ("gm", "encounter add", {"name": "Thug", "stats": thugs, "count": 2}),
        ("gm", "encounter begin", {}),
        *more,
    )


NEXT = ("gm", "encounter next", {})
MAP = (
    ("gm", "map new", {"size": "8x8"}),
    ("gm", "map place", {"who": "Ada", "at": "A1"}),
    ("gm", "map place", {"who": "Bo", "at": "A2"}),
)
ORDERS = ("ann", "orders set", {"target": "Thug 1", "when": "turn"})
SAVE = {"target": "party", "save": "dex 1"}

SCENARIOS = {
    "a mob against a shield": Scenario(
        fight(THUG, NEXT),
        ("gm", "attack", {"target": "Ada", "as_": "Thug", "times": 2, "done": True, "modifier": 9}),
    ),
    "a monster's shield": Scenario(
        fight(SHIELDED), ("ben", "attack", {"target": "Thug 1", "times": 3, "modifier": 9})
    ),
    "standing orders": Scenario(fight(SHIELDED, NEXT, ORDERS), ("gm", "done", {}), undos=2),
    "damage with saves": Scenario(
        fight(), ("gm", "damage", {**SAVE, "amount": "1d4 afflictions"}), "check"
    ),
    "a condition with saves": Scenario(
        fight(), ("gm", "condition add", {**SAVE, "name": "dizzy"}), "check"
    ),
    "a check, and done": Scenario(
        fight(), ("ann", "check", {"ability": "str", "done": True}), "check"
    ),
    "a group's move": Scenario(
        fight(THUG, *MAP), ("gm", "move", {"to": "D4", "as_": "Ada, Bo"}), "after_move"
    ),
    "the end of turns": Scenario(fight(), NEXT, "end_turn"),
    "the start of turns": Scenario(fight(THUG, NEXT), ("gm", "done", {}), "start_turn"),
}


async def send(server, command):
    sender, name, options = command
    return await getattr(server, sender)(name, **options)


async def set_up(server, commands):
    server.env.bot.services.pipeline.die = lambda sides: 1
    for command in commands:
        await send(server, command)
