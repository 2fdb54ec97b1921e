"""Writes down the words of a recording, or none if it is not sure that there are any."""

import io
import os
from pathlib import Path

import av
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.transcribe import Segment

from engines.arrays import Array
from engines.speech.model import LONGEST_SECONDS

SAMPLE_RATE = 16_000
MOST_THREADS = 4
# Some of FFmpeg's other formats are playlists, which would make it open the files and addresses that they name.
FORMATS = "ogg,mov,mp3,wav"
# Whisper's own signs that it is guessing, and that it is repeating itself.
LEAST_LOG_PROBABILITY = -1.0
MOST_COMPRESSION = 2.4
GAP = "[…]"
"""Stands for speech that could not be made out."""


def decode(recording: bytes) -> Array:
    """Returns the samples. It stops at the limit, since the length that a sender's app states may be untrue."""
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    parts: list[Array] = []
    count = 0
    with av.open(io.BytesIO(recording), "r", container_options={"format_whitelist": FORMATS}) as container:
        for frame in container.decode(audio=0):
            for resampled in resampler.resample(frame):
                parts.append(resampled.to_ndarray()[0])
                count += resampled.samples
            if count > (LONGEST_SECONDS + 1) * SAMPLE_RATE:
                raise ValueError("The recording is too long.")
    return np.concatenate(parts)


class Transcriber:
    def __init__(self, folder: Path) -> None:
        threads = min(os.cpu_count() or 1, MOST_THREADS)
        self._model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)

    def transcribe(self, recording: bytes) -> str:
        segments, _ = self._model.transcribe(
            decode(recording),
            # `multilingual` finds each window's language as it goes. Naming one saves a first pass to find it.
            language="en",
            multilingual=True,
            beam_size=3,
            # The same recording must always give the same words.
            temperature=0,
            # Whisper invents words for silence and noise, and then goes on from what it has invented.
            vad_filter=True,
            condition_on_previous_text=False,
        )
        text = ""
        for segment in segments:
            if _is_sure(segment):
                text += segment.text
            elif not text.endswith(GAP):
                text += f" {GAP}"
        return text.strip() if any(map(str.isalnum, text)) else ""


def _is_sure(segment: Segment) -> bool:
    return bool(segment.avg_logprob >= LEAST_LOG_PROBABILITY and segment.compression_ratio <= MOST_COMPRESSION)
