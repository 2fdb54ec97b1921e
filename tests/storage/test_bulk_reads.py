import numpy as np

from engines.records import Member
from storage.tables.vectors import DIGESTS_AT_ONCE


def test_many_vectors_come_back_under_their_own_texts_and_encoder(store):
    texts = [f"text {number}" for number in range(2 * DIGESTS_AT_ONCE + 1)]
    with store.transaction():
        store.vectors.put("missing", "another", np.float32([-1]))
        for number, text in enumerate(texts):
            store.vectors.put(text, "ours", np.float32([number]))
    found = store.vectors.get_many(["missing", *texts, texts[0]], "ours")
    assert {text: vector[0] for text, vector in found.items()} == {text: at for at, text in enumerate(texts)}
    assert store.vectors.get_many([], "ours") == {}


def test_only_members_who_are_unchanged_are_shared_with_an_earlier_reading(store):
    with store.transaction():
        for id in ("kept", "revoked"):
            store.members.save(Member(id=id, role="doctor", verified=True))
        earlier = store.members.all()
        store.members.revoke(earlier[1])
        store.members.save(Member(id="new"))
    kept, revoked, new = store.members.all(earlier)
    assert kept is earlier[0] and not revoked.verified and new.id == "new"
