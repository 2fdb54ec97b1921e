"""Made-up threads from model-written phrases. Askers here favour concrete advice, and the helper called `sage`."""

import random
from datetime import UTC, datetime, timedelta

from engines.community import Community
from engines.departments import Directory
from engines.records import Answer, Question
from engines.trainable import Example

START = datetime(2026, 1, 1, tzinfo=UTC)
TROUBLES = ["rash", "cough", "headache", "blister"]
HELPERS = ["sage", "ann", "bo", "cy"]
# The same length, so that only the words tell them apart.
CONCRETE, VAGUE = "Rest the {} and see a nurse today.", "Dunno, a {} is maybe just bad luck"


def answer(id, author="ann", minutes=10, text="Rest the rash and see a nurse today.", day=0, **fields):
    return Answer(id=id, author=author, answered_at=START + timedelta(day, minutes=minutes), text=text, **fields)


def thread(id, *answers, day=0, **fields):
    fields = {"author": "pat", "text": "What helps a rash?", "asked_at": START + timedelta(day)} | fields
    return Question(id=id, answers=answers, **fields)


def generated(count, seed=0):
    chance, threads = random.Random(seed), []
    for day in range(count):
        trouble, authors = chance.choice(TROUBLES), chance.sample(HELPERS, chance.choice([1, 2, 2, 3]))
        styles = [chance.choice([CONCRETE, VAGUE]) for _ in authors]
        merits = [
            3 * (style == CONCRETE) + 2 * (who == "sage") + chance.random()
            for style, who in zip(styles, authors, strict=True)
        ]
        winner = merits.index(max(merits)) if day % 5 else None
        answers = [
            answer(
                f"a{turn}", who, 20 * turn + chance.randint(1, 19), style.format(trouble), day, accepted=turn == winner
            )
            for turn, (who, style) in enumerate(zip(authors, styles, strict=True))
        ]
        threads.append(thread(f"q{day}", *answers, day=day, author=f"p{day % 30}", text=f"What helps a {trouble}?"))
    return threads


def community_of(history, read=None):
    return Community(Directory([]), [], lambda: history, [], read, 384)


def examples_of(engine, history):
    return [Example(question, None) for question in history if engine.is_labelled(question)]
