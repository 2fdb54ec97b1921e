import gc
import math
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from engines.activity import Activity, Response
from engines.records import Question
from tests.engines.doctors import clinic
from tests.engines.doctors.clinic import DOCTORS, doctor, ids, question, request

pytestmark = pytest.mark.slow

LEARNED = ["paper", "blend"]


def test_every_model_learns_what_the_starter_cannot_know(trained):
    starter = trained.engine.figures(trained.engine.starter(), trained.held)
    for name, model in trained.models.items():
        figures = trained.engine.figures(model, trained.held)
        assert all(math.isfinite(value) and 0 <= value <= 1 for value in figures.values())
        assert {"accuracy", "AUC", "known NDCG", "exposure", "RP", "RP text"} <= figures.keys()
        assert not {"new NDCG", "RP voice"} & figures.keys()
        assert figures["NDCG@10"] > starter["NDCG@10"] + 0.05, name


def test_the_blend_says_why_and_only_what_is_true(trained, resources):
    ranker = trained.models["blend"].ranker(trained.community)
    asked = request(ranker, resources.reader.read("I have thinning hair and a bald patch"), count=12, urgent=True)
    best, *others = ranker.rank(asked)
    assert best.member.id == "hair" and set(best.reasons) == {"similar-cases", "active"}
    assert all(match.reasons == () for match in others if match.member.id.startswith("idle"))


def test_a_doctor_who_helped_this_asker_before_is_told_so(trained, resources):
    questions = [*clinic.history(50), question(50, "I have a wart", "idle 0", author="otter")]
    ranker = trained.models["blend"].ranker(clinic.community(resources, questions=questions))
    asked = request(ranker, resources.reader.read("It has come back"), count=12)
    asked = replace(asked, question=Question(id="new", text="It has come back", author="otter"))
    assert [match.member.id for match in ranker.rank(asked) if "helped-before" in match.reasons] == ["idle 0"]


@pytest.mark.parametrize("name", LEARNED)
def test_a_doctor_whom_training_never_saw_is_soon_pinged(trained, resources, name):
    members = [*DOCTORS, doctor("newcomer", profile="Psoriasis, eczema and rashes")]
    ranker = trained.models[name].ranker(replace(trained.community, members=members))
    department = {member.id for member in members if member.departments == ("dermatology",)}
    answers = Counter(one.answers[0].author for one in trained.community.history)
    pings = Counter(dict.fromkeys(department - {"newcomer"}, 2) | {"rash": 12, "hair": 7})
    reading = resources.reader.read("I have eczema")
    for _ in range(3):
        pings.update(ids(ranker.rank(request(ranker, reading, only=department, recent_pings=pings, answers=answers))))
    assert pings["newcomer"] and set(pings) <= department


def test_a_refresh_reads_only_what_is_new_and_moves_only_who_answered(trained, resources):
    model, reading = trained.models["paper"], resources.reader.read("My nails are brittle")
    before = model.ranker(trained.community)
    questions = [*trained.community.history, question(200, "I have a fungal nail", "idle 0")]
    grown = clinic.community(resources, questions=questions)
    after = model.ranker(grown)
    old, new = ({one.member.id: one.score for one in r.rank(request(r, reading, count=12))} for r in (before, after))
    assert [id for id in old if old[id] != pytest.approx(new[id], abs=1e-5)] == ["idle 0"]
    assert [text for text in grown.read.asked if text.startswith("I have")] == ["I have a fungal nail"]


@pytest.mark.parametrize("name", LEARNED)
@pytest.mark.parametrize("text", ["?", "🙂", "\u200b", "孩子头皮发痒", "itch " * 400], ids=range(5))
@pytest.mark.parametrize("members", [[], DOCTORS[:1], DOCTORS], ids=["none", "one", "all"])
def test_any_text_ranks_after_the_history_is_erased(trained, resources, name, text, members):
    ranker = trained.models[name].ranker(clinic.community(resources, members))
    matches = ranker.rank(request(ranker, resources.reader.read(text), "a department since removed"))
    assert len(matches) == min(2, len(members)) and all(math.isfinite(match.score) for match in matches)


def test_a_short_list_keeps_the_right_doctor_and_the_less_used(trained, resources):
    busy = [doctor(f"busy {number}") for number in range(150)]
    members = [*busy, *(doctor(f"quiet {number}") for number in range(160)), *DOCTORS]
    questions = [*(question(0, "I have acne", one.id) for one in busy), *trained.community.history]
    ranker = trained.models["blend"].ranker(clinic.community(resources, members, questions))
    answers = Counter(one.answers[0].author for one in questions)
    asked = request(ranker, resources.reader.read("hair loss"), answers=answers, recent_pings={"rash": 20})
    assert len(ranker.score(asked, ranker.ping_sharing(asked)).indices) <= 130
    first, second = ids(ranker.rank(asked))
    assert first == "hair" and not answers[second]


def test_a_question_passes_through_the_encoder_once(trained, resources, monkeypatch):
    ranker, encoder, passes = trained.models["paper"].ranker(trained.community), resources.reader.encoder, []
    embed = encoder.embed_tokens
    monkeypatch.setattr(encoder, "embed_tokens", lambda text: passes.append(text) or embed(text))
    asked = Question(id="new", title="Hair loss", text="It began in the spring.", age=34, gender="f")
    ranker.rank(replace(request(ranker, resources.reader.read(asked.full_text)), question=asked))
    assert passes == [asked.full_text]


def test_a_ranker_keeps_no_question(trained, resources):
    ranker = trained.models["paper"].ranker(clinic.community(resources, questions=[question(777, "A secret", "rash")]))
    gc.collect()
    assert ranker.roster.members and not [one for one in gc.get_objects() if type(one) is Question and one.id == "q777"]


SERVE = """
import sys, pathlib
from engines.doctors.engine import DoctorsEngine
from engines.routing.engine import RoutingEngine
from engines.text.encoder_cache import load_encoder
from engines.resources import TextResources
from tests.engines.doctors import clinic

known = TextResources.load(load_encoder(), pathlib.Path())
community = clinic.community(known, questions=clinic.history(20))
routing = RoutingEngine(known.lexicon.departments, known.lexicon, known.reader)
for folder in sys.argv[1:]:
    model = DoctorsEngine(community, known.lexicon, known.reader, routing).load("blend", pathlib.Path(folder))
    ranker = model.ranker(community)
    assert ranker.rank(clinic.request(ranker, known.reader.read("hair loss")))
assert not {"torch", "gensim", "sklearn", "transformers"} & set(sys.modules)
"""


def test_serving_needs_no_training_library_and_no_pickle(trained, pytestconfig):
    folders = [trained.folders[name] for name in LEARNED]
    assert (
        subprocess.run([sys.executable, "-c", SERVE, *folders], cwd=pytestconfig.rootpath, check=False).returncode == 0
    )
    assert {path.suffix for folder in folders for path in folder.iterdir()} == {".npz", ".json", ".onnx"}


def test_answers_that_may_not_be_learned_from_still_count_for_their_doctor(trained, resources):
    known = [Response(one.id, one.answers[0].author, True, 0) for one in trained.community.history]
    hidden = [Response(f"private {number}", "idle 0", True, 0) for number in range(9)]
    reading = resources.reader.read("I have eczema")

    def scores(responses):
        ranker = trained.models["blend"].ranker(replace(trained.community, activity=Activity(lambda: responses)))
        return {one.member.id: one.score for one in ranker.rank(request(ranker, reading, count=12, urgent=True))}

    plain = scores([])
    assert scores(known) == plain
    assert scores(known + hidden) == pytest.approx(plain | {"idle 0": plain["idle 0"] + math.log(10)})
