"""What the bot leaves in the database, made without running it."""

from datetime import UTC, datetime

from engines.records import Answer, Question
from storage.tables.accounts import Account
from storage.tables.threads import Thread

NOW = datetime(2024, 3, 25, 12, tzinfo=UTC)
GROUP = -1000000001234


def meet(store, person, consent=None):
    choice = {} if consent is None else {"consent": consent, "consent_changed_at": NOW}
    store.people.add(Account(id=person, **choice))
    return store.members.enrol(person, NOW)


def ask(store, member, id, helper=None, group=None, message=1, state="open"):
    answers = [Answer(id="a", author=helper.id, text=f"Answer to {id}")] if helper else []
    question = Question(id=id, author=member.id, asked_at=NOW, text=f"Text of {id}", answers=answers)
    store.history.save(question, "chat", private=group is None, group=group)
    where = {"chat": group or member.telegram_id, "message": message, "private": group is None, "topic": None}
    routing = {"department": "general", "peers_welcome": False, "suggestions": [], "state": state}
    store.threads.add(Thread(question=id, asker=member.telegram_id, opened_at=NOW, active_at=NOW, **where, **routing))


def tables(store):
    names = ("departments", "members", "questions", "answers", "people", "revision")
    return {name: list(store.database.table(name).rows) for name in names}
