"""`/character import` of a PDF form. The reply is private, and the log shows the sheet."""

from dataclasses import replace
from functools import partial

from discord import Interaction

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import character_files, pdf_fields
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.markup import lines, md
from turnkeeper_rules.refusal import Refused

from . import attachments
from .flow import play
from .reply import Card, File, Reply
from .transport.fitting import length
from .transport.services import services_of

_LONGEST_CARD = 4000


async def imported(interaction: Interaction, rules: AnyRuleset, data: bytes) -> Reply:
    if (reader := rules.form_reader) is None:
        raise Refused(
            f"{rules.title} reads no PDF. Send a file from /character export, or a spreadsheet."
        )
    workers, call = services_of(interaction).workers, partial(pdf_fields.read, data, reader.wanted)
    fields = await workers.do(pdf_fields.job(reader.wanted), interaction.user.id, call)
    form = await attachments.in_thread(reader.read, fields)
    account: list[str] = []

    async def use_case(context: PlayContext) -> None:
        account[:] = await character_files.import_form(context, rules.key, form)

    reply = await play(interaction, use_case)
    if not account:  # The command was a repeat, and has its first answer.
        return replace(reply, private=True)
    body = lines(md("{}", line) for line in account[1:])
    whole = File("import.txt", "\n".join(account).encode("utf-8-sig"))
    files = [whole] if length(body) > _LONGEST_CARD else []
    card = Card(form.name, body, footer="/character show has the whole sheet.")
    return Reply(account[0], cards=[card], files=files, private=True, report=reply.report)
