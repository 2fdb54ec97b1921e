"""Progress bars and notices, on standard error."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Step = TypeVar("Step")

# Standard output belongs to the filters' results.
console = Console(stderr=True, soft_wrap=True, highlight=False)


def with_progress(steps: Sequence[Step], description: str) -> Iterable[Step]:
    return track(steps, description, console=console, transient=True, disable=not console.is_terminal)
