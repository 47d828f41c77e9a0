"""Deciding whether a creature uses a triggered action: by its standing answer, or by asking."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.values import Question
from turnkeeper_rules.core.map import darkness, positions
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.actions import choosing, does, library, uses, using
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import (
    FREE,
    REACTION,
    Action,
    Alter,
    Give,
    OnSelf,
    When,
)
from turnkeeper_rules.games.d20.actions.run import Run
from turnkeeper_rules.games.d20.actions.steps.beings import UseUp
from turnkeeper_rules.games.d20.combat import economy, judgment
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import bearing, facts, slot_choice
from .conditions import is_flagged, sees
from .facts import Situation
from .moments import Moment, Stake

OPPORTUNITY_ATTACK = "opportunity attack"
AUTO, ASK, NEVER = "auto", "ask", "never"
SETTINGS = (AUTO, ASK, NEVER, "over 10", "on a critical", "level 3+")
DEEPEST = 4
"""Triggers can set each other off this many deep."""

_ANSWERS = {"yes": "Yes", "no": "No", "always": "Always", NEVER: "Never"}
_MOST_ANSWERS = 5
_SETTINGS = {
    AUTO: r"auto(?:matic(?:ally)?)?|always|yes",
    ASK: r"ask(?: me)?",
    NEVER: r"never|no|off",
    "over {}": r"(?:over|above|more than) ([0-9]{1,4})(?: damage)?",
    "on a critical": r"(?:on )?(?:an? )?crit(?:ical)?s?(?: hits?)?",
    "level {}+": r"level ([0-9]) ?(?:\+|or (?:higher|more|above)|and up)?",
}


class _Option(NamedTuple):
    moment: Moment
    name: str
    """Under which its standing answer is kept."""
    chosen: Named


@dataclass
class _Chain:
    """The reactions that follow from one moment. None happens twice, so the chain is short."""

    depth: int = 0
    used: set[tuple[str, str]] = field(default_factory=set)
    is_trial: bool = False


_chain: ContextVar[_Chain | None] = ContextVar("chain", default=None)


def of(table: D20Table, creature: D20Creature) -> dict[str, str]:
    """Return the standing answer for each of a creature's triggered actions."""
    names = [name for name, action in library.actions(creature).items() if action.trigger]
    names += [] if is_old_school(table) else [OPPORTUNITY_ATTACK]
    return {name: _setting(creature, name) for name in names}


def set_answer(table: D20Table, creature: D20Creature, typed: str, when: str) -> None:
    known = of(table, creature)
    name = pick(typed, known, f"reaction of {creature.name}'s")
    setting = _read_setting(when)
    action = library.actions(creature).get(name)
    trigger = action.trigger if action else None
    fits = {
        "over": ("hit", "taking damage", "failing a save", "hitting"),
        "on": ("hit", "taking damage", "hitting"),
        "level": ("a spell is cast", "targeted by a spell"),
    }
    if trigger not in fits.get(setting.split()[0], (trigger,)):
        raise Refused(f"{quote(setting)} would never hold for {name}. Give auto, ask or never.")
    _keep(table, creature, name, setting)


def react(table: D20Table, moments: Sequence[Moment]) -> None:
    """Offer each reactor its options in turn. Those who must be asked are asked together."""
    with _deeper() as chain:
        if chain.is_trial:
            return
        waiting = [_options(table, moment, chain) for moment in moments]
        while offered := [option for options in waiting if (option := next(options, None))]:
            if chain.depth > DEEPEST:
                said = f"could go on, but triggers set each other off only {DEEPEST} deep."
                table.record(Remark(table.ref(offered[0].moment.reactor), said, ""))
                return
            for option in _accepted(table, offered):
                chain.used.add((option.moment.reactor.id, option.name))
                with suppress(Refused), table.attempt():
                    using.react(table, option.moment, option.chosen)
                _share_counter(option.moment, moments)


def ride(
    table: D20Table, bearer: D20Creature, condition: Condition, text: str, damage: int
) -> None:
    """Play what a condition does to its bearer. Nobody is asked, and it costs nothing."""
    cause, key = condition.cause, (bearer.id, f"{condition.name}: {text}")
    with _deeper() as chain, suppress(Refused):
        if cause is None or bearer.has(DEAD) or key in chain.used or chain.depth > DEEPEST:
            return
        chain.used.add(key)
        giver = table.creatures.get(cause.giver, bearer)
        chosen = Named(cause.action, replace(does.read_inner(text), concentration=cause.held))
        moment = Moment(when="taking damage", reactor=bearer, text="", damage=damage)
        table.record(Remark(table.ref(bearer), f"is still {condition.name}."))
        run = Run(table, giver, chosen, moment=moment, giver=cause.giver)
        run.play(chosen.action.steps, [bearer])


def threats(table: D20Table, mover: D20Creature) -> dict[str, int]:
    """Return the reach of each foe who could react to a creature that moves away."""
    if not table.in_combat(mover) or mover.hidden:
        return {}
    if bearing.flagging(Situation(table, mover), "provokes nothing"):
        return {}
    foes = (
        foe
        for foe in table.fighters
        if foe.side != mover.side and not (foe.hidden or table.rules.is_absent(foe))
    )
    reaches = {
        foe.id: [
            chosen.action.reach or 5
            for name, chosen in _triggered(table, foe, "a foe leaves reach").items()
            if _setting(foe, name) != NEVER
        ]
        for foe in foes
        if positions.is_on_map(table, foe) and economy.can_react(table, foe) and sees(foe, mover)
        if not darkness.hides(table, mover, watcher=foe)
    }
    return {id: max(feet) for id, feet in reaches.items() if feet}


def leave_reach(table: D20Table, mover: D20Creature, foe_ids: Sequence[str]) -> None:
    foes = [table.creatures[id] for id in foe_ids]
    react(
        table,
        [
            Moment(
                when="a foe leaves reach",
                reactor=foe,
                other=mover,
                text=f"{mover.name} is leaving {foe.name}'s reach.",
            )
            for foe in foes
        ],
    )


@contextmanager
def _deeper(*, is_trial: bool = False) -> Iterator[_Chain]:
    outer = _chain.get() or _Chain()
    chain = _Chain(outer.depth + 1, outer.used, outer.is_trial or is_trial)
    token = _chain.set(chain)
    try:
        yield chain
    finally:
        _chain.reset(token)


def _triggered(table: D20Table, creature: D20Creature, when: When) -> dict[str, Named]:
    own = library.triggered(creature, when).items()
    options = {name: slot_choice.at_lowest(creature, chosen) for name, chosen in own}
    is_provoked = when == "a foe leaves reach" and not is_old_school(table)
    if is_provoked and not is_flagged(creature, "no opportunity attacks"):
        options[OPPORTUNITY_ATTACK] = _opportunity_attack(creature)
    return options


@by_identity
def _opportunity_attack(creature: D20Creature) -> Named:
    name, action = choosing.best_melee(creature)
    return Named(name, replace(action, cost=REACTION))


def _options(table: D20Table, moment: Moment, chain: _Chain) -> Iterator[_Option]:
    """Yield what could help, each judged only once those before it have been used or declined."""
    for name in _triggered(table, moment.reactor, moment.when):
        is_fresh = (moment.reactor.id, name) not in chain.used
        option = _as_it_stands(table, moment, name) if is_fresh else None
        if option and _is_wanted(table, option) and _would_help(table, option):
            yield option


def _as_it_stands(table: D20Table, moment: Moment, name: str) -> _Option | None:
    """Find an option on the reactor's sheet, which may have been edited while a question waited."""
    reactor = table.creatures.get(moment.reactor.id)
    chosen = reactor and _triggered(table, reactor, moment.when).get(name)
    return _Option(moment, name, chosen) if chosen else None


def _is_wanted(table: D20Table, option: _Option) -> bool:
    moment, setting = option.moment, _setting(table.current(option.moment.reactor), option.name)
    level = moment.action.level if moment.action else None
    match setting.removesuffix("+").split():
        case ["over", damage]:
            return moment.damage > int(damage)
        case ["level", lowest]:
            return level is not None and level >= int(lowest)
        case ["on", *_]:
            return moment.critical
    return setting != NEVER


def _would_help(table: D20Table, option: _Option) -> bool:
    moment, (_, action) = option.moment, option.chosen
    reactor, other = table.current(moment.reactor), moment.other and table.current(moment.other)
    now = Situation(
        table, reactor, other, moment.action, moment.feet, moment.advantage, against=moment.kinds
    )._replace(disadvantage=moment.disadvantage)
    if moment.when == "taking damage" and moment.is_over != action.harms:
        return False
    is_a_last_act = moment.when in ("dropping", "it dies") and action.cost == FREE
    is_able = is_a_last_act or economy.can_trigger(table, reactor, option.chosen)
    if not (is_able and facts.hold(action.facts, now)):
        return False
    is_settled = moment.changes.countered or moment.changes.hindered_by
    if not uses.is_ready(reactor, option.chosen) or is_settled:
        return False
    if moment.stake is None or not _only_defends(action):
        # Nobody is asked about what would be refused. The rest find that out by being used.
        return _setting(reactor, option.name) != ASK or _tried(table, option) is not None
    if (after := _tried(table, option)) is None:
        return False
    if moment.when == "taking damage" and _is_involuntary(action):
        return True
    before = moment.stake(table, moment.changes)
    return after != before or (moment.is_secret and before.goes_badly)


def _is_involuntary(action: Action) -> bool:
    """A condition that costs nothing is a trait, such as a weakness, and need not help."""
    is_unlimited = action.cost == FREE and action.is_free and not action.once_per_turn
    return is_unlimited and not action.has(Alter)


def _only_defends(action: Action) -> bool:
    kinds = Give | Alter | OnSelf | UseUp
    return not action.harms and all(isinstance(step, kinds) for step in action.every_step)


def _tried(table: D20Table, option: _Option) -> Stake | None:
    """Return what would come of a reaction with the best of dice, or None if it cannot be used."""
    trial, moment = table.copy(DiceSource(lambda sides: sides)), copy(option.moment)
    with _deeper(is_trial=True), suppress(Refused):
        using.react(trial, moment, option.chosen)
        return moment.stake(trial, moment.changes) if moment.stake else Stake(False)
    return None


def _accepted(table: D20Table, offered: Sequence[_Option]) -> Iterator[_Option]:
    asked = [o for o in offered if _setting(table.current(o.moment.reactor), o.name) == ASK]
    if len(asked) == 1 == len(offered) and _is_left_to_the_bot(table, asked[0]):
        yield from _as_the_bot_would(table, asked[0])
        return
    answers = iter(table.choose(*(_question(table, o) for o in asked)) if asked else ())
    if len(offered) == 1 and not asked:
        yield offered[0]
        return
    for option in offered:
        answer = next(answers) if any(option is o for o in asked) else None
        reactor, name = option.moment.reactor, option.name
        # An earlier reaction, or anyone while the question waited, may have changed things.
        current = _as_it_stands(table, option.moment, name)
        if current and answer in ("always", NEVER):
            _keep(table, reactor, name, AUTO if answer == "always" else NEVER)
        if answer in ("no", NEVER):
            continue
        if current and (answer or _is_wanted(table, current)) and _would_help(table, current):
            yield _with_slot(table, current, int(answer) if answer and answer.isdecimal() else None)
        elif answer:
            said = f"does not use {name} after all, as things have changed."
            table.record(Remark(table.ref(reactor), said, ""))


def _is_left_to_the_bot(table: D20Table, option: _Option) -> bool:
    """A player who has set `ask` is asked, whoever plays the turn."""
    is_set = option.name in table.current(option.moment.reactor).sheet.reactions
    return not is_set and judgment.decides(table, option.moment)


def _as_the_bot_would(table: D20Table, option: _Option) -> Iterator[_Option]:
    moment = option.moment
    if judgment.would_spend(table, moment, option.chosen.action):
        levels = slot_choice.levels(table.current(moment.reactor), option.chosen)
        yield _with_slot(table, option, levels[-1] if levels and moment.critical else None)


def _with_slot(table: D20Table, option: _Option, level: int | None) -> _Option:
    reactor = table.current(option.moment.reactor)
    if level in slot_choice.levels(reactor, option.chosen) and level:
        return option._replace(chosen=slot_choice.at_level(reactor, option.chosen, level))
    return option


def _answers(reactor: D20Creature, chosen: Named) -> dict[str, str]:
    """Offer each higher slot that would do more, in place of Always and Never if need be."""
    lowest, *higher = slot_choice.levels(reactor, chosen) or [0]
    if not higher:
        return _ANSWERS
    slots = {str(level): f"Level {level}" for level in higher[: _MOST_ANSWERS - 2]}
    answers = {"yes": f"Level {lowest}", **slots}
    answers |= {key: label for key, label in _ANSWERS.items() if key != "yes"}
    return dict(list(answers.items())[:_MOST_ANSWERS])


def _question(table: D20Table, option: _Option) -> Question:
    """Ask, with No as the default unless Yes would keep the reactor from falling."""
    moment, reactor = option.moment, table.current(option.moment.reactor)
    left, after = reactor.sheet.hp + reactor.sheet.temp_hp, _tried(table, option)
    falls = moment.stake is not None and moment.stake(table, moment.changes).damage >= left
    if moment.is_secret and moment.stake and option.chosen.action.has(Alter):
        # The default must not tell whether the DC is in reach.
        passed = moment.stake(table, replace(moment.changes, succeeds=True))
        after = after and min(after, passed, key=attrgetter("damage"))
    saves_it = moment.when == "dropping" or (falls and after and after.damage < left)
    spends = [
        f"{name}: {uses.left(reactor, name)} left" for name in uses.drawn_on(reactor, option.chosen)
    ]
    what = (
        "make an opportunity attack" if option.name == OPPORTUNITY_ATTACK else f"use {option.name}"
    )
    cost = f" ({', '.join(spends)})" if spends else ""
    return Question(
        asked=table.ref(reactor),
        text=f"{moment.text} Does {reactor.name} {what}?{cost}",
        answers=_answers(reactor, option.chosen),
        default="yes" if saves_it else "no",
    )


def _share_counter(moment: Moment, moments: Sequence[Moment]) -> None:
    """A spell that one has countered needs no more countering."""
    for other in moments if moment.changes.countered else ():
        other.changes = replace(other.changes, countered=True)


def _setting(creature: D20Creature, name: str) -> str:
    if setting := creature.sheet.reactions.get(name):
        with suppress(Refused):  # An imported sheet may hold anything.
            return _read_setting(setting)
    action = library.actions(creature).get(name)
    if action and action.trigger == "failing a check":  # /check cannot stop to ask.
        return AUTO
    return AUTO if action is None or action.is_free or creature.is_monster else ASK


def _read_setting(typed: str) -> str:
    for setting, pattern in _SETTINGS.items():
        if found := re.fullmatch(pattern, fold(typed)):
            return setting.format(*map(int, found.groups()))
    raise Refused(f"I don't understand {quote(typed)}. Give one of: {', '.join(SETTINGS)}.")


def _keep(table: D20Table, creature: D20Creature, name: str, setting: str) -> None:
    sheet = table.current(creature).sheet
    table.set_sheet(creature, replace(sheet, reactions={**sheet.reactions, name: setting}))
    table.record(Remark(table.ref(creature), f"has {name} set to {setting}.", ""))
