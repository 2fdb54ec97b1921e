import pytest

from engines.errors import CareRelayError


@pytest.mark.parametrize(
    ("typed", "title", "role", "shown"),
    [
        *[
            (word, "", "doctor", word)
            for word in ("Nurse", "Pharmacist", "Dietitian", "护士", "Enfermera", "Медсестра")
        ],
        ("Diabetes specialist nurse", "", "doctor", "Diabetes specialist nurse"),
        ("Nurse", "Stoma nurse", "doctor", "Stoma nurse"),
        ("Pharmacist", "Clinical lead", "doctor", "Pharmacist, Clinical lead"),
        ("Doctor", "Professor", "doctor", "Professor"),
        ("医生", "", "doctor", ""),
        *[(word, "", "peer", "") for word in ("Peer mentor", "PEER-MENTOR", "peer_supporter", "病友")],
        ("Paciente", "", "patient", ""),
    ],
)
def test_a_role_is_read_as_a_roster_words_it(load, store, typed, title, role, shown):
    load(f"id,role,title\na,{typed},{title}\n", "r.csv")
    load([{"type": "member", "id": "b", "role": typed, "title": title}])
    assert [(one.role, one.title, one.verified) for one in store.members.all()] == [(role, shown, False)] * 2


@pytest.mark.parametrize("typed", ["Student nurse", "Retired doctor", "Not a nurse", "Volunteer", "Senior", "?"])
def test_a_doubtful_role_never_makes_a_clinician(load, typed):
    with pytest.raises(CareRelayError, match="row 2: role: write doctor, peer or patient"):
        load(f"id,role\na,{typed}\n", "r.csv")


@pytest.mark.parametrize(
    ("row", "kept"),
    [
        ("1,Tom,Peer mentor,", (False, "")),
        ("1,Tom,Peer mentor,yes", (True, "")),
        ("1,Mary Hill,doctor,", (True, "Nurse")),
        ("1,Mary Hill,,", (True, "Nurse")),
    ],
)
def test_a_new_role_inherits_no_approval_or_profession(load, store, row, kept):
    load("id,name,role,verified\n1,Mary,Nurse,yes", "r.csv")
    report = load(f"id,name,role,verified\n{row}", "r.csv")
    member = store.members.get("1")
    assert (member.verified, member.title) == kept and report.helpers_unapproved == (not member.verified)
    assert report.member_changes == [("1", "Mary", "doctor", member.name, member.role)]
    assert not load(f"id,name,role,verified\n{row}", "r.csv").member_changes


def test_a_roster_in_its_keepers_own_words(load, store):
    load("ID,Full name,Role,Approved,Languages\n1,Ana,Nurse,Sí,English; 中文; pt_BR\n2,Иван,peer,да,", "r.csv")
    assert [(one.name, one.verified, one.languages) for one in store.members.all()] == [
        ("Ana", True, ("en", "zh", "pt-br")),
        ("Иван", True, ()),
    ]
