"""How to use each command so that it is carried out. One that is not listed gets usual values."""

from functools import cache
from typing import Any, NamedTuple

from tests.support import map_files
from tests.support.standin.world import File
from turnkeeper_rules.catalog import RULESETS

from .campaigns import ELSEWHERE, OTHER, SPELL, STATS, monsters, random_table

TIMED_APART = {"/odds encounter": "It runs in other processes, and benchmarks.simulation times it."}

TOUCH_MANY = {
    *(
        "/bestiary export",
        "/campaign export",
        "/campaign import",
        "[bestiary_part]",
        "[transcript]",
    ),
    *("[delete_campaign]", "/forget-me", "[forget_me]", "[play_for_me]"),
    *("/encounter start", "/encounter begin", "/encounter end", "/encounter pause"),
    *("/encounter resume", "/map go", "/map leave", "/map new", "/map import", "/map clear"),
    *("/map save", "/map show", "[map_whole]", "/map place, all foes"),
    *("/rest", "[rest]", "/explore", "/travel", "/time pass", "/party xp", "/party show"),
    *("/character list", "/ask", "/table show", "[table_rows]", "[table_edit]", "[table_file]"),
}
"""These work on a whole party, fight, map, table or campaign, and so may grow with it."""


class Use(NamedTuple):
    command: str
    options: dict[str, Any]
    before: tuple["Use", ...] = ()
    """What sets the scene, untimed."""


def use(command: str, *before: Use, **options: Any) -> Use:
    return Use(command, {name.rstrip("_"): value for name, value in options.items()}, before)


def usual(ruleset: str) -> dict[str, Any]:
    """Return the value of each required option, and of each field of a form, by its name."""
    return {
        "target": "Ogre",
        "name": "Hero",
        "ability": RULESETS[ruleset].abilities[0],
        "amount": "1 affliction" if ruleset == "dummies" else "1",
        "stats": ", ".join(f"{stat} {value}" for stat, value in STATS[ruleset].items()),
        "dice": "1d20+3",
        "duration": "1h",
        "what": "wave",
        "text": "Onward!",
        "rows": "gold\nsilver",
        "days": 1,
    }


@cache
def uses(ruleset: str, turn: int) -> dict[str, Use]:
    """Return uses by title. Squares differ with the `turn`, so that no sight line is cached."""
    stats, row = usual(ruleset)["stats"], 7 + turn
    peace, hurt = use("encounter end"), use("damage", target="Hero")
    prone = use("condition add", target="Ogre", name="prone", by_gm=True)
    kick = use("action save", name="Kick", does="+2, 1d4")
    drop, away = use("item drop", name="rope"), use("away")
    gather = use("encounter start", peace)
    add = use("encounter add", name="Beast 1 of many", at=f"K{row}")
    hide = use("encounter add", name="Lurker", stats=stats, hidden=True, at=f"K{row}")
    shop = use("shop set", items="rope 1 gp")
    rich = use("item add", name="50 gp", as_="Hero", by_gm=True)
    keep = use("map save", name="Keep")
    stock = use("map stock", at="A14:C16", text="A cellar", loot="rope")
    feat, spell = (
        use("feature add", peace, name="Reliable Talent"),
        use("spell add", peace, name="Frost Pin"),
    )
    sword = use("item add", name="dagger", as_="Hero", by_gm=True)
    leave = use("map leave", peace, keep)
    link = use("campaign link", channel=ELSEWHERE)
    picture = map_files.picture((600, 400))
    listed = (
        *(prone, kick, drop, away, gather, add, shop, keep, stock, feat, spell, sword, link, leave),
        use("action default", kick, name="Kick"),
        use("action delete", kick, name="Kick"),
        use("back", away),
        use("bestiary save", name="Imp", stats=stats),
        use("bestiary delete", name="Beast 1 of many"),
        use("bestiary import", file=monsters(ruleset, 1)),
        use("campaign start", ruleset=ruleset, where=ELSEWHERE),
        use("campaign unlink", link, channel=ELSEWHERE),
        use("campaign import", use("campaign export"), where=ELSEWHERE),
        use("campaign set", option="hide_monsters", value="on"),
        use("campaign gm", player=OTHER),
        use("cast", spell="sacred flame", target="Ogre", anyway=True),
        use("character create", name="Newt", stats=stats),
        use("character set", peace, stats=stats),
        use("character rename", to="Heroine"),
        use("character portrait", url="https://example.com/hero.png"),
        *(use(f"character {verb}", peace) for verb in ("retire", "choices")),
        use("character level", peace, use("party xp", amount=9000)),
        use("reactions set", name="Opportunity Attack", when="never"),
        use("morale", use("campaign set", option="style", value="osr"))
        if ruleset == "d20"
        else use("morale"),
        use("encounter extend", use("encounter set", option="deadline", value="1d")),
        use("homebrew import", file=File("spells.txt", f"# Rime\n{SPELL}".encode())),
        use("character assign", player=OTHER),
        use("character import", file=monsters(ruleset, 1)),
        use("condition remove", prone, name="prone", by_gm=True),
        use("counter", name="Luck", max=3),
        use("delay", add, after="Beast 1 of many"),
        use("encounter join", use("encounter remove")),
        use("encounter begin", gather, use("encounter join", character="party"), add),
        use("encounter order", name="Ogre", after="Guard 1"),
        use("encounter remove", name="Ogre"),
        use("encounter reveal", hide, name="Lurker"),
        use("encounter set", option="hide_monsters", value="on"),
        use("encounter resume", use("encounter pause")),
        use("explore", peace),
        use("feature remove", feat, name="Reliable Talent"),
        use("heal", hurt, target="Hero", amount=usual(ruleset)["amount"], by_gm=True),
        use("homebrew save", name="Rime", text=SPELL),
        use("homebrew delete", name="Frost Pin"),
        use("item take", drop, name="rope"),
        use("item give", use("map place", who="Guard 1", at="H7"), name="rope", to="Guard 1"),
        use("item buy", leave, shop, rich, name="rope"),
        use("item sell", leave, shop, name="rope"),
        use("item set", name="rope", count=5, as_="Hero"),
        use("item equip", sword, name="dagger"),
        use("item stow", sword, use("item equip", name="dagger"), name="dagger"),
        *(use(f"item {verb}", name="rope") for verb in ("use", "strain")),
        use("item store", leave, name="rope"),
        *(use(command, peace) for command in ("map sneak", "search")),
        use("lookup", name="fireball"),
        use("macro save", name="zip"),
        use("macro delete", name="zap"),
        use("map rooms", stock),
        use("map new", peace, keep, size="30x20"),
        use("map import", peace, keep, file=File("cave.png", picture), size="30x20"),
        use("map draw", what="wall", at=f"A{row}:F{row}"),
        use("map place", who="Ogre", at=f"J{row}"),
        use("map door", at="G5"),
        use("map go", leave, name="Keep"),
        use("move", to=f"G{row}"),
        use("orders set", target="Ogre"),
        use("orders clear", use("orders set", target="Ogre")),
        use("party hire", name="Porter", stats=stats),
        use("party release", who="Guard 1"),
        use("party place", peace, name="Home", safe=False),
        use("party xp", amount=900),
        use("redo", hurt, use("undo", by_gm=True), by_gm=True),
        use("rest", peace, **{"d20": {"kind": "short"}}.get(ruleset, {}), by_gm=True),
        use("say", text="Onward!"),
        use("shop show", shop),
        use("spell remove", spell, name="Frost Pin"),
        use("spell prepare", peace, name="bless"),
        use("table save", name="Loot", rows="gold; silver"),
        use("table import", file=random_table("Loot", 6)),
        *(use(f"table {verb}", name="Finds 1") for verb in ("roll", "show", "delete")),
        use("time pass", peace),
        use("travel", peace),
        use("undo", hurt, by_gm=True),
        use("use", kick, name="Kick", target="Ogre"),
    )
    variants = {
        "/map place, all foes": use("map place", who="Orcs", at=f"X{row}"),
        "/attack, ending the turn": use("attack", done=True),
        "/table show, the list": use("table show"),
        "/character set, by a form": use("character set", peace),
        "/encounter add, by a form": use("encounter add", name="Wisp"),
        **{
            f"/{command}, by a form": use(command, **options)
            for command, options in (
                ("bestiary save", {"name": "Imp"}),
                ("character create", {"name": "Newt"}),
                ("party hire", {"name": "Porter"}),
                ("table save", {"name": "Loot"}),
                ("say", {}),
            )
        },
    }
    return {f"/{entry.command}": entry for entry in listed} | variants
