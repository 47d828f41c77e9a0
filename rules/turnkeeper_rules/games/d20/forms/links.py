"""What people send in place of a PDF: a link to D&D Beyond, or its data."""

import re

from turnkeeper_rules.refusal import Refused

WANTED = (
    "Send the PDF that D&D Beyond gives under Manage, Export to PDF, or the official "
    "form-fillable sheet of 2014, as it was saved, to /character import."
)

_LINK = re.compile(r"dndbeyond\.com/(?:profile/[^/\s]{1,60}/)?(?:characters?|sheet-pdfs)/|ddb\.ac/")
_PAGE = re.compile(r"\s*(?:<|\[InternetShortcut|\S+\s*$)", re.I)
"""A saved page, a shortcut, or one word. A table may have a link in one of its cells."""


def refuse_text(text: str) -> None:
    if _PAGE.match(text) and _LINK.search(text):
        raise Refused(f"The bot fetches nothing from the web, so it cannot use a link. {WANTED}")


def refuse_file(data: bytes) -> None:
    if b'"baseHitPoints"' in data and b'"overrideStats"' in data:
        raise Refused(f"That is D&D Beyond's JSON, which lacks the finished numbers. {WANTED}")
    refuse_text(data[:200_000].replace(b"\0", b"").decode("ascii", "ignore"))
