"""Every game that the bot can run: the `RULESET` of each package in `games`."""

import pkgutil
from importlib import import_module

from turnkeeper_rules.core.interface.ruleset import AnyRuleset

from . import games


def _discover() -> dict[str, AnyRuleset]:
    packages = pkgutil.iter_modules(games.__path__, f"{games.__name__}.")
    found: list[AnyRuleset] = [import_module(f"{each.name}.ruleset").RULESET for each in packages]
    return {rules.key: rules for rules in sorted(found, key=lambda rules: rules.position)}


RULESETS = _discover()
