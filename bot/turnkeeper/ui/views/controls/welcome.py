"""The way in for newcomers: the welcome, the sample fight and a first character."""

from dataclasses import replace

from discord import ButtonStyle

from turnkeeper.play.campaign import first_fight
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.reply import Button, Reply
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.markup import lines, md

_MOST_EXAMPLES = 4
_MOST_JOINERS = 25


def greeting() -> Reply:
    games = [
        Button(rules.title, "start_campaign", (key,), ButtonStyle.primary)
        for key, rules in RULESETS.items()
    ]
    text = md(
        "👋 **Turnkeeper** rolls dice and runs fights. Pick a game to start a campaign in this "
        "channel, with you as its GM, or use /campaign start in another.\n"
        "-# /roll works anywhere, and /help always says what to do next."
    )
    return Reply(text, rows=[games])


def which_edition(rules: AnyRuleset) -> Reply:
    row = [Button(label, "start_edition", (rules.key, label)) for label in rules.editions]
    return Reply(md("Which edition do you play?"), rows=[row], private=True)


def with_sample_fight(reply: Reply, rules: AnyRuleset) -> Reply:
    if first_fight.sample_foe(rules) is None:
        return reply
    offer = md("Or try it now: the button gives you a ready-made character and a monster to fight.")
    button = Button("Try a sample fight", "sample_fight", style=ButtonStyle.success)
    return replace(reply, text=lines((reply.text, offer)), rows=[[button]])


def choose_character(context: PlayContext) -> Reply:
    """Offer characters to someone who has pressed Join without one."""
    fight, examples = context.require_encounter().id, first_fight.free_examples(context)
    free = [*examples][:_MOST_EXAMPLES]
    row = [Button(f"Play {name}", "join_as", (fight, name), ButtonStyle.primary) for name in free]
    described = (md("**{}**: {}", name, examples[name]) for name in free)
    return Reply(
        lines(("You need a living character to join.", *described)),
        rows=[[*row, Button("Make my own", "join_new", (fight,))]],
        private=True,
    )


def choose_joiner(context: PlayContext, free: list[AnyCreature]) -> Reply:
    """Offer their own characters to someone whose press of Join could mean any of them."""
    fight = context.require_encounter().id
    row = [Button(f"Join as {each.name}", "join_with", (fight, each.id)) for each in free]
    if len(free) > 1:
        row.insert(0, Button("All of them", "join_with", (fight, ""), ButtonStyle.primary))
    return Reply(md("Who joins the fight?"), rows=[row[:_MOST_JOINERS]], private=True)
