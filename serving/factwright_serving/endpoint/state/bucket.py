"""Run folders in S3-compatible storage. Each version is one object, `checks/ID/VERSION.tar`, which never changes."""

import contextlib
import datetime
import os
import sqlite3
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from obstore.exceptions import BaseError
from obstore.store import S3Store

from factwright_core.errors import InputError
from factwright_record.reader import RunReader
from factwright_record.store import FILE
from factwright_serving.endpoint.state.errors import UnavailableError
from factwright_serving.endpoint.state.tables import new_id

_CREDENTIALS = (
    *("AWS_ACCESS_KEY_ID", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_METADATA_ENDPOINT", "AWS_SKIP_SIGNATURE"),
    *("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"),
)
"""Without any of them, obstore would ask a cloud's metadata address."""
_FORMS = "Write it as s3://BUCKET/PREFIX, or as https://HOST:PORT/BUCKET/PREFIX."
_PASSING = (".*", "upload-*", f"{FILE}-*")
"""Locks, drafts and SQLite's log, and uploads, which the record has too."""


class Bucket:
    def __init__(self, address: str) -> None:
        """Writes and removes an object, so that a wrong address or key shows at once."""
        self._store = _connect(address)
        try:
            self._store.put(probe := f"probe-{new_id()}", b"")
            self._store.delete(probe)
        except (BaseError, OSError) as error:
            raise InputError(
                f"serve.storage: {address} cannot be written: {_reason(error)}. Check that the bucket exists, and "
                "the AWS_* variables."
            ) from None

    def upload(self, check: str, folder: Path) -> str:
        """Gives the new version. The check may be going on."""
        with _outages(), tempfile.TemporaryDirectory(prefix="factwright-") as scratch:
            with tarfile.open(archive := Path(scratch, "folder.tar"), "w") as tar:
                # In this order, results.jsonl is never ahead of its record.
                for file in sorted(x for x in folder.rglob("*") if x.is_file() and not any(map(x.match, _PASSING))):
                    tar.add(_at_one_moment(file, Path(scratch)), file.relative_to(folder))
            self._store.put(_key(check, version := new_id()), archive)
        return version

    def download(self, check: str, version: str, folder: Path) -> bool:
        """Says whether that version is still there."""
        with _outages(), tempfile.TemporaryFile() as archive:
            try:
                archive.writelines(self._store.get(_key(check, version)).stream())
            except FileNotFoundError:
                return False
            archive.seek(0)
            with tarfile.open(fileobj=archive) as tar:
                tar.extractall(folder, filter="data")
        return True

    def delete(self, check: str, version: str) -> None:
        with _outages():
            self._store.delete(_key(check, version))

    def delete_all(self, check: str) -> None:
        with _outages():
            for found in self._store.list(f"checks/{check}").collect():
                self._store.delete(found["path"])


def _connect(address: str) -> S3Store:
    try:
        url = urlsplit(address)
    except ValueError:
        raise InputError(f"serve.storage is not a URL. {_FORMS}") from None
    if "@" in address:
        raise InputError("serve.storage: give the keys as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, not in the URL.")
    bucket, _, prefix = unquote(f"{url.netloc * (url.scheme == 's3')}{url.path}").strip("/").partition("/")
    if url.scheme not in ("s3", "http", "https") or not bucket:
        raise InputError(f"serve.storage cannot be {address!r}. {_FORMS}")
    if not any(map(os.environ.get, _CREDENTIALS)):
        raise InputError("serve.storage needs credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
    try:
        return S3Store(
            bucket,
            prefix=prefix or None,
            config={} if url.scheme == "s3" else {"endpoint": f"{url.scheme}://{url.netloc}"},
            client_options={"allow_http": True, "timeout": datetime.timedelta(minutes=2)},
            retry_config={"max_retries": 3, "retry_timeout": datetime.timedelta(seconds=10)},
        )
    except (BaseError, ValueError) as error:
        raise InputError(f"serve.storage: {_reason(error)}. {_FORMS}") from None


def _key(check: str, version: str) -> str:
    return f"checks/{check}/{version}.tar"


def _at_one_moment(file: Path, scratch: Path) -> Path:
    """A record may be in use, with a part of it in SQLite's log. A damaged one is kept as it is."""
    if file.name == FILE:
        with contextlib.suppress(InputError, sqlite3.DatabaseError), RunReader(file.parent) as record:
            record.back_up(copy := scratch / new_id())
            return copy
    return file


@contextlib.contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError, tarfile.TarError) as error:
        raise UnavailableError("storage", _reason(error)) from None


def _reason(error: Exception) -> str:
    return str(error).partition("\n\nDebug source")[0].strip().rstrip(".")
