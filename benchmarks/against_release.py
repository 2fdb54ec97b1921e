"""Retraining, and loading the large community, in this checkout and in release 0.2.0's. They run at once, a core each.

python -m benchmarks.against_release DATA CHECKOUT
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.goals import HEADING, Figure
from benchmarks.harness import environment
from benchmarks.public_sets import mixed_community
from benchmarks.synthetic import LARGE

COMMAND_LINE = "from bot.cli.app import main; main()"
GROW = """
from pathlib import Path
from benchmarks.synthetic import grow
from engines.text.encoder_cache import load_encoder
from storage.store import Store
from {module} import {resources}
grow(Store(Path("data")), {resources}.load(load_encoder(), Path()), **{size})
"""
QUESTION = json.dumps({"id": "q", "text": "Which cream helps eczema?"})


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s, {self.megabytes:,.0f} MB"


def _costs(history: Path, checkout: Path, core: int, module: str, resources: str) -> tuple[Cost, Cost]:
    """Returns the cost of `carerelay train`, and of `carerelay match` on one question in the large community."""
    os.sched_setaffinity(0, {core})
    with tempfile.TemporaryDirectory() as scratch:
        env = environment(DATA=Path(scratch) / "data") | {"PYTHONPATH": str(checkout)}
        (question := Path(scratch) / "question").write_text(QUESTION)

        def run(code: str, *arguments: object) -> Cost:
            started = time.monotonic()
            with question.open() as lines:
                command = [sys.executable, "-c", code, *map(str, arguments)]
                process = subprocess.Popen(command, env=env, cwd=scratch, stdin=lines, stdout=sys.stderr)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise SystemExit(f"A step failed in {checkout}.")
            return Cost(time.monotonic() - started, usage.ru_maxrss / 1024)

        run(COMMAND_LINE, "import", history)
        training = run(COMMAND_LINE, "train")
        run(GROW.format(module=module, resources=resources, size=LARGE))
        return training, run(COMMAND_LINE, "match")


def main(data: Path, release: Path) -> None:
    first, second, *_ = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        (history := Path(scratch) / "real.jsonl").write_text("\n".join(map(json.dumps, mixed_community(data, 2000))))
        ours = pool.submit(_costs, history, Path(__file__).parents[1], first, "engines.resources", "TextResources")
        theirs = pool.submit(_costs, history, release, second, "jobs.knowledge", "Knowledge")
        goals = ("Retraining all four engines", 2), ("`match`'s first line, large", 8)
        print(HEADING)
        for (what, goal), new, old in zip(goals, ours.result(), theirs.result(), strict=True):
            ratio = old.seconds / new.seconds
            print(Figure(what, f"{new}; {ratio:.1f} times as fast", f"0.2.0: {old}", f"{goal} times", ratio >= goal))


if __name__ == "__main__":
    main(*(Path(one).resolve() for one in sys.argv[1:]))
