"""What the engines need besides their models: the lexicon, the encoder and the screener."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engines.lexicon import Lexicon, load_lexicon
from engines.screening.screener import Screener
from engines.text.encoder import Encoder
from engines.text.reading import Reader

LEXICON_FOLDER = "lexicon"


@dataclass(frozen=True)
class TextResources:
    lexicon: Lexicon
    reader: Reader

    @classmethod
    def load(cls, encoder: Encoder, data: Path) -> "TextResources":
        lexicon = load_lexicon(data / LEXICON_FOLDER)
        return cls(lexicon, Reader(encoder, lexicon.terms))

    @cached_property
    def screener(self) -> Screener:
        return Screener.load(self.reader.encoder.folder.parent, self.reader.encoder)
