import pytest

from engines.errors import CareRelayError
from storage.importers.encoding import encoding_of
from storage.importers.import_files import import_files
from tests.storage.importers.rosters import PLAIN_ROWS, rosters


def roster(name, encoding, id="d1"):
    return f"id,role,name\r\n{id},doctor,{name}\r\n".encode(encoding)


@pytest.mark.parametrize("more", ["", PLAIN_ROWS], ids=["alone", "among plain rows"])
def test_no_roster_is_garbled_and_none_in_unicode_is_refused(more):
    for first, encoding in rosters():
        text = first + more
        saved = text.encode(encoding)
        try:
            found = encoding_of(saved)
        except ValueError as refusal:
            assert "--encoding" in str(refusal) and not encoding.startswith("utf")
        else:
            assert saved.decode(found) == text


@pytest.mark.parametrize(
    ("name", "encoding"), [("王医生", "gb18030"), ("José García", "cp1252"), ("王醫師", "utf-16"), ("Ольга", "utf-8")]
)
def test_the_common_encodings_need_no_option(load, store, name, encoding):
    load(roster(name, encoding), "r.csv")
    assert store.members.get("d1").name == name


@pytest.mark.parametrize(("name", "encoding"), [("王醫師", "big5"), ("Ольга", "cp1251"), ("Małgorzata", "cp1250")])
def test_a_doubtful_encoding_is_refused_until_it_is_named(load, store, name, encoding):
    with pytest.raises(CareRelayError, match=rf"r\.csv: .*--encoding .*{encoding}"):
        load(roster(name, encoding), "r.csv")
    report = load(roster(name, encoding), "r.csv", encoding=encoding)
    assert store.members.get("d1").name == name and list(report.encodings.values()) == [encoding]


def test_a_named_encoding_leaves_unicode_files_beside_it_alone(store, tmp_path):
    paths = [tmp_path / "old.csv", tmp_path / "new.csv"]
    paths[0].write_bytes(roster("Ольга", "cp1251"))
    paths[1].write_bytes(roster("Анна", "utf-8", id="d2"))
    import_files(store, paths, encoding="cp1251")
    assert [member.name for member in store.members.all()] == ["Ольга", "Анна"]


def test_a_named_encoding_settles_one_file_that_is_utf_8_by_chance(load, store):
    load(roster("郑伟", "gbk"), "r.csv", encoding="gbk")
    assert store.members.get("d1").name == "郑伟"


@pytest.mark.parametrize("name", ["内分泌科主任", "José García", "Ольга Смирнова"])
@pytest.mark.parametrize("rows", [1, 3, 50])
def test_utf_8_with_a_row_in_another_encoding_is_refused(load, name, rows):
    lines = "id,role,name\n" + "".join(f"m{row},peer,{name}\n" for row in range(rows))
    with pytest.raises(CareRelayError, match="--encoding"):
        load(lines.encode() + "x,peer,Renée\n".encode("cp1252"), "r.csv")


@pytest.mark.parametrize(
    ("encoding", "cause"), [("klingon", "not an encoding"), ("hex", "not an encoding"), ("ascii", "not all of it is")]
)
def test_a_wrong_encoding_is_explained(load, encoding, cause):
    with pytest.raises(CareRelayError, match=cause):
        load(roster("王醫師", "big5"), "r.csv", encoding=encoding)


@pytest.mark.parametrize("name", ["郑伟", "谢强", "叶萍", "卢伟", "陆萍", "钱伟", "石英", "鲁平"])
def test_gbk_that_is_utf_8_by_chance_is_refused(name):
    with pytest.raises(ValueError, match=r"--encoding \(likeliest first: gb18030 for simplified Chinese"):
        encoding_of(roster(name, "gbk"))


@pytest.mark.parametrize("name", ["Хетæг", "Ива́н", "шеф", "«да»", "ʻāina", "üç", "Ադա", "שָׂרָה", "Dr 王", "5 µg/m² ±½"])
def test_unusual_utf_8_is_still_read(name):
    assert encoding_of(roster(name, "utf-8")) == "utf-8"


@pytest.mark.parametrize("name", ["Mary O’Neil", "Zoë Brown", "Siobhán Kelly", "María García"])
def test_one_accent_among_plain_rows_is_read_as_windows_1252_but_never_from_a_mac(name):
    assert encoding_of(roster(name, "cp1252") + PLAIN_ROWS.encode()) == "cp1252"
    with pytest.raises(ValueError, match="mac-roman for"):
        encoding_of(roster(name, "mac-roman") + PLAIN_ROWS.encode())


def test_the_commonest_of_two_plausible_encodings_is_suggested_first():
    with pytest.raises(ValueError, match="first: cp1252 for English or Western European Windows, cp1250 for Central"):
        encoding_of("ID,Name,Role,Verified\r\n1,José Muñoz,Nurse,yes\r\n".encode("cp1252"))


@pytest.mark.parametrize(
    "table",
    [
        "id,role,name\nd1,doctor,王芳",
        "Question,Answer,Approved by\n胰岛素怎么保存？,In the fridge,d1",
        "id,text,answer\nq1,Where?,Держите при 2-8.",
    ],
)
def test_a_cell_whose_letters_were_all_lost_is_refused(load, table):
    with pytest.raises(CareRelayError, match=r"row 2: .*no letters.*CSV UTF-8"):
        load(table.encode("cp1252", "replace"), "r.csv")


def test_question_marks_among_words_are_kept(load):
    assert load("id,text\nq1,Why??? 为什么??", "h.csv").new == 1
