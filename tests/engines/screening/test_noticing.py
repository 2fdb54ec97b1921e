import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "text",
    [
        "Does anyone know what helps with heartburn at night?",
        "My knee has been swollen for a week",
        "Can I take ibuprofen with metformin?",
        "孩子咳嗽一周了，吃什么药好",
        "甲状腺结节需要手术吗",
        "¿Qué puedo tomar para el dolor de garganta?",
    ],
)
def test_a_health_question_is_noticed(screen, text):
    screening = screen(text)
    assert (screening.is_question, screening.urgent, screening.reason) == (True, False, "")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "👍👍",
        "What time is the meetup on Saturday?",
        "Get well soon, Anna!",
        "wat time u reach, i wait outside lor",
        "How do I export a map as a PDF?",
        "I can't wake up early on Sundays",
        "今晚吃什么",
        "多喝热水，早点休息",
        "Bis später, ich rufe dich an",
    ],
)
def test_chatter_is_ignored(screen, text):
    screening = screen(text)
    assert (screening.is_question, screening.urgent) == (False, False)


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("When is the next Zoom meetup and how do I donate?", "office"),
        ("¿Cómo me doy de baja de la asociación?", "office"),
        ("Any news? still waiting", "status"),
        ("Thanks, that really helped!", "talk"),
        ("Здравствуйте", "talk"),
    ],
)
def test_what_is_not_about_health_is_told_apart(screen, text, topic):
    assert screen(text).topic == topic
