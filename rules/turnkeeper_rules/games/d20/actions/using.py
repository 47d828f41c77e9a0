"""Using an action: what comes before and after its steps, and the attacks that it is made of."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD, has_dropped
from turnkeeper_rules.core.interface.values import Attack, AttackResult
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.games.d20 import notes
from turnkeeper_rules.games.d20.combat import areas, economy
from turnkeeper_rules.games.d20.compendium import forms
from turnkeeper_rules.games.d20.effects import apart, bearing, facts, lasting, moments, wards
from turnkeeper_rules.games.d20.effects.conditions import is_flagged, sees
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.moments import Changes, Moment, Stake
from turnkeeper_rules.games.d20.effects.vocabulary import ONE_DEED
from turnkeeper_rules.games.d20.events import LeftToGm, Remark, Used
from turnkeeper_rules.games.d20.gear import stock
from turnkeeper_rules.games.d20.options import ADVANTAGE, ANYWAY, EXTRA, RESULT, is_old_school
from turnkeeper_rules.games.d20.sheet import NOTE, D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import choosing, does, library, shaping, timing, uses
from .library import Named
from .model import (
    ACTION,
    FREE,
    LEGENDARY,
    PASSIVE,
    Action,
    Alter,
    Clause,
    Damage,
    Give,
    Lasting,
    LayZone,
    SavingThrow,
    inner_texts,
)
from .run import Run, Targets, is_for
from .steps.slots import SLOT_STEPS

_MATTERS_ON_A_MISS = re.compile(r"\bmiss(?:es)?\b|whether|regardless|\bhits? or not", re.I)


def use(table: D20Table, user: D20Creature, targets: Targets, attack: Attack) -> AttackResult:
    """Use the action that a person, or their standing orders, chose."""
    chosen = name, action = choosing.chosen(user, attack.weapon)
    require_fitting(chosen, attack)
    if action.heals and not action.area and any(target.side != user.side for target in targets):
        raise Refused(f"{name} heals. To use it on a foe, name it in “with” of /heal.")
    kind = "attack" if action.harms else "heal" if action.heals else "act"
    turns.spend(table, user, 1, kind, is_reaction=action.cost not in (LEGENDARY, FREE))
    return perform(table, user, chosen, targets, attack)


def perform(
    table: D20Table, user: D20Creature, chosen: Named, targets: Targets, attack: Attack
) -> AttackResult:
    """Check, pay for and run an action. Every refusal comes before the first die."""
    targets = [table.current(user)] if chosen.action.on_self and not targets else targets
    require_usable(table, table.current(user), chosen, targets, attack)
    timing.take_time(table, user, chosen)
    parts = parts_of(table, user, chosen, attack)
    if chosen.action.routines and not _is_allowed(table, user, targets[0], parts[0], attack):
        raise Refused(f"{parts[0].name} can be used only {listing(parts[0].action.facts)}.")
    parts = economy.pay_for(table, user, chosen, parts, anyway=bool(ANYWAY.read(attack.extras)))
    for needed in (chosen, *parts):
        uses.require(user, needed, _count(needed.action, attack))
    if chosen.action.routines:
        parts = parts[:1] if is_flagged(user, ONE_DEED) else parts
        return _multiattack(table, user, chosen, parts, targets[0], attack)
    economy.note_made(table, user, chosen)
    result = _carry_out(
        Run(table, user, parts[0], attack, extra_of(attack, parts[0].action)), targets
    )
    if chosen.action.bonus and chosen.action.cost == ACTION:
        # A multiattack that is only a note would otherwise pass for a single attack.
        for name in library.noted(user).keys() & {notes.MULTIATTACK}:
            _tell_note(table, user, name)
    return result


def react(table: D20Table, moment: Moment, chosen: Named) -> None:
    """Use a triggered action. One that is for use against someone is for whoever set it off."""
    user, other = table.current(moment.reactor), moment.other and table.current(moment.other)
    name, action = chosen
    is_own = moment.when in ("hitting", "attacking")
    is_anothers = moment.when in ("a foe hits", "a foe would fell an ally", "a spell is cast")
    is_aimed = (action.harms or is_own or is_anothers) and not action.on_self
    if action.area and moment.when == "it dies":
        is_placed = positions.is_on_map(table, user)
        run = Run(table, user, chosen, moment=moment)
        _carry_out(run, [other] if other and not is_placed else [])
        return
    if is_aimed and (other is None or other.has(DEAD)):
        raise Refused(f"{name} has no target.")
    target = other if is_aimed and other else user
    if is_aimed and not is_own:
        positions.require_within(table, user, target, action.farthest)
    _require_will(table, user, chosen, [target])
    if action.once_per_turn:
        economy.use_once(table, user, economy.this_turn(table, name))
    economy.note_cast(table, user, chosen)
    economy.pay(table, user, action.cost, action.legendary)
    turns.reveal(table, user)
    if action.trigger is None:
        table.record(Remark(table.ref(user), "makes an opportunity attack."))
    _carry_out(Run(table, user, chosen, extra=action.shaping.adds_once, moment=moment), [target])


def require_fitting(chosen: Named, attack: Attack) -> None:
    """Refuse the options that mean nothing for an action that has no attack roll."""
    action, given = chosen.action, {"modifier": attack.modifier, **attack.extras}
    if action.bonus or action.routines:
        return
    unfit = [ADVANTAGE.name, RESULT.name]
    unfit += [] if action.has(SavingThrow) else ["modifier"]
    unfit += [] if action.harms else [EXTRA.name]
    if option := next((name for name in unfit if given.get(name)), None):
        raise Refused(f"{chosen.name} makes no attack roll. Send it without “{option}”.")


def parts_of(table: D20Table, user: D20Creature, chosen: Named, attack: Attack) -> list[Named]:
    """List the attacks that an action comes to, in this campaign's style."""
    if chosen == library.UNARMED_STRIKE and is_old_school(table):
        return [library.OLD_SCHOOL_STRIKE]
    return choosing.parts(user, chosen, attack.distance)


def extra_of(attack: Attack, action: Action) -> tuple[Damage, ...]:
    typed = EXTRA.read(attack.extras)
    return *(() if typed is None else does.read_damage(typed)), *action.shaping.adds_once


def _count(action: Action, attack: Attack) -> int:
    """Return the uses that an action spends. Only a pool spends its `amount`."""
    return (action.heals and attack.amount) or 1


def _faults(
    table: D20Table, user: D20Creature, chosen: Named, targets: Targets, attack: Attack
) -> Iterator[str]:
    name, action = chosen
    own = library.of(user)
    takes_amount = action.heals is not None and action.heals.formula is None
    is_standard = own.standard.get(name) is action
    most = action.missiles[0] if action.missiles else action.most_targets
    most = 1 if is_standard or (not (most or action.area) and own.spell(name)) else most
    others = [target for target in targets if target.id != user.id]
    if action.cost == PASSIVE:
        yield f"{name} is always at work, so it need not be used."
    if action.has(Alter) or any(isinstance(step, Clause) and step.trigger for step in action.steps):
        yield f"The bot offers {name} when {action.trigger}. See /reactions show."
    if (is_standard or action.supply) and is_old_school(table):
        yield f"{name} is a rule of the style 5e."
    if action.on_self and others and not action.area:
        yield f"{name} is for {user.name} alone. Send it with no target."
    if not (targets or action.area or (attack.aim and choosing.takes_square(user, attack))):
        yield f"{name} needs a target."
    if most and len(targets) > most:
        yield f"{name} takes up to {counted(most, 'target')}."
    if is_standard and not (action.on_self or others):
        yield f"{name} is for someone else. Name a target."
    if takes_amount and not attack.amount:
        yield f"Say how much of {name} to use, with /use and its “amount”."
    if not (economy.allows_hand(table, user, action) or ANYWAY.read(attack.extras)):
        yield f"{name} comes after an attack with a light weapon."
    if attack.amount and not (takes_amount or action.has(*SLOT_STEPS)):
        yield f"{name} takes no “amount”."
    if action.cost == LEGENDARY and turns.is_up(table, user) and len(turns.up(table)) == 1:
        yield f"A legendary action is for the end of another's turn, not for {user.name}'s own."


def require_usable(
    table: D20Table, user: D20Creature, chosen: Named, targets: Targets, attack: Attack
) -> None:
    name, action = chosen
    for fault in _faults(table, user, chosen, targets, attack):
        raise Refused(fault)
    for target in () if action.area else targets:
        if not is_for(action, user, target):
            raise Refused(f"{name} is for {action.side} only, and {target.name} is not one.")
        if not _is_allowed(table, user, target, chosen, attack):
            raise Refused(f"{name} can be used only {listing(action.facts)}.")
    _require_will(table, user, chosen, targets)


def _is_allowed(
    table: D20Table, user: D20Creature, target: D20Creature, chosen: Named, attack: Attack
) -> bool:
    """Check an action's `if` and `unless` against a target, as both creatures are now."""
    action = chosen.action
    now = Situation(table, table.current(user), table.current(target), action, attack.distance)
    return bool(action.area) or facts.hold(action.facts, now)


def _require_will(table: D20Table, user: D20Creature, chosen: Named, targets: Targets) -> None:
    for target in () if chosen.action.area else targets:
        apart.require_open(table, user, target)
    is_spoken = chosen.action.level is not None and not chosen.action.shaping.is_unnoticed
    if is_spoken and user.has("silenced"):
        raise Refused(f"{user.name} is silenced, and cannot cast {chosen.name}.")
    if reason := wards.why_barred(user, chosen.action):
        raise Refused(reason)
    forms.require_allowed(chosen, targets, user.sheet.edition)
    for target in targets if chosen.action.harms and user.conditions else ():
        if condition := bearing.flagging(Situation(table, user, target), "no harming"):
            raise Refused(f"{user.name} is {condition}, and cannot harm {target.name}.")


def _multiattack(
    table: D20Table,
    user: D20Creature,
    chosen: Named,
    parts: Sequence[Named],
    target: D20Creature,
    attack: Attack,
) -> AttackResult:
    """Make the attacks on one target, until they drop it. The rest are kept for another."""
    table.record(Used(table.ref(user), chosen.name))
    any_hit, dealt = False, 0
    for made, part in enumerate(parts):
        if turns.is_out(table, table.current(user)):
            break
        if made and (
            has_dropped(table, target)
            or _is_out_of_reach(table, user, target, part, attack)
            or table.current(target).has(apart.SWALLOWED)
        ):
            if table.controller is not Controller.ORDERS:
                unmade = listing([rest.name for rest in parts[made:]])
                said = f"has {unmade} left for another target."
                table.record(Remark(table.ref(user), said, "stops."))
            break
        if stock.why_short(table.current(user), part.action.supply):
            break
        if not _is_allowed(table, user, target, part, attack):
            said = f"holds back {part.name}, which works {listing(part.action.facts)}."
            table.record(Remark(table.ref(user), said))
            continue
        if chosen.action.cost == part.action.cost:
            economy.note_made(table, user, part)
        if areas.spares_allies(table, user, target, part.action):
            run = Run(table, user, part, attack, () if any_hit else extra_of(attack, part.action))
            result = _carry_out(run, [table.current(target)], is_part=True)
            any_hit, dealt = any_hit or result.hit, dealt + result.harm["HP"]
        else:
            table.record(Remark(table.ref(user), f"holds back {part.name}, to spare an ally."))
    _tell_note(table, user, chosen.name)
    uses.spend(table, user, chosen)
    return AttackResult(any_hit, {"HP": dealt})


def _carry_out(run: Run, targets: Targets, *, is_part: bool = False) -> AttackResult:
    table, user, (name, action) = run.table, run.user, run.chosen
    since = len(table.events)
    if action.shaping.by:
        shaping.begin(table, user, run.chosen)
    if action.area:
        aimed = Attack() if is_part or run.moment else run.attack
        targets, run.zone = areas.announce(table, table.current(user), targets, run.chosen, aimed)
        targets = [target for target in targets if is_for(action, user, target)]
    elif (run.moment and action.trigger) or not (action.heals or action.bonus) or action.missiles:
        table.record(Used(table.ref(user), name))
        targets = areas.without_user(table, user, targets, action)
    if action.harms and not action.bonus:
        lasting.end_flagged(table, user, "ends on attacking")
    if action.level is not None:
        lasting.end_flagged(table, user, "ends on casting")
    if not (met := _opposed(table, user, run.chosen, targets)).countered:
        if action.concentration:
            lasting.concentrate(table, user, name, action.rounds)
        for some in _shared_out(table, action, targets):
            if (reached := wards.reached(table, user, run.chosen, some)) or action.area or not some:
                run.play(action.steps, reached)
            run.start_again()
        if action.concentration and _leaves_something(action) and _may_lapse(table, user, action):
            lasting.tie_concentration(table, user)
        timing.show_duration(run, targets)
        _tell_note(table, user, name, is_miss=bool(action.bonus) and not run.hit)
    if user.id in table.creatures:
        if not (met.spares_slot and "Slots" in " ".join(uses.drawn_on(user, run.chosen))):
            uses.spend(table, user, run.chosen, _count(action, run.attack))
        shaping.finish(table, user, run.chosen, since)
    if run.dealt and apart.holder_of(user):
        economy.add_to_tally(table, user, apart.FROM_INSIDE, run.dealt)
    return AttackResult(run.hit or not action.harms, {"HP": run.dealt})


def _leaves_something(action: Action) -> bool:
    inner = (does.read_inner(text) for step in action.every_step for text in inner_texts(step))
    return action.has(Give, Lasting, LayZone) or any(map(_leaves_something, inner))


def _may_lapse(table: D20Table, caster: D20Creature, action: Action) -> bool:
    """An area that holds nobody in sight is kept up, or its end would show that it was empty."""
    if action.area is None:
        return True
    in_sight = (c for c in table.creatures.values() if not c.hidden or c.id == caster.id)
    causes = (condition.cause for creature in in_sight for condition in creature.conditions)
    return any(cause and cause.held and cause.giver == caster.id for cause in causes)


def _shared_out(table: D20Table, action: Action, targets: Targets) -> Iterator[Targets]:
    """Yield all the targets or, for darts and rays, one for each in turn."""
    if action.missiles is None:
        yield targets
        return
    for target in islice(cycle(targets), action.missiles[0]):
        if not has_dropped(table, target):
            yield [target]


def _opposed(table: D20Table, caster: D20Creature, spell: Named, targets: Targets) -> Changes:
    name, action = spell
    if action.level is None:
        return Changes()

    def stake(table: D20Table, changes: Changes) -> Stake:
        return Stake(not changes.countered)

    foes = [foe for foe in table.fighters if foe.side != caster.side]
    watching = [
        foe
        for foe in foes
        if moments.may_react(foe, "a spell is cast") and sees(foe, caster)
        if not action.shaping.is_unnoticed
    ]
    aimed_at = [
        t for t in targets if t.side != caster.side and moments.may_react(t, "targeted by a spell")
    ]
    casts = f"{caster.name} casts {name}"
    seen = [
        Moment(
            when="a spell is cast",
            reactor=foe,
            other=caster,
            action=action,
            text=f"{casts}.",
            stake=stake,
        )
        for foe in watching
    ]
    moments.happen(table, *seen)
    if not any(moment.changes.countered for moment in seen):
        seen = [
            Moment(
                when="targeted by a spell",
                reactor=t,
                other=caster,
                action=action,
                text=f"{casts} on {t.name}.",
            )
            for t in aimed_at
        ]
        moments.happen(table, *seen)
    if is_countered := any(moment.changes.countered for moment in seen):
        table.record(Remark(table.ref(caster), f"'s {name} is countered."))
    is_lost = is_countered or (bool(seen) and turns.is_out(table, table.current(caster)))
    return Changes(countered=is_lost, spares_slot=any(m.changes.spares_slot for m in seen))


def _is_out_of_reach(
    table: D20Table, user: D20Creature, target: D20Creature, part: Named, attack: Attack
) -> bool:
    """Check whether an earlier attack has pushed the target away."""
    feet = positions.distance(table, user, target)
    is_moved = feet is not None and attack.distance is not None and feet > attack.distance
    return is_moved and not positions.is_within(table, user, target, part.action.farthest)


def _tell_note(table: D20Table, user: D20Creature, name: str, *, is_miss: bool = False) -> None:
    """Remind the GM, once, of the part of an action that is not automated."""
    source = library.of(user).sources.get(library.base_name(name))
    text = source.entry.note if source else str(user.sheet.stats.get(f"{NOTE} {name}", ""))
    if not text or (is_miss and not _MATTERS_ON_A_MISS.search(text)):
        return
    if source and not source.entry.by_hand:
        table.record_once(Remark(table.ref(user), f"'s {source.entry.name}: {text}"))
    else:
        table.record_once(LeftToGm(table.ref(user), name, text, tuple(notes.rolls_in(text))))
