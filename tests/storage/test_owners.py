"""A new table or column fails these until `storage/privacy/owners.py` says whose it is."""

import pytest

from storage.privacy import owners

CANNOT_HOLD_WORDS_OR_IDS = ("BOOLEAN", "MOMENT TEXT", "REAL")
ERASED = {
    *owners.ROWS_OF_A_PERSON,
    *owners.ROWS_OF_A_THREAD,
    *(table for table, _ in owners.NAMING_A_PERSON),
    *owners.ERASED_BY_CONTENT,
    *owners.MADE_FROM_A_QUESTION,
}


def listed(columns):
    return {f"{table}.{column}" for table, names in columns.items() for column in names.split()}


def our_tables(store):
    return [table for table in store.database.tables if not table.name.lstrip("_").startswith("sqlite_")]


def unaccounted_for(store):
    """Returns the tables and columns that the schema has and the lists lack, or the other way round."""
    tables = {table.name for table in our_tables(store)}
    columns = {
        f"{table.name}.{column.name}"
        for table in our_tables(store)
        for column in table.columns
        if column.type not in CANNOT_HOLD_WORDS_OR_IDS
    }
    return (tables ^ {*ERASED, *owners.OUTLASTING_ERASURE, *owners.IMPERSONAL}) | (
        columns ^ (listed(owners.PERSONAL_COLUMNS) | listed(owners.IMPERSONAL_COLUMNS))
    )


def test_every_table_and_column_is_accounted_for(store):
    assert unaccounted_for(store) == set()


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ("CREATE TABLE diaries (day MOMENT TEXT)", "diaries"),
        ("ALTER TABLE threads ADD closed_by INTEGER", "threads.closed_by"),
        ("ALTER TABLE groups ADD last_words TEXT", "groups.last_words"),
        ("ALTER TABLE alerts DROP name", "alerts.name"),
    ],
)
def test_a_change_of_schema_is_noticed(store, change, found):
    before = unaccounted_for(store)
    store.database.execute(change)
    assert unaccounted_for(store) - before == {found}


def test_erasure_reaches_every_table_that_has_a_personal_column():
    assert owners.PERSONAL_COLUMNS.keys() == {*ERASED, *owners.OUTLASTING_ERASURE}
    assert not listed(owners.PERSONAL_COLUMNS) & listed(owners.IMPERSONAL_COLUMNS)


def test_whatever_refers_to_a_person_or_a_member_is_personal(store):
    references = {
        f"{key.table}.{key.column}"
        for table in our_tables(store)
        for key in table.foreign_keys
        if key.other_table in ("people", "members")
    }
    assert "replies.sender" in references and references <= listed(owners.PERSONAL_COLUMNS)
