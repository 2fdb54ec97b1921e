"""Speaks text with a synthetic voice, and packs it as Telegram's apps do. It needs `pip install piper-tts`."""

import io

import av
import numpy as np
from huggingface_hub import hf_hub_download

VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
)
OPUS_BITS_A_SECOND = 32_000


class Voice:
    def __init__(self, name: str) -> None:
        from piper import PiperVoice

        files = (hf_hub_download("rhasspy/piper-voices", name + ending) for ending in (".onnx", ".onnx.json"))
        self._voice = PiperVoice.load(*files)
        self.rate = self._voice.config.sample_rate

    def speak(self, text: str) -> np.ndarray:
        pause = np.zeros(self.rate // 4, np.float32)
        sentences = (chunk.audio_float_array for chunk in self._voice.synthesize(text))
        return np.concatenate([part for sentence in sentences for part in (pause, sentence)] + [pause])


def with_noise(samples: np.ndarray, noise: np.ndarray, decibels: float) -> np.ndarray:
    """Returns speech that is so many decibels louder than a noise."""
    noise = np.resize(noise, len(samples))
    mixed = samples + noise * samples.std() / noise.std() / 10 ** (decibels / 20)
    return (mixed / np.abs(mixed).max()).astype(np.float32)


def as_opus(samples: np.ndarray, rate: int, bits_a_second: int = OPUS_BITS_A_SECOND) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", "ogg") as container:
        stream = container.add_stream("libopus", rate=48_000, layout="mono", bit_rate=bits_a_second)
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
