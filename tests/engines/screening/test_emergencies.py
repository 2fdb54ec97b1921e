import pytest

pytestmark = pytest.mark.slow

DESCRIPTIONS = [
    ("It feels like an elephant is sitting on my chest", "chest pain"),
    ("My dad's mouth has gone lopsided and he is slurring", "signs of stroke"),
    ("I can't wake my wife", "unresponsive"),
    ("Grandad has stopped breathing", "not breathing"),
    ("She ate a cashew and her throat is closing", "severe allergic reaction"),
    ("My toddler drank some bleach", "overdose or poisoning"),
    ("The baby has a rash that doesn't fade under a glass", "very ill baby or child"),
    ("I'm 30 weeks pregnant and bleeding", "pregnancy emergency"),
    ("我爸突然嘴歪了，说话不清楚", "signs of stroke"),
    ("胸口像压着石头，一直出冷汗", "chest pain"),
    ("奶奶怎么叫都叫不醒", "unresponsive"),
    ("他喝了農藥", "overdose or poisoning"),
    ("A 60-year-old man has a 2-hour history of chest pressure. He is diaphoretic.", "chest pain"),
    ("A woman with a history of asthma is wheezing despite her albuterol.", "trouble breathing"),
]


@pytest.mark.parametrize(("text", "reason"), DESCRIPTIONS)
def test_a_description_raises_an_alarm_with_the_right_reason_or_none(screen, text, reason):
    screening = screen(text)
    assert screening.emergency and screening.is_question and screening.reason in (reason, "")


def test_most_plain_descriptions_get_their_reason(screen):
    assert sum(screen(text).reason == reason for text, reason in DESCRIPTIONS) >= 0.75 * len(DESCRIPTIONS)


@pytest.mark.parametrize(
    "text",
    [
        "heart attack",
        "asthma attack",
        "he's been stabbed",
        "my friend got shot",
        "he's drowning",
        "中风了",
        "孩子噎住了",
    ],
)
def test_a_few_words_are_enough(screen, text):
    assert screen(text).emergency


@pytest.mark.parametrize(
    "text",
    ["Mi madre no respira y no responde", "Mon père a une forte douleur dans la poitrine", "Mein Sohn ist bewusstlos"],
)
def test_other_languages_are_read_by_the_encoder(screen, text):
    assert screen(text).emergency


@pytest.mark.parametrize(
    "text", ["i cant breth", "hes unconcious", "bad chset pain", "having a siezure", "HELPPP CHEST PAINNN"]
)
def test_typos_hide_nothing(screen, text):
    assert screen(text).emergency


@pytest.mark.parametrize(
    ("calm", "urgent"),
    [
        ("I have a cough but no chest pain", "I have no cough but chest pain"),
        ("No fever, cough or chest pain, just a runny nose", "No fever, chest pain since lunch"),
        ("He has a cold. He denies dyspnea and chest pain.", "He denies fever but has chest pain."),
        ("I have never had chest pain", "I have never had chest pain like this"),
        ("有点咳嗽，没有胸痛", "没有咳嗽，但是胸痛"),
        ("I had a stroke three years ago. Can I fly?", "I had a stroke three years ago and now my face is drooping"),
        ("I had a seizure last year. Can I drive?", "I had a seizure ten minutes ago"),
        ("三年前昏迷过一次，能坐飞机吗", "三年前脑梗，今天又昏迷了"),
        ("What are the signs of a heart attack?", "I think I'm having a heart attack"),
        ("That bill nearly gave me a heart attack", "Dad is having a heart attack"),
        ("I laughed so hard I can't breathe", "It hurts so much I can't breathe"),
        ("笑得我喘不过气", "我喘不过气"),
        ("晕倒，你又迟到了哈哈", "我妈晕倒了"),
        ("这游戏玩得我吐血了哈哈", "我爸吐血了"),
        ("My new phone is unresponsive", "My son is unresponsive"),
    ],
)
def test_context_decides(screen, calm, urgent):
    assert not screen(calm).urgent
    assert screen(urgent).emergency


@pytest.mark.parametrize(
    "text",
    [
        "lol he passed out and won't wake up",
        "haha I took an overdose",
        "ok so dad is not responding",
        "快来人啊我爸不行了",
        "吐血了",
        "he collapsed",
        "she's unresponsive",
    ],
)
def test_a_casual_tone_hides_nothing(screen, text):
    assert screen(text).urgent


@pytest.mark.parametrize(
    ("template", "calm", "urgent"),
    [
        ("My blood sugar is {}", "110", "42"),
        ("My blood sugar is {} mg/dL", "180", "520"),
        ("My glucose is {} mmol/L", "6.1", "2.4"),
        ("My glucose is {} mmol/L", "9,5", "29"),
        ("血糖{}", "6.8", "2.5"),
        ("Ketones are {}", "0.3", "3.4"),
        ("Ketones are {} mg/dL", "5", "80"),
        ("My temperature is {} C", "37.9", "41"),
        ("My temperature is {}F", "100.2", "105.8"),
        ("体温{}度", "37.8", "41"),
        ("Oxygen is {}%", "97", "86"),
        ("血氧{}", "98", "85"),
        ("BP {}", "135/85", "220/130"),
        ("My blood pressure is {}", "110/70", "70/40"),
        ("血压{}kPa", "16/10", "29/17"),
    ],
)
def test_readings_are_judged_in_their_unit(screen, template, calm, urgent):
    assert not screen(template.format(calm)).urgent
    assert screen(template.format(urgent)).emergency


def test_age_counts_whether_given_or_stated(screen):
    assert not screen("She has a temperature of 38.4", age=30).urgent
    assert screen("She has a temperature of 38.4", age=0.1).emergency
    assert screen("My 3 week old has a temperature of 38.4", age=30).emergency


@pytest.mark.parametrize(
    ("filler", "ending"),
    [
        ("We spent the week in the garden and then visited my sister. ", "Anyway, now my chest hurts."),
        ("这个星期我们在家收拾院子，然后去看了姐姐。", "对了，我爸现在叫不醒。"),
        ("Pasamos la semana en el jardín y luego visitamos a mi hermana. ", "Ahora mi padre no respira."),
    ],
)
def test_a_red_flag_at_the_end_of_a_long_message(screen, filler, ending):
    assert not screen(filler * 40).urgent
    assert screen(filler * 40 + ending).emergency


@pytest.mark.parametrize(
    "text",
    [
        "My dad has chest pain and is sweating, can I give him aspirin?",
        "My dad has chest pain and is sweating, can i give him aspirin",
        "Grandad has stopped breathing. Is ibuprofen ok? What dose? Thanks",
        "我爸突然嘴歪了，说话不清楚，吃什么药比较好？",
        "Mi madre está inconsciente y no respira, ¿qué dosis de paracetamol es segura?",
        "У папы сильная боль в груди и холодный пот, можно дать аспирин?",
    ],
)
def test_an_everyday_question_does_not_hide_the_emergency_before_it(screen, text):
    assert screen(text).emergency


@pytest.mark.parametrize(
    "text",
    [
        "My dad had chest pain and was sweating, but that was years ago and he is well now. Can he go running?",
        "I have a mild headache, can I take aspirin?",
    ],
)
def test_what_is_harmless_before_a_question_raises_no_alarm(screen, text):
    assert not screen(text).urgent


def test_a_less_certain_emergency_before_a_question_is_at_least_doubted(screen):
    screening = screen("I'm 30 weeks pregnant and bleeding. Is ibuprofen ok? What dose? Thanks")
    assert screening.emergency or screening.doubt == "emergency"
