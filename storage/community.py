"""Loads the community as the engines read it, and keeps its texts' vectors."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from engines.activity import Activity
from engines.arrays import Vector
from engines.community import Community
from engines.departments import Directory
from engines.lexicon import Lexicon, load_lexicon
from engines.progress import with_progress
from engines.records import Member, Question
from engines.resources import LEXICON_FOLDER, TextResources
from engines.text.reading import Reader, Reading
from storage.store import Store

SAVE_EVERY = 200
_UNDATED = datetime.min.replace(tzinfo=UTC)


def directory_of(store: Store, lexicon: Lexicon | None = None) -> Directory:
    """Returns the community's own departments, or else the lexicon's."""
    return Directory(store.departments.all() or (lexicon or load_lexicon(store.folder / LEXICON_FOLDER)).departments)


def load_community(
    store: Store,
    resources: TextResources,
    keep_vectors: bool = True,
    newest: int | None = None,
    known: Sequence[Member] = (),
) -> Community:
    """Returns the members, the history that may be learned from, and the activity. Those two load on first use.

    `newest` limits the history to so many questions. The activity is always whole. Members who are as they are in
    `known` are shared with it.
    """
    directory = directory_of(store, resources.lexicon)
    reader = resources.reader

    def history() -> list[Question]:
        return oldest_first([_under_its_id(question, directory) for question in store.history.learnable(newest)])

    def read(texts: Sequence[str]) -> list[Reading]:
        if keep_vectors:
            return _read_and_keep(store, reader, texts)
        vectors = store.vectors.get_many(texts, reader.encoder.version)
        return [reader.read(text, vectors.get(text)) for text in texts]

    contacts, activity = store.history.contacts(), Activity(store.history.responses)
    return Community(directory, store.members.all(known), history, contacts, read, reader.encoder.width, activity)


def load_departments_only(store: Store, resources: TextResources) -> Community:
    """Returns a community with no members and no history, which is quick however large the real one is."""
    read = partial(_read_and_keep, store, resources.reader)
    return Community(directory_of(store, resources.lexicon), [], list, [], read, resources.reader.encoder.width)


def read_stored(store: Store, reader: Reader, text: str) -> Reading:
    """Reads a text, with its stored vector if there is one."""
    return reader.read(text, store.vectors.get(text, reader.encoder.version))


def _read_and_keep(store: Store, reader: Reader, texts: Sequence[str]) -> list[Reading]:
    return list(map(reader.read, texts, embed_and_keep(store, reader, texts)))


def embed_and_keep(store: Store, reader: Reader, texts: Sequence[str]) -> list[Vector]:
    """Returns the texts' vectors. New ones are stored in short transactions, so that the bot is not held up."""
    version = reader.encoder.version
    vectors = store.vectors.get_many(texts, version)
    new = [text for text in dict.fromkeys(texts) if text not in vectors]
    for start in with_progress(range(0, len(new), SAVE_EVERY), f"Embedding {len(new):,} texts"):
        part = new[start : start + SAVE_EVERY]
        batch = dict(zip(part, reader.encoder.embed_many(part), strict=True))
        with store.transaction():
            for text, vector in batch.items():
                store.vectors.put(text, version, vector)
        vectors |= batch
    return [vectors[text] for text in texts]


def _under_its_id(question: Question, directory: Directory) -> Question:
    id = directory.find(question.department)
    return question if id == question.department else question.model_copy(update={"department": id})


def oldest_first(questions: Sequence[Question]) -> list[Question]:
    """Sorts questions by date.

    Undated questions come first, in the order of their ids' hashes, since a file is often sorted by its labels.
    """
    return sorted(questions, key=lambda one: (one.asked_at or _UNDATED, hashlib.sha256(one.id.encode()).digest()))
