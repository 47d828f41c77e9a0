from hypothesis import given
from hypothesis import strategies as st

from turnkeeper.ui.reply import Card, Reply, mention
from turnkeeper.ui.transport.fitting import fit, length
from turnkeeper.ui.transport.payload import message

LINES = st.lists(
    st.tuples(st.sampled_from(["a", "*", "🐉", "\n"]), st.integers(0, 5000)), max_size=5
)
TEXT = LINES.map(lambda runs: "\n".join(piece * count for piece, count in runs))


@given(TEXT, st.lists(st.tuples(TEXT, TEXT), max_size=3), st.booleans())
def test_any_reply_fits_one_message(text, cards, embeds):
    cards = [Card(title, body, footer=title) for title, body in cards]
    sent = message(Reply(text, cards=cards, ping_line=mention(1), pings=[1]), embeds=embeds)
    assert length(sent["content"]) <= 2000
    assert sent["content"].endswith("<@1>")
    parts = [(e.title or "", e.description or "", e.footer.text or "") for e in sent["embeds"]]
    assert all(length(title) <= 256 and length(body) <= 4096 for title, body, _ in parts)
    assert sum(length(text) for part in parts for text in part) <= 6000


def test_the_middle_gives_way_to_the_outcome():
    fitted = fit("\n".join(f"line {number}" for number in range(100)), 80).splitlines()
    assert (fitted[0], fitted[-1]) == ("line 0", "line 99")
    assert "-# … more than fits here …" in fitted


def test_only_those_named_can_be_pinged():
    assert message(Reply(mention(7)))["allowed_mentions"].to_dict() == {"parse": []}
    assert message(Reply(pings=[7]))["allowed_mentions"].to_dict() == {"parse": [], "users": [7]}


def test_a_long_paragraph_under_a_title_is_shortened_and_not_left_out():
    fitted = fit("Brak\n" + "word " * 500, 2000)
    assert fitted.startswith("Brak\n" + "word " * 380)
    assert length(fitted) <= 2000
