"""All the rolls of one ask, in one private message."""

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.history import log
from turnkeeper.ui.reply import Card, Reply
from turnkeeper_rules.markup import lines


async def rolls(context: PlayContext, ask_id: str) -> Reply:
    events = await log.of_ask(context, ask_id)
    if any(each.secret for each in events):
        context.require_gm("see the rolls of a secret check")
    body = lines(context.viewer.describe(events)) or "That check was taken back."
    return Reply(cards=[Card("The rolls", body)], private=True)
