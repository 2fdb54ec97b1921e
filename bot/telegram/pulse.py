from bot.clock import Clock


class Pulse:
    """When each part last got something done."""

    def __init__(self, clock: Clock, polling: bool) -> None:
        self.clock = clock
        self.handled_at = self.sent_at = clock()
        self.polled_at = clock() if polling else None
