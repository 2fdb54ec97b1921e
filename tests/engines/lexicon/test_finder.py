import pytest

from engines.lexicon.finder import TermFinder


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["headache"], "Terrible HEADACHES", ["headache"]),
        (["allergy"], "my allergies", ["allergy"]),
        (["diarrhea", "anemia", "tumor"], "diarrhoea, anaemia, a tumour", ["diarrhea", "anemia", "tumor"]),
        (["ear"], "my heart this year", []),
        (["aids"], "first aid", []),
        (["chest pain"], "a tight chest. Pain in my leg", []),
        (["blood", "high blood pressure"], "high blood pressure", ["high blood pressure"]),
        (["头痛", "ct"], "做了ＣＴ还是头痛", ["ct", "头痛"]),
        ([], "anything", []),
    ],
)
def test_finds_terms(terms, text, expected):
    finder = TermFinder(terms)
    assert finder.find(text) == [finder.keys[term] for term in expected]
