"""What a remote worker is given: history under pseudonyms, with no names and no Telegram ids."""

import io
import zipfile
from collections.abc import Iterable
from typing import IO

import numpy as np
from pydantic import BaseModel

from engines.community import Community, Contact
from engines.ranking import profile_text
from engines.records import Answer, Department, Member, Question
from engines.resources import LEXICON_FOLDER
from engines.trainable import Kind
from jobs.training.planning import Planner, TrainingPlan
from jobs.training.uploads import Manifest

CONTENTS = "set.json"
VECTORS = "vectors.npy"


class TrainingSet(BaseModel):
    engine: str
    pin: Kind | None
    encoder: str
    departments: list[Department]
    members: list[Member]
    history: list[Question]
    """Oldest first."""
    contacts: list[Contact]
    held_out: list[str]
    embedded: list[str]
    """The texts whose vectors come with it, in their order."""


def _posts(question: Question) -> list[Question | Answer]:
    return [question, *question.answers]


class Pseudonyms:
    """Stand-ins for ids.

    They sort as the real ids do, so that a model with sorted ids still works once they are put back.
    """

    def __init__(self, community: Community) -> None:
        ids = {member.id for member in community.members} | {contact.member for contact in community.contacts}
        for question in community.history:
            ids.update(filter(None, (id for one in _posts(question) for id in (one.id, one.author))))
        self.by_id = {id: f"pseudonym-{place:09d}" for place, id in enumerate(sorted(ids))}

    def member(self, member: Member) -> Member:
        return member.model_copy(update={"id": self.by_id[member.id], "name": "", "telegram_id": None})

    def question(self, question: Question, with_answers: bool) -> Question:
        answers = tuple(
            one.model_copy(update=self._ids(one.id, one.author)) for one in question.answers if with_answers
        )
        return question.model_copy(update=self._ids(question.id, question.author) | {"answers": answers})

    def _ids(self, id: str, author: str | None) -> dict[str, object]:
        return {"id": self.by_id[id], "author": author and self.by_id[author]}


def pack(planner: Planner, plan: TrainingPlan, file: IO[bytes]) -> Manifest:
    """Writes the training set, and returns its manifest. The router is given its labelled questions alone."""
    community = planner.community
    routing = planner.name == "router"
    hidden = Pseudonyms(community)
    history = [hidden.question(one, not routing) for one in (plan.questions if routing else community.history)]
    present = {one.author for question in history for one in _posts(question)}
    members = [one for one in map(hidden.member, community.members) if one.role != "patient" or one.id in present]
    members, contacts = ([], []) if routing else (members, community.contacts)
    stored = ((text, planner.store.vectors.get(text, planner.basis.encoder)) for text in _texts(members, history))
    vectors = {text: vector for text, vector in stored if vector is not None}
    names = hidden.by_id
    contents = TrainingSet(
        engine=planner.name,
        pin=planner.pin,
        encoder=planner.basis.encoder,
        departments=community.directory.departments,
        members=members,
        history=history,
        contacts=[
            Contact(names[one.question], names[one.member], one.outcome) for one in contacts if one.question in names
        ],
        held_out=[names[id] for id in plan.held_out],
        embedded=list(vectors),
    )
    np.save(matrix := io.BytesIO(), np.array(list(vectors.values()), np.float32))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(CONTENTS, contents.model_dump_json(), zipfile.ZIP_DEFLATED)
        archive.writestr(VECTORS, matrix.getvalue())
        for extra in sorted((planner.store.folder / LEXICON_FOLDER).rglob("*.toml")):
            archive.write(extra, extra.relative_to(planner.store.folder))
    return Manifest(
        encoder=planner.basis.encoder,
        departments=planner.basis.departments,
        labelled={question.id for question in plan.questions},
        held_out=plan.held_out,
        sources=planner.sources(plan.questions),
        real_ids={pseudonym: id for id, pseudonym in names.items()},
    )


def _texts(members: Iterable[Member], history: Iterable[Question]) -> set[str]:
    texts = set(map(profile_text, members))
    for question in history:
        texts.update([question.full_text, *(answer.text for answer in question.answers)])
    return texts
