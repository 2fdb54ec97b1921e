"""The live engines as filters: a question in, a line out."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from bot.core.clock import wall_clock
from bot.core.policy import Policy
from bot.library.offering import may_get_an_entry
from bot.matching.live_engines import LiveEngines
from bot.settings import load_settings
from engines.ranking import Match
from engines.records import Question
from engines.workload import Workload
from storage.importers.lines import BadLine, numbered_lines, parse_object, validate
from storage.store import Store, store_for_reading

Filter = Callable[[Question], dict[str, Any]]

MATCHES = 10
SOURCE = "standard input"


def run_filter(make: Callable[[LiveEngines, Store], Filter]) -> None:
    """Answers each line of standard input.

    A bad line gets a line with `error`, so that the output stays in step with the input.
    """
    settings = load_settings()
    failed = False
    with store_for_reading(settings.data) as store:
        answer = make(LiveEngines(store, settings.load_resources(), settings.pins, serving=False), store)
        for number, line in numbered_lines(sys.stdin.buffer, SOURCE):
            fields: dict[str, Any] = {}
            try:
                question = validate(Question, fields := parse_object(line))
            except ValueError as error:
                print(f"carerelay: {BadLine(SOURCE, number, error)}", file=sys.stderr)
                result = {"error": str(error)}
                failed = True
            else:
                result = answer(question)
            _write({"id": fields.get("id"), **result})
    sys.exit(failed)


def _write(result: dict[str, Any]) -> None:
    try:
        sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False).encode() + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # As with `| head`. Python would otherwise fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def route_filter(engines: LiveEngines, _store: Store) -> Filter:
    def route(question: Question) -> dict[str, Any]:
        reading = engines.read(question.full_text)
        reading.embed_meanwhile()
        screening = engines.screener.screen(question.full_text, question.age)
        departments = engines.route(question, reading)
        return {
            "is_question": screening.is_question,
            "emergency": screening.urgent,
            "departments": [{"id": id, "probability": round(chance, 6)} for id, chance in departments.items()],
        }

    return route


def match_filter(engines: LiveEngines, _store: Store) -> Filter:
    community = engines.models.community
    doctors = engines.doctors(community.with_role("doctor"))
    peers = engines.peers(community.with_role("peer"))
    policy = Policy()
    idle = Workload()
    # Nobody answers here, so every wave would go out.
    doctor_pings = policy.waves * policy.wave_size
    for_doctors = Workload(usage=engines.models.usage)

    def match(question: Question) -> dict[str, Any]:
        reading = engines.read(question.full_text)
        moment = question.asked_at or wall_clock()
        reading.embed_meanwhile()
        # Both are kept for the rankers, which come after the router's wait for the encoder.
        _ = peers.look_up(question.author, moment), reading.content_grams
        is_urgent = cache(lambda: engines.screener.screen(question.full_text, question.age).urgent)
        query = engines.query(question, reading, moment, is_urgent)
        best_doctors = doctors.rank(query, for_doctors, MATCHES, doctor_pings, explained=False)
        for one in best_doctors[:doctor_pings]:
            for_doctors.count_ping(one.member.id, stays_open=False)
        return {"doctors": _listed(best_doctors), "helpers": _listed(peers.rank(query, idle, MATCHES, explained=False))}

    return match


def _listed(matches: Sequence[Match]) -> list[dict[str, Any]]:
    return [{"id": match.member.id, "score": round(match.score, 6)} for match in matches]


def score_filter(engines: LiveEngines, _store: Store) -> Filter:
    def score(question: Question) -> dict[str, Any]:
        scored = zip(question.answers, engines.score(question), strict=True)
        answers = [
            {
                "id": answer.id,
                "probability": round(score.probability, 6),
                "hold": engines.screener.check_reply(answer.text).hold,
                "reasons": [reason._asdict() for reason in score.reasons],
                "words": score.words,
            }
            for answer, score in scored
        ]
        return {"trained": engines.models.kind("acceptance") != "starter", "answers": answers}

    return score


def suggest_filter(engines: LiveEngines, store: Store) -> Filter:
    engines.refresh_library(store, embed=True)

    def suggest(question: Question) -> dict[str, Any]:
        found = engines.library.suggest(engines.read(question.full_text))
        is_allowed = found and may_get_an_entry(engines.screener.screen(question.full_text, question.age))
        return {"entries": [{"id": entry.key, "score": round(one.score, 6)} for entry, one in found[:1] if is_allowed]}

    return suggest
