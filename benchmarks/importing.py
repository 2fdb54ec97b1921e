"""The speed and memory of an import, at one and ten times a community's size.

python -m benchmarks.importing FOLDER    (holds train.jsonl.gz)
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.goals import Figure
from benchmarks.harness import COMMAND, environment
from benchmarks.public_sets import read_questions, read_records
from storage.importers.columns import ANSWER_COLUMNS
from storage.importers.import_files import import_files
from storage.store import Store

SIZES = (1, 10)
COLUMNS = ["type", "id", "role", "joined_at", "author", "asked_at", "title", "text", "tags", *ANSWER_COLUMNS]


def copies(source: Path, count: int) -> Iterator[dict[str, Any]]:
    """Each copy has members and questions of its own."""

    def renamed(record: dict[str, Any], copy: int) -> dict[str, Any]:
        return record | {name: f"{record[name]}-{copy}" for name in ("id", "author") if record.get(name)}

    records = read_records(source)
    for copy in range(count):
        for record in records:
            answers = [renamed(answer, copy) for answer in record.get("answers", [])]
            yield renamed(record, copy) | ({"answers": answers} if answers else {})


def write(records: Iterator[dict[str, Any]], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
            return
        table = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        table.writeheader()
        for record in records:
            row = record | {"tags": ";".join(record.get("tags", []))}
            for answer in record.get("answers") or [{}]:
                table.writerow(row | {column: answer.get(field) for column, field in ANSWER_COLUMNS.items()})
                row = {"type": record["type"], "id": record["id"]}


class TimedStore(Store):
    longest_hold = 0.0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with super().transaction():
            started = time.perf_counter()
            yield
        self.longest_hold = max(self.longest_hold, time.perf_counter() - started)


def write_as_the_bot(folder: Path, stop: threading.Event) -> float:
    """Commits a small change 20 times a second. Returns the longest wait for the write lock."""
    longest = 0.0
    with closing(Store(folder)) as store:
        while not stop.wait(0.05):
            asked = time.perf_counter()
            with store.transaction():
                longest = max(longest, time.perf_counter() - asked)
                store.notes.set("benchmark", asked)
    return longest


def measure(path: Path) -> None:
    stop = threading.Event()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(TimedStore(Path(folder))) as store,
        ThreadPoolExecutor() as pool,
    ):
        bot = pool.submit(write_as_the_bot, Path(folder), stop)
        started = time.thread_time()
        by_clock = time.perf_counter()
        try:
            questions = import_files(store, [path]).counts["question"]
        finally:
            stop.set()
        seconds = time.thread_time() - started
        by_clock = time.perf_counter() - by_clock
    # Not getrusage, whose peak starts at the parent's.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000
    print(
        f"| {path.suffix[1:]} | {path.stat().st_size / 1e6:.0f} | {questions:,} | {seconds:.1f} ({by_clock:.1f}) "
        f"| {store.longest_hold:.2f} | {bot.result():.2f} | {peak:.0f} |"
    )


def time_import(source: Path, scratch: Path) -> Iterator[Figure]:
    """Through the command, by the clock, so its start is included. The baseline checks nothing, and has one table."""

    def seconds(*command: object, **options: Any) -> float:
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, cwd=scratch, **options)
        return time.perf_counter() - started

    ours = {}
    plain = {}
    file = scratch / "import.jsonl"
    for size in SIZES:
        write(copies(source, size), file)
        ours[size] = seconds(COMMAND, "import", file, env=environment(DATA=scratch / f"import-{size}"))
        insert = "insert", f"import-{size}.db", "records", file, "--nl", "--alter"
        plain[size] = seconds(COMMAND.with_name("sqlite-utils"), *insert)
    small, large = SIZES
    questions = len(read_questions(source)) * large
    rate = questions / ours[large]
    growth = ours[large] / ours[small]
    baseline = f"`sqlite-utils insert`: {questions / plain[large]:,.0f}"
    yield Figure(f"Import, {questions:,} questions", f"{rate:,.0f} a second", baseline, "5,000", rate >= 5000)
    baseline = f"the same: {plain[large] / plain[small]:.1f} times"
    yield Figure("Its time, against a tenth's", f"{growth:.1f} times", baseline, "10 times", growth <= 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="a folder with train.jsonl.gz, or one file to measure as it is")
    parser.add_argument("--copies", type=int, nargs="+", default=SIZES, help="the sizes, in copies of the community")
    arguments = parser.parse_args()
    path = arguments.path
    if path.is_file():
        measure(path)
        return
    print("| Format | MB | Questions | CPU s (clock s) | Longest lock, s | Other writer's longest wait, s | Peak MB |")
    print("|---" * 7 + "|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("community.jsonl", "community.csv"):
            for size in arguments.copies:
                write(copies(path / "train.jsonl.gz", size), Path(folder, name))
                # A process of its own, so that the peak is this import's.
                subprocess.run([sys.executable, "-m", __spec__.name, Path(folder, name)], check=True)


if __name__ == "__main__":
    main()
