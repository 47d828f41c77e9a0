"""A form's items, and which of them are worn."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.gear.stacks import stack
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.compendium import known
from turnkeeper_rules.games.d20.effects.wielding import ARMORS, SHIELD
from turnkeeper_rules.games.d20.gear import catalog, stock
from turnkeeper_rules.games.d20.gear.catalog import WEAPON, Ware
from turnkeeper_rules.games.d20.gear.handling import MOST_ATTUNED

from . import figures
from .trial import Trial

_ASIDE = re.compile(r" ?\(.*| (?:light|medium|heavy)(?= armou?r)", re.I)
_MOST_TRIED = 3
_Way = tuple[Item | None, Item | None]
"""The armor and the shield that are worn."""


def ware_of(name: str, edition: str) -> Ware | None:
    return catalog.identify(name_of(name), edition)


def name_of(printed: str) -> str:
    """Return a name that can be typed in a list, and that the rules know if they can."""
    head, _, rest = " ".join(printed.replace(";", ",").split()).partition(", ")
    rest = re.sub(r" ?\(", " - ", rest).replace(")", "").replace(",", "")
    name = f"{head} {rest}" if rest.startswith("+") else f"{head} ({rest})" if rest else head
    bare = _ASIDE.sub("", name)
    ware = None if catalog.spelled(name) or rest else catalog.spelled(bare)
    return (bare if ware and (ware.is_worn or ware.kind == WEAPON) else name)[: limits.LABEL_LENGTH]


def take(trial: Trial) -> None:
    printed, items, attuned = trial.printed, list[Item](), list[str]()
    rows = [row for row in printed.items if fold(name_of(row.name))]
    if len(rows) > limits.ITEMS_CARRIED:
        printed.unread.append(f"the items after the first {limits.ITEMS_CARRIED}")
    for row in rows[: limits.ITEMS_CARRIED]:
        item = Item(name=clean(name_of(row.name)), count=row.amount)
        ware = ware_of(row.name, trial.edition)
        is_attuned = row.is_attuned or (printed.is_by_hand and bool(ware and ware.attunes))
        if is_attuned and len(attuned) < MOST_ATTUNED:
            attuned.append(item.name)
            if ware and ware.attunes and not ware.is_worn and trial.has_class:
                items.append(replace(item, count=1, equipped=True))
                item = replace(item, count=item.count - 1)
        items = [*stack(items, item)] if item.count else items
    if unknown := [name for name in attuned if not catalog.identify(name, trial.edition)]:
        printed.unread.append(f"the powers of {listing(unknown)}")
    trial.items = items
    if trial.has_class:
        _arm(trial)
    trial.update()


def wear(trial: Trial) -> None:
    """No form says what is worn, so try each way for one that gives the printed AC.

    Only that AC can show training which the SRD's rules do not give.
    """
    loose, given, ac = trial.items, dict(trial.given), trial.printed.numbers.get("ac")
    ways = [*product(_options(trial, ARMORS), _options(trial, (SHIELD,)))]
    if not trial.has_class or len(ways) == 1:
        return

    def put_on(way: _Way) -> list[str]:
        trial.items = [part for item in loose for part in _worn(item, item in way, trial.edition)]
        trial.given = dict(given)
        trial.update()
        return [name for name in _training_for(way, trial.edition) if _train(trial, name)]

    ways.sort(key=lambda way: bool(put_on(way)))
    for way in (*ways, ways[0]):
        trained = put_on(way)
        if ac in (None, sum(figures.in_play(trial, "ac"))):
            break
    if trained:
        trial.printed.doubts.append(
            f"AC {ac} needs {listing(trained)}, which was added. /feature remove takes it away."
        )
    if not any(way):
        best = (_options(trial, kinds)[0] for kinds in (ARMORS, (SHIELD,)))
        carried = listing([item.name for item in best if item])
        without = "The AC" if ac is None else f"AC {ac}"
        trial.printed.doubts.append(f"{without} is without {carried}. /item equip puts that on.")


def _training_for(way: _Way, edition: str) -> list[str]:
    wares = (catalog.identify(item.name, edition) for item in way if item)
    return [f"{ware.kind.title()} Training" for ware in wares if ware]


def _train(trial: Trial, feature: str) -> bool:
    """Add a feature, unless it changes nothing but the list of features."""
    given, before = dict(trial.given), trial.stats
    listed = dict(known.listed(given.get("features"))) | {feature: ""}
    trial.update({"features": known.joined(listed)})
    if {**trial.stats, "features": ""} != {**before, "features": ""}:
        return True
    trial.given = given
    trial.update()
    return False


def _options(trial: Trial, kinds: tuple[str, ...]) -> list[Item | None]:
    found = [(item, ware) for item, ware in trial.kit if ware.kind in kinds]
    found.sort(key=lambda pair: -pair[1].ac - pair[1].bonus)
    return [*(item for item, _ in found[:_MOST_TRIED]), None]


def _worn(item: Item, is_worn: bool, edition: str) -> Iterator[Item]:
    ware = catalog.identify(item.name, edition)
    if is_worn and ware:
        yield replace(item, count=1, kind=ware.kind, equipped=True)
    if left := item.count - is_worn:
        yield replace(item, count=left)


def _arm(trial: Trial) -> None:
    """A printed attack needs its weapon, and something to shoot."""
    for row in trial.printed.attacks:
        ware = ware_of(row.name, trial.edition)
        if not ware or ware.kind != WEAPON:
            continue
        if not stock.source(trial.kit, ware.name):
            trial.items.append(Item(name=clean(name_of(row.name)), equipped=ware.attunes))
        shot = ware.ammunition and catalog.identify(ware.ammunition, ware.edition)
        if shot and not stock.source(trial.kit, shot.name):
            trial.items.append(Item(name=shot.name, count=shot.bundle))
            trial.printed.doubts.append(
                f"{ware.name} had nothing to shoot, so {shot.name} ×{shot.bundle} was added."
            )
