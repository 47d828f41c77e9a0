"""Discord's size limits, and the errors that it returns when they are exceeded."""

FILE_BYTES = 10 * 1024 * 1024
TEXT_DISPLAY = 10


class ApiError(Exception):
    """An HTTP status with Discord's own error code."""

    def __init__(self, status, code, message):
        super().__init__(f"{status} ({code}): {message}")
        self.status = status
        self.code = code
        self.message = message


def at_most(limit, what, value):
    """Refuse a text or list that is longer than its limit."""
    if len(value or ()) > limit:
        raise ApiError(400, 50035, f"Invalid Form Body: {what} must be {limit} or fewer in length")


def walk(components):
    """Yield every component, however deeply it is nested."""
    for component in components:
        yield component
        yield from walk(component.get("components", ()))
        yield from walk(component[key] for key in ("component", "accessory") if key in component)


def displayed_texts(components):
    """Return the text of each text display."""
    return [each["content"] for each in walk(components) if each["type"] == TEXT_DISPLAY]


def embed_texts(embed):
    """Yield the limit, name and text of each part of an embed."""
    yield 256, "embed author", embed.get("author", {}).get("name", "")
    yield 256, "embed title", embed.get("title", "")
    yield 4096, "embed description", embed.get("description", "")
    for field in embed.get("fields", ()):
        yield 256, "field name", field["name"]
        yield 1024, "field value", field["value"]
    yield 2048, "embed footer", embed.get("footer", {}).get("text", "")


def check_message(content, embeds, components, files):
    """Refuse a message that is empty or too large."""
    if not (content.strip() or embeds or components or files):
        raise ApiError(400, 50006, "Cannot send an empty message")
    if any(len(file.data) > FILE_BYTES for file in files):
        raise ApiError(413, 40005, "Request entity too large")
    at_most(2000, "content", content)
    at_most(10, "attachments", files)
    check_embeds(embeds)
    check_components(components)


def check_embeds(embeds):
    """Refuse embeds that are too large, singly or together."""
    at_most(10, "embeds", embeds)
    for embed in embeds:
        at_most(25, "embed fields", embed.get("fields"))
    parts = [part for embed in embeds for part in embed_texts(embed)]
    for part in parts:
        at_most(*part)
    at_most(6000, "embed text", "".join(text for _, _, text in parts))


def check_components(components):
    """Refuse components that are too many or too wordy, or that share a custom id."""
    everything = list(walk(components))
    at_most(40, "components", everything)
    at_most(4000, "displayed text", "".join(displayed_texts(components)))
    for component in everything:
        at_most(100, "custom_id", component.get("custom_id"))
        at_most(80, "label", component.get("label"))
        at_most(25, "options", component.get("options"))
    custom_ids = [each["custom_id"] for each in everything if "custom_id" in each]
    if len(set(custom_ids)) < len(custom_ids):
        raise ApiError(400, 50035, "Invalid Form Body: a custom_id is duplicated")


def check_form(form):
    """Refuse a modal that is too large."""
    at_most(45, "title", form["title"])
    at_most(100, "custom_id", form["custom_id"])
    at_most(5, "components", form["components"])
    check_components(form["components"])
    for component in walk(form["components"]):
        at_most(45, "label", component.get("label"))
        at_most(4000, "value", component.get("value"))


def check_choices(choices):
    """Refuse autocomplete suggestions that are too many or too long."""
    at_most(25, "choices", choices)
    for choice in choices:
        at_most(100, "choice name", choice["name"])
        at_most(100, "choice value", str(choice["value"]))


def check_commands(commands):
    """Refuse slash commands that are too many or too large."""
    at_most(100, "commands", commands)
    for command in commands:
        at_most(8000, f"/{command['name']}", _checked_text(command))


def _checked_text(node):
    at_most(100, "description", node.get("description"))
    at_most(25, "options", node.get("options"))
    at_most(25, "choices", node.get("choices"))
    children = [*node.get("options", ()), *node.get("choices", ())]
    own = f"{node['name']}{node.get('description', '')}{node.get('value', '')}"
    return own + "".join(map(_checked_text, children))
