"""Each figure beside its baseline and its goal."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    measured: str
    baseline: str = ""
    goal: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = "" if not self.goal else "met" if self.met else "**missed**"
        return f"| {self.what} | {self.measured} | {self.baseline} | {self.goal} | {verdict} |"


HEADING = "| What | CareRelay | Baseline | Goal | |\n|---|---|---|---|---|"
