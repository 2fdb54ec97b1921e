"""A thread's labels, and the order in which its answers arrived."""

from engines.records import Answer, Question


def is_positive(answer: Answer) -> bool:
    """Returns the paper's label. The probability that moderators see is of acceptance alone."""
    return answer.accepted or answer.followed_up


def is_labelled(question: Question) -> bool:
    """Returns whether the asker responded. Without that, nothing says that an answer failed."""
    return any(map(is_positive, question.answers))


def in_arrival_order(question: Question) -> Question:
    return question.with_answers([question.answers[index] for index in arrival_order(question)])


def texts_of(question: Question) -> list[str]:
    return [question.full_text, *(answer.text for answer in question.answers if answer.text)]


def arrival_order(question: Question) -> list[int]:
    """Returns the answers' indices by time if every answer has one, and otherwise as given."""
    times = [answer.answered_at for answer in question.answers if answer.answered_at]
    indices = list(range(len(question.answers)))
    return sorted(indices, key=times.__getitem__) if len(times) == len(indices) else indices
