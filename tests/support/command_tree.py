"""Every command that the bot registers, with options that let it get as far as its rules."""

from tools import reference
from turnkeeper_rules.catalog import RULESETS

STRING, INTEGER, BOOLEAN, USER, CHANNEL, ATTACHMENT = 3, 4, 5, 6, 7, 11
CSV = {"dance": b"name,kick,bad,smart\nImp,1,1,1\n", "dummies": b"name,fighting\nImp,1\n"}
CSV["d20"] = b"name,hp,ac\nImp,5,11\n"
_HARM = {"dance": "1", "dummies": "1 affliction", "d20": "1"}
_STATS = {"dance": "kick 17, bad 1, smart 1", "dummies": "str 17", "d20": "hp 17, ac 17"}


async def commands():
    return reference.leaves(await reference.registered())


def is_foreign(part, ruleset):
    """Whether a command or an option is described as another game's."""
    others = tuple(f"{rules.title}:" for key, rules in RULESETS.items() if key != ruleset)
    return part["description"].removeprefix("GM, ").startswith(others)


async def begin_fight(server, ruleset, *, lurker=False):
    """Ann's Hero is up against a Foe, who has some gear, and perhaps a hidden Lurker."""
    rules, gm = RULESETS[ruleset], server.gm
    monster = next(iter(rules.samples.values()))
    server.env.bot.services.pipeline.die = lambda sides: (sides + 1) // 2
    await gm("campaign start", ruleset=ruleset)
    await server.ann("character create", name="Hero", stats=next(iter(rules.examples.values())))
    await gm("damage", target="Hero", amount=_HARM[ruleset])
    await gm("encounter start")
    await server.ann("encounter join")
    for name in ("Foe", "Lurker") if lurker else ("Foe",):
        await gm("encounter add", name=name, stats=monster, hidden=name == "Lurker")
        await gm("item add", name="3 ropes", as_=name)
    await gm("encounter begin")
    await gm("encounter turn", name="Hero")


def options_for(server, ruleset, name, command, *, about, actor=None, also=()):
    """The required options and those in `also`, about one creature and perhaps as another."""
    group = name.split()[0]
    texts = {
        **dict.fromkeys(("target", "to", "character", "who"), about),
        "as": actor,
        "name": {"item": "rope", "condition": "prone", "macro": "zap"}.get(group, about),
        "ability": RULESETS[ruleset].abilities[0],
        "amount": _HARM[ruleset],
        "stats": _STATS[ruleset],
        "does": "+1, 1d4",
        "dice": "1d6",
        "duration": "1h",
        "option": "hide_monsters",
        "value": "on",
    }

    def value(option):
        if (name, option["name"], ruleset) == ("rest", "kind", "d20"):
            return "short"
        if option.get("choices"):
            return option["choices"][0]["value"]
        return {
            STRING: texts.get(option["name"], "rope"),
            INTEGER: 1,
            BOOLEAN: True,
            USER: server.ben,
            CHANNEL: server.channel,
            ATTACHMENT: ("imp.csv", CSV[ruleset]),
        }[option["type"]]

    wanted = {*also, *(("as",) if actor else ())}
    if (name, ruleset) == ("rest", "d20"):  # Another game's version can do without it.
        wanted.add("kind")
    return {e["name"]: value(e) for e in command["options"] if e["required"] or e["name"] in wanted}
