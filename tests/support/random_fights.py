"""Generated creatures and maps, for trying tactics on fights that nobody has tuned them to."""

from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import fights
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.maps import BattleMap, Square, Terrain, Token
from turnkeeper_rules.core.model.state import Fight, Item
from turnkeeper_rules.core.model.table import Table

SIDES = ("red", "blue")
_D20_EXTRAS = (
    "action Bow: +{hit}, 1d8+{more} piercing, range 80/320",
    "action Javelin: +{hit}, 1d6+{more} piercing, reach 5, range 30/120",
    "action Multiattack: 2 Blade",
    "action Breath: DC {dc} dex, {dice}d6 fire, half, cone 15, recharge 5",
    "action Blast: DC {dc} dex, {dice}d6 fire, half, radius 15, range 120, 2 per long rest",
    "action Mend: heals 2d8+{more}, reach 5, 2 per long rest",
    "action Word: bonus action, heals 1d4+{more}, range 60, 3 per long rest",
    "action Hold: DC {dc} wis, paralyzed for 10 rounds, save ends, concentration, range 60, "
    "2 per long rest",
    "action Rage: bonus action, self, gives raging (+2 to damage, resist slashing) for 10 rounds, "
    "1 per long rest",
    "action Darts: 3 darts, always hits, 1d4+1 force, range 120, 2 per long rest",
    "action Pack: passive, gives hunting (advantage on attacks if ally next to target)",
    "resist fire",
    "resist slashing",
)


def creature(game, chance, *, plain=False):
    """Return the stats of a creature, and its spare gear. A plain one has one way to fight."""
    pick, roll = chance.choice, chance.randint
    if game == "dance":
        spare = [] if plain or chance.random() < 0.6 else [Item(name="shortbow", kind="d4")]
        return f"kick {roll(1, 7)}, bad {roll(-3, 5)}, smart {roll(0, 7)}, weapon d4", spare
    if game == "dummies":
        weapons = (
            "knife",
            "sword",
            "sword",
            "maul",
            *(() if plain else ("bow", "crossbow", "pistol")),
        )
        scores = f"str {roll(8, 15)}, dex {roll(8, 15)}, fighting {roll(1, 3)}, morale {roll(0, 4)}"
        armor = pick(("none", "light", "light", "medium", "heavy"))
        arms = f"max_injuries {roll(2, 5)}, weapon {pick(weapons)}, armor {armor}"
        has_spare = not plain and chance.random() < 0.5
        return f"{scores}, {arms}", [
            RULESETS[game].item_type(name="axe", kind="standard")
        ] * has_spare
    numbers = {"hit": roll(3, 7), "more": roll(1, 4), "dc": roll(11, 15), "dice": roll(3, 7)}
    extras = [] if plain else chance.sample(_D20_EXTRAS, roll(0, 3))
    base = f"hp {roll(10, 60)}, ac {roll(11, 18)}, dex {roll(8, 16)}, wis {roll(8, 16)}"
    blade = f"action Blade: +{{hit}}, {roll(1, 2)}d{pick((6, 8, 10))}+{{more}} slashing"
    return "\n".join((base, blade, *extras)).format(**numbers), []


def arena(chance):
    """Return a map with pillars and rough ground that looks the same from either end."""
    width, height = chance.randint(5, 12), chance.randint(7, 14)
    halves = [".." + "".join(chance.choices(".#:", (20, 2, 1), k=width - 2)) for _ in range(height)]
    halves[height // 2] = "." * width
    return Terrain(tuple(half + half[::-1] for half in halves))


def mirrored(game, chance, *, on_map, varied=True, **options):
    """Return a table with the same creatures on both sides. Unless `varied`, all are alike."""
    rules = RULESETS[game]
    if game == "dance" and varied:
        options = {"psychological_warfare": chance.random() < 0.5} | options
    dice = DiceSource(lambda sides: chance.randint(1, sides))
    table = Table(rules=rules, dice=dice, fight=Fight(), options=options)
    count = chance.randint(3, 6)
    team = [creature(game, chance) for _ in range(count)]
    team = team if varied else [creature(game, chance, plain=True)] * count
    if on_map:
        table.map = BattleMap(terrain=arena(chance))
        rows = chance.sample(range(table.map.terrain.height), count)
    for side in chance.sample(SIDES, 2):
        for number, (stats, gear) in enumerate(team):
            name = f"{side.title()} {number + 1}"
            made = sheets.create(table, name, name, rules.stats.parse(stats), side=side)
            fights.join(table, table.set_items(made, (*made.items, *gear)))
            if on_map:
                x = 0 if side == SIDES[0] else table.map.terrain.width - 1
                positions.put(table, made, Token(Square(x, rows[number])))
    return table
