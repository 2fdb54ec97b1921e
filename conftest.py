import os

# The networks in the tests are tiny, and more threads only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

pytest_plugins = ["tests.bot.fixtures", "tests.bot.cli.fixtures", "tests.bot.sandbox.browser"]
