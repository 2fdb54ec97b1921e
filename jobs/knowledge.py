"""What the engines need besides their models."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from engines.community import Community
from engines.directory import Directory
from engines.lexicon import Lexicon, load_lexicon
from engines.progress import with_progress
from engines.records import Question
from engines.screening.screener import Screener
from engines.text.encoder import Encoder
from engines.text.reading import Reader, Reading
from jobs.holdout import oldest_first
from storage.store import Store

LEXICON_FOLDER = "lexicon"
SAVE_EVERY = 200


def load_directory(store: Store) -> Directory:
    """For commands that need no encoder."""
    return Directory(store.departments.all() or load_lexicon(store.folder / LEXICON_FOLDER).departments)


def _under_its_id(question: Question, directory: Directory) -> Question:
    id = directory.find(question.department)
    return question if id == question.department else question.model_copy(update={"department": id})


@dataclass(frozen=True)
class Knowledge:
    lexicon: Lexicon
    reader: Reader

    @classmethod
    def load(cls, encoder: Encoder, data: Path) -> "Knowledge":
        lexicon = load_lexicon(data / LEXICON_FOLDER)
        return cls(lexicon, Reader(encoder, lexicon.terms))

    @cached_property
    def screener(self) -> Screener:
        return Screener.load(self.reader.encoder.folder.parent, self.reader.encoder)

    def directory(self, store: Store) -> Directory:
        return Directory(store.departments.all() or self.lexicon.departments)

    def community(self, store: Store, keep_vectors: bool = True) -> Community:
        directory = self.directory(store)

        def history() -> list[Question]:
            return oldest_first([_under_its_id(question, directory) for question in store.history.learnable()])

        def read(texts: Sequence[str]) -> list[Reading]:
            return self.read_and_keep(store, texts) if keep_vectors else [self.recall(store, text) for text in texts]

        members, contacts = store.members.all(), store.history.contacts()
        return Community(directory, members, history, contacts, read, self.reader.encoder.width)

    def empty_community(self, store: Store) -> Community:
        """Its departments alone."""
        return Community(
            self.directory(store), [], list, [], partial(self.read_and_keep, store), self.reader.encoder.width
        )

    def recall(self, store: Store, text: str) -> Reading:
        return self.reader.read(text, store.vectors.get(text, self.reader.encoder.version))

    def keep(self, store: Store, reading: Reading) -> None:
        store.vectors.put(reading.text, self.reader.encoder.version, reading.vector)

    def read_and_keep(self, store: Store, texts: Sequence[str]) -> list[Reading]:
        """Embeds what is new in short transactions, so that the bot is not held up and an interruption loses little."""
        version = self.reader.encoder.version
        vectors = {text: store.vectors.get(text, version) for text in texts}
        new = [text for text, vector in vectors.items() if vector is None]
        for start in with_progress(range(0, len(new), SAVE_EVERY), f"Embedding {len(new):,} texts"):
            batch = {text: self.reader.encoder.embed(text) for text in new[start : start + SAVE_EVERY]}
            with store.transaction():
                for text, vector in batch.items():
                    store.vectors.put(text, version, vector)
            vectors |= batch
        return [self.reader.read(text, vectors[text]) for text in texts]
