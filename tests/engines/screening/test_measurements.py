import pytest

from engines.screening.passages import Passage


def bands(text, age=None):
    return [name for name in Passage(text, age).evidence if name != "any extreme reading"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My blood sugar is 42", ["glucose low", "glucose very low"]),
        ("sugar 3.6", ["glucose low"]),
        ("glucose 29 mg/dL", ["glucose low", "glucose very low"]),
        ("glucose 29 mmol/L", ["glucose high", "glucose very high"]),
        ("sugar was 90, now 45", ["glucose low", "glucose very low"]),
        ("Сахар 1,9", ["glucose low", "glucose very low"]),
        ("血糖２.５", ["glucose low", "glucose very low"]),
        ("cetonas en 3,2 y glucosa 430", ["glucose high", "ketones high", "ketones very high"]),
        ("Ketones are 20 mg/dL", ["ketones high"]),
        ("a 101 fever", ["temperature high"]),
        ("38,5 de fiebre", ["temperature high"]),
        ("temp 34.2C", ["temperature very low"]),
        ("體溫39.6度", ["temperature high", "temperature higher"]),
        ("sats 86%", ["oxygen low", "oxygen very low"]),
        ("SpO2 93", ["oxygen low"]),
        ("давление 185 на 110", ["pressure high"]),
        ("BP 70/40", ["pressure low", "pressure very low"]),
        ("血压29/17kPa", ["pressure high", "pressure very high"]),
    ],
)
def test_a_reading_is_judged_in_its_unit(text, expected):
    assert bands(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "sugar 6.1, BP 120/80, sats 97, temp 36.9",
        "fever for 40 hours",
        "sugar is fine after 2 hours",
        "I take 2 units when my sugar is up",
        "my sugar is ok. 3 of us are coming",
        "checked my sugar at 3:30",
        "sugar in range 70% of the time",
        "血糖高3年了",
    ],
)
def test_other_numbers_are_no_evidence(text):
    assert bands(text) == []


@pytest.mark.parametrize(
    ("text", "age", "is_newborn"),
    [
        ("temperature of 38.4", 0.1, True),
        ("temperature of 38.4", 30, False),
        ("My 3 week old has a temperature of 38.4", 30, True),
        ("My 9 month old has a temperature of 38.4", 0, False),
    ],
)
def test_a_fever_counts_for_more_in_a_newborn(text, age, is_newborn):
    assert ("fever in a newborn" in bands(text, age)) == is_newborn
