import json
import subprocess

import pytest

from tests.bot.cli.command import COMMAND, environment, json_lines


@pytest.fixture
def carerelay(store, encoder):
    """Runs the command on `store`'s folder. Keywords are settings."""

    def run(*arguments, lines=(), **settings):
        text = lines if isinstance(lines, str) else json_lines(lines)
        options = {"env": environment(store.folder, **settings), "capture_output": True, "encoding": "utf-8"}
        result = subprocess.run([*COMMAND, *map(str, arguments)], input=text, timeout=300, **options)
        result.records = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
        return result

    return run
