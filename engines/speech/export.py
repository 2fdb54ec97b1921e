"""Turns a Hugging Face Whisper into CTranslate2's int8. It runs as its own process, since it imports torch."""

import sys
from pathlib import Path

from ctranslate2.converters import TransformersConverter

from engines.speech.model import CHECKSUMS, checksums


def export(source: Path, target: Path) -> None:
    # Without the tokenizer beside it, faster-whisper would fetch one each time it starts.
    converter = TransformersConverter(str(source), copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(str(target), quantization="int8", force=True)
    (target / CHECKSUMS).write_text(checksums(target))


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
