"""The app and its data as files that need no server. static/app/archive.js reads what is written here."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from factwright_bench.scoring import scored_run
from factwright_core.domain.guidance import Guidance
from factwright_core.errors import InputError
from factwright_core.runtime.files import write_whole
from factwright_record.quick_reader import QuickReader
from factwright_record.store import FILE
from factwright_serving.viewer import blueprints, calls, details, page, pictures, run_summary, table, traces
from factwright_serving.viewer.errors import MissingError

INDEX, CLAIMS = "index.html", "claims"


@dataclass(frozen=True)
class Contents:
    runs: Mapping[str, Path]
    claim: str | None = None
    """Only this one."""
    pages: bool = False
    guidance: Guidance | None = None
    pool: Path | None = None


class Written(NamedTuple):
    page: Path
    replaced: list[str]
    """The runs and claims of an earlier export there, which this one does not hold."""


class _Started(msgspec.Struct, frozen=True):
    started: float | None


class _Run(msgspec.Struct, frozen=True):
    name: str
    heading: _Started


class _Archive(msgspec.Struct):
    """As much of one as tells what it is of."""

    runs: list[_Run] = []
    claim: str | None = None


def write(contents: Contents, out: Path) -> Written:
    """One file if `out` ends in `.html`, and else a folder whose claims load as they are opened."""
    single = out.suffix.lower() in (".html", ".htm")
    index = out if single else out / INDEX
    try:
        _refuse_others_files(out, index)
        earlier = _contents_of(index.read_bytes()) if index.is_file() else _Archive()
        html = (one_file(contents) if single else _with_files(contents, out / CLAIMS)).encode()
        index.parent.mkdir(parents=True, exist_ok=True)
        write_whole(index, html)
    except OSError as error:
        raise InputError(f"{error.filename or out}: {error.strerror}. Give --export a path to write to.") from None
    now = _contents_of(html)
    lost = [run.name for run in earlier.runs if run not in now.runs or now.claim not in (None, earlier.claim)]
    return Written(index, [name if earlier.claim is None else f"claim {earlier.claim} of {name}" for name in lost])


def _contents_of(html: bytes) -> _Archive:
    class Boot(msgspec.Struct):
        archive: _Archive

    try:
        return msgspec.json.decode(page.boot_in(html), type=Boot).archive
    except msgspec.DecodeError:  # it has been cut short
        return _Archive()


def one_file(contents: Contents) -> str:
    return page.exported(_archive(contents, lambda bundle: bundle), has_files=False)


def _with_files(contents: Contents, folder: Path) -> str:
    numbers = itertools.count()

    def put(bundle: object) -> str:
        name = f"{next(numbers)}.js"
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, f"receiveBundle({page.inert_json(page.inert_json(bundle))});\n".encode())
        return f"{CLAIMS}/{name}"

    archive, written = _archive(contents, put), next(numbers)
    for file in folder.glob("*.js"):  # what an earlier export had more must not be published with this one
        if file.stem.isdecimal() and int(file.stem) >= written:
            file.unlink()
    return page.exported(archive, has_files=True)


def _refuse_others_files(out: Path, index: Path) -> None:
    if (index.parent / FILE).exists():
        raise InputError(f"{index.parent} is a run or a pool, which viewing leaves as it is. Export to another folder.")
    if index.is_file():
        with index.open("rb") as earlier:
            taken = page.MARK.encode() not in earlier.read(200)
    else:
        taken = out.exists() and (out.is_file() or any(path.name != CLAIMS for path in out.iterdir()))
    if taken:
        raise InputError(f"{out} exists, and is not an earlier export. Give --export a new name.")


def _archive(contents: Contents, put: Callable[[object], object]) -> dict[str, Any]:
    for name, folder in contents.runs.items():
        with QuickReader(folder) as record:
            if contents.claim is not None and record.claim(contents.claim) is None:
                raise MissingError(f"{name}: {MissingError.claim(contents.claim)}")
    pools: dict[Path | None, int] = {}

    def map_number(pool: Path | None) -> int:
        """Runs often share a pool, and its map is large."""
        return pools.setdefault(pool if contents.claim is None else None, len(pools))

    runs = [_run(name, folder, contents, put, map_number) for name, folder in contents.runs.items()]
    return {
        "runs": runs,
        "claim": contents.claim,
        "pages": contents.pages,
        "blueprints": runs[0]["blueprints"] if runs and not contents.guidance else blueprints.listed(contents.guidance),
        "map": map_number(contents.pool),
        "maps": list(map(blueprints.strategy_map, pools)),
        "size": table.SIZE,
    }


def _run(
    name: str,
    folder: Path,
    contents: Contents,
    put: Callable[[object], object],
    map_number: Callable[[Path | None], int],
) -> dict[str, Any]:
    with QuickReader(folder) as record:
        run = scored_run.read(record, None if contents.claim is None else [contents.claim])
        about = {
            "name": name,
            "heading": run_summary.summarise(record),
            "blueprints": blueprints.listed(record.meta("guidance", Guidance), name),
            "map": map_number(blueprints.pool_of(record, contents.guidance, contents.pool)),
        }
    lines = list(map(table.line, run.cases))
    if contents.claim is None:
        about |= {"scores": run_summary.Scored(run_summary.scores_so_far(run)), "tally": table.tally(lines)}
    return {**about, "lines": lines, "bundles": [put(_bundle(name, folder, x.id, contents.pages)) for x in lines]}


def _bundle(name: str, folder: Path, claim: str, pages: bool) -> dict[str, Any]:
    with QuickReader(folder) as record:
        detail, trace = details.detail(record, claim), traces.trace(record, claim, name)
        asked = {x.id: calls.call(record, claim, x.id) for attempt in trace.attempts for x in attempt.spans}
        shown = [x.digest for one in detail.media for x in one.attachment.stills]
        shown += [x.picture for one in detail.media for x in one.appearances if x.picture]
        read = [item.url for item in detail.result.evidence if item.url and pages]
        quotes = tuple(item.quote for item in detail.result.evidence if item.quote)
        return {
            "claim": detail,
            "trace": trace,
            "calls": asked if pages else {span: calls.without_pages(call, quotes) for span, call in asked.items()},
            "pages": _available(read, lambda url: details.stored_page(record, claim, url)),
            "pictures": _available(shown, lambda picture: pictures.source(record, picture)),
        }


def _available(keys: Iterable[str], get: Callable[[str], object]) -> dict[str, object]:
    held = {}
    for key in dict.fromkeys(keys):
        with contextlib.suppress(MissingError):
            held[key] = get(key)
    return held
