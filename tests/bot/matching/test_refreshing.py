"""The background refresh of the engines, beside a change on the serving thread."""

import threading
from contextlib import closing

from bot.matching.live_engines import LiveEngines
from engines.records import Department
from storage.store import Store


def test_a_refresh_does_not_bring_back_departments_whose_change_is_yet_to_commit(store, resources):
    engines, ids = LiveEngines(store, resources, {}, serving=True), ["cardiology", "dermatology"]

    def refresh():
        with closing(Store(store.folder)) as other:
            engines.refresh(other)

    with store.transaction():
        store.departments.replace([Department(id=id, name=id) for id in ids])
        engines.follow_departments()
        (thread := threading.Thread(target=refresh)).start()
        thread.join(2)
    thread.join()
    assert list(engines.directory.ids) == ids
