"""Snapshots from the Wayback Machine."""

import dataclasses
import datetime
import re

from yarl import URL

from factwright_core.messages.gate import Pacer
from factwright_providers.web.errors import OutageError, UnavailableError
from factwright_providers.web.service import Service
from factwright_providers.web.transport import Reply
from factwright_providers.web.walls import redirects_to_front_page

_SNAPSHOT = re.compile(r"/web/(?P<stamp>\d{4,14})(?:[a-z]{2}_)?/(?P<scheme>https?:)/*(?P<rest>.+)", re.I)
_LINK = re.compile(rf"https?://(?:(?:web|wayback|www)\.)?archive\.org{_SNAPSHOT.pattern}", re.I)
# The index allows 24 calls a minute where snapshots allow 480.
_INDEX_COST = 20
_HOPS = 8


@dataclasses.dataclass(frozen=True)
class Snapshot:
    url: str
    """The page that was captured, which after an archived redirect is not the one asked for."""
    day: datetime.date
    reply: Reply


def linked_stamp(url: str) -> str | None:
    """The time that a link into the Wayback Machine asks for."""
    match = _LINK.match(url)
    return match["stamp"] if match else None


async def snapshot(
    service: Service, pacer: Pacer, url: str, trail: list[str], as_of: datetime.date | None, stamp: str | None
) -> Snapshot:
    """A good capture of `url`, near `stamp` if given, and never later than `as_of`.

    The nearest capture is tried first because the index is slow and rationed.
    """
    last_day = as_of or datetime.datetime.now(datetime.UTC).date()
    last = f"{last_day.isoformat().replace('-', '')}235959"
    passed: list[str] = []
    found = await _capture(service, pacer, url, min(stamp or last, last), passed)
    if not _is_good(found, url, as_of):
        passed.clear()
        found = await _capture(service, pacer, url, await _latest(service, pacer, url, as_of), passed)
        if not _is_good(found, url, as_of):
            raise _none(as_of)
    trail += passed
    return found


def _is_good(found: Snapshot, url: str, as_of: datetime.date | None) -> bool:
    in_time = as_of is None or found.day <= as_of
    return in_time and found.reply.status == 200 and not redirects_to_front_page(URL(url), URL(found.url))


def _none(as_of: datetime.date | None) -> UnavailableError:
    return UnavailableError(f"no snapshot from {as_of} or earlier" if as_of else "no snapshot")


async def _capture(service: Service, pacer: Pacer, url: str, stamp: str, passed: list[str]) -> Snapshot:
    for _ in range(_HOPS):
        reply = await service.call(pacer, f"{service.base}/web/{stamp}id_/{url}")
        if reply.location is None:
            if taken := reply.date_header("Memento-Datetime"):
                return Snapshot(url, taken.date(), reply)
            if reply.status == 404:
                raise _none(None)
            if reply.status == 200:  # the archive's own page, as during maintenance
                raise OutageError("the snapshot is undated")
            raise service.error(reply)
        # Only the time and the page are taken from a redirect, so it cannot lead out of the archive.
        target = _SNAPSHOT.search(reply.location)
        if target is None:
            raise UnavailableError("the snapshot redirects out of the archive")
        stamp, captured = target["stamp"], f"{target['scheme']}//{target['rest']}"
        if captured != url:
            passed.append(url := _valid(captured))
    raise UnavailableError("the snapshot redirects too often")


def _valid(url: str) -> str:
    try:
        return str(URL(url))
    except (ValueError, IndexError):
        raise UnavailableError("the snapshot redirects to an invalid URL") from None


async def _latest(service: Service, pacer: Pacer, url: str, as_of: datetime.date | None) -> str:
    """The time of the last capture that was a 200."""
    params = {"url": url, "filter": "statuscode:200", "output": "json", "limit": "-1"}
    if as_of:
        params["to"] = as_of.isoformat().replace("-", "")
    pace = dataclasses.replace(service.pace, key="wayback:index", interval=service.pace.interval * _INDEX_COST)
    reply = await service.call(pacer, f"{service.base}/cdx/search/cdx", params=params, pace=pace)
    rows = [] if reply.status == 200 and not reply.body.strip() else service.decode(reply, list[list[str]])
    stamp = dict(zip(rows[0], rows[-1], strict=False)).get("timestamp", "") if rows else ""
    if not stamp.isdecimal():
        raise _none(as_of)
    return stamp
