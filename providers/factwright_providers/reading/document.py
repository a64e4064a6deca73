"""Recognises what kind of document some bytes are, and hands them to its reader."""

import math
import re
from pathlib import PurePosixPath
from typing import Literal

from factwright_core.domain.pages import Page
from factwright_core.text.decoding import OF_PAGES, decode
from factwright_providers.reading.errors import NotTextError, UnreadableError

Kind = Literal["html", "markdown", "csv", "text"]

_BY_TYPE: dict[str, Kind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "text/csv": "csv",
    "application/csv": "csv",
    "application/vnd.ms-excel": "csv",
    "text/tab-separated-values": "csv",
}
_BY_SUFFIX: dict[str, Kind] = {
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tsv": "csv",
}
_NOT_TEXT = ("image/", "audio/", "video/", "font/")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""", re.I)
_PDF = re.compile(rb"^\W*%PDF-\d", re.MULTILINE)
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HTML_DOCUMENT = re.compile(r"\s*(?:<(?:\?xml|!--)[^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.I)
_HTML_FRAGMENT = re.compile(r"\s*<.*</(?:p|div|h[1-6]|table|article|title)>", re.I | re.DOTALL)
_MARKDOWN = re.compile(r"\A---\s*\n\w+:|\A\s*#{1,3} \S|\]\(https?://")


def read_document(data: bytes, url: str, content_type: str | None = None, deadline: float = math.inf) -> Page:
    """Reads HTML, PDF, Office files, emails, CSV, Markdown or plain text. Safe to call from several threads.

    `content_type` is the HTTP header, charset included. Content outranks it, and it outranks the suffix.
    After the `deadline`, a value of `time.monotonic`, no further page of a PDF is read.
    """
    page = _read(data, url, content_type or "", deadline)
    if not page.text:
        raise UnreadableError("; ".join(filter(None, ["it holds no text", page.unread])))
    return page


def _read(data: bytes, url: str, content_type: str, deadline: float) -> Page:
    if _PDF.search(data[:1024]):
        from factwright_providers.reading.pdf import read_pdf

        return read_pdf(data, url, deadline)
    if data.startswith(_ZIP):
        from factwright_providers.reading.office.package import read_office

        return read_office(data, url)
    if data.startswith(_OLD_OFFICE):
        raise UnreadableError("it needs a password, or is in Office's old format (.doc, .xls or .ppt)")
    if url.lower().endswith(".eml") or content_type.startswith("message/rfc822"):
        from factwright_providers.reading.mail import read_mail

        return read_mail(data, url)

    from factwright_providers.reading.html import read_html
    from factwright_providers.reading.office.sheets import read_csv
    from factwright_providers.reading.plain import read_markdown, read_text

    media_type = content_type.partition(";")[0].strip().lower()
    if media_type.startswith(_NOT_TEXT):
        raise NotTextError(f"{media_type} is not text")
    text = _text(data, content_type)
    readers = {"html": read_html, "markdown": read_markdown, "csv": read_csv, "text": read_text}
    return readers[_kind(text[:4096], url, media_type)](text, url)


def _text(data: bytes, content_type: str) -> str:
    from factwright_providers.reading.markup import without_controls

    charset = _CHARSET.search(content_type)
    try:
        text = decode(data, charset[1] if charset else None, OF_PAGES, errors="replace").text
    except UnicodeError:
        raise NotTextError("it is not text, a PDF or an Office file") from None
    return without_controls(text)


def _kind(opening: str, url: str, media_type: str) -> Kind:
    if _HTML_DOCUMENT.match(opening):
        return "html"
    suffix = PurePosixPath(re.split(r"[?#]", url)[0]).suffix.lower()
    if declared := _BY_TYPE.get(media_type) or _BY_SUFFIX.get(suffix):
        return declared
    if _HTML_FRAGMENT.match(opening):
        return "html"
    return "markdown" if _MARKDOWN.search(opening) else "text"
