"""Commands and stored types as plain data, and the differences that would break a release."""

from pydantic import TypeAdapter

_WORDING = ("description", "title")
_SUBCOMMAND = 1


def command_shapes(commands):
    """Each command, group and subcommand by its whole name, without its wording."""
    shapes = {}
    for command in commands:
        subcommands = [each for each in command["options"] if each["type"] == _SUBCOMMAND]
        shapes[command["name"]] = _unworded(command | {"options": []} if subcommands else command)
        shapes |= {f"{command['name']} {each['name']}": _unworded(each) for each in subcommands}
    return shapes


def stored_shape(kind):
    """The JSON schema of a stored type, without the names and docstrings of its classes."""
    schema = TypeAdapter(kind).json_schema()
    return _inlined(schema, schema.get("$defs", {}))


def breaks(released, current):
    """Where anything released is now missing or different. New, optional things are no break."""
    return list(_differences(released, current, "", may_grow=True))


def _differences(old, new, path, *, may_grow=False):
    key = path.rpartition(".")[2]
    if key == "autocomplete" and not old:
        return  # Suggestions take nothing away from an option.
    if key == "required" and old is True:
        return  # An option that has become optional can still be given.
    if key in ("maximum", "maxLength", "maxItems", "max_value") and old and new and new > old:
        return  # A higher limit still takes all that the old one did.
    if isinstance(new, dict) and old in new.get("anyOf", ()):
        return  # What was stored is still one of the types that the field takes.
    if type(old) is not type(new):
        yield path
    elif isinstance(old, dict):
        for each in old if may_grow or key in ("properties", "default") else old | new:
            yield from _differences(old.get(each), new.get(each), f"{path}.{each}")
    elif isinstance(old, list):
        if key == "options":
            names = [each["name"] for each in old]
            new = [each for each in new if each["name"] in names or each["required"]]
        elif key in ("choices", "enum"):
            new = [each for each in new if each in old]
        if len(old) != len(new):
            yield path
        for index, pair in enumerate(zip(old, new, strict=False)):
            yield from _differences(*pair, f"{path}.{index}")
    elif old != new:
        yield path


def _unworded(part):
    shape = {key: value for key, value in part.items() if key not in _WORDING}
    if "options" in part:
        shape["options"] = [_unworded(each) for each in part["options"]]
    return shape


def _inlined(schema, definitions, within=()):
    if isinstance(schema, list):
        return [_inlined(each, definitions, within) for each in schema]
    if not isinstance(schema, dict):
        return schema
    name = schema.get("$ref", "").rpartition("/")[2]
    if name in within:
        return {"type": "object"}  # A type that holds itself.
    schema, within = definitions.get(name, {}) | schema, (*within, name) if name else within
    return {
        key: {field: _inlined(each, definitions, within) for field, each in value.items()}
        if key == "properties"
        else _inlined(value, definitions, within)
        for key, value in schema.items()
        if key not in (*_WORDING, "$defs", "$ref")
    }
