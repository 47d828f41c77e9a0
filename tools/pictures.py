"""Retake docs/pictures from the demo: `python -m tools.pictures`.

It needs the `bench` extra, and chromium on PATH. The dice are real, so each run differs a little.
"""

from pathlib import Path

from benchmarks.demo_page import Tab, open_demo

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"

_WINDOW = (900, 1300)
"""Narrow enough to leave little margin beside a message, and tall enough to hold one with a map."""
_ATTACKS = 20


def save_newest(tab: Tab, name: str) -> None:
    """Save the newest message, once any picture in it has loaded."""
    tab.page.mouse.move(0, 0)  # A message under the pointer is highlighted.
    tab.page.wait_for_function("[...document.images].every(image => image.complete)")
    tab.page.locator(".channel-message").last.screenshot(path=PICTURES / f"{name}.png")


def give_brak_the_turn(tab: Tab) -> None:
    if "Brak is up" not in tab.newest():
        tab.view_as("GM")
        tab.slash("encounter turn", name="Brak")
    tab.view_as("Brak's player")


def a_fight_by_post() -> None:
    with open_demo(size=_WINDOW) as tab:
        tab.view_as("GM")
        tab.slash("campaign set", option="deadline", value="24h")
        tab.slash("encounter end")
        tab.slash("encounter start", name="Ambush")
        tab.slash("encounter join", character="party")
        tab.slash("encounter add", name="Bandit", count=2)
        save_newest(tab, "joining")
        tab.slash("encounter begin")
        while "Brak is up" not in tab.newest():
            tab.slash("undo")
            tab.slash("encounter begin")
        save_newest(tab, "tracker")


def a_missed_deadline() -> None:
    with open_demo(size=_WINDOW) as tab:
        give_brak_the_turn(tab)
        tab.view_as("GM")
        for notice in ("a reminder", "The deadline has passed"):
            tab.say("wait")
            tab.wait_for(notice)
        save_newest(tab, "missed-deadline")


def a_hit_on_the_map() -> None:
    with open_demo(size=_WINDOW, opening="map") as tab:
        for _ in range(_ATTACKS):
            give_brak_the_turn(tab)
            tab.slash("attack", target="Bandit 1", move=True)
            if "takes" in tab.newest():
                tab.page.locator(".channel-message").last.get_by_text("(edited)").wait_for()
                save_newest(tab, "map")
                return
            tab.view_as("GM")
            tab.slash("undo")
    raise SystemExit(f"Brak missed {_ATTACKS} times.")


def a_spell_with_no_gm() -> None:
    """Play the README's example, until the bot asks about Mira's Shield."""
    with open_demo("d20", size=_WINDOW, opening="map") as tab:
        tab.view_as("GM")
        tab.slash("encounter remove", name="foes")
        tab.slash("encounter end")
        tab.slash("map place", who="party", at="off")
        tab.slash("campaign set", option="monsters", value="auto")
        tab.slash("campaign set", option="deadline", value="24h")
        tab.view_as("Mira's player")
        tab.slash("character retire")
        tab.press("Retire")
        tab.slash("character create", name="Mira", stats="wizard 5, elf")
        for _ in range(_ATTACKS):
            tab.view_as("GM")
            tab.slash("map place", who="Mira", at="G8")
            tab.slash("encounter start", name="The weighing hall")
            tab.slash("encounter add", name="Minotaur", count=2, at="L9")
            tab.slash("encounter join", character="Mira", initiative=22)
            tab.slash("encounter begin")
            tab.view_as("Mira's player")
            tab.slash("cast", spell="Fireball", target="Minotaurs", done=True)
            if "use Shield?" in tab.newest() and "Mira takes" not in tab.newest():  # A short one.
                tab.page.locator(".channel-message").last.get_by_text("(edited)").wait_for()
                save_newest(tab, "fireball")
                return
            tab.view_as("GM")
            tab.slash("encounter end")
            tab.slash("rest", kind="long", who="Mira")
    raise SystemExit(f"Shield was not offered in {_ATTACKS} fights.")


if __name__ == "__main__":
    a_fight_by_post()
    a_missed_deadline()
    a_hit_on_the_map()
    a_spell_with_no_gm()
