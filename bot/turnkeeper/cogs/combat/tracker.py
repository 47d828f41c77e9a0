"""The buttons under the tracker."""

from collections.abc import Callable
from dataclasses import replace

from discord import Interaction

from turnkeeper.play.by_post import autoplay, begin_and_end, deadlines, stalls
from turnkeeper.play.campaign import campaign_options, first_fight
from turnkeeper.play.combat import actions, buttons, conditions, encounters, nerve
from turnkeeper.play.combat.acting import ActionOptions
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import Outcome
from turnkeeper.play.history import log
from turnkeeper.play.moves import catalog
from turnkeeper.play.moves.move import Move, Verdict
from turnkeeper.play.proposals import fights
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Field, Form, Menu, Reply, Response
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.views import questions, reports, tracker
from turnkeeper.ui.views.controls import moves, welcome
from turnkeeper.ui.views.controls import nerve as nerve_controls
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.options import MONSTERS
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

Guard = Callable[[PlayContext, str], None]


def _button(action: str, guard: Guard, use_case: Callable[[PlayContext], Outcome | None]) -> None:
    """Declare a button that plays a use case, if the fight or turn in its id is still going on."""

    def guarded(context: PlayContext, argument: str) -> Outcome | None:
        guard(context, argument)
        return use_case(context)

    @control(action)
    async def pressed(interaction: Interaction, argument: str) -> Reply:
        return await play(interaction, guarded, argument)


_button("begin", buttons.require_fight, fights.begin)
_button("end", buttons.require_fight, fights.end)
_button("end_turn", buttons.require_turn, actions.end_turn)
_button("pass", buttons.require_overdue, autoplay.pass_for_players)
_button("extend", buttons.require_overdue, deadlines.extend)
_button("take_over", buttons.require_overdue, deadlines.take_over)
_button("play_for_me", buttons.require_turn, autoplay.play_for_gm)
_button("retreat", buttons.require_fight, begin_and_end.press_retreat)
_button("unstall", buttons.require_fight, stalls.carry_on)


@control("monsters")
async def monsters_chosen(interaction: Interaction, encounter: str, value: str) -> Reply:
    async def use_case(context: PlayContext) -> None:
        if encounter:
            buttons.require_fight(context, encounter)
            await campaign_options.set_for_fight(context, MONSTERS.name, value)
        else:
            await campaign_options.set_for_campaign(context, MONSTERS.name, value)

    return await play(interaction, use_case)


@control("join")
async def join_pressed(interaction: Interaction, encounter: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        buttons.require_fight(context, encounter)
        encounters.join(context)

    async with reading(interaction) as context:
        buttons.require_fight(context, encounter)
    if first_fight.needs_character(context):
        return welcome.choose_character(context)
    if free := first_fight.to_choose_from(context):
        return welcome.choose_joiner(context, free)
    return await play(interaction, use_case)


@control("attack")
async def attack_pressed(interaction: Interaction, token: str, ends: str) -> Response:
    """Attack at once if there is nothing to choose. A second press always opens the form."""
    async with reading(interaction) as context:
        buttons.require_turn(context, token)
        group, spent = buttons.actors(context), buttons.spent(context)
        foes = turns.foes_standing(context.table, group[0])
    if not foes:
        raise Refused("No foe is standing. Name any other target with /attack.")
    table = context.table
    if len(group) > 1:
        verdicts = ((c, catalog.attack(table, c).verdict(table, c)) for c in group)
        group = [c for c, verdict in verdicts if verdict is not Verdict.GOES_OVER] or group
    if table.map:
        group, foes = _within_reach(table, group, foes)
    attack = replace(catalog.attack(table, group[0]), targets=foes)
    # Nobody should fill in a form only to be refused.
    if len(group) == 1 and (refusal := attack.refusal(table, group[0], foes[0])):
        raise refusal
    if spent or len(group) > 1 or len(foes) > 1 or attack.prompt:
        return _attack_form(context, group, attack, (token, ends, spent, group[0].id))
    options = ActionOptions(done=ends == "1")
    return await play(
        interaction, buttons.press_attack, token, 0, group[0].id, foes[0].id, Attack(), options
    )


@control("attack_form")
async def attack_form_submitted(
    interaction: Interaction, token: str, ends: str, spent: str, attacker: str
) -> Reply:
    form = filled_in(interaction)
    attack = Attack(distance=catalog.feet(form.get("distance", "")))
    options = ActionOptions(say=form.get("say"), done=ends == "1")
    who = form.get("as", attacker), form["target"]
    return await play(interaction, buttons.press_attack, token, int(spent), *who, attack, options)


@control("answer")
async def answer_question(
    interaction: Interaction, token: str, creature: str, given: str, number: str = "0"
) -> Reply:
    def use_case(context: PlayContext) -> None:
        if token or (context.encounter and context.encounter.pause):
            buttons.require_turn(context, token)
        actions.answer_question(context, creature, given, int(number))

    return await play(interaction, use_case)


@control("questions")
async def own_questions(interaction: Interaction) -> Response:
    return await show(interaction, questions.of_caller)


@control("flees")
async def flees(interaction: Interaction, creature: str) -> Reply:
    return await play(interaction, conditions.flee_or_surrender, creature, flees=True)


@control("surrenders")
async def surrenders(interaction: Interaction, creature: str) -> Reply:
    return await play(interaction, conditions.flee_or_surrender, creature, flees=False)


@control("all_flee")
async def all_flee(interaction: Interaction, token: str, one: str) -> Reply:
    return await play(interaction, nerve.all_flee_or_surrender, token, one, flees=True)


@control("all_surrender")
async def all_surrender(interaction: Interaction, token: str, one: str) -> Reply:
    return await play(interaction, nerve.all_flee_or_surrender, token, one, flees=False)


@control("other_course")
async def other_course_pressed(interaction: Interaction, creature: str) -> Response:
    return await show(interaction, nerve_controls.other_course, creature)


@control("other_course_form")
async def other_course_submitted(interaction: Interaction, creature: str) -> Reply:
    form = filled_in(interaction)
    fights_on = form["course"] == nerve_controls.FIGHTS_ON
    what = form.get("say", "")
    return await play(interaction, nerve.take_another_course, creature, what, fights_on=fights_on)


@control("details")
async def details(interaction: Interaction, first: str, last: str) -> Response:
    async def view(context: PlayContext) -> Reply:
        return reports.details(context, await log.steps_between(context, int(first), int(last)))

    return await show(interaction, view)


@control("who_is_up")
async def who_is_up(interaction: Interaction) -> Response:
    return await details(interaction, "0", "0")


@control("order")
async def whole_order(interaction: Interaction, encounter: str, page: str, paging: str) -> Response:
    def view(context: PlayContext) -> Reply:
        buttons.require_fight(context, encounter)
        return tracker.whole_order(context, int(page), replaces=paging == "1")

    return await show(interaction, view)


def _within_reach(
    table: AnyTable, group: list[AnyCreature], foes: list[AnyCreature]
) -> tuple[list[AnyCreature], list[AnyCreature]]:
    """Keep those who can attack and those whom they can, unless that is nobody."""

    def targets_of(actor: AnyCreature) -> list[AnyCreature]:
        near = [*catalog.within_reach(table, actor, turns.foes_standing(table, actor))]
        return [*catalog.attack(table, actor, foes=near).open_targets(table, actor)]

    open_to = {actor.id: targets_of(actor) for actor in group}
    able = [each for each in group if open_to[each.id]]
    reached = [foe for foe in foes if any(foe in targets for targets in open_to.values())]
    return (able, reached) if reached else (group[:1], foes)


def _attack_form(
    context: PlayContext, actors: list[AnyCreature], attack: Move, arguments: tuple[object, ...]
) -> Form:
    fields: list[Field | Menu] = [moves.target_menu(attack, attack.targets or ())]
    if len(actors) > 1:
        fields.insert(0, Menu("Attacker", "as", {each.id: each.name for each in actors}))
    if any(catalog.needing_distance(context.table, each, attack.targets or ()) for each in actors):
        feet = attack.prompt.default if attack.prompt and len(actors) == 1 else ""
        label = "Distance in feet, for a shot"
        fields.append(Field("distance", label, feet, longest=8, required=False))
    title = "Attack" if len(actors) > 1 else f"{actors[0].name} attacks"
    return Form(title, "attack_form", [*fields, moves.NARRATION], arguments)
