"""Bytes to a `Page`: one reader for fetched pages and for the files of a corpus folder."""

from factwright_providers.reading.document import read_document
from factwright_providers.reading.errors import UnreadableError

__all__ = ["UnreadableError", "read_document"]
