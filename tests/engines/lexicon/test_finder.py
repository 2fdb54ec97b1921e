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
        (["头痛", "濕疹"], "頭痛，还有湿疹", ["头痛", "濕疹"]),
        (["pulmón", "infección"], "INFECCIONES en los pulmones", ["infección", "pulmón"]),
        (["pierna hinchada", "diabético"], "diabetica, piernas hinchadas", ["diabético", "pierna hinchada"]),
        (["uña", "parto", "pene"], "una pena, en parte", []),
        (["mano", "cara", "gota"], "the man got a car", []),
        (["кашель", "почки", "желудок"], "от кашля, почек и желудка", ["кашель", "почки", "желудок"]),
        (["перелом", "гастрит", "сустав"], "перелома, при гастрите, в суставах", ["перелом", "гастрит", "сустав"]),
        (["отёк", "черный стул"], "отеки и чёрным стулом", ["отёк", "черный стул"]),
        (["боль в груди"], "болит у меня в груди", ["боль в груди"]),
        (["простатит", "отит", "опухоль"], "от простаты опухло", []),
        ([], "anything", []),
    ],
)
def test_finds_terms(terms, text, expected):
    finder = TermFinder(terms)
    assert finder.find(text) == [finder.keys[term] for term in expected]
