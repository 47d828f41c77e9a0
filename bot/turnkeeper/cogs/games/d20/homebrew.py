"""`/homebrew`: a campaign's own spells and features."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ButtonStyle, Interaction
from discord.app_commands import Transform
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.engine import homebrew
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.homebrew import MOST_ENTRIES
from turnkeeper.play.files import encoding
from turnkeeper.store.records import Character, Homebrew
from turnkeeper.ui import attachments
from turnkeeper.ui.autocomplete.suggest import Suggest
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.paging import Page
from turnkeeper.ui.reply import BLUE, Button, Card, Field, Form, Menu, Reply, Response
from turnkeeper.ui.transport.controls import chosen, control, filled_in
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.compendium import homebrew as notation
from turnkeeper_rules.games.d20.compendium import spellbook, wording
from turnkeeper_rules.games.d20.compendium.entries import Entry, key_of
from turnkeeper_rules.games.d20.reading import homebrew_files
from turnkeeper_rules.games.d20.ruleset import D20
from turnkeeper_rules.markup import lines, md, plain
from turnkeeper_rules.refusal import Refused

MOST_WAITING = 10
"""Of one player's."""

_FILE_BYTES = MOST_ENTRIES * notation.LONGEST
_HINT = "level: 1\ndoes: DC {dc} dex, {3+up}d6 cold, half, cone 15\nOr paste a spell from a book."


async def _names(context: PlayContext, options: Any) -> list[str]:
    return [record.name for record in await _records(context)]


OwnName = Transform[str, Suggest(_names)]


class HomebrewCommands(commands.GroupCog, name="homebrew"):
    """Keep the campaign's own spells and features."""

    @command()
    async def save(
        self, interaction: Interaction, name: OwnName, text: str | None = None
    ) -> Response:
        """Write a spell or a feature. A player's waits for the GM's approval.

        Args:
            name: What it is called. One of the same name is replaced.
            text: Such as level: 1; does: +{attack}, {2+up}d8 cold. Leave it out for a form.
        """
        if text is not None:
            return await _save_typed(interaction, name, text)
        async with reading(interaction) as context:
            same = [r for r in await _records(context) if key_of(r.name) == key_of(name)]
        return form(notation.name_of(name), same[0].text if same else "")

    @command("import")
    async def import_entries(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        """Add spells and features from a file.

        Args:
            file: Text or markdown, in which each entry starts with a line such as # Frost Lance.
        """

        def read(data: bytes) -> list[Entry]:
            return homebrew_files.every(encoding.decoded(data)[0], MOST_ENTRIES)

        async with reading(interaction) as context:
            context.require_rules(D20)
        return await play(interaction, _save, await attachments.download(file, read, _FILE_BYTES))

    @command("list")
    async def list_entries(self, interaction: Interaction) -> Response:
        """List the campaign's own spells and features, and those that wait for approval."""
        return await show(interaction, _page, 0)

    @command()
    async def delete(self, interaction: Interaction, name: OwnName) -> Reply:
        """Remove an entry. A player can withdraw one that still waits.

        Args:
            name: The spell or feature.
        """
        return await play(interaction, _delete, name)


def form(name: str, text: str) -> Form:
    fields = (
        Field("name", "Name", name, longest=limits.LABEL_LENGTH),
        Field("text", "Entry", text, paragraphs=True, longest=notation.LONGEST, hint=_HINT),
    )
    return Form("A spell or a feature", "d20_homebrew_save", fields)


@control("d20_homebrew_save")
async def form_submitted(interaction: Interaction) -> Reply:
    typed = filled_in(interaction)
    return await _save_typed(interaction, typed["name"], typed["text"])


@control("d20_homebrew_page")
async def page_turned(interaction: Interaction, number: str) -> Response:
    return await show(interaction, _page, int(number), replaces=True)


@control("d20_homebrew_review")
async def waiting_chosen(interaction: Interaction) -> Response:
    async def view(context: PlayContext) -> Reply:
        record = await _waiting(context, chosen(interaction))
        entry = notation.read(record.name, record.text)
        card = Card(entry.name, lines(wording.entry_lines(entry)), colour=BLUE)
        return Reply(cards=[card], rows=[_verdicts(entry)], private=True)

    return await show(interaction, view)


@control("d20_homebrew_verdict")
async def verdict_pressed(interaction: Interaction, stamp: str, verdict: str) -> Reply:
    async def use_case(context: PlayContext) -> None:
        record = await _waiting(context, stamp)
        context.records.delete(record)
        if verdict == "yes":
            await _save(context, [notation.read(record.name, record.text)])
        else:
            context.announce(f"📖 The GM has declined {record.name}.")

    return await play(interaction, use_case)


async def _save_typed(interaction: Interaction, name: str, text: str) -> Reply:
    entry = homebrew_files.one(name, text)
    reply = await play(interaction, _save, [entry])
    if reply.report and not reply.report.context.is_gm:
        return replace(reply, rows=[_verdicts(entry), *reply.rows])
    return reply


async def _save(context: PlayContext, entries: Sequence[Entry]) -> None:
    """Add or replace entries in one step. One that waits leaves the approved one as it is."""
    waiting, author = not context.is_gm, None if context.is_gm else context.viewer.member
    before = {key_of(r.name): r for r in await _records(context) if r.waiting == waiting}
    for entry in entries:
        text = notation.write(entry)
        notation.read(entry.name, text)  # Written out, it may pass the limit.
        if (old := before.get(key_of(entry.name))) is None:
            context.records.add(
                Homebrew(name=entry.name, text=text, waiting=waiting, author=author)
            )
        elif old.author == author:
            context.records.update(old, name=entry.name, text=text)
        else:
            raise Refused(f"Another player's {old.name} is waiting. Choose another name.")
    _require_room(context, author)
    names = listing([entry.name for entry in entries], most=30)
    if waiting:
        context.announce(f"📖 Waiting for the GM's approval, in /homebrew list: {names}.")
    else:
        own = await homebrew.texts(context)
        for character in [*(await context.records.read(Character)).values()]:
            homebrew.put(context, character, spellbook.with_homebrew(character.creature, own))
        context.announce(f"📖 Saved {names}.")
    for line in wording.entry_lines(entries[0]) if len(entries) == 1 else ():
        context.announce(plain(line).removeprefix("-# "))
    if len(entries) > 1 and (noted := [entry.name for entry in entries if entry.note]):
        context.announce(f"These have a note, which /lookup shows: {listing(noted, most=30)}.")


def _require_room(context: PlayContext, author: str | None) -> None:
    records = context.records.all(Homebrew).values()
    if len(records) > MOST_ENTRIES:
        raise Refused(f"A campaign holds {MOST_ENTRIES} entries. Make room with /homebrew delete.")
    if author and sum(record.author == author for record in records) > MOST_WAITING:
        raise Refused(f"{MOST_WAITING} entries of one player's can wait for the GM at a time.")


async def _delete(context: PlayContext, typed: str) -> None:
    records = await _records(context)
    name = pick(typed, dict.fromkeys(record.name for record in records), "homebrew entry")
    record = next(record for record in records if record.name == name)
    if not (record.waiting and record.author and record.author == context.viewer.member):
        context.require_gm("delete an entry that is approved, or is another player's")
    context.records.delete(record)
    for character in [] if record.waiting else [*(await context.records.read(Character)).values()]:
        homebrew.put(context, character, spellbook.without_homebrew(character.creature, name))
    which = " that was waiting" if record.waiting else ""
    context.announce(f"📖 Deleted the entry {name}{which}. /undo brings it back.")


async def _page(context: PlayContext, number: int, *, replaces: bool = False) -> Reply:
    records = await _records(context)
    rows = [
        md("**{}**: {}{}", r.name, notation.read(r.name, r.text).kind, ", waiting" * r.waiting)
        for r in records
    ]
    page = Page(rows or [md("None yet. Use `/homebrew save`, or Copy in `/lookup`.")], number)
    waiting = {_stamp(r.name, r.text): r.name for r in records if r.waiting and context.is_gm}
    menus = [[Menu("Review one that waits", "d20_homebrew_review", waiting)]] if waiting else []
    return Reply(
        cards=[Card("Homebrew", lines(page.lines), colour=BLUE)],
        rows=[*menus, page.buttons("d20_homebrew_page", lambda to: (to,))],
        private=True,
        replaces=replaces,
    )


async def _records(context: PlayContext) -> list[Homebrew]:
    """List the entries by name, with those that wait first."""
    context.require_rules(D20)
    records = (await context.records.read_homebrew()).values()
    return sorted(records, key=lambda record: (not record.waiting, key_of(record.name)))


async def _waiting(context: PlayContext, stamp: str) -> Homebrew:
    context.require_gm("approve or decline an entry")
    for record in await _records(context):
        if record.waiting and _stamp(record.name, record.text) == stamp:
            return record
    raise Refused("That entry has been changed or settled since. See /homebrew list.")


def _verdicts(entry: Entry) -> list[Button]:
    stamp = _stamp(entry.name, notation.write(entry))
    return [
        Button("Approve", "d20_homebrew_verdict", (stamp, "yes"), ButtonStyle.success),
        Button("Decline", "d20_homebrew_verdict", (stamp, "no")),
    ]


def _stamp(name: str, text: str) -> str:
    """A GM approves only the very text that was shown."""
    return hashlib.sha256(f"{name}\n{text}".encode()).hexdigest()[:32]
