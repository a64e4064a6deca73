"""The media tools behind one object, on the bytes of files. Its plain methods block."""

import functools
from collections.abc import Callable

import aiohttp

from factwright_core.domain.media import Candidates, Comparison, Frame, Media, Place, TextLine
from factwright_core.errors import InputError
from factwright_core.messages.gate import Pacer
from factwright_core.messages.media import Inspection, Lettering
from factwright_core.settings import Settings
from factwright_core.settings.sections import ImageProvider
from factwright_providers.media import credentials, decoding, matching, metadata, ocr, pictures
from factwright_providers.media.geolocation import Geolocator
from factwright_providers.media.reverse_search import ReverseSearch
from factwright_providers.media.speech import Transcriber
from factwright_providers.web.client import Web

_FRAMES_READ = 4
_LEGIBLE = 0.8


class MediaTools:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings.media
        self._geolocator = Geolocator(settings.media, settings.cache / "geolocation")
        self._session = aiohttp.ClientSession()
        self.decode = functools.lru_cache(maxsize=4)(lambda data: decoding.decode(data, "", settings.media))
        self.web = Web(settings)
        self.read_text = ocr.read_text
        self.transcribe = Transcriber(settings.media).transcribe

    async def close(self) -> None:
        await self._session.close()
        await self.web.close()

    async def search(self, provider: ImageProvider, jpeg: bytes, pacer: Pacer) -> Candidates:
        return await ReverseSearch(provider, self._settings, self._session, pacer).search(jpeg)

    def stills(self, data: bytes) -> list[Frame]:
        return [Frame(pictures.small_jpeg(frame.jpeg), frame.seconds) for frame in self.decode(data).frames]

    def inspect(self, data: bytes) -> Inspection:
        media = self.decode(data)
        return Inspection(
            metadata=metadata.read_metadata(media),
            credentials=credentials.read_credentials(media, self._settings),
            lettering=self._lettering(media, lambda lines: " ".join(line.text for line in lines)),
            detections=(),
        )

    def lettering(self, data: bytes) -> tuple[Lettering, ...]:
        return self._lettering(self.decode(data), ocr.as_laid_out)

    def compare(self, data: bytes, candidate: bytes) -> Comparison:
        try:
            origin = self.decode(candidate)
        except InputError:
            return Comparison("unconfirmed")
        return matching.compare(self.decode(data), origin)

    def locate(self, jpeg: bytes) -> tuple[Place, ...]:
        return self._geolocator.locate(jpeg)

    def _lettering(self, media: Media, joined: Callable[[list[TextLine]], str]) -> tuple[Lettering, ...]:
        found: dict[str, Lettering] = {}
        for frame in media.frames[:: -(-len(media.frames) // _FRAMES_READ)]:
            if words := joined([line for line in self.read_text(frame.jpeg) if line.confidence >= _LEGIBLE]):
                found.setdefault(words, Lettering(words, frame.seconds))
        return tuple(found.values())
