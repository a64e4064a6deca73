"""The web app: one page, its files, and the routes from which it reads runs. docs/app.md describes it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from fastapi import FastAPI, Request

from factwright_core.domain.guidance import Guidance
from factwright_serving.viewer import routes

__all__ = ["mount"]


def mount(
    app: FastAPI,
    runs: Callable[[Request], Mapping[str, Path]],
    *,
    checking: Mapping[str, object] | None,
    guidance: Guidance | None = None,
    pool: Path | None = None,
) -> None:
    """Adds the page at `/`, and its files and data under `/ui/`.

    `runs` gives the run folders that a caller may see, by name. With `checking`, which is what its forms need to know,
    the page offers to check claims through the app's `/v1` routes, and each folder holds one check. `guidance` is shown
    where no run is chosen, and `pool` is the folder that has its map.
    """
    app.state.viewer = routes.ViewerConfig(runs, checking, guidance, pool)
    app.include_router(routes.router, include_in_schema=False)
