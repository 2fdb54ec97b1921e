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
