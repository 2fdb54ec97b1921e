import gzip
from datetime import UTC, datetime

import pytest

from engines.errors import CareRelayError
from engines.records import Member, Stage
from storage.importers import csv_file

ROSTER = (
    "id,role,name,telegram_id,verified,departments\n"
    "007,doctor,熊猫医生,7000000007,yes,皮肤科|general\n"
    "p3,peer,Fox,,no,\n"
)
MEMBERS = [
    Member(
        id="007",
        role="doctor",
        name="熊猫医生",
        telegram_id=7000000007,
        verified=True,
        departments=["皮肤科", "general"],
    ),
    Member(id="p3", role="peer", name="Fox"),
]
SAVED = {
    "plain": ROSTER,
    "excel-utf-8": ROSTER.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode-text": ROSTER.replace(",", "\t").encode("utf-16"),
    "gb18030": ROSTER.encode("gb18030"),
    "gzip": gzip.compress(ROSTER.encode()),
    "old-mac": ROSTER.replace("\n", "\r"),
    "semicolons": "sep=;\n" + ROSTER.replace(",", ";"),
    "spaces": ROSTER.replace(",", ", "),
    "title": "Our helpers, spring\n\n" + ROSTER,
    "blank-rows": ROSTER.replace("\n", "\n,,,\n\n"),
    "capitals": ROSTER.replace("id,role,name,telegram_id", "ID,Role,NAME,Telegram ID").replace("doctor", "Doctor."),
    "total-and-note": ROSTER + "Total,,,,1,\nChecked in May\n",
}


def cell(load, store, column, value, separator=",", **options):
    load(f'id{separator}role{separator}{column}\nm{separator}peer{separator}"{value}"\n', "r.csv", **options)
    return getattr(store.members.get("m"), column)


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_roster_is_read_however_it_was_saved(load, store, saved):
    load(saved, "roster.csv")
    assert store.members.all() == MEMBERS


def test_western_windows_text_is_not_taken_for_chinese(load, store):
    load("id,role,name\n1,peer,Émilie O’Owl\n".encode("cp1252"), "roster.csv")
    assert store.members.get("1").name == "Émilie O’Owl"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("sample", [1000, 1002])
def test_the_encoding_is_told_from_the_start_of_a_long_file(load, store, monkeypatch, encoding, sample):
    monkeypatch.setattr(csv_file, "SAMPLE_BYTES", sample)
    load(("id,role,profile\n" + "".join(f"{n},peer,糖尿病十年了\n" for n in range(99))).encode(encoding), "r.csv")
    assert [member.profile for member in store.members.all()] == ["糖尿病十年了"] * 99


@pytest.mark.parametrize(
    ("column", "value", "expected"),
    [
        *[("verified", word, True) for word in ("Yes", "TRUE", "y", "1", "是", "✔️")],
        *[("verified", word, False) for word in ("No", "0", "否", "n/a")],
        ("conditions", "asthma, eczema", ("asthma", "eczema")),
        ("conditions", "diabetes, type 1; asthma", ("diabetes, type 1", "asthma")),
        ("conditions", "哮喘、湿疹", ("哮喘", "湿疹")),
        ("conditions", '[""asthma"", ""eczema""]', ("asthma", "eczema")),
        ("conditions", "['asthma', 'eczema']", ("asthma", "eczema")),
        ("languages", "EN\nzh", ("en", "zh")),
        (
            "stages",
            "diagnosis; treatment: 2021-04-01",
            (Stage(stage="diagnosis"), Stage(stage="treatment", since="2021-04-01")),
        ),
        ("stages", "stage 2 (25 Mar 2021)", (Stage(stage="stage 2", since="2021-03-25"),)),
        ("patients_helped", "1,200", 1200),
        ("patients_helped", "1.200", 1200),
        ("patients_helped", "１２.0", 12),
        ("reputation", "2,5", 2.5),
        ("reputation", "4.333", 4.333),
        ("reputation", "1 234,5", 1234.5),
        ("telegram_id", "7.000000007E+09", 7000000007),
        ("joined_at", "44256.5", datetime(2021, 3, 1, 12, tzinfo=UTC)),
        ("diagnosed_at", "2009", datetime(2009, 1, 1, tzinfo=UTC)),
        ("stages", "treatment: 2021", (Stage(stage="treatment", since="2021-01-01"),)),
        ("name", "Cafe\u0301", "Café"),
    ],
)
def test_cells_are_read_as_people_type_them(load, store, column, value, expected):
    assert cell(load, store, column, value) == expected


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("verified", "perhaps", "write yes or no"),
        ("telegram_id", "7.12346E+09", "rounded"),
        ("telegram_id", "@owl", "an @name"),
        ("name", "#REF!", "spreadsheet's error"),
        ("reputation", "1,234", "two ways"),
        ("reputation", "1.234", "two ways"),
        ("joined_at", "01/02/2024", "--day-first or --month-first"),
    ],
)
def test_a_doubtful_cell_is_refused_by_row_and_column(load, store, column, value, cause):
    with pytest.raises(CareRelayError, match=f"r.csv, row 2: {column}: .*{cause}"):
        cell(load, store, column, value, ";")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,role\nOwl,doctor\n", "row 1: add an id column"),
        ("id,name\n1,Owl\n", "row 1: add a role column"),
        ("a,b\n1,2\n", "none of the first 50 rows"),
        ("id,text\n1,my secret, and more\n", "row 2: more cells"),
        ('id,text\n1,fine\n2,"my secret\n3,more\n', "row 3: not CSV"),
        ("id,text\n1,my secret\n1,another secret\n", r"row 3: .* different text \(.*row 2\)"),
        ("id,text,asked_at\n1,fine,my secret of 2020\n", "row 2: asked_at: write the date"),
        ("id,text,Question\n1,fine,my secret\n", "row 2: text: two columns"),
        ("id,text\n1.23457E+11,my secret\n", "row 2: id: .*rounded"),
        ("question_id,id,text\nq9,a1,my secret\n", "row 2: .*no such question"),
        ("id,text,answer,answered_at\n1,fine,my secret,soon\n", "row 2: the answer's answered_at"),
    ],
)
def test_a_bad_table_is_explained_without_quoting_anyone(load, store, table, message):
    with pytest.raises(CareRelayError, match=message) as refusal:
        load(table, "t.csv")
    assert "secret" not in str(refusal.value) and store.history.count() == 0


@pytest.mark.parametrize("second", ["q1,p9,Itch", "q1,,", ",,"], ids=["repeated", "id-alone", "merged-cells"])
def test_a_history_has_a_row_for_each_answer(load, store, second):
    head = "id,author,text,answer_id,answer_author,answer_text,accepted\n"
    load(f"{head}q1,p9,Itch,a1,d7,Cream,yes\n{second},a2,p3,Same,no\nq2,p9,Cough,,,,no\n", "history.csv")
    itch, cough = store.history.learnable()
    assert [(a.id, a.author, a.text, a.accepted) for a in itch.answers] == [
        ("a1", "d7", "Cream", True),
        ("a2", "p3", "Same", False),
    ]
    assert (itch.author, cough.text, cough.answers) == ("p9", "Cough", ())


def test_answers_with_no_ids_are_not_doubled_when_the_rows_are_sorted(load, store):
    load("id,question,answer\n1,Itch,Cream\n1,Itch,Rest\n", "h.csv")
    load("id,question,answer\n1,Itch,Rest\n1,Itch,Cream\n", "h.csv")
    assert [answer.text for answer in store.history["1"].answers] == ["Cream", "Rest"]


def test_a_type_column_mixes_records_and_unknown_columns_are_named(load, store):
    report = load("type,id,name,text,Shoe size\ndepartment,skin,Skin,,\nmember,m,Owl,,9\nquestion,q,,Itch,\n", "c.csv")
    assert +report.counts == {"department": 1, "member": 1, "question": 1}
    assert [note.partition("c.csv: ")[2] for note in report.ignored] == ["unknown columns Shoe size"]


def test_a_pasted_log_of_a_question_is_kept_whole(load, store):
    load("id,text\n1," + "x" * 200_000, "h.csv")
    assert len(store.history["1"].text) == 200_000


def test_a_blank_cell_keeps_what_is_here(load, store):
    load(ROSTER, "roster.csv")
    report = load("id,role,name,title\n007,doctor,,Nurse\n", "roster.csv")
    assert store.members.get("007") == MEMBERS[0].model_copy(update={"title": "Nurse"})
    assert (report.new, report.changed, report.helpers_to_invite) == (0, 1, 1)
