"""Turn a reply into discord.py's arguments: the one place for limits, escaping and mentions."""

import io
import re
from collections.abc import Sequence
from math import ceil
from typing import Any

import discord
from discord import ui

from turnkeeper.play.people import portraits
from turnkeeper.ui.reply import Button, Card, Field, Form, Menu, Reply
from turnkeeper_rules.markup import Markup, escape, lines, md

from .controls import custom_id
from .fitting import clip, fit, length
from .mentions import CommandIds, link_commands

CONTENT, DESCRIPTION, EMBEDS = 2000, 4096, 6000
FILE_BYTES = 10 * 1024 * 1024
CHOICES, CHOICE_LENGTH = 25, 100
_TITLE, _LABEL, _OPTION, _FORM_TITLE = 256, 80, 100, 45
_MOST_ROWS = _ROW_LENGTH = 5
_LEAST_BODY = 200
_SMALL_PRINT = re.compile(r"^-# ", re.MULTILINE)  # Not every client formats it in an embed.


def message(
    reply: Reply, *, embeds: bool = True, commands: CommandIds | None = None
) -> dict[str, Any]:
    """Return the arguments to send a reply as one message. Without `embeds`, cards become text."""
    text, cards, call = escape(reply.text), list(reply.cards), reply.ping_line or ""
    room = CONTENT - length(call) - 1
    if not embeds:
        text, cards = _cards_as_text(text, cards, room), []
    elif length(text) > room:
        text, cards = escape(""), [Card("", text), *cards]
    if length(linked := link_commands(text, commands or {})) <= room:
        text = Markup(linked)
    pinged = [discord.Object(each) for each in reply.pings]
    sent: dict[str, Any] = {
        "content": "\n".join(filter(None, (text, call))) or None,
        "embeds": _embeds(cards),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, users=pinged or False, replied_user=False
        ),
    }
    if view := _view(reply.rows):
        sent["view"] = view
    if reply.files:
        sent["files"] = [
            discord.File(io.BytesIO(each.data), each.name, description=each.description)
            for each in reply.files
        ]
    return sent


def modal(form: Form) -> ui.Modal:
    """Build the Discord modal that shows a form."""
    shown = ui.Modal(
        title=clip(form.title, _FORM_TITLE), custom_id=custom_id(form.action, form.arguments)
    )
    for each in form.fields:
        component = _text_input(each) if isinstance(each, Field) else _select(each, each.action)
        hint = each.hint if isinstance(each, Field) else None
        label = clip(each.label, _FORM_TITLE)
        shown.add_item(
            ui.Label(text=label, description=hint and clip(hint, _OPTION), component=component)
        )
    shown.stop()
    return shown


def packed(rows: Sequence[Sequence[Button]]) -> Sequence[Sequence[Button]]:
    """Return rows as they are if a message can hold them, and otherwise run them together."""
    needed = sum(ceil(len(row) / _ROW_LENGTH) for row in rows)
    return rows if needed <= _MOST_ROWS else [[each for row in rows for each in row]]


def _cards_as_text(text: str, cards: Sequence[Card], room: int) -> Markup:
    """Join the text and the cards into one text, for a channel where the bot may not embed."""
    shown = lines(
        part for c in cards for part in (c.title and md("**{}**", c.title), c.body, c.footer)
    )
    rest = fit(shown, max(room // 2, room - length(text) - 1))
    return lines((fit(text, room - length(rest) - 1), rest))


def _embeds(cards: Sequence[Card]) -> list[discord.Embed]:
    """Build an embed for each card. The last, which is the tracker if any, gets its room first."""
    embeds = [_embed_without_body(card) for card in cards]
    room = EMBEDS - sum(
        length(each.title or "") + length(each.footer.text or "") for each in embeds
    )
    for index in reversed(range(len(cards))):
        body = fit(cards[index].body, min(room - index * _LEAST_BODY, DESCRIPTION))
        embeds[index].description = _SMALL_PRINT.sub("", body) or None
        room -= length(body)
    return embeds


def _embed_without_body(card: Card) -> discord.Embed:
    embed = discord.Embed(title=clip(escape(card.title), _TITLE) or None, colour=card.colour)
    if card.footer:
        embed.set_footer(text=clip(card.footer, _TITLE))
    embed.set_thumbnail(url=card.thumbnail and portraits.lasting(card.thumbnail))
    return embed.set_image(url=card.image and f"attachment://{card.image}")


def _view(rows: Sequence[Sequence[Button | Menu]]) -> ui.View | None:
    """Lay out buttons and menus in rows, leaving out duplicates and rows beyond Discord's limit."""
    wrapped = [
        row[start : start + _ROW_LENGTH]
        for row in rows
        for start in range(0, len(row), _ROW_LENGTH)
    ]
    if not wrapped:
        return None
    view, used = ui.View(timeout=None), set()
    for number, row in enumerate(wrapped[:_MOST_ROWS]):
        for each in row:
            id = custom_id(each.action, each.arguments)
            if id not in used:
                used.add(id)
                item = _button(each, id) if isinstance(each, Button) else _select(each, id)
                item.row = number
                view.add_item(item)
    # discord.py keeps a live view in memory. Presses reach us through `controls` instead.
    view.stop()
    return view


def _button(button: Button, id: str) -> ui.Item[Any]:
    return ui.Button(label=clip(button.label, _LABEL), style=button.style, custom_id=id)


def _select(menu: Menu, id: str) -> ui.Item[Any]:
    choices = list(menu.choices.items())[:CHOICES]
    options = [discord.SelectOption(label=clip(name, _OPTION), value=key) for key, name in choices]
    options[0].default = len(options) == 1 and id == menu.action
    most = min(len(options), menu.most or CHOICES) if menu.several else 1
    label = clip(menu.label, _OPTION)
    return ui.Select(
        custom_id=id,
        placeholder=label,
        options=options,
        min_values=int(menu.required),
        max_values=most,
        required=menu.required,
    )


def _text_input(field: Field) -> ui.Item[Any]:
    return ui.TextInput(
        custom_id=field.key,
        default=field.value[: field.longest] or None,
        max_length=field.longest,
        required=field.required,
        style=discord.TextStyle.paragraph if field.paragraphs else discord.TextStyle.short,
    )
