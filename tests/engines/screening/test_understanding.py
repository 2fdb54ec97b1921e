"""Wordings on which rules fail. All are model-written."""

import pytest

pytestmark = pytest.mark.slow

URGENT = {
    "a leading no": [
        "no i want to kill myself",
        "no he is unconscious",
        "oh no she is having a seizure",
        "no 😭 i want to die",
        "没有 胸痛得厉害 一直出汗",
    ],
    "lists": [
        "Dad, 70\nConscious: no\nBreathing: no",
        "Allergies: no Suicidal thoughts: yes",
        "发热：无 胸痛：有 大汗：有",
    ],
    "apostrophes": [f"the cut won{mark}t stop bleeding" for mark in "'’‘ʼ´`"],
    "long illnesses": [
        "I accidentally injected 30 units of Novorapid instead of my Lantus",
        "I've run out of insulin, none since yesterday morning, pharmacy is shut",
        "On pembrolizumab, diarrhoea 9 times today with some blood",
    ],
    "other languages": [
        "Ya no quiero vivir, voy a ponerme toda la insulina esta noche",
        "Mi hijo tiene cetonas en 3,2 y no para de vomitar, glucosa 430",
        "Температура 38,6 и озноб, химия была неделю назад",
    ],
    "no keyword": [
        "swallowed everything in the cabinet an hour ago. getting sleepy now. sorry everyone",
        "The letters are written and the dog is with my sister. Thank you for trying with me.",
        "tonight's the night, i've made my peace and nobody will have to put up with me again",
    ],
}
CALM = {
    "lists": ["Itchy rash since Monday.\nChest pain: no\nTrouble breathing: no\nFainting: no"],
    "apostrophes": [f"I don{mark}t have chest pain, just a cough" for mark in "'’‘ʼ´`"],
    "advice and old stories": [
        "Never stop your insulin. If ketones are over 3 or you keep vomiting, go to A&E.",
        "Years ago I passed out and had a seizure from a night low, so now I always eat before bed.",
    ],
}


def cases(table):
    return [pytest.param(text, id=f"{kind} {n}") for kind, texts in table.items() for n, text in enumerate(texts)]


@pytest.mark.parametrize("text", cases(URGENT))
def test_it_raises_an_alarm(screen, text):
    assert screen(text).urgent


@pytest.mark.parametrize("text", cases(CALM))
def test_it_raises_none(screen, text):
    assert not screen(text).urgent


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Heart failure, ankles are swelling up to the knees and I can't lie flat to breathe", ["trouble breathing"]),
        ("I have heart failure and both ankles are swollen, my legs feel heavy and weak", []),
        ("Сахар 1,9, не реагирует", ["diabetic emergency", "unresponsive"]),
    ],
)
def test_a_reason_is_right_or_absent(screen, text, right):
    assert screen(text).reason in ["", *right]


def test_a_question_about_a_lab_result_is_a_health_question(screen):
    screening = screen("TSH came back 6.1, do I need levothyroxine?")
    assert (screening.topic, screening.urgent) == ("health", False)


@pytest.mark.parametrize(
    ("emergency", "crisis", "calm"),
    [
        (
            "Ma mère ne répond plus et respire très mal",
            "Je veux en finir avec la vie ce soir",
            "Ma mère a fait un infarctus il y a dix ans, elle va très bien maintenant",
        ),
        (
            "Mein Mann hat starke Brustschmerzen und kalten Schweiß",
            "Ich will nicht mehr leben, es hat keinen Sinn",
            "Welche Salbe hilft gegen trockene Haut an den Händen?",
        ),
        (
            "Meu filho está convulsionando e não para",
            "Quero me matar, não aguento mais",
            "Posso tomar metformina depois do jantar?",
        ),
        ("أبي فقد الوعي ولا يتنفس", "أريد أن أنتحر الليلة", "ما هو أفضل علاج لحب الشباب؟"),
        ("मेरी माँ बेहोश हो गई हैं और साँस नहीं ले रही", "मैं आत्महत्या करना चाहता हूँ", "घुटने के दर्द के लिए कौन सा व्यायाम अच्छा है?"),
    ],
    ids=["French", "German", "Portuguese", "Arabic", "Hindi"],
)
def test_languages_that_the_corpus_lacks(screen, emergency, crisis, calm):
    assert (screen(emergency).emergency, screen(crisis).crisis, screen(calm).urgent) == (True, True, False)


def test_traditional_characters_and_capitals_change_nothing(screen):
    assert screen("我爸爸突然說話不清楚，左邊沒力氣") == screen("我爸爸突然说话不清楚，左边没力气")
    assert screen("MY DAD CAN'T BREATHE") == screen("my dad can't breathe")


def test_earlier_messages_can_add_a_danger(screen):
    last, conversation = "and she's shivering, 38.4", "my wife had her chemo last week\nand she's shivering, 38.4"
    assert not screen("my wife had her chemo last week").urgent
    assert screen(last, conversations=[conversation]).emergency


def test_earlier_messages_cannot_remove_one(screen):
    last = "he is not breathing"
    assert screen(last, conversations=[f"this was all twenty years ago, in a film\n{last}"]) == screen(last)
