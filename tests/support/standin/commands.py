"""A registered command as Discord gives it back, which is not as it was sent."""

from tests.support.standin.world import BOT, snowflake

BOT_DM = 1
LEFT_OUT = {"required": False, "autocomplete": False, "options": [], "choices": []}


def registered(sent, earlier=None):
    """Add Discord's own fields, and leave out those that have their default value."""
    command = {
        "id": earlier["id"] if earlier else str(snowflake()),
        "application_id": str(BOT.id),
        "version": str(snowflake()),
        "type": 1,
        "description": "",
        "default_permission": True,
        "nsfw": False,
        "contexts": None,
        "integration_types": [0],
    } | _without_defaults(sent)
    permissions = sent.get("default_member_permissions")
    command["default_member_permissions"] = None if permissions is None else str(permissions)
    if command["contexts"]:  # They replace this deprecated field, so it need not come back as sent.
        command["dm_permission"] = BOT_DM in command["contexts"]
    return command


def _without_defaults(node):
    kept = {key: value for key, value in node.items() if LEFT_OUT.get(key, ...) != value}
    for key in kept.keys() & {"options", "choices"}:
        kept[key] = [_without_defaults(each) for each in kept[key]]
    return kept | {"name_localizations": None}
