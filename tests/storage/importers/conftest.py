import pytest

from storage.importers.import_files import import_files
from tests.bot.cli.command import json_lines


@pytest.fixture
def load(store, tmp_path):
    """Imports bytes, text or a list of records, saved under `name`."""

    def save_and_import(content, name="file.jsonl", into=store, **options):
        content = json_lines(content) if isinstance(content, list) else content
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_files(into, [path], **options)

    return save_and_import
