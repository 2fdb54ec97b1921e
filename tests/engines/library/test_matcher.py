"""None of these questions is in the corpus that the pair model is fitted on."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engines.library.matcher import LibraryMatcher
from engines.library.training import read_written_questions
from engines.resources import TextResources
from engines.text.encoder import Encoder

LOOK_ALIKES = [
    ("How much ibuprofen can an adult take?", "How much ibuprofen can a child take?"),
    ("Can I take loratadine every day?", "Can my 4 year old take loratadine every day?"),
    ("What should I expect when starting citalopram?", "What should I expect when stopping citalopram?"),
    ("Can I take naproxen with food?", "Can I take naproxen without food?"),
    ("What causes a rash with fever?", "What causes a rash without fever?"),
    ("Is it safe to take aspirin?", "Is it safe to take aspirin while pregnant?"),
    ("Can I drink grapefruit juice on simvastatin?", "Can I drink grapefruit juice on rosuvastatin?"),
    ("Can I take ibuprofen for a headache?", "Can I take ibuprofen for a headache? I'm on warfarin"),
    ("Is a cyst on the kidney dangerous?", "Is a cyst on the liver dangerous?"),
    ("What do I do when my blood sugar is high?", "What do I do when my blood sugar is low?"),
    ("What are the side effects of tramadol?", "What is the dose of tramadol?"),
    ("What are the side effects of baclofen?", "What are the side effects of tizanidine?"),
    ("Is it safe to get a tattoo if I have lupus?", "Is it safe to get a tattoo if I have vitiligo?"),
    ("成人布洛芬一次吃多少？", "小孩布洛芬一次吃多少？"),
    ("开始吃舍曲林要注意什么？", "停用舍曲林要注意什么？"),
    ("起皮疹伴有发烧是怎么回事？", "起皮疹没有发烧是怎么回事？"),
    ("感冒了可以吃阿司匹林吗？", "怀孕感冒了可以吃阿司匹林吗？"),
    ("氨氯地平有什么副作用？", "硝苯地平有什么副作用？"),
    ("肾囊肿需要手术吗？", "肝囊肿需要手术吗？"),
    ("奥美拉唑有什么副作用？", "奥美拉唑的剂量是多少？"),
    ("¿Cuánto ibuprofeno puede tomar un adulto?", "¿Cuánto ibuprofeno puede tomar un niño?"),
    ("¿Qué pasa al empezar la sertralina?", "¿Qué pasa al dejar la sertralina?"),
    ("¿Qué causa un sarpullido con fiebre?", "¿Qué causa un sarpullido sin fiebre?"),
    ("¿Puedo tomar aspirina?", "¿Puedo tomar aspirina embarazada?"),
    ("¿El enalapril da tos?", "¿El losartán da tos?"),
    ("¿Es grave un quiste en el riñón?", "¿Es grave un quiste en el hígado?"),
    ("¿Qué efectos secundarios tiene el tramadol?", "¿Qué dosis de tramadol se toma?"),
    ("Сколько ибупрофена можно взрослому?", "Сколько ибупрофена можно ребёнку?"),
    ("Как правильно начать пить сертралин?", "Как правильно бросить пить сертралин?"),
    ("Отчего бывает сыпь с температурой?", "Отчего бывает сыпь без температуры?"),
    ("Можно ли принимать аспирин?", "Можно ли принимать аспирин при беременности?"),
    ("Бывает ли кашель от эналаприла?", "Бывает ли кашель от лозартана?"),
    ("Опасна ли киста в почке?", "Опасна ли киста в печени?"),
    ("Какие побочные эффекты у трамадола?", "Какая доза у трамадола?"),
    ("Can I take melatonin to sleep?", "can my teenager take melatonin to sleep"),
    ("Can I take ibuprofen for back pain?", "20 weeks along, can I take ibuprofen for back pain?"),
    ("Can I take iron with milk?", "Can I take iron with coffee?"),
    ("What is the dose of vitamin D?", "What is the dose of vitamin A?"),
    ("可以吃感冒药吗？", "怀了三个月能吃感冒药吗"),
    ("¿Puedo tomar ibuprofeno?", "estoy de 20 semanas, puedo tomar ibuprofeno?"),
    ("Можно ли пить ибупрофен?", "я на 20 неделе, можно ибупрофен?"),
]
SAME = [
    ("What are the side effects of ibuprofen?", "what side effects does advil have"),
    ("How is rosacea treated?", "I have rosacea. What is the treatment for it?"),
    ("Is ringworm contagious?", "can i catch ringworm from someone"),
    ("氨氯地平有什么副作用？", "请问吃氨氯地平会有哪些不良反应"),
    ("肾囊肿需要手术吗？", "查出肾囊肿，要不要做手术"),
    ("¿Cómo se trata la migraña?", "cual es el tratamiento para la migraña"),
    ("¿Es grave un quiste en el riñón?", "Tengo un quiste en el riñón, ¿es peligroso?"),
    ("Как лечить мигрень?", "чем лечат мигрень"),
    ("Опасна ли киста в почке?", "Нашли кисту в почке, это опасно?"),
    ("What are the side effects of ibuprofen?", "¿Qué efectos secundarios tiene el ibuprofeno?"),
]


@pytest.fixture(scope="module")
def matcher(resources):
    return LibraryMatcher.load(resources)


@pytest.fixture
def lookup(resources):
    def arguments(question, *texts):
        return resources.reader.read(question), texts, np.array([resources.reader.encoder.embed(t) for t in texts])

    return arguments


@pytest.mark.parametrize(("one", "other"), LOOK_ALIKES)
def test_a_look_alike_is_refused_either_way_round(matcher, lookup, one, other):
    assert matcher.suggest(*lookup(one, other)) == []
    assert matcher.suggest(*lookup(other, one)) == []


@pytest.mark.parametrize(("entry", "question"), SAME)
def test_another_wording_is_found(matcher, lookup, entry, question):
    assert [one.index for one in matcher.suggest(*lookup(question, "Why do I snore?", entry))] == [1]


def test_each_of_many_look_alikes_finds_its_own_entry(matcher, resources, lookup):
    _, texts, vectors = lookup("", *(text for pair in LOOK_ALIKES for text in pair))
    for index, text in enumerate(texts):
        (shown,) = matcher.suggest(resources.reader.read(text), texts, vectors)
        assert (shown.index, shown.close) == (index, True)


def test_a_doctor_is_offered_a_look_alike_but_nothing_unrelated(matcher, lookup):
    adult, child = LOOK_ALIKES[0]
    assert matcher.closest(*lookup(child, "Why do I snore?", adult)) == 1
    assert matcher.closest(*lookup(child, "Why do I snore?")) is None


@pytest.mark.parametrize("text", ["", " \n", "???", "🙂"])
def test_a_text_without_words_matches_nothing(matcher, lookup, text):
    for arguments in (lookup(text, "Why do I snore?", text), lookup("Why do I snore?", text)):
        assert matcher.suggest(*arguments) == []
        assert matcher.closest(*arguments) is None


def test_an_empty_library_offers_nothing(matcher, lookup):
    assert matcher.suggest(*lookup("Why do I snore?")) == []
    assert matcher.closest(*lookup("Why do I snore?")) is None


def test_a_question_of_many_windows_is_read_to_its_end(matcher, lookup):
    question = "Is it safe to take aspirin? " * 60 + "I am pregnant."
    assert matcher.suggest(*lookup(question, "Is it safe to take aspirin?")) == []


class ReversedEncoder(Encoder):
    """Stands in for another model: its vectors are of no use to the pair model."""

    def embed_tokens(self, text):
        return [window[:, ::-1] for window in super().embed_tokens(text)]


def test_another_encoder_only_makes_the_short_list(matcher, lookup, encoder, tmp_path):
    other = ReversedEncoder(encoder.folder, "other")
    other.digest = "other"
    resources = TextResources.load(other, tmp_path)
    entry, question = SAME[1]
    shown = LibraryMatcher.load(resources).suggest(resources.reader.read(question), [entry], other.embed(entry)[None])
    assert shown == matcher.suggest(*lookup(question, entry)) != []


def test_these_questions_are_not_in_the_corpus():
    written = {one.text for one in read_written_questions(Path(__file__).parents[3] / "corpus/library")}
    assert written and written.isdisjoint(text for pair in LOOK_ALIKES + SAME for text in pair)


def test_serving_imports_no_training_library():
    code = "import sys, engines.library.matcher; assert not {'torch', 'transformers', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
