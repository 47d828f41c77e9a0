"""Plays `turnkeeper demo` in headless Chromium, with the keys and clicks that a visitor uses.

    with open_demo("dance") as tab:
        tab.view_as("GM")
        tab.slash("damage", target="Brak", amount=3)
        print(tab.newest())

Each call returns once the page shows its result, or raises `Frozen` or `Lost`.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, Response, sync_playwright
from playwright.sync_api import TimeoutError as PageTimeout

DESKTOP, PHONE = (1280, 800), (390, 844)

_PATIENCE_MS = 30_000
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
_READY_OR_FROZEN = """() => {
    const page = window.simcordPreview;
    if (page?.transport.uncertainRequestId) return "frozen";
    return page?.ready && !page.awaitingRevision
        && page.commandPicker.autocomplete.state !== "loading" && "ready";
}"""


class Frozen(Exception):
    """The page takes no more actions until it is reloaded."""


class Lost(Exception):
    """An action did not reach the bot, or its answer is not on the page."""


@contextmanager
def open_demo(
    ruleset: str = "dance", size: tuple[int, int] = DESKTOP, *, opening: str | None = None
) -> Iterator["Tab"]:
    """Start the demo and a browser, and stop both afterwards. `opening` is a flag of the demo."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        raise SystemExit("This needs chromium on PATH.")
    command = [sys.executable, "-m", "turnkeeper", "demo", "--no-browser", "--ruleset", ruleset]
    if opening:
        command.append(f"--{opening}")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url = next((line.strip() for line in demo.stdout or () if "http://" in line), None)
            if url is None:
                raise SystemExit("The demo did not start.")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)
                context = browser.new_context(viewport={"width": size[0], "height": size[1]})
                context.set_default_timeout(_PATIENCE_MS)
                yield Tab(context.new_page(), url)
        finally:
            demo.terminate()


class Tab:
    """One tab of the demo. `page` is Playwright's, for whatever has no call here."""

    def __init__(self, page: Page, url: str) -> None:
        self.page, self._url = page, url
        page.goto(url)
        self._wait_until_ready()

    def another(self) -> "Tab":
        """Open a second tab on the same demo."""
        return Tab(self.page.context.new_page(), self._url)

    def reload(self) -> None:
        self.page.reload()
        self._wait_until_ready()

    def people(self) -> list[str]:
        return self.page.locator("#viewer-picker option").all_inner_texts()

    def view_as(self, person: str) -> None:
        with self.expecting("viewer"):
            self.page.locator("#viewer-picker").select_option(label=person)

    def say(self, text: str) -> None:
        """Send an ordinary message, such as `wait`."""
        self.page.locator("#channel-composer-input").fill(text)
        with self.expecting("send_message"):
            self.click_send()

    def slash(self, command: str, /, **options: object) -> None:
        """Type a command and send it. A `Path` is uploaded, and `as_` is the option `as`."""
        self.type_command(command, **options)
        with self.expecting("run_command"):
            self.click_send()

    def type_command(self, command: str, /, **options: object) -> None:
        """Type a command, and leave it unsent."""
        for half_typed in self.page.locator(".command-context-close").all():
            half_typed.click()
        self.page.locator("#channel-composer-input").fill(f"/{command}")
        self.page.locator(".command-entry").get_by_text(f"/{command}", exact=True).click()
        for name, value in options.items():
            self._type_option(name.removesuffix("_"), value)

    def click_send(self) -> None:
        self.page.locator("#send-message").click()

    def press(self, label: str) -> None:
        """Press the newest button with this label."""
        with self.expecting("click"):
            self.page.locator(".component-button", has_text=_exactly(label)).last.click()

    def buttons(self) -> list[str]:
        """Return the labels of the newest message's buttons."""
        newest = self.page.locator(".channel-message").last
        return newest.locator(".component-button").all_text_contents()

    def pick(self, choice: str) -> None:
        """Choose from the newest menu in the channel that has this choice."""
        option = self.page.locator(".option-label", has_text=_exactly(choice))
        with self.expecting("select"):
            _choose(self.page.locator(".channel-message .preview-select", has=option).last, choice)

    def form(self) -> dict[str, list[str]]:
        """Return the open form's fields by id, each with its choices. Empty if none is open."""
        return {
            field.get_attribute("data-custom-id") or "": (
                field.locator(".option-label").all_text_contents()
            )
            for field in self.page.locator(".modal-field").all()
        }

    def fill(self, **fields: str) -> None:
        """Fill in the open form, by its fields' ids. A menu takes the label of a choice."""
        for name, value in fields.items():
            field = self.page.locator(f'.modal-field[data-custom-id="{name.removesuffix("_")}"]')
            if field.locator(".preview-select").count():
                _choose(field, value)
            else:
                field.locator(".modal-input").fill(value)

    def submit(self, **fields: str) -> None:
        """Fill in the open form, and send it."""
        self.fill(**fields)
        with self.expecting("modal_submit"):
            self.page.locator(".modal-dialog button[type=submit]").click()

    def messages(self) -> list[str]:
        """Return the text of the messages that this person sees, up to the last 50."""
        return self.page.locator(".channel-message").all_inner_texts()

    def newest(self) -> str:
        return self.page.locator(".channel-message").last.inner_text()

    def wait_for(self, words: str) -> None:
        """Wait for a message that this tab did not cause."""
        self.page.locator(".channel-message", has_text=words).last.wait_for()

    def screenshot(self, path: str | Path) -> None:
        self.page.screenshot(path=path)

    @contextmanager
    def expecting(self, kind: str) -> Iterator[None]:
        """Check that the block sends one action of simcord's `kind`, and that it is answered."""

        def is_it(response: Response) -> bool:
            if not response.url.endswith("/api/action"):
                return False
            body = response.request.post_data_buffer  # Chromium keeps none for an upload.
            return body is None or f'"kind":"{kind}"'.encode() in body

        try:
            with self.page.expect_response(is_it) as answer:
                yield
        except PageTimeout as error:
            self._wait_until_ready()
            raise Lost(f"{kind} was not sent: {error}") from None
        self._wait_until_ready()
        self._check_receipt(kind, answer.value.json())

    def _check_receipt(self, kind: str, receipt: dict[str, Any]) -> None:
        if receipt["settlement"] != "settled" or receipt["acknowledgement"] == "unacknowledged":
            reasons = [each["code"] for each in receipt["diagnostics"]] or ["unanswered"]
            raise Lost(f"{kind}: {', '.join(reasons)}")
        for outcome in receipt["outcomes"]:
            message_id = outcome.get("messageId")
            shown = self.page.locator(f'.channel-message[data-message-id="{message_id}"]')
            if outcome["kind"] in ("response", "followup", "message") and not shown.count():
                raise Lost(f"{kind}: its answer is not on the page")

    def _type_option(self, name: str, value: object) -> None:
        option = self.page.locator(f'.command-pill[data-option="{name}"]')
        if not option.count():
            self.page.locator(".command-ghost").click()
            self.page.locator(f'.command-suggestion[data-value="{name}"]').click()
        if isinstance(value, Path):
            option.locator("input[type=file]").set_input_files(value)
            return
        option.locator("input").fill(str(value))
        self._wait_until_ready()
        suggestion = self.page.locator(".command-suggestion-label", has_text=_exactly(str(value)))
        # Members and channels are listed a moment later, and have to be picked.
        if suggestion.count() or self._option_type(name) in ("user", "channel", "role"):
            suggestion.first.click()
        else:
            self.page.keyboard.press("Escape")

    def _option_type(self, name: str) -> str:
        options = self.page.evaluate("simcordPreview.commandPicker.draft.options")
        return next(each["type"] for each in options if each["name"] == name)

    def _wait_until_ready(self) -> None:
        try:
            state = self.page.wait_for_function(_READY_OR_FROZEN).json_value()
        except PageTimeout:
            raise Frozen("the page stayed busy") from None
        if state == "frozen":
            raise Frozen("the page says that an action's outcome is uncertain")


def _choose(menu: Locator, choice: str) -> None:
    menu.locator(".select-trigger").click()
    menu.locator(".option-label", has_text=_exactly(choice)).click()


def _exactly(text: str) -> re.Pattern[str]:
    return re.compile(f"^{re.escape(text)}$")
