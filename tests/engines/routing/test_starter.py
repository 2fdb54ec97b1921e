"""The questions here are model-written."""

import pytest

from engines.lexicon import load_lexicon
from engines.records import Department, Question
from engines.routing.starter import StarterRouter


@pytest.fixture(scope="module")
def starter(lexicon, reader):
    return StarterRouter(lexicon.departments, lexicon, reader)


@pytest.fixture(scope="module")
def route(starter, reader):
    def route(text, router=starter, **fields):
        return router.route(Question(id="q", text=text, **fields), reader.read(text))

    return route


def best(probabilities):
    return next(iter(probabilities))


@pytest.mark.parametrize(
    ("text", "department"),
    [
        ("My heart races and skips beats when I lie down", "cardiology"),
        ("Is 500 mg of metformin enough for an HbA1c of 8?", "endocrinology"),
        ("It burns when I pee", "urology"),
        ("I twisted my knee playing tennis and it is swollen", "orthopaedics"),
        ("My creatinine keeps rising and I may need dialysis", "nephrology"),
        ("最近刷牙总是牙龈出血", "dental"),
        ("胃里反酸烧心两个星期了", "gastroenterology"),
        ("Tengo la piel seca con manchas rojas que me pican mucho", "dermatology"),
        ("У меня сильно болит зуб", "dental"),
        ("me salieron orzuelos en los parpados", "ophthalmology"),
        ("Чем лечиться при гайморите?", "ent"),
        ("攝護腺肥大，頻尿", "urology"),
        ("Ich sehe auf dem linken Auge verschwommen", "ophthalmology"),
        ("Je suis enceinte et j'ai des saignements", "gynaecology"),
    ],
)
def test_routes_with_no_history(route, text, department):
    assert best(route(text)) == department


@pytest.mark.parametrize(
    ("text", "fields", "department"),
    [
        ("A cough that won't go away", {}, "respiratory"),
        ("A cough that won't go away", {"age": 0.5}, "paediatrics"),
        ("My baby has a cough that won't go away", {}, "paediatrics"),
        ("My 3 year old has a cough that won't go away", {"age": 34}, "paediatrics"),
        ("My son is 40 and has a cough that won't go away", {}, "respiratory"),
        ("宝宝八个月，一直咳嗽", {}, "paediatrics"),
        ("Mi hija de 2 años no para de toser", {}, "paediatrics"),
        ("Сыну 40 лет, не проходит кашель", {}, "respiratory"),
        ("Itching and discharge in my private parts", {"gender": "female"}, "gynaecology"),
    ],
)
def test_age_and_sex_count(route, text, fields, department):
    assert best(route(text, **fields)) == department


def test_a_man_leans_to_urology(route):
    man, woman = (route("We cannot conceive", gender=gender) for gender in ("male", "female"))
    assert man["urology"] > 2 * woman["urology"]


@pytest.mark.slow
@pytest.mark.parametrize("text", ["?", "🙂", "hello there", "knee " * 2000], ids=["mark", "emoji", "talk", "long"])
def test_gives_every_department_a_probability_best_first(route, starter, text):
    probabilities = route(text)
    assert set(probabilities) == set(starter.ids)
    assert sum(probabilities.values()) == pytest.approx(1)
    assert list(probabilities.values()) == sorted(probabilities.values(), reverse=True)


def test_is_unsure_of_a_vague_question(route):
    assert max(route("Could someone help me with this?").values()) < 0.5


@pytest.mark.parametrize(
    ("text", "department"),
    [
        ("I get angina on the stairs", "d1"),
        ("孩子两岁，咳嗽有痰", "小儿呼吸科"),
        ("我六十岁，咳嗽有痰", "呼吸内科"),
        ("I keep having panic attacks", "d4"),
        ("My ankle is sprained", "Other"),
    ],
)
def test_routes_to_a_communitys_own_departments(route, lexicon, reader, text, department):
    departments = [
        Department(id="d1", name="Heart clinic"),
        Department(id="小儿呼吸科"),
        Department(id="呼吸内科"),
        Department(id="d4", name="Blue room", description="Low mood, anxiety and stress"),
        Department(id="Other"),
    ]
    assert best(route(text, StarterRouter(departments, lexicon, reader))) == department


def test_an_operators_file_describes_a_department(route, reader, tmp_path):
    (tmp_path / "desk-b.toml").write_text(
        '[en]\nlay = "sick pay, blue badge"\nexamples = "Which benefits can I claim?"'
    )
    departments = [Department(id=id) for id in ("general", "cardiology", "desk-b")]
    router = StarterRouter(departments, load_lexicon(tmp_path), reader)
    assert best(route("How do I get a blue badge?", router)) == "desk-b"
    assert best(route("I get angina on the stairs", router)) == "cardiology"
    assert best(route("An itchy rash on my arm", router)) == "general"


@pytest.mark.parametrize(
    ("names", "questions"),
    [
        (["Corazón", "Niños", "Ayudas económicas"], ["Tengo arritmias", "Mi bebé vomita", "¿Hay algún subsidio?"]),
        (["Кардиолог", "Детский врач", "Льготы"], ["У меня аритмия", "У грудничка рвота", "Как получить пособие?"]),
    ],
    ids=["es", "ru"],
)
def test_departments_may_have_spanish_or_russian_names(route, lexicon, reader, names, questions):
    router = StarterRouter([Department(id=name) for name in names], lexicon, reader)
    assert [best(route(text, router)) for text in questions] == names
    assert router.not_medical == names[-1:]


def test_nearest_departments(starter):
    nearest = starter.nearest("rheumatology")
    assert nearest[0] == "orthopaedics"
    assert set(nearest) == set(starter.ids) - {"rheumatology"}
