from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.outgoing import PART_LIMIT, Message, button, of_person, quote
from bot.core.quiet_hours import is_quiet, parse_quiet_hours
from bot.core.translation import Catalogues

RUNS = st.tuples(st.sampled_from(["a", "word ", "🙂", "字", "句。", "\n", " "]), st.integers(1, 3000))
LONG_TEXT = st.lists(RUNS, max_size=4).map(lambda runs: "".join(piece * times for piece, times in runs))


@given(st.lists(LONG_TEXT, max_size=3))
def test_long_text_is_split_into_parts_that_fit_and_nothing_is_cut(texts):
    bodies = Message(["Title", *(quote(text, of_person(1)) for text in texts)], [[button("OK", "ok")]]).bodies()
    parts = ["\n".join(text for text, *_ in body["lines"]) for body in bodies]
    assert all(part.strip() and len(part.encode("utf-16-le")) <= 2 * PART_LIMIT for part in parts)
    assert "".join("".join(parts).split()) == "".join("".join(["Title", *texts]).split())
    assert [bool(body.get("buttons")) for body in bodies] == [False] * (len(bodies) - 1) + [True]


def test_a_catalogue_translates_what_it_has_and_falls_back_to_english(tmp_path):
    (tmp_path / "pt.po").write_text('msgid "Pass"\nmsgstr "Passar"\n\nmsgid "Close"\nmsgstr ""\n')
    _ = Catalogues(tmp_path).translator("pt-BR")
    assert [_("Pass"), _("Close"), _("Answer")] == ["Passar", "Close", "Answer"]


@pytest.mark.parametrize(
    ("written", "month", "hour", "quiet"),
    [
        ("22:00-07:00 Europe/London", 1, 21, False),
        ("22:00-07:00 Europe/London", 7, 21, True),
        ("10pm to 7am new york", 1, 11, True),
        ("23-6 UTC+8", 1, 22, False),
        ("9-17 +05:30", 1, 4, True),
    ],
)
def test_quiet_hours_follow_the_helpers_own_clock(written, month, hour, quiet):
    assert is_quiet(parse_quiet_hours(written), datetime(2027, month, 15, hour, tzinfo=UTC)) == quiet


@pytest.mark.parametrize("written", ["22-7", "25-7 UTC", "7-7 UTC", "22-7 Atlantis", "22-7 UTC+99"])
def test_unclear_quiet_hours_are_refused(written):
    with pytest.raises(ValueError):
        parse_quiet_hours(written)
