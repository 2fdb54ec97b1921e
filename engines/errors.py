"""The errors that an operator is shown."""


class CareRelayError(Exception):
    """Something that the operator can put right. The message is one line, and says how."""


class Skipped(CareRelayError):
    """There is nothing to train or compare. The message says why."""
