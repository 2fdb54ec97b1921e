import json
from datetime import timedelta

import pytest

from engines.errors import CareRelayError
from storage.importers.import_files import import_files
from storage.tables.accounts import Account
from tests.storage.importers.chat_state import GROUP, NOW, ask, meet, tables


def said(id, user, text="", to=None, **more):
    at = NOW + timedelta(minutes=id % 1000)
    times = {"date": "2001-01-01T00:00:00", "date_unixtime": str(int(at.timestamp()))}
    reply = {"reply_to_message_id": to} if to else {}
    return {"id": id, "type": "message", "from": "Fox", "from_id": f"user{user}", "text": text} | times | reply | more


def chat(*messages, type="private_supergroup", id=1234):
    return {"messages": list(messages), "name": "Skin circle", "type": type, "id": id}


def threads(store):
    questions = [store.history[row["id"]] for row in store.database.table("questions").rows]
    return {question.text: [answer.text for answer in question.answers] for question in questions}


THREAD = chat(
    said(1, 5, "Why do I itch?"),
    said(2, 6, ["Try ", {"type": "bold", "text": "cream"}], to=1),
    said(3, 5, "Which?", to=2),
    said(4, 7, to=3, file="(File not included)", media_type="voice_message", duration_seconds=12),
    said(5, 8, "Good morning"),
)


def test_a_reply_chain_becomes_a_thread_of_its_group(load, store):
    load([{"type": "member", "id": "owl", "role": "doctor", "telegram_id": 6}])
    report = load(json.dumps(THREAD, indent=1), "result.json")
    (row,) = store.database.table("questions").rows
    assert (row["group_id"], row["source"], row["asked_at"]) == (GROUP, "telegram-export", NOW + timedelta(minutes=1))
    cream, voice = store.history[row["id"]].answers
    assert (cream.author, cream.text, cream.followed_up) == ("owl", "Try cream", True)
    assert (store.members.get(voice.author).telegram_id, voice.voice_seconds, voice.followed_up) == (7, 12, False)
    assert {(m.telegram_id, m.role, m.verified, m.name) for m in store.members.all() if m.id != "owl"} == {
        (5, "patient", False, ""),
        (7, "patient", False, ""),
    }
    assert report.groups == {GROUP: "Skin circle"} and report.skipped_in_chats == {"group message": 2}
    before = tables(store)
    load(json.dumps(THREAD), "result.json")
    assert tables(store) == before


def test_only_those_who_agree_are_learned_from(load, store):
    load(json.dumps(THREAD), "result.json")
    assert store.history.learnable() == []
    for person in (5, 7):
        store.people.add(Account(id=person, consent=True))
    (question,) = store.history.learnable()
    assert [answer.id for answer in question.answers] == ["4"]


@pytest.mark.parametrize("together", [True, False])
def test_a_roster_claims_its_helpers_messages_in_the_same_import_or_a_later_one(store, tmp_path, together):
    export, roster = tmp_path / "result.json", tmp_path / "roster.csv"
    export.write_text(json.dumps(THREAD))
    roster.write_text("id,role,telegram_id\nowl,doctor,6\n")
    for paths in [[export, roster]] if together else [[export], [roster]]:
        import_files(store, paths)
    assert store.history.answer_counts()["owl"] == 1 and store.members.count() == 3


def test_what_is_not_a_question_or_an_answer(load, store):
    ask(store, meet(store, 5), "live", group=GROUP, message=20)
    export = chat(
        {"id": 1, "type": "service", "action": "topic_created"},
        said(2, 5, "In a topic?", to=1),
        said(3, 6, "Yes", to=2),
        said(4, 6, "Also in the topic", to=1),
        said(5, 6, to=2, file="x.webp", media_type="sticker"),
        said(6, 6, "Another's words", to=2, forwarded_from="Hare"),
        said(7, 6, "To another chat", to=2, reply_to_peer_id="channel9"),
        said(8, 0, "From an admin", to=2, from_id="channel1234"),
        {"id": 9, "type": "unsupported"},
        *[said(10, 5, "/ask Withdrawn since"), said(11, 6, "Reply", to=10)],
        *[said(12, 5, "Circular", to=13), said(13, 6, "Circular", to=12)],
        *[said(14, 5, "Alone"), said(15, 5, "Still alone", to=14)],
        *[said(20, 5, "The bot has this one"), said(21, 6, "Reply", to=20)],
        *[said(-999999001, 5, "Before the upgrade?"), said(-999999000, 6, "Long ago", to=-999999001)],
    )
    load(json.dumps(export), "result.json")
    assert threads(store) == {
        "Text of live": [],
        "In a topic?": ["Yes", "From an admin"],
        "Before the upgrade?": ["Long ago"],
    }


def test_of_a_whole_account_only_groups_are_read(load, store):
    secret = [said(1, 8, "Between us"), said(2, 9, "Of course", to=1)]
    old = {"date_unixtime": None, "date": "2019-05-01T08:00:00", "from_id": 5}
    group = chat(said(1, 5, "Old?", **old), said(2, 6, "Yes", to=1), type="private_group", id=77)
    chats = [chat(*secret, type="personal_chat"), group, chat(*secret, type="public_channel")]
    account = {"about": "", "chats": {"list": chats}, "left_chats": {"list": [THREAD]}}
    report = load(json.dumps(account), "result.json", time_zone="Asia/Shanghai", groups=["77", "1234"])
    assert threads(store) == {"Old?": ["Yes"], "Why do I itch?": ["Try cream", ""]}
    assert {member.telegram_id for member in store.members.all()} == {5, 6, 7}
    assert set(report.groups) == {-77, GROUP} and store.history["telegram-77:1"].asked_at.hour == 0
    assert report.skipped_in_chats["personal chat"] == report.skipped_in_chats["channel"] == 1


FAMILY = chat(said(1, 8, "Dinner?"), said(2, 9, "At six", to=1), type="private_group", id=77) | {"name": "Family"}
ACCOUNT = json.dumps({"chats": {"list": [FAMILY, THREAD]}})


def test_an_export_of_several_groups_lists_them_and_imports_nothing(load, store):
    with pytest.raises(CareRelayError, match="holds 2 groups; name each one to import, with --group") as refusal:
        load(ACCOUNT, "result.json")
    listed = [line.strip() for line in str(refusal.value).splitlines()[1:]]
    assert listed == ["-77  Family (2 messages)", f"{GROUP}  Skin circle (5 messages)"]
    assert store.history.count() == store.members.count() == 0


@pytest.mark.parametrize("name", ["Skin circle", " skin  CIRCLE", "1234", str(GROUP)])
def test_only_the_named_group_is_imported(load, store, name):
    report = load(ACCOUNT, "result.json", groups=[name])
    assert list(threads(store)) == ["Why do I itch?"] and store.members.of_person(8) is None
    assert (list(report.groups), report.groups_not_named) == ([GROUP], 1)


@pytest.mark.parametrize(
    ("account", "names", "cause"),
    [
        (ACCOUNT, ["Skin circle", "Skin"], "--group Skin: the files hold no such group"),
        (json.dumps(FAMILY), ["Skin circle"], "no such group"),
        (ACCOUNT.replace("Family", "Skin circle"), ["Skin circle"], "2 groups have that name; give the id"),
    ],
    ids=["mistyped", "another-export", "shared"],
)
def test_a_name_must_fit_one_group(load, store, account, names, cause):
    with pytest.raises(CareRelayError, match=cause):
        load(account, "result.json", groups=names)
    assert store.history.count() == 0


def test_messages_from_before_an_erasure_are_skipped_and_later_ones_are_not(load, store):
    store.erasure.log.record("telegram", 5, NOW + timedelta(minutes=5))
    store.erasure.log.record("telegram", 8, NOW + timedelta(days=1))
    export = chat(
        *[said(1, 5, "Erased"), said(2, 7, "In their thread", to=1)],
        *[said(3, 6, "Kept"), said(4, 5, "Erased too", to=3), said(6, 5, "Back again", to=3), said(7, 8, "Gone", to=3)],
    )
    report = load(json.dumps(export), "result.json")
    assert threads(store) == {"Kept": ["Back again"]} and +report.erased == {"question": 1, "answer": 3}
    assert {member.telegram_id for member in store.members.all()} == {5, 6}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(chat(said(1, 5, "my secret")))[:-60], "not whole JSON"),
        (json.dumps(chat(said(1, 5, "ok"), said(2, 5, "my secret", date_unixtime="x"))), "chat 1, message 2: date"),
        (json.dumps(chat(id=None)), "chat 1: id"),
        ('{"messages": [' + "[" * 5000, "nested deeper than the limit"),
        ('{"messages": ["' + "x" * 5_000_000, "longer than the limit"),
        ('{"personal_information": {}}', "holds no chats"),
    ],
    ids=["cut", "date", "id", "nested", "long", "no-chats"],
)
def test_a_bad_export_is_explained_without_quoting_anyone(load, content, cause):
    with pytest.raises(CareRelayError, match=cause) as refusal:
        load(content, "result.json")
    assert "secret" not in str(refusal.value)


def test_real_exports_of_every_year_import(store, shared):
    paths = sorted((shared / "telegram" / "exports").glob("*.json"))
    reports = [import_files(store, [path]) for path in paths]
    assert len(reports) == 17 and all(report.groups or report.skipped_in_chats for report in reports)
    assert -1001234567890 in reports[2].groups and store.history.learnable() == []
