import pytest

from engines.errors import CareRelayError
from engines.lexicon import load_lexicon
from engines.lexicon.lexicon import BUILT_IN, support_lexicon

LANGUAGES = ("en", "zh", "es", "ru")
LEXICON = load_lexicon()


def test_lists_the_built_in_departments_in_order():
    assert [department.id for department in LEXICON.departments] == list(BUILT_IN)
    assert len(BUILT_IN) == 23


@pytest.mark.parametrize("entry", LEXICON.entries, ids=lambda entry: entry.id)
def test_every_department_is_described_in_every_language(entry):
    assert entry.name and entry.description
    assert set(entry.near) <= set(BUILT_IN) - {entry.id}
    for language in LANGUAGES:
        words = entry.languages[language]
        assert words.conditions and words.symptoms and words.tests and words.drugs and words.lay
    assert len(entry.languages["en"].examples) >= 5 and len(entry.languages["zh"].examples) >= 5


@pytest.mark.parametrize("entry", support_lexicon().entries, ids=lambda entry: entry.id)
def test_every_support_topic_has_terms_in_every_language(entry):
    assert all(entry.languages[language].lay for language in LANGUAGES)


@pytest.mark.parametrize(
    "text",
    ["pie, sin, mama, sal, real, once, got, man, car, papers, alcohol", "soy tan mayor, son las dos, срок, двое"],
)
def test_everyday_words_are_not_another_languages_terms(text):
    terms = {term for entry in LEXICON.entries if entry.id != "general" for _, term in entry.terms()}
    assert not {LEXICON.finder.keys[term] for term in terms} & set(LEXICON.finder.find(text))


def test_mentions_are_medical_terms_once_each():
    assert LEXICON.mentions("My baby is back. ASTHMA again, asthma and 湿疹") == ["asthma", "湿疹"]


def test_a_missing_folder_adds_nothing(tmp_path):
    assert load_lexicon(tmp_path / "lexicon").version == LEXICON.version


def test_a_file_extends_the_department_of_its_name(tmp_path):
    (tmp_path / "cardiology.toml").write_text('[en]\ndrugs = "zorbastat"\n[es]\nlay = ["corazón acelerado"]', "utf-8")
    lexicon = load_lexicon(tmp_path)
    assert lexicon.mentions("zorbastat, angina, corazón acelerado") == ["zorbastat", "angina", "corazón acelerado"]
    assert lexicon.departments == LEXICON.departments
    assert lexicon.version != LEXICON.version


def test_an_entry_of_the_operator_is_not_a_built_in_department(tmp_path):
    (tmp_path / "benefits.toml").write_text('near = "general"\n[en]\nlay = "sick pay"')
    lexicon = load_lexicon(tmp_path)
    assert lexicon.entries[-1].id == "benefits"
    assert lexicon.departments == LEXICON.departments


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_what_notepad_saves(tmp_path, encoding):
    (tmp_path / "ent.TOML").write_text('[zh]\nlay = "耳朵闷闷的，鼻子酸酸的"', encoding)
    (tmp_path / "._ent.toml").write_bytes(b"\x00\x05\x16\x07\xff")
    assert {"耳朵闷闷的", "鼻子酸酸的"} <= set(load_lexicon(tmp_path).terms)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b'name = "unclosed\n', "line 1"),
        (b'[en]\nsymptom = "x"', "en.symptom is not known; use one of conditions, symptoms"),
        (b'symptoms = "x"', "terms go under a language's heading"),
        (b"[en]\ndrugs = 3", "en.drugs: write it as text in quotes"),
        (b"frequency = 0", "frequency: Input should be greater than 0"),
        (b'near = "nowhere"', "no file describes 'nowhere'"),
        ('name = "心脏"'.encode("gbk"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, complaint):
    (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(CareRelayError) as raised:
        load_lexicon(tmp_path)
    assert "mine.toml" in str(raised.value)
    assert complaint in str(raised.value)
    assert "\n" not in str(raised.value)
