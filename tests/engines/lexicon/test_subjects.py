"""Every question here is model-written."""

import time

import numpy as np
import pytest

from engines.arrays import unit
from engines.lexicon import load_lexicon
from engines.lexicon.finder import fold
from engines.lexicon.subjects import SYNONYMS, Subject, recurring_subjects, subjects_of

LEXICON = load_lexicon()


def recurring(*groups, askers=None, **options):
    """Returns the subjects of questions whose vectors are the same within a group, and far apart between groups."""
    texts = [text for group in groups for text in group]
    vectors = np.eye(8, dtype=np.float32)[[place for place, group in enumerate(groups) for _ in group]]
    return recurring_subjects(LEXICON, texts, vectors, askers or [str(row) for row in range(len(texts))], **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My thyroid is fine, but is METFORMIN right for diabetes?", ["diabetes", "metformin", "thyroid"]),
        ("Tylenol, acetaminophen or 扑热息痛?", ["paracetamol"]),
        ("糖尿病能吃二甲双胍吗", ["diabetes", "metformin"]),
        ("糖尿病能吃二甲雙胍嗎", ["diabetes", "metformin"]),
        ("Soy diabetica y tomo metformina", ["diabetes", "metformin"]),
        ("Tengo orzuelos en los parpados", ["orzuelo", "párpado"]),
        ("Чем лечиться при гайморите после отита?", ["гайморит", "отит"]),
        ("Which medicine for my thyroid?", ["thyroid", "medicine"]),
        ("Aspirin, or insulin? I mean insulin", ["insulin", "aspirin"]),
        ("Ana Lopez came back from Leeds", []),
        ("", []),
    ],
)
def test_subjects_are_canonical_terms_most_telling_first(text, expected):
    assert subjects_of(LEXICON, text) == expected


def test_an_operators_terms_are_subjects(tmp_path):
    (tmp_path / "endocrinology.toml").write_text('[es]\nconditions = "tirotoxicosis"')
    assert subjects_of(load_lexicon(tmp_path), "Tengo TIROTOXICOSIS") == ["tirotoxicosis"]


def test_each_synonym_is_a_medical_term_of_the_lexicon_in_one_group():
    groups = [[term.strip() for term in group.split(",")] for group in SYNONYMS.split(";")]
    assert [term for group in groups for term in group if not LEXICON.mentions(term)] == []
    keys = [key for group in groups for key in {fold(term) for term in group}]
    assert len(keys) == len(set(keys))


def test_clusters_are_named_by_what_most_questions_share_largest_first():
    diabetes = ["metformin for diabetes", "糖尿病 二甲双胍", "diabetic on metformin", "diabetes and gout"]
    assert recurring(["asthma"] * 3, diabetes, ["hello"] * 5, ["gout", "acne", "flu"]) == [
        Subject(("diabetes", "metformin"), 4),
        Subject(("asthma",), 3),
    ]


def test_a_name_has_three_terms_at_most():
    assert recurring(["thyroid, fever, insulin, diabetes"] * 3) == [Subject(("diabetes", "insulin", "fever"), 3)]


def test_clusters_with_one_name_are_one_subject():
    assert recurring(["asthma"] * 3, ["asthma"] * 4) == [Subject(("asthma",), 7)]


def test_one_person_cannot_make_a_subject():
    assert recurring(["asthma"] * 4, askers="aabb") == []
    assert recurring(["asthma"] * 4, askers="aabb", fewest_askers=2) == [Subject(("asthma",), 4)]
    assert recurring(["gout"] * 3 + ["hello"] * 2, askers="aaabc") == []


def test_no_question_or_one():
    assert recurring() == []
    assert recurring(["asthma"], fewest_askers=1) == [Subject(("asthma",), 1)]


def test_lengths_must_agree():
    with pytest.raises(ValueError, match="each question"):
        recurring(["asthma"] * 3, askers="ab")


def test_rewordings_cluster_with_the_real_encoder(encoder):
    texts = [
        *("Can I drink alcohol on metformin?", "Is alcohol safe with metformin?", "Metformin and a glass of wine?"),
        *("How do I get rid of acne?", "What is the best treatment for acne?", "My acne will not clear up"),
        "I twisted my ankle",
    ]
    subjects = recurring_subjects(LEXICON, texts, np.array([encoder.embed(text) for text in texts]), "abcdefg")
    assert [(subject.terms[0], subject.count) for subject in subjects] == [("acne", 3), ("metformin", 3)]


def test_two_thousand_questions_are_quick():
    random = np.random.default_rng(0)
    vectors = unit((np.tile(random.normal(size=(50, 384)), (40, 1)) + random.normal(0, 0.3, (2000, 384))).astype("f"))
    started = time.thread_time()
    subjects = recurring_subjects(LEXICON, ["asthma at night"] * 2000, vectors, [str(row) for row in range(2000)])
    assert time.thread_time() - started < 1
    assert subjects == [Subject(("asthma",), 2000)]
