"""Putting a printed sheet on a character, new or old, and telling what came of it."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from types import MappingProxyType

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.forms import FormField, FormReader
from turnkeeper_rules.core.map import growth
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.compendium import known
from turnkeeper_rules.games.d20.gear.catalog import CHARGES
from turnkeeper_rules.games.d20.options import edition_of, is_old_school, year
from turnkeeper_rules.games.d20.sheet import (
    ACTION,
    COUNTER,
    EDITION,
    NOTE,
    D20Creature,
    D20Table,
    Sheet,
)
from turnkeeper_rules.games.d20.stats import CLASS
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused

from . import attacks, belongings, beyond, features, figures, lineage, links, official, spells
from .fields import Fields
from .printed import Printed
from .trial import Trial

_NAMED = f"{ACTION} ", f"{COUNTER} ", f"{NOTE} "
_LISTS = "features", "spells"
_MOST_SHOWN = 30


class D20Forms(FormReader[Printed]):
    wanted = links.WANTED
    blank = MappingProxyType({"hp": 1, "ac": 10})

    def read(self, fields: Sequence[FormField]) -> Printed:
        found = Fields(fields)
        layout = next((kind for kind in (beyond, official) if kind.is_layout_of(found)), None)
        if layout is None:
            raise Refused(
                f"The bot does not read that form, nor the official one of 2024. {self.wanted}"
            )
        printed: Printed = layout.read(found)
        if not fold(printed.name):
            raise Refused("That sheet has no character's name. Fill it in, and send it again.")
        printed.name = clean(printed.name[: limits.NAME_LENGTH])
        return printed

    def refuse_stand_in(self, data: bytes) -> None:
        links.refuse_file(data)

    def apply(
        self, table: D20Table, creature: D20Creature, form: Printed, *, is_new: bool
    ) -> list[str]:
        if is_old_school(table):
            raise Refused("That is a sheet of fifth edition, and this campaign's style is osr.")
        if creature.sheet.true_form:
            raise Refused(f"{creature.name} is in another shape. Send the file once it is back.")
        trial = _tried(Trial(table.copy(table.dice), deepcopy(form), creature), creature.sheet)
        from_form = tuple(_given_by(trial))
        if not is_new:
            _keep_additions(trial, creature)
        _put(table, creature, trial, from_form, is_new=is_new)
        return [*_account(trial, table.current(creature), is_new=is_new)]


def _tried(trial: Trial, old: Sheet) -> Trial:
    printed = trial.printed
    lists = {"proficient": printed.proficient, "expertise": printed.expertise}
    trial.given |= {EDITION: edition} if (edition := edition_of(trial.table)) else {}
    trial.given |= lineage.read(printed, edition)
    trial.given |= {stat: ", ".join(skills) for stat, skills in lists.items() if skills}
    trial.given |= {s: printed.numbers[s] for s in (*ABILITIES, "xp") if s in printed.numbers}
    missing = [stat for stat in (*ABILITIES, "max_hp", "ac") if stat not in printed.numbers]
    if not trial.has_class and {"max_hp", "ac"} & {*missing}:
        raise Refused(f"That sheet needs {listing(missing)}. Fill it in, and send it again.")
    belongings.take(trial)
    features.settle(trial)
    belongings.wear(trial)
    figures.settle(trial)
    attacks.settle(trial)
    listed = known.listed(old.stats.get("spells"))
    spells.settle(trial, {name for name, terms in listed if known.UNPREPARED in terms})
    if missing:
        now = {**trial.stats, "max_hp": trial.creature.sheet.max_hp}
        taken = listing([f"{stat} {now.get(stat, 10)}" for stat in missing])
        printed.doubts.append(f"With no number to read, the bot took {taken}.")
    return trial


def _given_by(trial: Trial) -> Iterator[str]:
    yield from (stat for stat in trial.given if stat.startswith(_NAMED))
    yield from (f"entry {name}" for name in trial.homebrew)
    yield from dict.fromkeys(map(_key, trial.items))


def _key(item: Item) -> str:
    return f"item {fold(CHARGES.sub('', item.name))}"[:100]


def _keep_additions(trial: Trial, old: D20Creature) -> None:
    """Keep what was gained or written at the table, unless the form has its own of that name."""
    sheet, before = old.sheet, editing.given_on(old.sheet)
    taken = {*map(fold, (*sheet.from_form, *_given_by(trial)))}
    trial.given |= {
        s: v for s, v in before.items() if s.startswith(_NAMED) and fold(s) not in taken
    }
    for stat in _LISTS:
        own = {
            name: terms
            for name, terms in known.listed(before.get(stat))
            if known.HOMEBREW in terms and fold(f"entry {name}") not in taken
        }
        if own:
            trial.given[stat] = known.joined(dict(known.listed(trial.given.get(stat))) | own)
    lists = (stats.get(stat) for stat in _LISTS for stats in (trial.given, trial.stats))
    listed = {name for text in lists for name, _ in known.listed(text)}
    written = ((n, text) for n, text in sheet.homebrew if features.BY_NAME_ONLY not in text)
    trial.homebrew |= {name: text for name, text in written if name in listed}
    if (earned := int(before.get("xp", 0))) > int(trial.given.get("xp", 0)):
        trial.given["xp"] = earned
        trial.printed.doubts.append(f"The {earned:,} XP that it had are kept.")
    spent = {_key(item): item.name for item in old.items if CHARGES.search(item.name)}
    trial.items = [replace(item, name=spent.get(_key(item), item.name)) for item in trial.items]
    worn = {item.kind for item in trial.items if item.equipped}
    trial.items += [
        replace(item, equipped=item.equipped and (item.kind == "gear" or item.kind not in worn))
        for item in old.items
        if item.stored or fold(_key(item)) not in taken
    ]
    trial.update()


def _put(
    table: D20Table,
    creature: D20Creature,
    trial: Trial,
    from_form: tuple[str, ...],
    *,
    is_new: bool,
) -> None:
    old, new, numbers = creature.sheet, trial.creature.sheet, trial.printed.numbers
    most = max(1, new.max_hp + old.max_hp_change)
    hp, temporary = old.hp and max(1, most - (old.max_hp - old.hp)), old.temp_hp
    if is_new:
        hp, temporary = numbers.get("hp", most), numbers.get("temp_hp", 0)
        if not 0 < hp <= most:
            trial.printed.doubts.append(f"{hp} current HP was read as all {most}.")
            hp = most
    sheet = replace(old, stats=new.stats, given=new.given, homebrew=new.homebrew)
    sheet = replace(sheet, hp=hp, max_hp=most, temp_hp=temporary, from_form=from_form)
    if len(trial.items) > limits.ITEMS_CARRIED:
        raise Refused(f"That makes over {limits.ITEMS_CARRIED} items. Leave some out.")
    table.put(replace(creature, sheet=sheet, items=tuple(trial.items)))
    editing.set_stats(table, table.current(creature), {})
    growth.follow_sheet(table, creature)


def _account(trial: Trial, creature: D20Creature, *, is_new: bool) -> Iterator[str]:
    printed, sheet = trial.printed, creature.sheet
    parts = (sheet.stats.get(stat) for stat in ("species", CLASS, "subclass"))
    who = ", ".join(str(part) for part in parts if part not in (None, lineage.UNKNOWN))
    scores = " ".join(f"{ability} {sheet.stats.get(ability, 10)}" for ability in ABILITIES)
    yield (
        f"From {printed.layout}: {who}. "
        f"HP {sheet.hp}/{sheet.max_hp}, AC {sum(figures.in_play(trial, 'ac'))}, {scores}."
    )
    if not is_new:
        yield "Wounds, uses, orders and what was gained at the table are kept."
    if printed.edition != year(trial.edition):
        yield (
            f"This is a sheet of the {printed.edition} edition. It keeps its printed numbers, "
            f"and uses the spells and features of {year(trial.edition)}."
        )
    yield from (f"⚠️ {doubt}" for doubt in _first(printed.doubts))
    if trial.differences:
        yield f"⚠️ Kept as printed, though the rules differ: {', '.join(trial.differences)}."
    for kind in _LISTS:
        listed = known.listed(sheet.stats.get(kind))
        if names := [name for name, terms in listed if known.HOMEBREW not in terms]:
            yield f"{kind.capitalize()}: {listing(names, most=_MOST_SHOWN)}."
    if any(row.level for row in printed.spells):
        are_ticked = not all(row.is_prepared for row in printed.spells)
        which = "Only the ticked spells are" if are_ticked else "The file does not say what is"
        yield f"{which} prepared. /spell prepare chooses."
    if kept := [n for n, text in trial.homebrew.items() if features.BY_NAME_ONLY in text]:
        yield f"Kept by name, for /homebrew save to fill in: {listing(kept, most=_MOST_SHOWN)}."
    if trial.items:
        worn = [item.name for item in trial.items if item.equipped]
        yield f"Items: {len(trial.items)}{f', with {listing(worn)} in use' if worn else ''}."
    if printed.unread:
        yield f"Not read: {'; '.join(_first(printed.unread))}."


def _first(texts: Sequence[str]) -> list[str]:
    texts = [*dict.fromkeys(texts)]
    more = len(texts) - _MOST_SHOWN
    return [*texts[:_MOST_SHOWN], *[f"And {more} more."] * (more > 0)]
