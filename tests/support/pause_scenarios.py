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
    d20: tuple[int, int] = (1, 20)
    """The least and the most that a d20 shows in the action."""
    away: str | None = None
    """The character whose player is away, and so gives the default answers."""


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

SHIELD = "reaction when hit, self, gives shielded (+5 AC) until next turn, uses Slots"
LUCK = "when failing a save, rerolls, uses Slots"
COUNTER = "reaction when a spell is cast, counters, range 60, level 3, uses Slots"
PARRY = "reaction when taking damage, halves the damage, uses Slots"
BLESS = "gives blessed (+1 attacks) for 10 rounds, up to 3 targets, range 30, concentration"
FIRE = "zone (on entering or {} a turn), cube 10, range 60, DC 14 dex, 1d4 fire, for 10 rounds"
FLURRY = {"All": "Axe + 2 Claw", "Claw": "+5, 1d4 slashing"}


def sheet(actions, stats="hp 60, ac 12"):
    named = "".join(f"; action {name}: {does}" for name, does in actions.items())
    return f"{stats}; counter Slots: 9; action Axe: +5, 1d8+3 slashing{named}"


def d20_fight(heroes, ogres, *more, ogre_stats="hp 60, ac 12"):
    """Ada, who is up, and Bo have the same actions. Two ogres share the turn after theirs."""
    foes = {"name": "Ogre", "stats": sheet(ogres, ogre_stats), "count": 2, "together": True}
    return (
        ("gm", "campaign start", {"ruleset": "d20"}),
        ("ann", "character create", {"name": "Ada", "stats": sheet(heroes)}),
        ("ben", "character create", {"name": "Bo", "stats": sheet(heroes)}),
        ("gm", "encounter start", {}),
        ("ann", "encounter join", {"initiative": 20}),
        ("ben", "encounter join", {"initiative": 19}),
        ("gm", "encounter add", foes),
        ("gm", "encounter begin", {}),
        *more,
    )


def d20(heroes, ogres, *commands, **fields):
    """The last command pauses. Each attack is a hit that Shield would turn, and each save fails."""
    *more, action = commands
    return Scenario(d20_fight(heroes, ogres, *more), action, d20=(7, 11), **fields)


def ogre(weapon, target, **options):
    return "gm", "attack", {"as_": "Ogre 1", "weapon": weapon, "target": target, **options}


def placed(**squares):
    places = ({"who": name.replace("_", " "), "at": at} for name, at in squares.items())
    return ("gm", "map new", {"size": "8x8"}), *(("gm", "map place", place) for place in places)


SHIELDS, LUCKY = {"Shield": SHIELD}, {"Luck": LUCK}
STOP = {"Stop": "reaction when a foe leaves reach, +5, 1d6 piercing, uses Slots"}
FLANKED = placed(Ada="A1", Bo="C1", Ogre_1="B2", Ogre_2="H8")
APART = placed(Ada="A1", Bo="A8", Ogre_1="H1", Ogre_2="H8")

SCENARIOS |= {
    "Shield in a multiattack": d20(SHIELDS, FLURRY, ogre("All", "Ada")),
    "Shield against a group that is then done": d20(
        SHIELDS, {}, NEXT, NEXT, ogre("Axe", "Ada", as_="Ogres", done=True)
    ),
    "darts": d20(SHIELDS, {"Darts": "3 darts, always hits, 1d4+1 force"}, ogre("Darts", "party")),
    "a smite": d20(
        {"Smite": "when hitting, adds 2d8 radiant, uses Slots"},
        {},
        ("ann", "attack", {"target": "Ogre 1", "done": True}),
    ),
    "several fail one save": d20(
        LUCKY, {"Blast": "DC 14 dex, 2d6 fire, half, prone"}, ogre("Blast", "party")
    ),
    "a counterspell is countered": d20(
        {"Counter": COUNTER, "Zap": "always hits, 2d6 fire, level 1"},
        {"Counter": COUNTER},
        ("ann", "attack", {"target": "Ogre 1", "weapon": "Zap"}),
    ),
    "a failed save to concentrate": d20(
        {**LUCKY, "Bless": BLESS},
        {},
        ("ann", "attack", {"target": "party", "weapon": "Bless"}),
        ogre("Axe", "Ada", extra="25"),
    ),
    "opportunity attacks": d20(
        STOP, {}, *FLANKED, NEXT, NEXT, ("gm", "move", {"to": "B6", "as_": "Ogre 1"})
    ),
    "opportunity attacks on the way to an attack": d20(
        SHIELDS,
        {},
        *placed(Ada="B2", Bo="A8", Ogre_1="A1", Ogre_2="G2"),
        ("ann", "attack", {"target": "Ogre 2", "move": True, "done": True}),
    ),
    "entering a zone": d20(
        LUCKY,
        {"Fire": FIRE.format("starting")},
        *APART,
        ogre("Fire", "C1"),
        ("ann", "move", {"to": "D1"}),
    ),
    "a zone as turns start": d20(
        LUCKY, {"Fire": FIRE.format("starting")}, ogre("Fire", "party"), NEXT
    ),
    "a zone as turns end": d20(LUCKY, {"Fire": FIRE.format("ending")}, ogre("Fire", "party"), NEXT),
    "a save as a lost turn ends": d20(
        LUCKY,
        {"Hold": "DC 14 wis, paralyzed for 10 rounds, save ends"},
        ("gm", "counter", {"name": "Slots", "change": -9, "as_": "Bo"}),
        ogre("Hold", "Bo"),
        ("gm", "counter", {"name": "Slots", "change": 9, "as_": "Bo"}),
        ("ann", "done", {}),
    ),
    "the GM's damage": d20(
        {**LUCKY, "Parry": PARRY},
        {},
        ("gm", "damage", {"target": "party", "amount": "2d6 fire", "save": "dex 14"}),
    ),
    "a smite under orders": d20(
        {"Smite": "when hitting, adds 2d8 radiant, uses Slots"},
        {},
        ("ben", "orders set", {"target": "Ogre 1", "when": "turn"}),
        ("ann", "done", {}),
        undos=2,
    ),
    "one of two is away": d20(
        LUCKY,
        {"Blast": "DC 14 dex, 2d6 fire, half"},
        ("ben", "away", {"duration": "1 day"}),
        ogre("Blast", "party"),
        away="Bo",
    ),
}


async def send(server, command):
    sender, name, options = command
    return await getattr(server, sender)(name, **options)


async def set_up(server, commands):
    server.env.bot.services.pipeline.die = lambda sides: 1
    for command in commands:
        await send(server, command)
