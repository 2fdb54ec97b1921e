"""Decides whether a message needs urgent advice, and whether it is a health question."""

from dataclasses import dataclass

from engines.lexicon import Lexicon
from engines.screening.findings import FindingReader, Findings
from engines.screening.knowledge import read_table
from engines.screening.likeness import Likeness
from engines.screening.red_flags import RedFlags
from engines.text.reading import Reader, Reading

_HEALTH_QUESTION = 1.04
_PER_CUE = 0.12
_SMALL_TALK = 0.7


@dataclass(frozen=True)
class Screening:
    emergency: bool
    """A possible medical emergency."""
    crisis: bool
    """A risk of suicide or self-harm."""
    is_question: bool
    """A health question or complaint, worth offering help with."""
    reason: str
    """The red flag's English name, never the writer's words. Empty when there is none."""

    @property
    def urgent(self) -> bool:
        return self.emergency or self.crisis


class Screener:
    def __init__(self, lexicon: Lexicon, reader: Reader) -> None:
        self._lexicon = lexicon
        self._finding_reader = FindingReader()
        self._emergencies = RedFlags("emergency")
        self._crises = RedFlags("crisis")
        self._likeness = Likeness(reader.encoder)

    def screen(self, reading: Reading, age: float | None = None) -> Screening:
        alike = self._likeness.compare(reading)
        findings = self._finding_reader.read(
            reading.normalised, _ages(reading, age), small_talk=alike.chatter >= _SMALL_TALK
        )
        emergency = self._emergencies.raised(findings, alike.emergency, alike.chatter)
        crisis = self._crises.raised(findings, alike.crisis, alike.chatter)
        reason = ", ".join(filter(None, (emergency, crisis)))
        is_question = bool(reason) or self._health_score(reading, findings, alike.chatter) >= _HEALTH_QUESTION
        return Screening(bool(emergency), bool(crisis), is_question, reason)

    def is_suspect(self, reading: Reading) -> bool:
        """A first look, without the encoder. In a language that the rules do not know, anything may be urgent."""
        findings = self._finding_reader.read(reading.normalised, _ages(reading, None), small_talk=False)
        return not findings.language_known or self._emergencies.is_hinted(findings) or self._crises.is_hinted(findings)

    def _health_score(self, reading: Reading, findings: Findings, chatter: float) -> float:
        terms = min(len(self._lexicon.mentions(reading.text)), 3)
        cues = sum(f"ever {cue}" in findings.places for cue in ("care", "complaint", "measured"))
        if not findings.language_known:
            cues += 1  # the word lists cannot speak for it
        if not terms + cues:
            return 0  # being unlike the chatter that we know does not make it about health
        return 1 - chatter + _PER_CUE * (terms + cues + ("ever asking" in findings.places))


def reason_names() -> list[str]:
    """Every name that a `reason` can hold."""
    tables = read_table("red_flags"), read_table("examples")
    return list(dict.fromkeys(name for table in tables for kind in ("emergency", "crisis") for name in table[kind]))


def _ages(reading: Reading, given: float | None) -> list[float]:
    """Both count, since a parent may give their own. A given 0 only means "under one", so a stated age replaces it."""
    stated = reading.patient.age
    ages = (stated,) if given == 0 and stated is not None else (stated, given)
    return [age for age in ages if age is not None]
