"""When the bot last polled, handled and sent, for the health check."""

from bot.core.clock import Clock


class LastActivity:
    """When each part last got something done."""

    def __init__(self, clock: Clock, polling: bool) -> None:
        self.clock = clock
        self.handled_at = self.sent_at = clock()
        self.polled_at = clock() if polling else None
