"""How often the systemd unit starts a bot that fails as soon as it has logged in."""

from configparser import ConfigParser
from pathlib import Path

import pytest

DAY = 24 * 60 * 60


@pytest.fixture
def service():
    unit = ConfigParser(interpolation=None)
    unit.read(Path(__file__).parents[2] / "deploy" / "turnkeeper.service")
    return unit["Service"]


def starts_in_a_day(service):
    """Follow systemd.service(5): the delay grows by one factor at each step, up to its maximum."""
    first, steps = service.getint("RestartSec"), service.getint("RestartSteps", 0)
    factor = (service.getint("RestartMaxDelaySec") / first) ** (1 / steps) if steps else 1
    starts = elapsed = 0
    while elapsed < DAY:
        elapsed += first * factor ** min(starts, steps)
        starts += 1
    return starts


def test_it_backs_off(service):
    assert starts_in_a_day(service) < 150


def test_a_systemd_older_than_254_leaves_a_quarter_of_the_logins(service):
    service.pop("RestartSteps", None)
    assert starts_in_a_day(service) <= 750
