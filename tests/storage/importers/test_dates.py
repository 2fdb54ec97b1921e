from datetime import datetime

import pytest

from engines.errors import CareRelayError
from storage.importers.dates import Calendar


@pytest.mark.parametrize(
    ("typed", "day_first", "meant"),
    [
        ("2021/3/4", True, "2021-03-04T00:00Z"),
        ("20210304", None, "2021-03-04T00:00Z"),
        ("2021年3月4日 14:30", None, "2021-03-04T14:30Z"),
        ("2021年3月", None, "2021-03-01T00:00Z"),
        ("25.03.2021", None, "2021-03-25T00:00Z"),
        ("3/25/2021 2:30 PM", None, "2021-03-25T14:30Z"),
        ("3/3/2021", None, "2021-03-03T00:00Z"),
        ("03/04/2021", True, "2021-04-03T00:00Z"),
        ("03/04/2021", False, "2021-03-04T00:00Z"),
        ("3/4/98", True, "1998-04-03T00:00Z"),
        ("4-Mar-21", None, "2021-03-04T00:00Z"),
        ("March 4th, 2021", None, "2021-03-04T00:00Z"),
        ("June 2015", None, "2015-06-01T00:00Z"),
        *[(year, None, "2009-01-01T00:00Z") for year in ("2009", 2009, 2009.0, "2009年", "2009 г.", " ２００９ ")],
        *[
            (month, None, "2024-03-01T00:00Z")
            for month in ("2024-03", "3/2024", "03.2024", "marzo de 2024", "март 2024")
        ],
        *[
            (typed, None, "2024-03-25T14:30Z")
            for typed in (
                "2024/3/25 下午 02:30:00",
                "2024年3月25日 14时30分",
                "2024年3月25日14時30分",
                "2024 年 3 月 25 日 下午2点30分",
                "2024年3月25日 14时30分00秒",
                "2024年3月25日 星期一 14:30",
                "25 de marzo de 2024, 14:30",
                "lunes, 25 de marzo de 2024 14:30",
                "25/03/2024 2:30:00 p. m.",
                "25 марта 2024 г., 14:30",
                "25.03.2024 г. 14:30",
                "14:30 25/03/2024",
                "Mon, 25 Mar 2024 22:30:00 +0800",
                "Mon Mar 25 14:30:00 2024",
                "20240325T143000Z",
            )
        ],
        ("2024/3/5 上午 12:30", None, "2024-03-05T00:30Z"),
        ("2024/3/5 下午 12:30", None, "2024-03-05T12:30Z"),
        ("5 ago 2024", None, "2024-08-05T00:00Z"),
        ("05-dic-21", None, "2021-12-05T00:00Z"),
        ("5 мар. 21", None, "2021-03-05T00:00Z"),
        ("Friday 03/04/2021 2:30 PM", False, "2021-03-04T14:30Z"),
        ("2021-03-04 14:30 UTC+8", None, "2021-03-04T06:30Z"),
        ("2021-03-04 14:30:00 UTC", None, "2021-03-04T14:30Z"),
    ],
)
def test_spellings(typed, day_first, meant):
    assert Calendar(day_first).read(typed) == datetime.fromisoformat(meant)


@pytest.mark.parametrize(
    ("typed", "day_first"),
    [
        ("03/04/2021", None),
        ("25/03/21", None),
        ("3/25/2021", True),
        ("31/02/2021", None),
        ("4 March", None),
        ("14:30", None),
        ("Thursday 03/04/2021", None),
        ("03 04 2021 14:30 UTC", None),
        ("2021-13-04", None),
        ("2021-22", None),
        ("2009-2010", None),
        ("2 years ago", None),
        ("about 2009", None),
        ("Monday 2009", None),
        ("ayer", None),
        ("2021-03-04 14:30 CST", None),
    ],
)
def test_nothing_is_guessed(typed, day_first):
    with pytest.raises(ValueError, match=r"two ways|YYYY-MM-DD|no such day"):
        Calendar(day_first).read(typed)


def test_the_time_zone_applies_only_to_times_that_have_none(load, store):
    answers = [{"id": "a", "answered_at": "2021-07-01T12:00:00Z"}]
    question = {"type": "question", "id": "q", "text": "Itch", "asked_at": "2021-07-01 12:00", "answers": answers}
    load([question], time_zone="America/New_York")
    assert (store.history["q"].asked_at.hour, store.history["q"].answers[0].answered_at.hour) == (16, 12)
    with pytest.raises(CareRelayError, match="Mars/Base is not a time zone"):
        load([question], time_zone="Mars/Base")
