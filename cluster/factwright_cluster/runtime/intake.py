"""Turns an input into material for the extractor: fetches its links, and reads, looks at and listens to its files."""

import asyncio
import collections
import datetime
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from factwright_core import text
from factwright_core.domain.claims import Origin
from factwright_core.domain.extraction import Form, Input, Material, Part
from factwright_core.domain.media import Attachment, read_file
from factwright_core.domain.pages import Page
from factwright_core.domain.results import Notice
from factwright_core.errors import InputError, UnusableError
from factwright_core.messages.media import DownloadMedia, Lettering, OpenMedia, ReadLettering, Transcribe
from factwright_core.messages.retrieval import FetchPage, ReadFile
from factwright_core.messages.wire import Message
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings
from factwright_core.text import file_text, posts, subtitles, urls
from factwright_providers.media import formats

R = TypeVar("R")

_PLAIN = (".txt", ".text", ".srt", ".vtt")
_STRETCH = 240
"""Seconds of sound for one call, so that an interrupted hour is not heard again from its start."""
_POST, _POST_PICTURES = 1_500, 2
"""A page of up to so many characters is a post, whose first pictures are part of what it says."""
_BESIDE_A_LINK = 6
"""With no more words than these, as in "Is this true?", a text is about its link."""
_FEWEST_WORDS = 4
_SAMPLE = 1_000


@dataclass
class Intake:
    """Reads one input. An error's message is for the user."""

    ctx: Context
    settings: Settings
    parts: list[Part] = field(default_factory=list)
    media: dict[str, Attachment] = field(default_factory=dict)
    """By source."""
    addresses: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    _counts: collections.Counter[str] = field(default_factory=collections.Counter)
    title: str = ""
    published: datetime.date | None = None

    async def read(self, given: Input) -> Material:
        self._add_title(given.title)
        beside = text.keywords(posts.LINK.sub(" ", given.text))
        links = posts.links(given.text)
        followed = links if len(links) == 1 and len(beside) <= _BESIDE_A_LINK else []
        if beside or not followed:
            self._add_text("text", given.text)
        for link in followed:
            try:
                await self._link(link)
            except UnusableError as error:
                if len(beside) < _FEWEST_WORDS or "?" in posts.plain(given.text):
                    raise
                self._note("partly_read", str(error))  # the words may be a claim by themselves
        for source in dict.fromkeys(given.sources):
            await (self._link(source) if urls.is_web(source) else self._file(source, has_words=bool(beside)))
        if (size := sum(len(part.text) for part in self.parts)) > (most := self.settings.extract.max_characters):
            raise UnusableError(
                f"The input has {size:,} characters and the limit is {most:,}. "
                "Give the part that matters, or raise extract.max_characters."
            )
        date = given.date or self.published
        return Material(parts=(*self.parts,), media=(*self.media.values(),), date=date, claimant=given.claimant)

    @property
    def origin(self) -> Origin:
        longest = max((part.text for part in self.parts), key=len, default="")
        addresses = tuple(dict.fromkeys(self.addresses))
        return Origin(urls=addresses, sample=longest[:_SAMPLE], words=len(text.keywords(longest)))

    async def _link(self, url: str) -> None:
        fetched = await self.call(FetchPage(url=url))
        self.addresses += [url, *fetched.redirects, *([fetched.page.url] if fetched.page else [])]
        if fetched.not_text:
            return await self._download(url)
        if (page := fetched.page) is None:
            raise UnusableError(f"{url} cannot be read: {fetched.problem}. Paste its text, or give a saved copy.")
        if fetched.problem and not fetched.archived:
            self._note("partly_read", f"Only a part of {url} could be read: {fetched.problem}.")
        self._add_page("page", page)
        for figure in page.figures[:_POST_PICTURES] if len(page.text) <= _POST else ():
            try:
                await self._download(figure.url)
            except UnusableError as error:
                self._note("partly_read", f"A picture of the post was not read. {error}")
        return None

    async def _download(self, url: str) -> None:
        downloaded = await self.call(DownloadMedia(url=url))
        if downloaded.digest is None:
            raise UnusableError(f"{url} cannot be read: {downloaded.problem}. Give a saved copy.")
        await self._medium(url, await self.ctx.load(downloaded.digest), downloaded.digest, has_words=False)

    async def _file(self, source: str, *, has_words: bool) -> None:
        path = Path(self.ctx.header.run, source)
        try:
            if not (data := await asyncio.to_thread(read_file, path, self.settings.media)):
                raise InputError(f"{path}: the file is empty. Download or export it again.")
            is_medium = bool(formats.sniff(data) or formats.demuxer(data))
            plain = None if is_medium or path.suffix.lower() not in _PLAIN else file_text.decode(data, path)[0]
        except InputError as error:  # it fails this input, and not the batch
            raise UnusableError(str(error)) from None
        self.addresses += _addresses(Path(source))
        if plain is not None:
            return self._add_text(self._name("document") if self.parts else "text", plain)
        digest = await self.ctx.store(data)
        if is_medium:
            return await self._medium(source, data, digest, has_words=has_words)
        fetched = await self.call(ReadFile(digest=digest, suffix=path.suffix.lower()))
        if fetched.page is None:
            raise UnusableError(
                f"{source} cannot be read: {fetched.problem}. Give text, a document, a picture or a recording."
            )
        self.addresses += filter(urls.is_web, [fetched.page.url])  # a saved page's canonical link
        return self._add_page("document", fetched.page)

    async def _medium(self, source: str, data: bytes, digest: str, *, has_words: bool) -> None:
        is_recording = bool(formats.demuxer(data))
        speech = await self._speech(source, digest) if is_recording else []
        opened = await self.call(OpenMedia(digest=digest))
        if opened.problem and not is_recording:
            raise UnusableError(f"{source}: {opened.problem}")
        kind = "recording" if opened.problem else "picture" if opened.stills[0].seconds is None else "video"
        name, lettering = self._name(kind), tuple[Lettering, ...]()
        if not opened.problem:  # sound alone has no frames, and nor is a video that is too long looked at
            self.media[source] = Attachment(name=name, digest=digest, stills=opened.stills)
            lettering = await self.call(ReadLettering(digest=digest))
        legible = [x for x in lettering if len(text.keywords(x.text)) >= _FEWEST_WORDS or kind == "picture"]
        if is_recording and not speech:
            if not (legible or (has_words and kind == "video")):
                raise UnusableError(f"{source}: no speech is heard in it. Type the claim that it comes with.")
            self._note("no_speech", f"No speech is heard in {name}.")
        elif not (speech or legible):
            self._note("no_lettering", f"No text was read in {name}. OCR knows Latin, Chinese and Japanese script.")
        if speech:
            self._note("transcribed", f"The words of {name} come from speech recognition, which often mishears names.")
        self._add_lines(name, "speech", speech)
        self._add_lines(f"the text in {name}" if is_recording else name, "lettering", legible)

    async def _speech(self, source: str, digest: str) -> list[Lettering]:
        model, most = self.settings.media.transcriber, self.settings.extract.max_seconds
        if not model:
            raise UnusableError(f"{source}: speech is not heard while media.transcriber is empty. Name a model.")
        lines: list[Lettering] = []
        start, seconds = 0.0, 0.0  # the first call only learns its length
        while True:
            speech = await self.call(Transcribe(digest=digest, model=model, start=start, seconds=seconds))
            if speech.problem:
                raise UnusableError(f"{source}: {speech.problem}")
            if max(speech.length, speech.next or 0) > most:
                raise UnusableError(
                    f"{source}: the recording is longer than the limit of {most:g} seconds. "
                    "Give the part that matters, or raise extract.max_seconds."
                )
            lines += speech.lines
            if speech.next is None:
                return lines
            start, seconds = speech.next, _STRETCH

    async def call(self, message: Message[R]) -> R:
        """Each call has the whole timeout, or no long recording could be heard."""
        header = replace(self.ctx.header, deadline=time.time() + self.settings.timeout)
        return await Context(self.ctx.peers, header).call(message)

    def _add_text(self, name: str, words: str) -> None:
        if cues := subtitles.lines(words):
            self._add_lines(name, "speech", [Lettering(*cue) for cue in cues])
        elif words.strip():
            self.parts.append(Part(name=name, form="typed", text=words))

    def _add_title(self, title: str, opening: str = "") -> None:
        self.title = self.title or title
        if title.strip() and not text.has_phrase(opening, title):
            self.parts.append(Part(name="title", form="title", text=title))

    def _add_page(self, kind: str, page: Page) -> None:
        self._add_title(page.title, page.text[: 2 * len(page.title) + 100])
        self.published = self.published or page.published
        self.parts.append(Part(name=self._name(kind).removesuffix(" 1"), form="page", text=page.text))
        if page.unread:
            self._note("partly_read", f"Not all of the {kind} was read: {page.unread}.")

    def _add_lines(self, name: str, form: Form, found: Sequence[Lettering]) -> None:
        gap = "\n" if form == "lettering" else ""  # one frame's text does not go on in the next
        lines = [(line, x.seconds) for x in found for line in (x.text + gap).split("\n")]
        times = tuple(seconds for _, seconds in lines if seconds is not None)
        if lines:
            self.parts.append(Part(name=name, form=form, text="\n".join(line for line, _ in lines), times=times))

    def _name(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind} {self._counts[kind]}"

    def _note(self, code: str, message: str) -> None:
        self.notices.append(Notice(code, message))


def _addresses(file: Path) -> list[str]:
    """Under which a corpus may hold it. An upload has none."""
    return [file.as_uri(), file.resolve().as_uri()] if file.is_absolute() else []
