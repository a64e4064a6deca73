"""In which country a picture might have been taken."""

import contextlib
import functools
import uuid
from pathlib import Path

import numpy as np

from factwright_core.domain.media import Place
from factwright_core.messages import wire
from factwright_core.settings.sections import MediaSettings
from factwright_providers.media import pictures
from factwright_providers.media.encoder import ImageEncoder, Vectors

FORMAT = 1

_PROMPT = "a photo taken in {}."
# Unicode's codes for groups, for tests, and for specks of land that ISO 3166 gives to another country.
_NOT_COUNTRIES = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}


@functools.cache
def countries() -> dict[str, str]:
    """English names by ISO code."""
    from babel import Locale

    names = Locale("en").territories
    return {code: names[code] for code in sorted(names) if code.isalpha() and code not in _NOT_COUNTRIES}


class Geolocator:
    """`cache` is a folder for the countries' vectors, which take a CPU most of a minute to compute."""

    def __init__(self, settings: MediaSettings, cache: Path | None = None) -> None:
        self._encoder = ImageEncoder(settings.geolocator, settings.device, "media.geolocator")
        self._cache = cache

    def locate(self, jpeg: bytes, limit: int = 5) -> tuple[Place, ...]:
        """The likeliest countries for a `Frame`'s picture, best first."""
        logits = self._encoder.logit_scale * (self._countries @ self._encoder.pictures([pictures.load(jpeg)])[0])
        shares = np.exp(logits - logits.max())
        shares /= shares.sum()
        ranked = sorted(zip(countries().items(), shares, strict=True), key=lambda pair: -pair[1])
        return tuple(Place(name, code, round(float(share), 4)) for (code, name), share in ranked[:limit])

    @functools.cached_property
    def _countries(self) -> Vectors:
        prompts = [_PROMPT.format(name) for name in countries().values()]
        if self._cache is None:
            return self._encoder.texts(prompts)
        path = self._cache / f"countries-{wire.digest(wire.encode((FORMAT, self._encoder.name, prompts)))}.npy"
        with contextlib.suppress(FileNotFoundError, EOFError, ValueError):  # a damaged one is made again
            cached: Vectors = np.load(path)
            return cached
        self._cache.mkdir(parents=True, exist_ok=True)
        # Written under another name first, since other processes may be reading.
        unfinished = path.with_name(f"{uuid.uuid4().hex}.npy")
        np.save(unfinished, vectors := self._encoder.texts(prompts))
        unfinished.replace(path)
        return vectors
