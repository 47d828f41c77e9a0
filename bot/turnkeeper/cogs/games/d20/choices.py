"""The panel of a character's choices, the form that swaps one, and the starting gear."""

from discord import ButtonStyle, Interaction

from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.flow import play, show
from turnkeeper.ui.reply import BLUE, Button, Card, Field, Form, Menu, Reply, Response
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.transport.payload import CHOICES
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20.characters import answering, building
from turnkeeper_rules.games.d20.characters.events import answers
from turnkeeper_rules.games.d20.compendium import entries
from turnkeeper_rules.games.d20.gear import starting
from turnkeeper_rules.games.d20.ruleset import D20
from turnkeeper_rules.games.d20.sheet import D20Creature, edition_on
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.markup import lines, md
from turnkeeper_rules.refusal import Refused


def owned(context: PlayContext, creature_id: str) -> D20Creature:
    context.require_rules(D20)
    return lookup.actor_by_id(context, creature_id)


def label(name: str, given: Stats) -> str:
    if (spell := entries.every("spell", edition_on(given)).get(name)) and spell.level:
        return f"{name}, level {spell.level}"
    return ABILITIES.get(name, name[0].upper() + name[1:])


def panel(context: PlayContext, creature: D20Creature) -> Reply:
    given = answering.given_of(context.table, creature)
    every = building.derive(given).choices
    body = lines(
        md("**{}**: {}", picked.name, answers(answering.held(given, picked)) or "open")
        for picked in every
    )
    row = [Button(p.name, "d20_swap", (creature.id, answering.key_of(p.name))) for p in every]
    if starting.offered(creature):
        row.insert(0, Button("Take starting gear", "d20_gear", (creature.id,), ButtonStyle.success))
    footer = "Press one to change it. The table is told."
    card = Card(f"{creature.name}'s choices", body, colour=BLUE, footer=footer)
    return Reply(cards=[card], rows=[row], private=True)


@control("d20_choices")
async def choices_pressed(interaction: Interaction, creature_id: str) -> Response:
    return await show(interaction, lambda context: panel(context, owned(context, creature_id)))


@control("d20_swap")
async def swap_pressed(interaction: Interaction, creature_id: str, key: str) -> Response:
    return await show(interaction, _swap_form, creature_id, key)


@control("d20_swap_form")
async def swap_submitted(interaction: Interaction, creature_id: str, key: str) -> Reply:
    form = filled_in(interaction)
    old = [place.partition(" ")[2] for place in _split(form.get("old", ""))]
    new = [*_split(form.get("new", "")), *_split(form.get("typed", ""))]

    def use_case(context: PlayContext) -> None:
        answering.swap(context.table, owned(context, creature_id), key, old, new)

    return await play(interaction, use_case)


@control("d20_gear")
async def gear_pressed(interaction: Interaction, creature_id: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        starting.take(context.table, owned(context, creature_id))

    return await play(interaction, use_case)


def _swap_form(context: PlayContext, creature_id: str, key: str) -> Form:
    given = answering.given_of(context.table, owned(context, creature_id))
    picked = answering.find(given, key)
    held, others = answering.held(given, picked), answering.others(given, picked)
    if not others:
        raise Refused(f"{picked.name} has no other option.")
    # A score is there once for each point, and a menu's values must differ.
    places = {
        f"{place} {name}": answers([name]) if name in ABILITIES else label(name, given)
        for place, name in enumerate(held)
    }
    is_long, is_full = len(others) > CHOICES, len(picked.names) >= picked.room
    offered = {name: label(name, given) for name in others}
    fields: list[Field | Menu] = [Menu("Take", "new", offered, several=True, required=not is_long)]
    if places:
        fields.insert(0, Menu("Give up", "old", places, several=True, required=is_full))
    if is_long:
        hint = f"The menu has {CHOICES} of {len(others)}. Put commas between several."
        fields.append(Field("typed", "Or take by name", longest=500, required=False, hint=hint))
    return Form(picked.name, "d20_swap_form", fields, (creature_id, key))


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]
