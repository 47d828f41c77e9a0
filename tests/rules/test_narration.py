import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from turnkeeper_rules.narration import formatted


@pytest.mark.parametrize(
    "typed",
    [
        "*sighs* and **shouts** ***twice***",
        "_softly_, __firmly__ and kick_ass",
        "~~lies~~ ||the *butler*|| did it",
        "||over\ntwo lines||",
        "**very *very* loud**",
        "*I* see *a* b",
        "<:axe:123456789012345678> <a:spin:123456789012345678>",
        r"a literal \* star",
    ],
)
def test_emphasis_spoilers_and_emoji_are_kept(typed):
    assert formatted(typed) == typed


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("**left open", r"\*\*left open"),
        ("|| ~~ open", r"\|\| \~\~ open"),
        ("2 * 3 * 4", r"2 \* 3 \* 4"),
        ("`code` ```block", r"\`code\` \`\`\`block"),
        ("# big\n-# small", "\\# big\n\\-# small"),
        ("*[free](https://x.test)*", "*\\[free\\](https:\u200b//x.test)*"),
        ("*@everyone <@1>*", "*@\u200beveryone <\u200b@1>*"),
        ("🎲 **20** *yes*", r"🎲 \*\*20\*\* *yes*"),
        (":game_die: ***20***", r":game_die: \*\*\*20\*\*\*"),
    ],
)
def test_nothing_else_is(typed, sent):
    assert formatted(typed) == sent


@given(st.text("ab *_~`[]()\\|<>#:/!", max_size=30))
def test_narration_never_formats_what_follows_it(typed):
    parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
    [line] = parser.parseInline(f"{formatted(typed)} then **this** a* b_ c~~")
    assert [(token.type, token.content) for token in line.children[-4:]] == [
        ("strong_open", ""),
        ("text", "this"),
        ("strong_close", ""),
        ("text", " a* b_ c~~"),
    ]
