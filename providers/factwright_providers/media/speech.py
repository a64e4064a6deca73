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
_WINDOW = 30 * _RATE
"""What Whisper hears at once."""
_PAUSE, _LATEST_PAUSE = _RATE // 4, 8 * _RATE
"""A window ends at the quietest quarter of a second in its last eight seconds, so that no word is cut."""
_SILENT = 1e-3
_NO_SPEECH, _LOOPING = 0.6, 2.4
"""The limits that Whisper's authors give. Beyond them, it is making words up for music or noise."""


class Transcriber:
    def __init__(self, settings: MediaSettings) -> None:
        self._device = settings.device
        self._load = functools.cache(self._load_whisper)

    def transcribe(self, data: bytes, name: str, start: float, seconds: float) -> Speech:
        """About `seconds` of the recording, from `start` on. Each window finds its own language."""
        sound, length = _decode(data, start, seconds + _WINDOW / _RATE)
        lines, at = list[Lettering](), 0
        while at < min(len(sound), seconds * _RATE):
            window = _to_a_pause(sound[at:])
            if np.abs(window).max() > _SILENT:
                lines += [Lettering(x, round(start + at / _RATE + late, 2)) for x, late in self._hear(window, name)]
            at += len(window)
        return Speech(lines=tuple(lines), length=length, next=start + at / _RATE if at < len(sound) else None)

    def _hear(self, window: Sound, name: str) -> list[tuple[str, float]]:
        processor, model = self._load(name)
        heard = processor(window, sampling_rate=_RATE, return_tensors="pt", return_attention_mask=True)
        features = heard.input_features.to(model.device, model.dtype)
        no_speech, language = _first_impression(model, features)
        if no_speech >= _NO_SPEECH:
            return []
        segments = model.generate(
            features,
            attention_mask=heard.attention_mask.to(model.device),
            language=language,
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


def _first_impression(model: Any, features: Any) -> tuple[float, str | None]:
    """How likely it is that nobody speaks, and the language unless the model knows only one. The library asks the
    first only after transcribing, and lets words stand that Whisper has made up for noise but is sure of."""
    import torch

    config = model.generation_config
    opening = torch.tensor([[config.decoder_start_token_id]], device=model.device)
    with torch.inference_mode():
        odds = model(features, decoder_input_ids=opening).logits[0, 0].float().softmax(0).tolist()
    tokens: dict[str, int] = config.lang_to_id if config.is_multilingual else {}
    no_speech = config.no_timestamps_token_id - 1
    return odds[no_speech], max(tokens, key=lambda language: odds[tokens[language]], default=None)


def _loops(words: str) -> bool:
    return len(words.encode()) > _LOOPING * len(zlib.compress(words.encode()))


def _to_a_pause(sound: Sound) -> Sound:
    if len(sound) <= _WINDOW:
        return sound
    first = _WINDOW - _LATEST_PAUSE
    loudness = np.square(sound[first:_WINDOW]).reshape(-1, _PAUSE).sum(axis=1)
    return sound[: first + int(loudness.argmin()) * _PAUSE + _PAUSE // 2]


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
