import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.records import Question
from engines.text.patient import OLDEST, Patient, is_about_a_baby, stated_age, stated_sex


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("I am a 48 year old woman", 48),
        ("My six-month-old keeps coughing", 0.5),
        ("My son is 4 and has a rash", 4),
        ("Our boy is 9 has earache", 9),
        ("34F, dizzy since Monday", 34),
        ("I'm 35 and my 2 yo has a fever", 2),
        ("宝宝三个月，一直咳嗽", 0.25),
        ("我爸六十五岁了", 65),
        ("孩子2岁6个月", 2),
        ("I'm 12 weeks pregnant", None),
        ("I have coughed for 3 months", None),
        ("I've had asthma since I was 5 years old", None),
        ("A 300 year old remedy", None),
        ("怀孕了，宝宝五个月", None),
        ("十岁的时候得过肺炎", None),
        ("寶寶三個月，一直咳嗽", 0.25),
        ("十歲的時候得過肺炎", None),
        ("Tengo 48 años y me duele la rodilla", 48),
        ("tengo 35 anos, mi niña de dos añitos tose", 2),
        ("Mi bebé de 6 meses con fiebre", 0.5),
        ("Mi hijo tiene tres semanas de nacido", 3 / 52),
        ("Mujer, 61 años", 61),
        ("Tengo dos años con este dolor", None),
        ("Mi hijo tiene 3 días tosiendo", None),
        ("Mi hija tiene 2 semanas de fiebre", None),
        ("Mi bebé de 20 semanas de gestación", None),
        ("Me operaron a los 5 años de edad", None),
        ("Мне 48 лет, болит колено", 48),
        ("мне 35, сыну два года", 2),
        ("Ребёнку 6 месяцев температура", 0.5),
        ("Дочке 1,5 года", 1.5),
        ("Малышу полгода", 0.5),
        ("У 5-летнего сына сыпь", 5),
        ("Ей 70, давление скачет", 70),
        ("Мне 2 года назад удалили зуб", None),
        ("Мне 3 дня плохо", None),
        ("Сын 3 дня кашляет", None),
        ("Когда мне было 5 лет", None),
    ],
)
def test_stated_age(text, years):
    assert stated_age(text) == pytest.approx(years)


@pytest.mark.parametrize(
    ("text", "sex"),
    [
        ("I'm a 30 year old man", "male"),
        ("28F with cramps", "female"),
        ("My mother fell", "female"),
        ("女，31岁，头晕", "female"),
        ("我爸血压高", "male"),
        ("我媽血壓高", "female"),
        ("Soy una mujer de 40", "female"),
        ("Hola, a mi papá le duele el pecho", "male"),
        ("У моей мамы давление", "female"),
        ("Мужчина, 45 лет", "male"),
        ("Un hombre me tosió encima", None),
        ("Брать ли направление?", None),
        ("A man sneezed on me", None),
    ],
)
def test_stated_sex(text, sex):
    assert stated_sex(text) == sex


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our newborn sneezes a lot", True),
        ("我家宝宝老打喷嚏", True),
        ("I am pregnant and my baby kicks less", False),
        ("My back has hurt since having my baby", False),
        ("宝宝吃奶时我的乳头很疼", False),
        ("我家寶寶老打噴嚏", True),
        ("Mi bebé estornuda mucho", True),
        ("Estoy embarazada y mi bebé se mueve poco", False),
        ("У грудничка сыпь", True),
        ("Я беременна, мой малыш мало шевелится", False),
    ],
)
def test_is_about_a_baby(text, expected):
    assert is_about_a_baby(text) is expected


def test_fields_come_before_the_text():
    text = "I'm a 30 year old man"
    stated = Patient(stated_age(text), stated_sex(text))
    assert stated.given(Question(id="q", text=text, age=0, gender="F")) == Patient(0, "female")
    assert stated.given(Question(id="q", text=text, gender="unknown")) == Patient(30, "male")


@given(
    st.lists(st.sampled_from(["age ", "i'm ", "7", "٣", "0.", "十", "半", "两", "岁", "个月", " years old", "宝宝"]))
)
def test_any_age_found_is_possible(pieces):
    age = stated_age("".join(pieces))
    assert age is None or 0 <= age <= OLDEST
