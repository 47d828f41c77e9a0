"""Turn what a person enters into interaction data, refusing what Discord's client would."""

import math

from discord import AppCommandOptionType as Option
from discord import ComponentType

from tests.support.standin.world import EVERYONE, Channel, File, User

BRANCHES = {Option.subcommand.value, Option.subcommand_group.value}
PYTHON_TYPES = {
    Option.string: (str,),
    Option.integer: (int,),
    Option.number: (int, float),
    Option.boolean: (bool,),
    Option.user: (User,),
    Option.mentionable: (User,),
    Option.channel: (Channel, *Channel.__subclasses__()),
    Option.attachment: (File,),
}


def command_data(commands, path, values, focused=None):
    """Describe a use of a registered command, or its autocomplete if an option is focused."""
    command, *branches = nodes = _find(commands, path)
    declared = {option["name"]: option for option in nodes[-1].get("options", ())}
    _check_names(path, declared, values, focused)
    resolved = {}
    options = [
        _focused(declared[name], value)
        if name == focused
        else _option(declared[name], value, resolved)
        for name, value in values.items()
    ]
    for branch in reversed(branches):
        options = [{"name": branch["name"], "type": branch["type"], "options": options}]
    identity = {key: command[key] for key in ("id", "name", "type", "guild_id") if key in command}
    return identity | {"options": options, "resolved": resolved}


def _find(commands, path):
    nodes, offered = [], commands
    for word in path.removeprefix("/").split():
        by_name = {each["name"]: each for each in offered}
        if word not in by_name:
            raise LookupError(f"/{path} is not registered: {word!r} is not in {sorted(by_name)}")
        nodes.append(by_name[word])
        offered = [each for each in nodes[-1].get("options", ()) if each["type"] in BRANCHES]
    if offered:
        raise LookupError(f"/{path} needs one of {[each['name'] for each in offered]}")
    return nodes


def _check_names(path, declared, values, focused):
    if unknown := values.keys() - declared.keys():
        raise ValueError(f"/{path} takes {list(declared)}, not {sorted(unknown)}")
    required = {name for name, option in declared.items() if option.get("required")}
    if not focused and (missing := required - values.keys()):
        raise ValueError(f"/{path} needs {sorted(missing)}")


def _focused(option, typed):
    if not option.get("autocomplete"):
        raise ValueError(f"{option['name']} has no autocomplete")
    return {"name": option["name"], "type": option["type"], "value": str(typed), "focused": True}


def _option(option, value, resolved):
    if choices := {each["name"]: each["value"] for each in option.get("choices", ())}:
        value = value if value in choices.values() else choices.get(value)
        if value is None:
            raise ValueError(f"{option['name']} is one of {choices}")
    kind = Option(option["type"])
    if type(value) not in PYTHON_TYPES[kind]:
        raise TypeError(f"{option['name']} is of type {kind.name}, which {value!r} is not")
    _check_range(option, value)
    return {"name": option["name"], "type": kind.value, "value": _resolve(value, resolved)}


def _check_range(option, value):
    if isinstance(value, str):
        size, low, high = len(value), option.get("min_length", 1), option.get("max_length", 6000)
    elif isinstance(value, int | float):
        size, low = value, option.get("min_value", -math.inf)
        high = option.get("max_value", math.inf)
    else:
        return
    if not low <= size <= high:
        raise ValueError(f"{option['name']} runs from {low} to {high}, so {value!r} cannot be sent")


def _resolve(value, resolved):
    """Return what goes on the wire, filing a person, channel or file under `resolved`."""
    match value:
        case User():
            entries = {"users": value.payload(), "members": value.member_payload()}
        case Channel():
            entries = {"channels": value.payload() | {"permissions": str(EVERYONE.value)}}
        case File():
            entries = {"attachments": value.payload()}
        case _:
            return value
    for kind, payload in entries.items():
        resolved.setdefault(kind, {})[str(value.id)] = payload
    return str(value.id)


def form_data(form, entries):
    """Describe a modal filled in by label or custom id, its other fields left as they came."""
    unused = dict(entries)
    components = [_fill(component, unused) for component in form["components"]]
    if unused:
        raise LookupError(f"The form {form['title']!r} has no field called {list(unused)}")
    return {"custom_id": form["custom_id"], "components": components}


def _fill(component, unused, label=None):
    filled = {"type": component["type"]}
    if "components" in component:
        return filled | {"components": [_fill(each, unused) for each in component["components"]]}
    if "component" in component:
        return filled | {"component": _fill(component["component"], unused, component["label"])}
    if "custom_id" not in component:
        return filled
    if component["type"] == ComponentType.text_input.value:
        key, value = "value", component.get("value") or ""
    else:
        key = "values"
        value = [each["value"] for each in component.get("options", ()) if each.get("default")]
    for name in (label or component.get("label"), component["custom_id"]):
        value = unused.pop(name, value)
    return filled | {"custom_id": component["custom_id"], key: value}
