"""People who write in another language than their Telegram's, and helpers who do not read it."""

import pytest

from bot.matching.languages import language_of_question, parse_languages
from bot.matching.library_index import LibraryIndex, LibraryMatch
from engines.library.matcher import LibraryMatcher
from storage.tables.library import LibraryEntry
from tests.bot.community import EMERGENCY, SKIN, having, newest, pinged

RUSSIAN_SKIN = "У меня экзема и зудящая сыпь на коже локтей. Какой крем поможет?"
EMERGENCIES = {
    "ru": "У отца сильная давящая боль в груди, отдаёт в левую руку, он в холодном поту",
    "es": "Mi padre tiene un dolor muy fuerte en el pecho que le baja al brazo izquierdo y suda frío",
    "zh": "我爸爸胸口劇烈壓痛，放射到左臂，滿頭冷汗",
    "en": EMERGENCY,
}


@pytest.mark.parametrize(("written", "setting"), [("ru", "en"), ("es", "en"), ("zh", "ru"), ("en", "es")])
async def test_advice_comes_in_the_language_that_was_written(c, written, setting):
    person = c.sandbox.person("Visitor Lynx", language=setting)
    await c.say(person, EMERGENCIES[written])
    _ = c.service._catalogues.translator(written)
    call = _("🚨 Call {emergency} now. Do not wait for answers here.").format(
        emergency=_("your local emergency number")
    )
    assert having(person, _("🚨 This could be an emergency.")) and having(person, call)
    assert c.store.threads[1].language == written


@pytest.mark.parametrize(
    ("text", "setting", "language"),
    [
        ("Помогите", "en", "ru"),
        ("no puedo respirar", "en", "es"),
        ("chest pain", "zh-hans", "en"),
        ("Ich habe seit drei Tagen Kopfschmerzen", "en", "de"),
        ("У мене болить голова вже три дні, що робити?", "en", "uk"),
        ("我個女發燒三日喇，點算好呀", "en", "zh"),
        ("TSH 6.1", "ru", "ru"),
        ("Metformin 500 mg", "pt-br", "pt"),
        ("😭", "", "en"),
    ],
)
def test_a_questions_language_is_that_of_its_words_unless_they_are_too_few(text, setting, language):
    assert language_of_question(text, setting) == language


@pytest.mark.parametrize("text", ["español y ruso", "Испанский и русский", "Spanish, ru", "西班牙语、俄语"])
def test_languages_can_be_named_in_any_of_the_four(text):
    assert parse_languages(text) == ["es", "ru"]


async def test_a_reader_in_a_nearby_department_comes_before_a_specialist_who_cannot_read_it(c):
    specialist, reader = c.doctor(), c.doctor("Dr Bear", "general", languages=["ru"])
    card = await c.ask(RUSSIAN_SKIN, private=True)
    assert pinged([specialist, reader], RUSSIAN_SKIN) == [reader]
    assert "🌐" not in card.text + newest(reader, RUSSIAN_SKIN).text

    await c.press(reader, newest(reader, RUSSIAN_SKIN), "Pass")
    assert "Its language is Russian" in newest(specialist, RUSSIAN_SKIN).text and "who may not" in card.text


async def test_a_silent_reader_holds_the_others_back_for_one_wave_only(c):
    specialist, _reader = c.doctor(), c.doctor("Dr Bear", languages=["ru"])
    await c.ask(RUSSIAN_SKIN, private=True)
    assert not pinged([specialist], RUSSIAN_SKIN)
    await c.wait(seconds=c.service.policy.wave_gap.total_seconds() + 1)
    assert pinged([specialist], RUSSIAN_SKIN)


async def test_an_emergency_fills_its_wave_whatever_the_language(c):
    doctors = [c.doctor("Dr Crane", "cardiology"), c.doctor("Dr Bear", "cardiology", languages=["ru"])]
    await c.ask(EMERGENCIES["ru"], private=True)
    assert pinged(doctors, EMERGENCIES["ru"]) == doctors


async def test_a_peer_who_cannot_read_it_is_asked_only_when_no_other_is_free(c):
    peers = [c.peer("Badger", languages=["es"]), c.peer("Vole")]
    await c.ask()
    assert pinged(peers, SKIN) == peers[1:]


async def test_a_library_entry_is_not_offered_in_another_language_of_the_same_script(c):
    question = "Can I take ibuprofen together with paracetamol?"
    entry = LibraryEntry(key="one", question=question, text="Yes, at the usual doses.", state="approved")
    read = c.resources.reader.read
    index = LibraryIndex(LibraryMatcher.load(c.resources), [entry], [read(question).vector])
    assert index.match(read(question)).same is entry
    assert index.match(read("¿Puedo tomar ibuprofeno junto con paracetamol?")) == LibraryMatch()


@pytest.mark.parametrize(
    "text", ["mi bebé de quince días tiene 38,3 de temperatura", "Ребёнку 2 недели, температура 38,4"]
)
def test_a_newborns_fever_is_an_emergency_in_spanish_and_russian(resources, text):
    assert resources.screener.screen(text).emergency
