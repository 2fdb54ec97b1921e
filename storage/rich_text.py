"""Text with its formatting, and a plain form of it that means the same."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

Run = tuple[str, Sequence[str], str]
"""A stretch of text, its styles by Telegram's names, and the address that it links to, if any."""

SPOKEN = "spoken"
"""The style of words that stand for a recording."""
AUTOMATIC = "automatic"
"""The style of those that a model wrote down, and that their speaker has not replaced."""


@dataclass(frozen=True)
class RichText:
    text: str = ""
    """The plain form, which engines, previews and exports use: `Take ~~20~~ 10 mg, see this (https://…)`."""
    runs: Sequence[Run] = ()
    """Empty if it has no formatting."""

    @classmethod
    def of(cls, runs: Sequence[Run]) -> Self:
        is_styled = any(styles or url for _, styles, url in runs)
        return cls(_plain(runs), list(runs) if is_styled else ())

    @classmethod
    def join(cls, parts: Iterable["RichText"]) -> Self:
        """Puts each part that has any text on a line of its own."""
        runs: list[Run] = []
        for part in parts:
            if part.text:
                runs += [("\n", (), ""), *(part.runs or [(part.text, (), "")])]
        return cls.of(runs[1:])

    @classmethod
    def transcript(cls, words: str, automatic: bool = True) -> Self:
        return cls.of([(words, [SPOKEN, AUTOMATIC] if automatic else [SPOKEN], "")])

    @property
    def is_automatic(self) -> bool:
        """Whether any of it is an automatic transcript."""
        return has_automatic(self.runs)

    def spoken_part(self) -> "RichText":
        return RichText.join(RichText.of([run]) for run in self.runs if SPOKEN in run[1])

    def with_spoken_part(self, spoken: "RichText") -> "RichText":
        """Returns it with other words for its recording."""
        places = [place for place, run in enumerate(self.runs) if SPOKEN in run[1]]
        return RichText.of([*self.runs[: places[0]], *spoken.runs, *self.runs[places[-1] + 1 :]])

    def as_typed(self) -> "RichText":
        """Returns the same words, no longer tied to a recording."""
        runs = [
            (text, [one for one in styles if one not in (SPOKEN, AUTOMATIC)], url) for text, styles, url in self.runs
        ]
        return RichText.of(runs) if runs else self

    def quoted(self, mark: str = "") -> "RichText":
        """Returns it in quotation marks, for words that are not the sender's own."""
        inside = self.runs or [(self.text, (), "")]
        return RichText.of([(f"{mark}“", (), ""), *inside, ("”", (), "")]) if self.text else self


def has_automatic(runs: Sequence[Run]) -> bool:
    return any(AUTOMATIC in styles for _, styles, _ in runs)


def _plain(runs: Sequence[Run]) -> str:
    text = ""
    for url, linked in groupby(runs, lambda run: run[2]):
        for is_struck, group in groupby(linked, lambda run: "strikethrough" in run[1]):
            words = "".join(run[0] for run in group)
            text += f"~~{words}~~" if is_struck else words
        text += f" ({url})" if url else ""
    return text
