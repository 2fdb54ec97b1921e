import pytest

from engines.errors import CareRelayError
from storage.importers.encoding import encoding_of
from storage.importers.import_files import import_files
from tests.storage.importers.rosters import rosters


def roster(name, encoding, id="d1"):
    return f"id,role,name\r\n{id},doctor,{name}\r\n".encode(encoding)


def test_no_roster_is_garbled_and_none_in_unicode_is_refused():
    for text, encoding in rosters():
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
