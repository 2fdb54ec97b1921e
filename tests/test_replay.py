"""The replay benchmark, on a few model-written questions."""

import operator
from xml.etree import ElementTree

import pytest

from benchmarks.replay.intervals import estimate
from benchmarks.replay.play import play
from benchmarks.replay.plot import plot
from benchmarks.replay.scenarios import SETUPS, Scenario
from engines.records import Answer, Department
from tests.bot.community import SKIN
from tests.engines.doctors import clinic

DEPARTMENTS = [Department(id="dermatology"), Department(id="orthopaedics")]
ADVICE = "Use a plain moisturiser twice a day."


def test_an_interval_is_wide_for_noise_and_paired_between_runs():
    noisy = [[float(number % 2)] for number in range(100)]
    mean = estimate(lambda mean: mean, noisy)
    assert mean == pytest.approx((0.5, 0.4, 0.6), abs=0.015)
    assert estimate(operator.sub, [[value + 0.01] for (value,) in noisy], noisy) == pytest.approx([0.01] * 3)


def test_a_question_counts_once_for_each_of_its_values():
    assert estimate(lambda mean: mean, [[1, 1, 1], [0], []]).value == 0.75


def test_the_plot_has_a_point_for_each_fifth_that_was_judged():
    drawn = ElementTree.fromstring(plot("A title", {"on": [[], [1], [0], [1], [1]]}, [2]))
    (curve,) = drawn.findall("{*}path[@fill='none']")
    assert curve.get("d").count("L") == 3


@pytest.mark.slow
async def test_a_first_wave_counts_if_it_holds_the_doctor_who_really_answered():
    doctors = [clinic.doctor("first"), clinic.doctor("second"), clinic.doctor("elsewhere", "orthopaedics")]
    questions = [clinic.question(0, SKIN, "second"), clinic.question(3, SKIN, "elsewhere"), clinic.question(6, SKIN)]
    played = await play(Scenario(SETUPS["doctors"], DEPARTMENTS, doctors, questions), learning=False, seed=0)
    assert played["values"] == [[1], [0], []]


@pytest.mark.slow
async def test_answers_are_judged_only_where_the_asker_accepted_one():
    def thread(number, accepted):
        answers = [Answer(id=id, author=id, text=ADVICE, accepted=id == accepted) for id in ("Vole", "Wren")]
        return clinic.question(number, SKIN).with_answers(answers)

    scenario = Scenario(SETUPS["acceptance"], DEPARTMENTS, [], [thread(0, "Wren"), thread(1, None)])
    played = await play(scenario, learning=False, seed=0)
    assert [len(values) for values in played["values"]] == [2, 0]
