"""Notes for the chat line that explain a form which other dice tools understand differently."""

from turnkeeper_rules.dice.tree import (
    Condition,
    Explode,
    Operator,
    RankFilter,
    Reroll,
    RerollAndAdd,
    SuccessCount,
    ValueFilter,
)

IN_ORDER = "applies one operator after the other"


def for_operator(word: str, operator: Operator, faces: range | None) -> str:
    """Return the note for an operator spelt as `word`, or "" if every tool agrees on it."""
    match operator:
        case RankFilter(keep, _, count) if word in ("k", "d"):
            return f"keeps the highest {count}" if keep else f"drops the lowest {count}"
        case ValueFilter(keep, condition):
            return f"{'keeps' if keep else 'drops'} {_describe(condition, faces)}"
        case Reroll(once, condition) if _needs_note(condition, faces):
            how_often = "once" if once else "every time"
            return f"rerolls {_describe(condition, faces)} {how_often}"
        case RerollAndAdd(condition):
            return f"adds one die if there are {_describe(condition, faces)}"
        case Explode(_, condition) if word == "e" or (faces and condition != highest_face(faces)):
            return f"explodes on {_describe(condition, faces)}, again and again"
    return ""


def for_success_count(success_count: SuccessCount, faces: range | None) -> str:
    less = f", less {_describe(success_count.failure, faces)}" if success_count.failure else ""
    return f"counts {_describe(success_count.success, faces)}{less}"


def highest_face(faces: range) -> Condition:
    """Return the condition that a plain `!` explodes on."""
    return Condition("=", faces[-1])


def _needs_note(condition: Condition, faces: range | None) -> bool:
    could_mean_at_most = condition.symbol == "=" and condition.number > 1
    return (
        could_mean_at_most
        or condition.symbol in ("<", ">")
        or not (faces and condition.matching_faces(faces))
    )


def _describe(condition: Condition, faces: range | None) -> str:
    """Put a condition into words, naming the matching faces if they are known and few."""
    if faces is not None:
        matching = condition.matching_faces(faces)
        if not matching:
            return "no face"
        if len(matching) <= 2:
            return " and ".join(f"{face}s" for face in matching)
    number = condition.number
    return {
        "=": f"{number}s",
        "<": f"{number - 1} or less",
        "<=": f"{number} or less",
        ">": f"{number + 1} or more",
        ">=": f"{number} or more",
    }[condition.symbol]
