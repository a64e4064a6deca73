"""Writing articles."""

from pathlib import Path
from typing import Any

from factwright import articles
from factwright.api.arguments import StrPath
from factwright.api.keywords import settings_of
from factwright.progress import watching
from factwright_core.errors import InputError
from factwright_formats.articles import article_requests, publishing
from factwright_record.run_folder import RESULTS


def write(
    source: StrPath,
    out: StrPath | None = None,
    *,
    evidence: StrPath | None = None,
    limit: int | None = None,
    progress: bool = False,
    **settings: Any,
) -> articles.Summary:
    """Writes a cited article for each result of the run `source`, by default into its `articles` folder.

    `source` may also be a WatClaimCheck or CheckThat! file, with its sources' files in the folder `evidence`.
    Called again, it resumes. The summary's `markdown()` gives the articles.
    """
    path = Path(source)
    if (path / RESULTS).is_file():
        if evidence:
            raise InputError(f"{path} is a run, which has its own evidence. Leave out --evidence.")
        wanted, unjudged = article_requests.from_run(path)
    else:
        wanted, unjudged = article_requests.from_task(path, Path(evidence) if evidence else None), 0
        if not out:
            raise InputError("Give --out a folder for the articles.")
    folder, engine = Path(out or path / publishing.IN_A_RUN), articles.engine(settings_of(settings))
    with watching(progress) as watcher:
        ended = engine.complete(articles.write(engine, wanted, folder, limit, watcher))
    return articles.summary(folder, ended, unjudged)
