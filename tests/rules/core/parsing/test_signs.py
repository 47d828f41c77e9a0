"""A minus sign, as phones and books write it."""

import pytest

from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import saves
from turnkeeper_rules.core.interface.values import Check
from turnkeeper_rules.refusal import Refused

pytestmark = pytest.mark.parametrize("minus", "-−–—‑")


def test_in_a_save(minus):
    assert saves.read(f"dex {minus}1") == Check(ability="dex", difficulty=-1, is_save=True)


def test_in_a_stat_which_is_then_too_low(minus):
    with pytest.raises(Refused, match="not “-1”"):
        RULESETS["dummies"].stats.parse(f"dex {minus}1")
