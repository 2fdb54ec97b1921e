"""What training may know, and what it takes from pings."""

from datetime import timedelta
from itertools import compress

import numpy as np
import pytest

from engines.community import Contact
from engines.doctors.evaluation import ServiceQuality
from engines.doctors.features import FEATURE_NAMES
from engines.doctors.history import AnswerHistory, DoctorStats
from engines.doctors.ranker import DoctorRoster
from engines.doctors.training.blend import PRIORS, DoctorList, fit_blend
from engines.doctors.training.examples import ProxyRouter
from engines.errors import CareRelayError
from engines.records import Answer
from engines.routing.engine import RoutingEngine
from tests.engines.doctors import clinic
from tests.engines.doctors.clinic import START, question


def history_of(community):
    return AnswerHistory(community, DoctorRoster(community))


def answered(number, author, minutes=20, **fields):
    moment = START + timedelta(hours=number, minutes=minutes)
    answer = Answer(id="a", author=author, answered_at=moment, **fields)
    return question(number, "I have a rash").model_copy(update={"answers": (answer,)})


def test_an_answer_counts_only_once_it_has_been_given(resources):
    questions = [answered(0, "rash", minutes=90), answered(1, "hair"), answered(2, "hair")]
    history = history_of(clinic.community(resources, questions=questions))
    assert [DoctorStats(history, row).answers[:2].tolist() for row in range(4)] == [[0, 0], [0, 0], [1, 1], [1, 2]]


def test_speed_fullness_acceptance_and_passes_tell_doctors_apart(resources):
    good = [answered(number, "rash", 5, voice_seconds=60, accepted=True) for number in range(3)]
    poor = [answered(number, "hair", 600, text="No.") for number in range(3, 6)]
    contacts = [Contact(one.id, *rest) for one in good for rest in (("rash", "answered"), ("hair", "passed"))]
    columns = DoctorStats(history_of(clinic.community(resources, questions=good + poor, contacts=contacts)), 6).columns
    for name in ("speed", "fullness", "acceptance", "pings answered"):
        assert columns[name][0] > columns[name][2] == 0 > columns[name][1], name
    assert columns["pings passed"][1] > 0 > columns["pings passed"][0]


def test_a_mistyped_date_does_not_age_everyone_else(resources):
    questions = [*clinic.history(20), answered(20, "idle 0", minutes=50 * 365 * 1440)]
    stats = DoctorStats(history_of(clinic.community(resources, questions=questions)), 21)
    assert (stats.columns["answers in 15 days"][:4] > 2).all()


@pytest.mark.slow
def test_fitting_never_reads_what_was_held_out_or_came_later(resources, engine_for, tmp_path):
    questions = clinic.history(30)
    questions[10], later = question(10, "Held out", "rash"), question(30, "Later and unanswered")
    community = clinic.community(resources, questions=[*questions, later])
    engine, examples = engine_for(community)
    community.read.asked.clear()
    fitting = engine.fitting(examples[:10] + examples[11:30], 0, "cpu")
    assert list(fitting._lists())
    assert questions[0].text in community.read.asked and not {"Held out", later.text} & set(community.read.asked)


def test_being_beaten_to_it_or_cut_short_does_not_count_against_a_doctor(resources):
    questions = [answered(number, "rash") for number in range(3)]
    outcomes = {"rash": "answered", "hair": "covered", "knee": "closed", "back": "ignored"}
    contacts = [Contact(one.id, *pair) for one in questions for pair in outcomes.items()]
    stats = DoctorStats(history_of(clinic.community(resources, questions=questions, contacts=contacts)))
    assert np.sign(stats.columns["pings answered"][:4]).tolist() == [1, 0, 0, -1]


def test_a_question_is_ranked_among_those_who_could_have_been_asked(resources):
    members = [
        *(clinic.doctor(id, verified=True) for id in ("rash", "hair", "never pinged")),
        clinic.doctor("knee", "orthopaedics", verified=True),
        clinic.doctor("joined later", verified=True, joined_at=START + timedelta(days=9)),
        clinic.doctor("revoked"),
    ]
    questions = [answered(0, "rash"), answered(1, "knee"), answered(2, "rash"), answered(300, "hair")]
    contacts = [Contact("q0", "rash", "answered"), Contact("q1", "knee", "answered")]
    contacts += [Contact("q300", id, "covered") for id in ("hair", "joined later", "revoked")]
    candidates = history_of(clinic.community(resources, members, questions, contacts)).candidates
    in_its_department, alone_in_it, imported = (
        [one.id for one in compress(members, candidates.of(question))] for question in questions[:3]
    )
    assert in_its_department == ["rash", "hair"]
    assert alone_in_it == ["rash", "hair", "knee"]
    assert len(imported) == len(members)


@pytest.mark.slow
def test_undated_history_trains_too(resources, engine_for):
    undated = [
        one.model_copy(update={"asked_at": None, "answers": (Answer(id="a", author=one.answers[0].author),)})
        for one in clinic.history(40)
    ]
    engine, examples = engine_for(clinic.community(resources, questions=undated))
    lists = list(engine.fitting(examples, 0, "cpu")._lists())
    scorer = fit_blend(lists, 0)
    assert np.mean([one.gains[scorer.scores(one.features).argmax()] for one in lists[10:]]) > 0.7


def test_the_blend_keeps_its_priors_where_the_history_is_silent():
    features = np.zeros((2, len(FEATURE_NAMES)), np.float32)
    features[0, FEATURE_NAMES.index("speed")] = 1
    weights = fit_blend([DoctorList(features, np.array([0.0, 1.0]), False)] * 200, 0).weights
    assert np.flatnonzero(~np.isclose(weights, [prior.mean for prior in PRIORS])).tolist() == [
        FEATURE_NAMES.index("speed")
    ]
    assert weights[FEATURE_NAMES.index("speed")] < 0


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_nan_loss_stops_the_blend():
    with pytest.raises(CareRelayError, match="loss became nan"):
        fit_blend([DoctorList(np.full((2, len(FEATURE_NAMES)), np.nan, np.float32), np.array([0.0, 1.0]), False)], 0)


@pytest.mark.slow
def test_the_proxy_router_has_not_seen_the_label_it_gives(resources, engine_for):
    words, random = ["rash", "knee", "sore", "itch", "back", "skin"], np.random.default_rng(0)
    labels = random.choice(["dermatology", "orthopaedics"], 75).tolist()
    questions = [question(at, " ".join(random.choice(words, 5)), department=one) for at, one in enumerate(labels)]
    community = clinic.community(resources, questions=questions)
    starter = RoutingEngine(resources.lexicon.departments, resources.lexicon, resources.reader).starter()
    router = ProxyRouter(starter, community.directory.ids, engine_for(community)[1])
    truth, rows = [community.directory.ids.index(label) for label in labels], np.arange(75)
    assert (
        (router.out_of_fold().argmax(1) == truth).mean() < 0.62 < (router.chances(rows, rows).argmax(1) == truth).mean()
    )


def test_rp_adds_text_and_voice_to_precision(resources):
    questions = [
        answered(0, "rash", text="A long and careful answer.", voice_seconds=30),
        answered(1, "hair", text="No"),
    ]
    questions += [question(number, "My knee is sore", "knee") for number in range(2, 7)]
    community = clinic.community(resources, questions=questions)
    history = history_of(community)
    figures = ServiceQuality(community, history, DoctorStats(history, 7)).figures(
        community.vectors(["A rash"])[0], np.arange(4)
    )
    assert figures == pytest.approx({"RP": 0.8 * 0.5 + 0.1 * 0.25 + 0.1 * 0.25, "RP text": 0.25, "RP voice": 0.25})


def test_too_little_history_is_explained(resources, engine_for):
    engine, _ = engine_for(clinic.community(resources))
    assert not engine.is_labelled(question(0, "A rash", "a fellow patient"))
    assert not engine.is_labelled(question(0, "A rash", "rash", author="rash"))
    assert "there are 10" in engine.shortfall(clinic.history(10))
    assert "one doctor" in engine.shortfall([question(number, "A rash", "rash") for number in range(60)])
    assert engine.shortfall(clinic.history(60)) is None
