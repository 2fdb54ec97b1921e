"""A community's own departments, with no lexicon file. All texts are model-written.

`own_departments.txt` has five communities, each a line of departments and then questions with those that may take them.
No setting was chosen on it.
"""

from pathlib import Path

import pytest

from engines.lexicon import load_lexicon
from engines.records import Department, Question
from engines.routing.starter import StarterRouter

NAMES = "Diabetes | Cancer | Money and work | General"
SENTENCES = """Diabetes: Blood sugar, insulin and diabetes devices | Cancer: Cancer, its treatment and its side effects
    | Money and work: Benefits, sick pay and rights at work | General: Any other health question"""
NOT_MEDICAL = {
    *("Benefits advice", "Jobs", "Leave and pay", "Meet-ups", "Billing", "Front desk", "Housing support"),
    *("法律援助", "志愿者活动", "Ayudas y trabajo"),
}


def departments(line):
    parts = (entry.partition(":") for entry in line.split("|"))
    return [Department(id=name, description=sentence) for name, _, sentence in parts]


def best(router, reader, text):
    return next(iter(router.route(Question(id="q", text=text), reader.read(text))))


@pytest.mark.parametrize("line", [NAMES, SENTENCES], ids=["names", "sentences"])
@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("My stoma bag keeps leaking", {"Cancer", "General"}),
        ("Does cold capping work?", {"Cancer"}),
        ("What are the side effects of tamoxifen?", {"Cancer"}),
        ("Do compression sleeves work?", {"Cancer", "General"}),
        ("What are the benefits of walking after meals?", {"Diabetes", "General"}),
        ("How do I get a blue badge?", {"Money and work"}),
        ("Can I get sick pay during chemo?", {"Money and work"}),
    ],
)
def test_medical_questions_stay_medical_and_the_rest_find_their_desk(lexicon, reader, line, text, right):
    assert best(StarterRouter(departments(line), lexicon, reader), reader, text) in right


def test_a_file_for_a_support_department_keeps_it_so(reader, tmp_path):
    (tmp_path / "benefits.toml").write_text('near = "general"\n[en]\nlay = "sick pay, blue badge"')
    own = [*departments("Diabetes | Cancer | General"), Department(id="benefits", name="Money and work")]
    router = StarterRouter(own, load_lexicon(tmp_path), reader)
    assert best(router, reader, "How do I get a blue badge?") == "benefits"
    assert best(router, reader, "My stoma bag keeps leaking") != "benefits"


def test_other_communities_route_well_and_never_send_medicine_to_a_support_desk(lexicon, reader):
    outcomes = []
    for line in Path(__file__).with_name("own_departments.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            router = StarterRouter(departments(line[1:]), lexicon, reader)
            assert set(router.not_medical) == NOT_MEDICAL & set(router.ids)
        else:
            text, right = line.split(" > ")
            outcomes.append((best(router, reader, text), right.split("/")))
    assert [right for chosen, right in outcomes if chosen in NOT_MEDICAL and right[0] not in NOT_MEDICAL] == []
    assert sum(chosen in right for chosen, right in outcomes) >= 0.75 * len(outcomes)


def test_a_sentence_teaches_a_subject_that_the_lexicon_lacks(lexicon, reader):
    router = StarterRouter(departments(f"{NAMES} | Room 4: Assistance dogs and their training"), lexicon, reader)
    assert best(router, reader, "How do I apply for an assistance dog?") == "Room 4"


def test_a_medical_department_never_falls_back_on_one_that_is_not(lexicon, reader):
    router = StarterRouter(departments(NAMES), lexicon, reader)
    assert set(router.nearest("Cancer")) == {"Diabetes", "General"}
    assert len(router.nearest("Money and work")) == 3


def test_a_community_with_no_medical_department_still_routes(lexicon, reader):
    router = StarterRouter(departments("Billing | Transport | Volunteering"), lexicon, reader)
    chances = router.route(Question(id="q", text="My knee hurts"), reader.read("My knee hurts"))
    assert router.not_medical == router.ids and sum(chances.values()) == pytest.approx(1)
