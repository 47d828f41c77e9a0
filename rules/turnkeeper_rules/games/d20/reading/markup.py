"""Plain text from HTML, Markdown, Homebrewery's markup or a scanned page."""

import html
import re
import unicodedata

from rapidfuzz.distance import Levenshtein

from turnkeeper_rules.games.d20.terms import ABILITIES

_TAG = re.compile(r"</?([a-z][a-z0-9]*)(?:\s[^<>]{0,500})?/?>", re.I)
_IN_PLACE_OF = {
    **dict.fromkeys(("b", "i", "u", "a", "em", "strong", "span", "sup", "font"), ""),
    **dict.fromkeys(("td", "th"), " "),
}
"""Any other tag ends a line."""
_HOMEBREWERY = re.compile(r"\{\{\S*|\}\}|\\(?:page|column)\w*|::+|^[ >]*:[ ]*$", re.M)
_MARKDOWN = re.compile(r"^[ \t>#•]*(?:- )?|[*|]+|(?<!\w)_+|_+(?!\w)|:?-{3,}:?|:-+:|```\w*", re.M)
_LINK = re.compile(r"(!)?\[([^\[\]\n]*)\]\((?:http|[/#])[^()\s]*\)")

_LABELS = (
    *("Armor Class", "Hit Points", "Hit Dice", "Saving Throws", "Condition Immunities"),
    *("Damage Resistances", "Damage Immunities", "Damage Vulnerabilities", "Proficiency Bonus"),
    *("Speed", "Skills", "Senses", "Languages", "Challenge", "Initiative"),
)
_LOOK_ALIKE = {"m": "(?:m|rn)", "e": "[ec]", "o": "[o0]", "S": "[S5]"}
_LOOK_ALIKE |= dict.fromkeys("ilI", "[ilI1]")
_SCANNED = re.compile(
    "|".join(
        f"({' ?'.join(_LOOK_ALIKE.get(letter, letter) for letter in label.replace(' ', ''))})"
        for label in _LABELS
    )
)
_LINE_START = re.compile(r"^[A-Z]\w+ \w+(?=:? )|^[A-Z]\w+(?=:? [0-9])", re.M)
_SCORE_NAMES = "|".join(map(str.upper, ABILITIES))
_JOINED_SCORES = re.compile(
    rf"(?:(?<![A-Z])|(?<={_SCORE_NAMES}))({_SCORE_NAMES})(?={_SCORE_NAMES}|[^A-Za-z])"
)
_JOINED_VALUES = re.compile(r"(\([-+−–]?[0-9]{1,2}\))(?=[0-9A-Z])")


def without_html(text: str) -> str:
    return html.unescape(_TAG.sub(lambda tag: _IN_PLACE_OF.get(tag[1].lower(), "\n"), text))


def plain(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    text = _LINK.sub(lambda link: "" if link[1] else link[2], without_html(text))
    text = _MARKDOWN.sub(" ", _HOMEBREWERY.sub(" ", text))
    lines = (re.sub(r" (?=[.:](?: |$))", "", " ".join(line.split())) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def with_labels_mended(text: str) -> str:
    """Part the labels that a PDF ran together, and spell rightly those that a scanner misread."""

    def parted(found: re.Match[str]) -> str:
        before, after = text[found.start() - 1 : found.start()], text[found.end() :][:1]
        label = _LABELS[(found.lastindex or 1) - 1]
        if after.islower() and label in ("Speed", "Challenge"):  # As in `Challenger`.
            return found[0]
        is_joined = before.isalnum() or before in (".", ")")
        return "\n" * is_joined + label + " " * after.isalnum()

    def respelt(found: re.Match[str]) -> str:
        near = (label for label in absent if Levenshtein.distance(label, found[0]) == 1)
        # `Saving Throw` and `Damage Resistance` are no slips.
        return next((label for label in near if label != f"{found[0]}s"), found[0])

    mended = _SCANNED.sub(parted, text)
    absent = [label for label in _LABELS if label not in mended]
    mended = _JOINED_VALUES.sub(r"\1 ", _LINE_START.sub(respelt, mended))
    return re.sub(" +", " ", _JOINED_SCORES.sub(r" \1 ", mended)).replace("\n ", "\n").strip()
