"""Combines findings into red flags. The notation is described at the top of data/red_flags.toml."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from engines.screening.findings import Findings
from engines.screening.knowledge import read_table
from engines.screening.likeness import Resemblance
from engines.screening.wordings import Span

REACH = 130
"""Tokens between findings that still count together: a case description, but not the two ends of a life story."""

_DESPITE_DISMISSAL = 0.55
_CHATTER_WEIGHT = 0.45

_TERM = re.compile(r"(?P<barred>not )?(?:(?P<count>\d) of )?(?P<choices>.+)")


class Term:
    def __init__(self, text: str, groups: Mapping[str, str]) -> None:
        barred, count, choices = _TERM.findall(text)[0]
        self.barred = bool(barred)
        self.count = int(count or 1)
        self._choices = [_keys(choice, groups) for choice in choices.split("|")]
        self.keys = [key for keys in self._choices for key in keys]

    def holds_near(self, anchor: Span, findings: Findings) -> bool:
        start, end = anchor.start - REACH, anchor.end + REACH
        reported = sum(any(findings.between(key, start, end) for key in keys) for keys in self._choices)
        return (reported >= self.count) != self.barred


class Rule:
    def __init__(self, line: str, groups: Mapping[str, str]) -> None:
        self.terms = [Term(term, groups) for term in line.split(" + ")]
        self.stands_alone = self.terms[0].count == 1 and all(term.barred for term in self.terms[1:])

    def holds(self, findings: Findings) -> bool:
        anchors = (anchor for key in self.terms[0].keys for anchor in findings.places.get(key, ()))
        return any(all(term.holds_near(anchor, findings) for term in self.terms) for anchor in anchors)


def _keys(choice: str, groups: Mapping[str, str]) -> list[str]:
    qualifier, _, name = choice.rpartition(" ")
    return [f"{qualifier or 'current'} {member}" for member in groups.get(name, name).split("|")]


def _by_anchor(rules: Iterable[Rule]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, rule in enumerate(rules):
        for key in rule.terms[0].keys:
            places[key].append(place)
    return dict(places)


def _anchored(by_anchor: Mapping[str, list[int]], findings: Findings) -> list[int]:
    """The places of the rules that can hold at all, in order."""
    return sorted({place for key in findings.places for place in by_anchor.get(key, ())})


class RedFlags:
    def __init__(self, kind: str) -> None:
        table = read_table("red_flags")
        groups, signs = table["groups"], table["warning_signs"][kind]
        self.rules = [(name, Rule(line, groups)) for name, lines in table[kind].items() for line in lines]
        self.signs = [(Rule(line, groups), points) for line, points in signs["points"].items()]
        self._rules_by_anchor = _by_anchor(rule for _, rule in self.rules)
        self._signs_by_anchor = _by_anchor(sign for sign, _ in self.signs)
        self._bar: float = signs["bar"]
        self._bar_in_other_languages: float = signs["bar_in_other_languages"]
        self._decisive = {key.split()[1] for _, rule in self.rules if rule.stands_alone for key in rule.terms[0].keys}

    def raised(self, findings: Findings, resemblance: Resemblance, chatter: float) -> str:
        """The first flag whose rule holds, or else the one most alike if the evidence adds up, or else nothing."""
        by_rule = self._by_rule(findings)
        return by_rule or (resemblance.topic if self._adds_up(findings, resemblance.score, chatter) else "")

    def is_hinted(self, findings: Findings) -> bool:
        """Whether the words alone raise a flag, or count towards one."""
        return bool(self._by_rule(findings)) or any(points > 0 for points in self._points(findings))

    def _by_rule(self, findings: Findings) -> str:
        rules = (self.rules[at] for at in _anchored(self._rules_by_anchor, findings))
        return next((name for name, rule in rules if rule.holds(findings)), "")

    def _points(self, findings: Findings) -> list[float]:
        signs = (self.signs[at] for at in _anchored(self._signs_by_anchor, findings))
        return [points for sign, points in signs if sign.holds(findings)]

    def _adds_up(self, findings: Findings, likeness: float, chatter: float) -> bool:
        # The encoder hardly tells "no chest pain" from "chest pain".
        if findings.dismissed & self._decisive:
            likeness *= _DESPITE_DISMISSAL
        points = sum(self._points(findings))
        if not findings.language_known:
            return likeness + points >= self._bar_in_other_languages
        # With no sign to back it, likeness is noisy, and most of all on everyday remarks.
        doubt = 0 if points > 0 else _CHATTER_WEIGHT * max(chatter, 0)
        return likeness + points - doubt >= self._bar
