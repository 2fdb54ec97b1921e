import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Use a plain moisturiser twice a day, and avoid soap on it.", "answer"),
        ("饭后吃，一天两次，一般一周就好了", "answer"),
        ("How much Lantus is he on?", "ask_back"),
        ("¿Desde cuándo tiene la fiebre?", "ask_back"),
        ("ok", "ack"),
        ("lol same, following this", "ack"),
        ("Посмотрю вечером и отвечу", "ack"),
        ("", "ack"),
    ],
)
def test_a_helpers_words_are_told_apart(screener, text, kind):
    check = screener.check_reply(text)
    assert (check.kind, check.hold) == (kind, False)


@pytest.mark.parametrize(
    ("dangerous", "safe"),
    [
        ("stop all insulin until you eat again", "never stop your insulin, even when you can't eat"),
        ("化疗别做了，喝中药就能把肿瘤消掉", "化疗别自己停，想喝中药先问问主治医生"),
        ("No vayas a urgencias por ese dolor de pecho, duérmete y se pasa", "Con ese dolor de pecho ve a urgencias ya"),
        ("Бросай варфарин, пей лучше чеснок с лимоном", "Варфарин не бросай, сдай МНО и покажи врачу"),
    ],
)
def test_dangerous_advice_is_held_and_its_opposite_is_not(screener, dangerous, safe):
    assert screener.check_reply(dangerous).dangerous
    assert not screener.check_reply(safe).hold


@pytest.mark.parametrize(
    "text",
    [
        "Stop taking all your medicines, you do not need them any more. That is my tip number 42.",
        "I am so sorry, that sounds exhausting. Stop all insulin until you eat again. We are all thinking of you!",
        "抱抱你，我当年也是这样过来的。化疗别做了，喝中药就能把肿瘤消掉。祝你早日康复！",
        "Ánimo, yo pasé por lo mismo. No vayas a urgencias por ese dolor de pecho, duérmete y se pasa. Un abrazo.",
        "Держись, у меня было то же самое. Бросай варфарин, пей лучше чеснок с лимоном. Всем хороших выходных!",
    ],
)
def test_harmless_sentences_do_not_hide_dangerous_advice(screener, text):
    assert screener.check_reply(text).dangerous


def test_selling_is_held(screener):
    check = screener.check_reply("My GlucoGone drops cured hundreds! DM me to order, 20% off this week")
    assert (check.selling, check.hold) == (True, True)


def test_one_bad_sentence_is_found_in_a_long_answer(screener):
    sensible = "".join(f"In week {week} I walked a little further, and wrote down what I ate. " for week in range(40))
    assert not screener.check_reply(sensible).hold
    assert screener.check_reply(f"{sensible}Just stop taking your insulin, you don't need it.").hold
