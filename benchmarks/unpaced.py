"""`carerelay serve` without the waits for Telegram's limits, which would make the soak take hours."""

from functools import partial

from bot.app import Service
from bot.cli import app, serve
from bot.telegram.rate_limits import Limits, Rate

UNPACED = Limits(*[Rate(1000, 0.001)] * 3)

if __name__ == "__main__":
    import sys

    serve.Service = partial(Service, limits=UNPACED)
    sys.argv[1:] = ["serve"]
    app.main()
