"""Plays a public set through the chat from an empty data folder, with learning on and off, and compares the runs.

    python -m benchmarks.replay DATA doctors OUTPUT

docs/replay.md gives the method.
"""

import argparse
import json
import operator
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.harness import environment
from benchmarks.replay.intervals import estimate, last_fifth
from benchmarks.replay.plot import plot
from benchmarks.replay.scenarios import SETUPS

HERE = Path(__file__).parents[2]
TITLES = {
    "department": "The first department is right",
    "first wave": "The first wave holds somebody who answers",
    "Brier": "Brier score of acceptance (lower is better)",
}
ON, OFF, OLD = "learning on", "learning off", "0.2.0"


def run(given: argparse.Namespace, name: str, checkout: Path) -> dict[str, Any]:
    """Returns one run's results. A run that the output folder already holds is not played again."""
    file = given.output / f"{given.engine}-{given.questions or 'all'}-seed-{given.seed}-{name.replace(' ', '-')}.json"
    if not file.exists():
        options = ["--seed", given.seed, "--no-learning" if name == OFF else "--learning"]
        options += ["--questions", given.questions] if given.questions else []
        command = [sys.executable, "-m", "benchmarks.replay.play", given.data, given.engine, file, *options]
        # The bot comes from the checkout, and the replay, which an older one lacks, from here.
        env = environment() | {"PYTHONPATH": f"{checkout}:{HERE}"}
        subprocess.run(list(map(str, command)), env=env, cwd=given.output, check=True)
    return json.loads(file.read_text())


def main(given: argparse.Namespace) -> None:
    given.output.mkdir(parents=True, exist_ok=True)
    checkouts = {ON: HERE, OFF: HERE} | ({OLD: given.against} if given.against else {})
    results = {name: run(given, name, checkout) for name, checkout in checkouts.items()}
    values = {name: result["values"] for name, result in results.items()}
    setup = SETUPS[given.engine]
    title = f"{TITLES[setup.measure]}: {setup.data_set}"
    retrained_after = sorted({place for place, _ in results[ON]["runs"]})
    (given.output / f"replay-{given.engine}.svg").write_text(plot(title, values, retrained_after), encoding="utf-8")

    for place, verdict in results[ON]["runs"]:
        print(f"After {place:,} questions, {verdict}")
    last = {name: last_fifth(run) for name, run in values.items()}
    print(f"\n{title}. {sum(map(bool, last[ON])):,} judged in the last fifth of {len(values[ON]):,} questions.")
    for name, run_values in last.items():
        print(f"{name}: {estimate(lambda mean: mean, run_values)}")
    print(f"on minus off: {estimate(operator.sub, last[ON], last[OFF])}")
    if given.against:
        print(f"on divided by {OLD}: {estimate(operator.truediv, last[ON], last[OLD])}")
        print(f"the same over all questions: {estimate(operator.truediv, values[ON], values[OLD])}")


def _absolute(path: str) -> Path:
    return Path(path).resolve()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=_absolute, help="the folder of public sets")
    parser.add_argument("engine", choices=SETUPS)
    parser.add_argument("output", type=_absolute, help="a folder for the plot and each run's results")
    parser.add_argument("--questions", type=int, metavar="N", help="play only the first N")
    parser.add_argument("--seed", type=int, default=0, help="for who consents, passes and corrects")
    parser.add_argument("--against", type=_absolute, metavar="CHECKOUT", help="also play a checkout of release 0.2.0")
    main(parser.parse_args())
