"""Reads the public community files, which are not shipped."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from bot.conversation.small_talk import says_nothing
from bot.core.events import IncomingMessage
from engines.screening.training.examples import read_records

Record = dict[str, Any]


def read_questions(path: Path) -> list[Record]:
    return [record for record in read_records(path) if record["type"] == "question"]


def text_of(question: Record) -> str:
    return f"{question.get('title', '')}\n{question.get('text', '')}".strip()


def short_questions(data: Path, part: str) -> list[str]:
    """Chinese and English by turns. No benchmark's community holds any of them. Bare greetings are left out."""
    sets = (map(text_of, read_questions(data / name / f"{part}.jsonl.gz")) for name in ("chunyu", "healthtap"))
    texts = chain.from_iterable(zip(*sets, strict=False))
    return [text for text in texts if not says_nothing(IncomingMessage(chat=1, message=1, sender=None, text=text))]


def mixed_community(data: Path, count: int) -> Iterator[Record]:
    """Half haodf-doctors and half osm-help, so that every engine has labels."""
    for name in ("haodf-doctors", "osm-help"):
        records = read_records(data / name / "train.jsonl.gz")
        questions = [record for record in records if record["type"] == "question"][-count // 2 :]
        posts = [post for question in questions for post in (question, *question.get("answers", []))]
        authors = {post.get("author") for post in posts}
        members = [one for one in records if one["type"] == "member" and one["id"] in authors]
        for record in (*posts, *members):
            record.update({field: f"{name}-{record[field]}" for field in ("id", "author") if record.get(field)})
        yield from (*(record for record in records if record["type"] == "department"), *members, *questions)
