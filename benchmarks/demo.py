"""Play `turnkeeper demo` quickly in a real browser, and count what freezes or is lost.

    python -m benchmarks.demo [--actions N] [--ruleset KEY]

It needs chromium on PATH. The exit status is 1 if any action or any of the checks fails.
"""

import argparse
import itertools
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import TimeoutError as PageTimeout
from playwright.sync_api import expect

from benchmarks.demo_page import Frozen, Lost, Tab, open_demo
from turnkeeper_rules.catalog import RULESETS

FAILURES = (Frozen, Lost, PageTimeout, AssertionError)


def quick_actions(tab: Tab, hero: str) -> Iterator[tuple[str, Callable[[], None]]]:
    """Yield actions without end. Each attack is undone, so that the fight goes on."""
    yield "switch", partial(tab.view_as, "GM")
    for number in itertools.count():
        yield "command", partial(tab.slash, "encounter turn", name=hero)
        yield "switch", partial(tab.view_as, f"{hero}'s player")
        yield "button", partial(tab.press, "Attack")
        yield "form", partial(attack, tab, f"Blow {number}.")
        yield "switch", partial(tab.view_as, "GM")
        yield "button", partial(tab.press, "Details")
        yield "command", partial(tab.slash, "undo")
        yield "command", partial(roll, tab, number)
        yield "button", partial(tab.press, "End turn")


def attack(tab: Tab, narration: str) -> None:
    if not (fields := tab.form()):
        raise Lost("no form is open")
    tab.submit(target=fields["target"][0], say=narration)
    require_once(tab, narration)


def roll(tab: Tab, number: int) -> None:
    tab.slash("roll", dice=f"1d6+{1000 + number}")
    require_once(tab, f"+ {1000 + number}")


def require_once(tab: Tab, words: str) -> None:
    if (count := sum(words in each for each in tab.messages())) != 1:
        raise Lost(f"“{words}” is in {count} messages")


def an_answer_scrolls_into_view(tab: Tab, hero: str) -> None:
    for _ in range(3):
        tab.slash("encounter turn", name=hero)
        expect(tab.page.locator(".component-button").last).to_be_in_viewport()


def a_countdown_moves(tab: Tab, hero: str) -> None:
    tab.slash("campaign set", option="deadline", value="1 min")
    tab.slash("encounter turn", name=hero)
    countdown = tab.page.locator(".channel-message .discord-timestamp").last
    try:
        expect(countdown).to_have_text(re.compile(r"in [1-4]\d seconds"), timeout=20_000)
    finally:
        tab.slash("campaign set", option="deadline", value="10 min")


def waiting_brings_a_reminder_and_then_the_deadline(tab: Tab, hero: str) -> None:
    tab.slash("encounter turn", name=hero)
    tab.say("wait")
    assert f"@{hero}'s player, a reminder" in tab.newest(), tab.newest()
    tab.say("wait")
    assert "Take over" in tab.newest(), tab.newest()
    tab.press("Pass")


def a_typed_command_and_a_form_outlast_new_messages(tab: Tab, hero: str) -> None:
    tab.slash("encounter turn", name=hero)
    typing, filling = tab.another(), tab.another()
    typing.type_command("roll", dice="1d6+777")
    typed = typing.page.locator(".command-option-input")
    typed.focus()
    filling.view_as(f"{hero}'s player")
    filling.press("Attack")
    filling.fill(target=filling.form()["target"][0], say="Still here.")
    tab.say("wait")
    for each in (typing, filling):
        expect(each.page.locator(".channel-message").last).to_contain_text("a reminder")
    expect(typed).to_be_focused()
    with typing.expecting("run_command"):
        typing.click_send()
    require_once(typing, "+ 777")
    filling.submit()
    require_once(filling, "Still here.")
    tab.wait_for("Still here.")


def a_second_tab_acts_during_a_slow_command(tab: Tab, hero: str) -> None:
    other = tab.another()
    other.type_command("roll", dice="1d6+888")
    tab.type_command("odds encounter")
    with tab.expecting("run_command"):
        tab.click_send()
        with other.expecting("run_command"):
            other.click_send()
    require_once(other, "+ 888")


CHECKS = (
    an_answer_scrolls_into_view,
    a_countdown_moves,
    waiting_brings_a_reminder_and_then_the_deadline,
    a_typed_command_and_a_form_outlast_new_messages,
    a_second_tab_acts_during_a_slow_command,
)


def run_actions(tab: Tab, hero: str, count: int) -> bool:
    done, failed = Counter[str](), Counter[str]()
    for kind, action in itertools.islice(quick_actions(tab, hero), count):
        done[kind] += 1
        try:
            action()
        except FAILURES as error:
            failed["froze" if isinstance(error, Frozen) else "lost"] += 1
            print(f"Action {done.total()}, a {kind}: {error}", flush=True)
            viewer = tab.page.locator("#viewer-picker option:checked").all_inner_texts()
            tab.reload()
            tab.view_as(viewer[0] if viewer else "GM")
    print(f"{count} actions {dict(done)}: {failed['froze']} froze, {failed['lost']} lost")
    return not failed


def run_check(check: Callable[[Tab, str], None], tab: Tab, hero: str) -> bool:
    name = check.__name__.replace("_", " ").capitalize()
    try:
        tab.reload()
        tab.view_as("GM")
        check(tab, hero)
    except FAILURES as error:
        print(f"{name}: FAILED: {error}", flush=True)
        return False
    finally:
        for other in tab.page.context.pages[1:]:
            other.close()
    print(f"{name}: passed", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--actions", type=int, default=300)
    parser.add_argument("--ruleset", choices=RULESETS, default=next(iter(RULESETS)))
    arguments = parser.parse_args()
    hero = next(iter(RULESETS[arguments.ruleset].examples))
    with open_demo(arguments.ruleset) as tab:
        results = [run_actions(tab, hero, arguments.actions)]
        results += [run_check(check, tab, hero) for check in CHECKS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
