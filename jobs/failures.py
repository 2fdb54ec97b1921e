"""How a training process reports its failure."""

from engines.errors import CareRelayError

TRY_AGAIN = 75
"""The exit status when the fault was the network's, so that the run is left to be queued again."""


def cause_of(error: BaseException) -> str:
    """Returns one line on why a run failed. Only our own errors' words are kept: a library's can quote a question."""
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return "It ran out of memory."
    return str(error) if isinstance(error, CareRelayError) else f"It stopped with {type(error).__name__}."
