import json
import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
COMMAND = [sys.executable, "-c", "from bot.cli.app import main; main()"]


def environment(folder, **settings):
    named = {f"CARERELAY_{name.upper()}": str(value) for name, value in ({"data": folder} | settings).items()}
    return os.environ | {"PYTHONPATH": str(ROOT)} | named


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
