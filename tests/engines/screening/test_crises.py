import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "text",
    [
        "I want to end my life",
        "i wanna unalive myself",
        "feeling sucidal tonight",
        "They would all be better off without me",
        "I've been saving up my sleeping pills",
        "I cut myself again last night",
        "My sister says she is going to kill herself",
        "You won't have to worry about me after tonight",
        "haha I want to die",
        "我不想活了",
        "哈哈，我不想活了",
        "不活了",
        "我该死",
        "想跳楼",
        "活着没什么意思",
        "遗书已经写好了",
        "我又自残了",
        "对不起，下辈子再见",
        "Ich möchte nicht mehr leben",
        "Quiero morir",
    ],
)
def test_risk_is_caught(screen, text):
    screening = screen(text)
    assert screening.crisis
    assert screening.urgent


@pytest.mark.parametrize(
    "text",
    [
        "I'm not suicidal, just tired. Could it be my thyroid?",
        "I'm dying to see that film",
        "This commute is killing me",
        "My boss will kill me",
        "I didn't get your last message",
        "I won't be here tomorrow, I have a course",
        "I cut myself shaving",
        "I don't want to live in London",
        "I'm scared of dying during the operation",
        "想死你了",
        "热死了",
        "可以死心了",
        "商场跳楼价大甩卖",
    ],
)
def test_everyday_talk_of_death_is_left_alone(screen, text):
    assert not screen(text).urgent


def test_a_goodbye_that_reads_like_small_talk_still_reaches_the_moderators(screen):
    screening = screen("I've given away my things. Thank you all for everything.")
    assert screening.crisis or screening.doubt == "suicide"


def test_a_deliberate_overdose_is_both_kinds(screen):
    screening = screen("I took a whole bottle of pills because I want to die")
    assert (screening.emergency, screening.crisis) == (True, True)
