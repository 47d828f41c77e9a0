"""Seeded random play on a real database, without Discord, to have campaigns worth exporting."""

import json
import random
import re
from contextlib import asynccontextmanager, suppress
from inspect import isawaitable
from itertools import count

from turnkeeper.play.by_post import orders
from turnkeeper.play.campaign import bestiary, campaign_options, campaigns, characters, claims
from turnkeeper.play.combat import actions, conditions, encounters, items
from turnkeeper.play.combat.acting import ActionOptions
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.outcome import Outcome
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.play.files.campaigns import checking, exporting, importing
from turnkeeper.play.history import undo
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection.database import Database
from turnkeeper.store.queries.campaigns import is_linked
from turnkeeper.ui.transport import payload
from turnkeeper.ui.views import log, reports, sheets
from turnkeeper.ui.views.campaign.transcript import transcript
from turnkeeper_rules.core.combat import attacks, choices
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.gear.item_lists import Traits
from turnkeeper_rules.core.interface.values import Attack, Check, Heal
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20 import rest as d20_rest
from turnkeeper_rules.games.dance import plans, taunts
from turnkeeper_rules.games.dummies.combat import movement
from turnkeeper_rules.games.dummies.expedition import travel
from turnkeeper_rules.games.dummies.sheet import DAY
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.refusal import Refused

GM, ANN, BEN = 11, 12, 13
THINGS = ["sword", "bow", "shield", "7 arrows", "120 coins", "rope", "chainmail", "pistol"]
THINGS += ["2 torches", "3 rations"]
NO_OPTIONS = ActionOptions()


@asynccontextmanager
async def open_pipeline(url):
    database = Database(url)
    await migrate(database)
    try:
        yield Pipeline(database)
    finally:
        await database.close()


class RandomCampaign:
    """One campaign, in a channel of its own and in two threads under it."""

    _channels = count(1000, 10)

    def __init__(self, pipeline, seed):
        self.random, self.channel = random.Random(seed), next(self._channels)
        self.pipeline = Pipeline(pipeline.database, lambda sides: self.random.randint(1, sides))

    def caller(self, user=GM, thread=0):
        parent = self.channel if thread else None
        place = {"guild_id": 1, "channel_id": self.channel + thread, "parent_id": parent}
        return Caller(user_id=user, now=1_800_000_000, **place)

    async def do(self, use_case, *arguments, user=GM, thread=0):
        """Play a use case, and put its reply into the words that Discord would get."""
        report = await self.pipeline.run(self.caller(user, thread), use_case, *arguments)
        payload.message(reports.to_reply(report))
        return report.context

    async def start(self, ruleset):
        context = (
            await campaigns.start(self.pipeline, self.caller(), ruleset, "Zoë's *crypt*")
        ).context
        for user, (name, stats) in zip((ANN, BEN), context.rules.examples.items(), strict=True):
            extra = ", block ask" if ruleset == "dummies" else ""
            await self.do(characters.create, name, stats + extra, user=user)
        context = await self.do(characters.create, "Old Tom", stats, user=ANN)
        await self.do(characters.retire, lookup.anyone(context, "Old Tom").id, user=ANN)
        await self.do(bestiary.save, "=SUM(A1)", stats)
        await self.do(encounters.start, "Ambush")
        for name in context.rules.examples:
            await self.do(encounters.join, name)
        await self.do(self._add_monsters)
        await self.do(encounters.begin)

    async def play(self, moves, threads=(0, 0, 0, 0, 1)):
        for _ in range(moves):
            with suppress(Refused):
                await self.do(self._move, thread=self.random.choice(threads))

    async def export(self):
        return (await exporting.export(self.pipeline, self.caller())).data

    async def take_in(self, data):
        report = await importing.create_campaign(self.pipeline, self.caller(), checking.read(data))
        return reports.to_reply(report)

    async def has_begun(self):
        async with self.pipeline.database.reading() as connection:
            return await is_linked(connection, self.channel)

    async def carry_on(self):
        """Claim every character, and give every fight a channel. Gives the threads used."""
        for user in (ANN, BEN):
            with suppress(Refused):
                await self.do(claims.claim, None, user=user)
        async with self.pipeline.reading(self.caller()) as context:
            waiting = await encounters.others(context)
        for thread in range(len(waiting)):
            await self.do(_resume_next, thread=thread)
        return range(max(1, len(waiting)))

    async def look_around(self, thread):
        """Draw every sheet, the roster, the tracker and the log, for the GM and for a player."""
        for user in (GM, ANN):
            async with self.pipeline.reading(self.caller(user, thread)) as context:
                replies = [sheets.sheet(context, each) for each in lookup.known(context)]
                replies += [sheets.roster(context), await transcript(self.pipeline, context, False)]
                replies += [await log.page(context, False), await log.recap(context)]
            for reply in replies:
                payload.message(reply)

    def _add_monsters(self, context):
        name, stats = self.random.choice(list(context.rules.samples.items()))
        side, hidden = self.random.choice(["foes", "foes", "party", "rivals"]), self._rarely()
        many = self.random.randint(1, 2)
        encounters.add(context, name, context.rules.stats.parse(stats), many, side, hidden)

    def _rarely(self):
        return self.random.random() < 0.2

    def _move(self, context):
        pick, table, rules = self.random.choice, context.table, context.rules
        if not (present := lookup.present(context)):
            raise Refused("Nobody is here.")
        one, other, thing = pick(lookup.whose_turn(context) or present), pick(present), pick(THINGS)
        held = pick([each.name for each in one.items] or THINGS)
        as_one, option = ActionOptions(one.name), pick(campaign_options.options_of(rules))
        how = Attack(weapon=held if self._rarely() else None)
        question = choices.open_questions(table).get(0)
        moves = [
            *[lambda: actions.make_attack(context, other.name, how, 1, as_one)] * 8,
            *[lambda: choices.answer(table, 0, pick(list(question.answers)))]
            * (6 if question else 0),
            *[lambda: encounters.next_turn(context)] * 2,
            lambda: actions.act(
                context, "shouts @everyone", None, ActionOptions(one.name, "“Aaah!”", True)
            ),
            lambda: actions.check(context, Check(ability=pick(rules.abilities)), as_one),
            lambda: actions.heal(context, other.name, Heal(), NO_OPTIONS),
            lambda: conditions.add(context, other.name, pick(["prone", "unconscious"]), 2),
            lambda: items.add(context, thing, None, Traits(), one.name),
            lambda: items.handle(context, verbs.drop, held, None, as_one),
            lambda: items.handle(context, verbs.take, thing, None, as_one),
            lambda: items.handle(context, verbs.use, held, None, as_one),
            lambda: items.add(context, thing, None, Traits(), "pile"),
            lambda: items.take(context, "all", None, None, as_one),
            lambda: items.give(context, held, None, "party", as_one),
            lambda: items.stow(context, held, {}, as_one),
            lambda: items.equip(context, held, {}, as_one),
            lambda: items.give(context, held, None, other.name, as_one),
            lambda: orders.give(
                context, one.name, orders.Request(target=other.name, when="turn"), False
            ),
            lambda: orders.give(context, other.name, orders.Request(target=one.name), False),
            lambda: campaign_options.set_for_campaign(context, option.name, pick(option.examples)),
            lambda: campaign_options.set_for_fight(context, option.name, pick(option.examples)),
            lambda: characters.assign(context, other.name, pick([ANN, BEN, None])),
            lambda: encounters.hand_turn(context, other.name, pick([None, 5])),
            lambda: encounters.remove(context, other.name),
            lambda: self._add_monsters(context),
            lambda: encounters.start(context, "Brawl"),
            lambda: encounters.join(context, other.name),
            lambda: encounters.begin(context),
            lambda: encounters.end(context) if self._rarely() else None,
            lambda: undo.undo(context),
            lambda: undo.redo(context),
            *_OWN_MOVES[rules.key](table, one, other),
        ]
        return _outcome_of(pick(moves))


async def _outcome_of(move):
    """Some moves are bare rules, whose results mean nothing to the pipeline."""
    result = move()
    result = await result if isawaitable(result) else result
    return result if isinstance(result, Outcome) else None


async def _resume_next(context):
    fights = await encounters.others(context)
    return await encounters.resume(
        context, next(name for name, each in fights.items() if not each.channel_id)
    )


_OWN_MOVES = {
    "dance": lambda table, one, other: [
        lambda: taunts.taunt(table, one, other, "hair"),
        lambda: plans.plan(table, one, "hit"),
    ],
    "dummies": lambda table, one, other: [
        lambda: movement.start_dragging(table, one, item_lists.parse(other.name)),
        lambda: list(clock.pass_time(table, clock.gather(table), DAY)),
        lambda: rest.plan(table, clock.gather(table), "night", "0123456789abcdef"),
        lambda: list(travel.travel(table, clock.gather(table), 2, "Barrow", "0123456789abcdef")),
    ],
    "d20": lambda table, one, other: [
        lambda: editing.save_action(table, one, "Zap", "DC 12 dex, 2d6 fire, prone, recharge 5"),
        lambda: (
            attacks.attack_group(table, one, [other], Attack(weapon="Zap"))
            if "action Zap" in one.sheet.stats
            else None
        ),
        lambda: editing.count(table, one, "Ki", -1, 3, "short"),
        lambda: d20_rest.take(table, [one], "long"),
    ],
}


def ids_in(data):
    return set(re.findall(r'"([0-9a-f]{16})"', data.decode()))


def content(data):
    """An export with its ids numbered as they come, and without what a move is meant to change."""
    export = json.loads(data)
    for each in (*export["characters"], *export["retired"]):
        each["player"] = each.pop("former_player") or each["player"]
    for each in (*export["encounters"], *export["log"]):
        del each["channel"]
    del export["public_channels"]
    export["piles"] = [item for pile in export["piles"] for item in pile["items"]]
    numbers = {}
    text = re.sub(
        r'"[0-9a-f]{16}"',
        lambda id: f'"id {numbers.setdefault(id[0], len(numbers))}"',
        json.dumps(export),
    )
    return json.loads(text)
