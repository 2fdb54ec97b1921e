"""Hides the future from a model that is being fitted or evaluated."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from engines.community import Community
from engines.records import Member, Question
from engines.trainable import Example


def training_split(
    community: Community, examples: Sequence[Example], is_labelled: Callable[[Question], bool]
) -> Community:
    """Returns the community with only the examples, and the unlabelled questions that came before the last of them."""
    given = {example.question.id for example in examples}
    history = community.history
    last = max(index for index, question in enumerate(history) if question.id in given)
    return community.without(
        {one.id for index, one in enumerate(history) if one.id not in given and (index > last or is_labelled(one))}
    )


def before_evaluation(community: Community, examples: Sequence[Example]) -> Community:
    """Returns the community without the examples, and without anything that happened once the first was asked.

    A late answer to an older thread would otherwise show who is still around.
    """
    rest = community.without({example.question.id for example in examples})
    start = min(filter(None, (example.question.asked_at for example in examples)), default=None)
    if start is None:
        return rest
    rest = rest.without({question.id for question in rest.history if not _is_before(question.asked_at, start)})
    return replace(
        rest,
        members=[_stages_before(member, start) if member.role == "peer" else member for member in rest.members],
        load_history=lambda: [answered_before(question, start) for question in rest.history],
    )


def answered_before(question: Question, moment: datetime) -> Question:
    """Returns the thread as it stood just before a moment. Undated answers stay."""
    answers = [answer for answer in question.answers if _is_before(answer.answered_at, moment)]
    return question if len(answers) == len(question.answers) else question.with_answers(answers)


def _is_before(moment: datetime | None, start: datetime) -> bool:
    return moment is None or moment < start


def _stages_before(peer: Member, start: datetime) -> Member:
    return peer.model_copy(update={"stages": tuple(stage for stage in peer.stages if _is_before(stage.since, start))})
