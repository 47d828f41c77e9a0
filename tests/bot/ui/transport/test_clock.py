"""Discord's time, on a host whose clock is wrong."""

from types import SimpleNamespace

import pytest

from turnkeeper.ui.transport import clock as module
from turnkeeper.ui.transport.clock import Clock

START = 1_800_000_000


@pytest.fixture
def host(monkeypatch):
    """The seconds that have truly passed, and the error of the host's clock."""
    host = SimpleNamespace(passed=0, error=0)
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: host.passed))
    monkeypatch.setattr(module, "_host_time", lambda: START + host.passed + host.error)
    return host


@pytest.mark.parametrize("error", [3, -3, 7200, -7200])
def test_a_wrong_clock_neither_ages_an_interaction_nor_hides_a_late_one(host, error):
    clock, host.error = Clock(), error
    assert clock.note_arrival(START) == 0
    host.passed = 10
    assert clock.now() == START + 10
    assert clock.note_arrival(START + 7.5) == pytest.approx(2.5, abs=0.01)
    assert clock.note_arrival(START + 10) == 0


def test_a_clock_that_runs_fast_does_not_add_up(host):
    clock = Clock()
    for minute in range(1000):
        host.passed = minute * 60.02
        assert clock.note_arrival(START + minute * 60) == 0


def test_a_jump_back_is_ignored_and_one_forward_lasts_until_discord_is_heard_from(host):
    clock = Clock()
    clock.note_arrival(START)
    host.passed, host.error = 5, -3600
    assert clock.now() == START + 5
    host.error = 3600
    assert clock.now() == START + 3605
    assert (clock.note_arrival(START + 5), clock.now()) == (0, START + 5)
