"""Foundry VTT's RollTable, as Export Data writes it.

Up to version 12 a result has `text`. From 13 it has `name` and `description`. A result that stands
for another document says which kind in `collection`, `documentCollection` or `documentUuid`,
depending on the version, so its `type`, which was a number and is now a word, matters little.
"""

import re
from html.parser import HTMLParser

from pydantic import AliasChoices, BaseModel, Field, NonNegativeInt

from turnkeeper.play.files import json_files
from turnkeeper_rules.core.random_tables import limits
from turnkeeper_rules.core.random_tables.reading.drafts import Draft, Entry, remark
from turnkeeper_rules.core.random_tables.reading.numbers import Span
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.refusal import Refused

_LONGEST_HTML = 20 * limits.RESULT_LENGTH
_LABEL = r"(?:\{(?P<label>[^{}]*)\})?"
_LINK = re.compile(rf"[@&](?P<kind>[A-Za-z]{{1,20}})\[(?P<target>[^\[\]]*)\]{_LABEL}")
_INLINE_ROLL = re.compile(
    rf"\[\[(?:/(?P<command>\w+) )?(?P<formula>(?:[^\[\]]|\[[^\[\]]*\])*)\]\]{_LABEL}"
)
_FLAVOUR = re.compile(r"#.*|\[[^\[\]]*\]")
_ROLL_COMMAND = re.compile(r"r|[bgps]m?r|(?:gm|blind|self|public)?roll")
_D66 = re.compile(r"\(?1?d6\*10\)?\+1?d6|\(?10\*1?d6\)?\+1?d6")
"""Foundry has no d66, so tables spell it out."""
_ID = re.compile(r"(?![A-Z]?[a-z]+$)[A-Za-z0-9]{16}")
_UNNAMED = "(a link whose name is not in the file)"
_INLINE_TAGS = ("a", "b", "em", "i", "span", "strong", "sub", "sup", "u")


class _Result(BaseModel, coerce_numbers_to_str=True):
    range: tuple[NonNegativeInt, NonNegativeInt]
    type: int | str | None = None
    name: str | None = Field(None, max_length=_LONGEST_HTML)
    text: str | None = Field(None, max_length=_LONGEST_HTML)
    description: str | None = Field(None, max_length=_LONGEST_HTML)
    document: str | None = Field(
        None, validation_alias=AliasChoices("documentUuid", "documentCollection", "collection")
    )


class _RollTable(BaseModel):
    name: str | None = None
    formula: str | None = None
    replacement: bool = True
    results: list[_Result] = Field(max_length=limits.ROWS)


def read(parsed: object) -> list[Draft]:
    """Read one RollTable, or a list of them."""
    listed = parsed if isinstance(parsed, list) else [parsed]
    if not all(isinstance(each, dict) and "results" in each for each in listed):
        raise Refused(
            "That JSON is neither a Foundry RollTable nor one of Turnkeeper's exports. "
            "In Foundry, right-click the table and choose Export Data."
        )
    limits.check_campaign(len(listed), rows=0)
    tables = []
    for index, each in enumerate(listed):
        with json_files.reading(str(index) if listed is parsed else ""):
            tables.append(_RollTable.model_validate(each))
    limits.check_campaign(len(tables), sum(len(each.results) for each in tables))
    return [_draft(each) for each in tables]


def _draft(table: _RollTable) -> Draft:
    results = sorted(table.results, key=lambda each: each.range)
    repeats = "Foundry draws each of its rows only once. Here a row can come up again."
    formula = (table.formula or "").strip()
    remarks = [] if table.replacement else [repeats]
    last = max((result.range[1] for result in results), default=0)
    if last and formula in (f"d{last + 1}", f"1d{last + 1}"):
        remarks.append(
            f"Its formula is {formula}, but its rows end at {last}, so 1d{last} is used."
        )
        formula = f"1d{last}"
    texts = [_text(result) for result in results]
    too_long = [text for text in texts if len(text) > limits.RESULT_LENGTH]
    remarks += remark(f"Cut to {limits.RESULT_LENGTH:,} characters", too_long)
    unnamed = [text for text in texts if _UNNAMED in text]
    remarks += remark("The file does not name what these rows link to", unnamed)
    return Draft(
        entries=[
            Entry((Span(*result.range),), shorten(text, limits.RESULT_LENGTH))
            for result, text in zip(results, texts, strict=True)
        ],
        dice="d66" if _D66.fullmatch(formula.replace(" ", "")) else formula or None,
        title=(table.name or "").strip() or None,
        remarks=remarks,
    )


def _text(result: _Result) -> str:
    name, description = _plain(result.name or result.text), _plain(result.description)
    if name and result.type not in (0, "0", "text") and _is_table(result.document or ""):
        return f"{{{name}}}"
    return ": ".join(dict.fromkeys(filter(None, (name, description))))


def _is_table(address: str) -> bool:
    """Check the address of a document. An old one into a compendium has only the pack's name."""
    if re.search(r"\b(?:Actor|Item|JournalEntry|Scene|Macro)\b", address):
        return False
    return re.search(r"(?i)(?:roll|\b)tables?\b", address) is not None


def _plain(html: str | None) -> str:
    """Turn Foundry's HTML, links and inline rolls into the text of a result."""
    parser = _TextOfHtml()
    parser.feed(html or "")
    parser.close()
    text = _LINK.sub(_link, _INLINE_ROLL.sub(_inline_roll, "".join(parser.parts)))
    return " ".join(text.split())


def _link(found: re.Match[str]) -> str:
    name = found["label"] or found["target"].rpartition(".")[2]
    if not found["label"] and _ID.fullmatch(name):
        return _UNNAMED
    return f"{{{name}}}" if _is_table(f"{found['kind']}.{found['target']}") else name


def _inline_roll(found: re.Match[str]) -> str:
    formula, label = _FLAVOUR.sub("", found["formula"]).strip(), found["label"] or ""
    if found["command"] and not _ROLL_COMMAND.fullmatch(found["command"]):
        return label or formula  # A game system's own, such as [[/save dex 12]].
    if formula in label:
        return label.replace(formula, f"[[{formula}]]", 1)
    # A label such as “2d4 + 1 wolves” has the dice already, and they are rolled from there.
    return label if re.search(DICE, label) else f"[[{formula}]] {label}".strip()


class _TextOfHtml(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_data(self, data: str) -> None:
        self.parts.append(data)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _INLINE_TAGS:
            self.parts.append(" ")
