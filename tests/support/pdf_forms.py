"""Small character sheets, as form fields and as PDF files."""

import io

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject

from turnkeeper_rules.core.interface.forms import FormField

SCORES = {"STR": "16", "DEX": "14", "CON": "14", "INT": "16", "WIS": "10", "CHA": "8"}
BEYOND = {"CharacterName": "Ada", "CLASS  LEVEL": "Fighter 1", "MaxHP": "12", "AC": "12", **SCORES}
OFFICIAL = {"CharacterName": "Ada", "ClassLevel": "Fighter 1", "HPMax": "12", "AC": "12", **SCORES}


def fields(*pages):
    """Lay each page's fields down one column. A tuple gives a value with its own x and y."""
    return [
        FormField(name, value[0], number, *value[1:])
        if isinstance(value, tuple)
        else FormField(name, value, number, 40, 780 - 12 * row)
        for number, page in enumerate(pages)
        for row, (name, value) in enumerate(page.items())
    ]


def pdf(*pages, password=None):
    """Like most exports, the file has widgets and no list of them."""
    writer, data = PdfWriter(), io.BytesIO()
    for _ in pages:
        writer.add_blank_page(612, 792)[NameObject("/Annots")] = ArrayObject()
    for name, value, page, x, y in fields(*pages):
        widget = {
            "/Subtype": NameObject("/Widget"),
            "/T": TextStringObject(name),
            "/V": NameObject(value) if value.startswith("/") else TextStringObject(value),
            "/Rect": ArrayObject(map(FloatObject, (x, y - 5, x + 100, y + 5))),
        }
        writer.add_annotation(page, DictionaryObject({NameObject(k): v for k, v in widget.items()}))
    if password:
        writer.encrypt(password)
    writer.write(data)
    return data.getvalue()
