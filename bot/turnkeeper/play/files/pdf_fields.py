"""Read the form fields of a PDF. This runs in a worker, which caps its time and memory."""

import io
import logging
from collections.abc import Iterator
from typing import Any

from turnkeeper.workers import Job
from turnkeeper_rules.core.interface.forms import FormField
from turnkeeper_rules.refusal import Refused

MOST_PAGES, MOST_FIELDS, MOST_TEXT = 40, 10_000, 300_000
SECONDS, MEMORY = 10, 512 * 1024 * 1024

_HEADER_WITHIN = 1024
_LONGEST_NAME = 100
_TOO_MUCH = "That PDF holds far more than a character sheet does."
_LOCKED = "That PDF is encrypted. Save a copy with no password."


def is_pdf(data: bytes) -> bool:
    return data[:_HEADER_WITHIN].lstrip(b"\xef\xbb\xbf\0\t\r\n ").startswith(b"%PDF-")


def job(advice: str) -> Job:
    return Job(
        under_way="The bot is still busy with your last request. Send this when that is answered.",
        crowded="The bot is very busy just now. Send that file again in a moment.",
        too_much=f"{_TOO_MUCH} {advice}",
        seconds=SECONDS,
        memory=MEMORY,
    )


def read(data: bytes, advice: str) -> list[FormField]:
    """List the fields of every page, in the file's order. A refusal ends with the advice."""
    import pypdf  # The bot's own process has no need of it.

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file.
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted:
            raise Refused(_LOCKED)
        fields = [*_fields(reader.pages)]
    except Refused as refusal:
        fault = str(refusal)
    except pypdf.errors.DependencyError:  # It has no library for the stronger ciphers.
        fault = _LOCKED
    except (MemoryError, pypdf.errors.LimitReachedError):
        fault = _TOO_MUCH
    except Exception:  # A damaged file can make pypdf raise anything.
        fault = "That PDF is damaged. Download it again."
    else:
        if fields:
            return fields
        fault = "That PDF has no form fields: it was flattened, printed to a file or scanned."
    raise Refused(f"{fault} {advice}")


def _fields(pages: Any) -> Iterator[FormField]:
    """Most exports have no usable list of fields, so each page's widgets are read."""
    if len(pages) > MOST_PAGES:
        raise Refused(f"That PDF has {len(pages):,} pages, and the bot reads up to {MOST_PAGES}.")
    count = length = 0
    for number, page in enumerate(pages):
        annotations = page["/Annots"] if "/Annots" in page else None  # noqa: SIM401 - `get` does not follow a reference.
        for annotation in annotations if isinstance(annotations, list) else ():
            field = _field(annotation.get_object(), number)
            count, length = count + 1, length + len(field.value if field else "")
            if count > MOST_FIELDS or length > MOST_TEXT:
                raise Refused(_TOO_MUCH)
            if field:
                yield field


def _field(widget: Any, page: int) -> FormField | None:
    if not isinstance(widget, dict) or "/Rect" not in widget:
        return None
    if not (name := _text(widget, "/T")):
        return None
    value = _text(widget, "/V")
    left, bottom, right, top = (float(edge.get_object()) for edge in widget["/Rect"])
    is_unticked = value in ("/Off", "Off", "/")
    return FormField(
        name[:_LONGEST_NAME],
        "" if is_unticked else value,
        page,
        min(left, right),
        (bottom + top) / 2,
    )


def _text(widget: Any, key: str) -> str:
    """Return a widget's own or inherited value. A long text may be kept as a stream."""
    from pypdf.generic import StreamObject, create_string_object

    found = widget.get_inherited(key)
    value = None if found is None else found.get_object()
    if isinstance(value, StreamObject):
        value = create_string_object(value.get_data()[: 2 * MOST_TEXT + 4])
    if isinstance(value, bytes):
        return value.decode("cp1252", "replace")
    return str(value) if isinstance(value, str | int | float) else ""
