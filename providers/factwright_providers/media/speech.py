"""What is said in a recording, through Whisper. The model loads when there is first something to hear. Calls block."""

import functools
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factwright_core.errors import InputError
from factwright_core.messages.media import Lettering, Speech
from factwright_core.runtime.telemetry import disable_telemetry
from factwright_core.settings.sections import MediaSettings
from factwright_providers.encoders import hardware
from factwright_providers.encoders.pretrained import load_cached_first
from factwright_providers.media import formats, video

Sound = NDArray[np.float32]

_RATE = 16_000
_WINDOW, _LONG_PAUSE = 30, 3
"""Seconds: what Whisper hears at once, and the silence after which a new window begins."""
_MARGIN_MS = 200
_LOOPING = 2.4
"""Words that compress by more than this are Whisper repeating itself."""


class Transcriber:
    def __init__(self, settings: MediaSettings) -> None:
        self._device = settings.device
        self._load = functools.cache(self._load_whisper)

    def transcribe(self, data: bytes, name: str, start: float, seconds: float) -> Speech:
        """About `seconds` of the recording, from `start` on. Each window finds its own language."""
        sound, length = _decode(data, start, seconds + _WINDOW)
        windows = [x for x in _windows(sound) if x.start < seconds * _RATE] if seconds and len(sound) else []
        lines = [
            Lettering(words, round(start + window.start / _RATE + late, 1))
            for window in windows
            for words, late in self._hear(sound[window], name)
        ]
        heard = max([int(seconds * _RATE), *(window.stop for window in windows)])
        return Speech(lines=tuple(lines), length=length, next=start + heard / _RATE if heard < len(sound) else None)

    def _hear(self, window: Sound, name: str) -> list[tuple[str, float]]:
        processor, model = self._load(name)
        heard = processor(window, sampling_rate=_RATE, return_tensors="pt", return_attention_mask=True)
        segments = model.generate(
            heard.input_features.to(model.device, model.dtype),
            attention_mask=heard.attention_mask.to(model.device),
            return_timestamps=True,
            return_segments=True,
        )["segments"][0]
        said = [(processor.decode(x["tokens"], skip_special_tokens=True).strip(), float(x["start"])) for x in segments]
        return [(x, at) for x, at in said if any(map(str.isalnum, x)) and not _loops(x)]

    def _load_whisper(self, name: str) -> tuple[Any, Any]:
        disable_telemetry()
        import transformers

        device = hardware.device(self._device, "media.device")
        try:
            processor = load_cached_first(transformers.WhisperProcessor.from_pretrained, name)
            whisper = transformers.WhisperForConditionalGeneration
            model = load_cached_first(whisper.from_pretrained, name, dtype=hardware.precision("auto", device))
        except (OSError, ValueError) as error:
            raise InputError(
                f"media.transcriber: cannot load {name!r} ({str(error).splitlines()[0]}). "
                "Check the name and the network, or give a folder that holds a Whisper model."
            ) from None
        return processor, model.to(device).eval()


def _loops(words: str) -> bool:
    return len(words.encode()) > _LOOPING * len(zlib.compress(words.encode()))


def _windows(sound: Sound) -> list[slice]:
    """Where somebody speaks. Given noise, music or a long silence, Whisper makes words up and loses the time."""
    import torch

    detect, model = _voice_detector()
    found: list[slice] = []
    for span in detect(torch.from_numpy(sound), model, max_speech_duration_s=_WINDOW - 1, speech_pad_ms=_MARGIN_MS):
        last = found[-1] if found else None
        if last and span["start"] - last.stop < _LONG_PAUSE * _RATE and span["end"] - last.start <= _WINDOW * _RATE:
            found[-1] = slice(last.start, span["end"])
        else:
            found.append(slice(span["start"], span["end"]))
    return found


@functools.cache
def _voice_detector() -> tuple[Any, Any]:
    disable_telemetry()
    import torch

    threads = torch.get_num_threads()
    import silero_vad

    torch.set_num_threads(threads)  # that import leaves only one
    return silero_vad.get_speech_timestamps, silero_vad.load_silero_vad(onnx=True)


def _decode(data: bytes, start: float, seconds: float) -> tuple[Sound, float]:
    """That stretch in mono, empty if the file has no sound; and the file's length."""
    import av

    pieces, wanted = [np.zeros(0, np.float32)], int(seconds * _RATE)
    damaged = InputError("the file is damaged or cut short. Download or export it again.")
    if formats.is_cut_short(data, formats.sniff(data) or ""):
        raise damaged
    try:
        with video.open_recording(data) as container:
            length, mono = (container.duration or 0) / av.time_base, av.AudioResampler("flt", "mono", _RATE)
            opening, held = (container.start_time or 0) / av.time_base, 0
            if start:
                container.seek(int((opening + start) * av.time_base))
            for frame in container.decode(audio=0) if container.streams.audio else ():
                if frame.time is None or frame.time >= opening + start:
                    new = [piece.to_ndarray()[0].astype(np.float32) for piece in mono.resample(frame)]
                    pieces += new
                    if (held := held + sum(map(len, new))) > wanted:
                        break
    except (av.FFmpegError, ValueError):
        raise damaged from None
    return np.concatenate(pieces), length
