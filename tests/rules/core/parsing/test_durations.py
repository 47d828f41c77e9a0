import pytest

from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.refusal import Refused


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("24h", 1440),
        ("2 days", 2880),
        ("1d 12h", 2160),
        ("90 min", 90),
        ("1.5 Hours", 90),
        ("1h30m", 90),
        ("a week", 10080),
        ("1 day and 2 hours", 1560),
        ("1 month", 43200),
    ],
)
def test_as_people_type_them(text, minutes):
    assert durations.parse(text) == 60 * minutes
    assert durations.parse(durations.show(60 * minutes)) == 60 * minutes


@pytest.mark.parametrize(
    ("text", "because"),
    [
        *(
            (text, "not a length of time")
            for text in ("", "24", "soon", "-1h", "1h 30", "1,5h", "3 parsecs")
        ),
        *((text, "between 1 minute and 1 year") for text in ("0h", "2 years")),
    ],
)
def test_anything_else_is_refused(text, because):
    with pytest.raises(Refused, match=because):
        durations.parse(text)
