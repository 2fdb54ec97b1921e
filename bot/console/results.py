"""One page of a list of results."""

from dataclasses import dataclass

from bot.console.request import PAGE_SIZE, ConsoleRequest


@dataclass(frozen=True)
class ResultPage:
    number: int
    """From 0."""
    total: int
    """How many results there are on all the pages."""

    @classmethod
    def asked_for(cls, request: ConsoleRequest, total: int) -> "ResultPage":
        """Returns the page that the request names, or the last one if there are fewer."""
        return cls(min(request.number("page"), max(total - 1, 0) // PAGE_SIZE), total)

    @property
    def span(self) -> slice:
        return slice(self.number * PAGE_SIZE, min((self.number + 1) * PAGE_SIZE, self.total))
