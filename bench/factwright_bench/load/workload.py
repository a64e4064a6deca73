"""The workload. Its figures come from three published traces of the original system; seconds are real ones."""

import datetime
import random
from pathlib import Path

from factwright_bench.load import prose
from factwright_core.domain.claims import Claim
from factwright_core.settings import Settings
from factwright_providers.web import service_config

MODEL = "simulated"
COMPRESSION = 2
"""Our own CPU time is not compressed. At more than this, two cores could not keep twelve slots busy."""

PREFILL_RATE, DECODE_RATE = 5_000, 55
"""Tokens a second, for each request."""
PICTURE_TOKENS = 1_120
EMBED_RATE, RERANK_RATE, ENTAIL_RATE, LOCATE_RATE = 4_000, 2_000, 500, 200
"""Items a second on one GPU. These are assumed, not measured."""

PICTURE_EVERY = 3

SEARCH_SECONDS, PAGE_SECONDS, FETCH_TIMEOUT = 1.9, 1.0, 30.0
HANGING, REFUSED, PDF = 0.14, 0.05, 1 / 3
"""Shares of pages."""
MEDIAN_LENGTH, P90_LENGTH, LONGEST = 17_600, 67_000, 309_000
"""Characters of text."""

_DAY = datetime.date(2026, 3, 31)


def slot_seconds(sent: int, written: int) -> float:
    return sent / PREFILL_RATE + written / DECODE_RATE


def claims(count: int, folder: Path) -> list[Claim]:
    """Always the same ones. Their pictures are written to `folder`."""
    made = []
    for number in range(count):
        chance = random.Random(f"claim {number}")
        text = prose.claim(chance)
        media = [_picture(chance, text, folder / f"{number}.jpg")] if number % PICTURE_EVERY == 1 else []
        made.append(Claim(id=str(number), text=text, date=_DAY, media=tuple(map(str, media))))
    return made


def web_settings(own: Settings, search: str, sites: int, compression: float) -> dict[str, object]:
    """Sends searches to the simulated engine at `search`. The user's `own` waits and rates run on the faster clock."""
    services: tuple[service_config.Name, ...] = (*own.web_providers, "wayback")
    return {
        "search.patience": own.search.patience / compression,
        "http.timeout": own.http.timeout / compression,
        "http.host_interval": own.http.host_interval / compression if sites > 1 else 0,
        "http.allow_private": ["127.0.0.0/8"],
        "http.endpoints": {"searxng": search, "wayback": search},
        "http.requests_per_minute": {x: 60 * compression / service_config.interval(x, own.http) for x in services},
    }


def _picture(chance: random.Random, caption: str, path: Path) -> Path:
    """About as large and as detailed as a photo from a social network, with a line of text on it."""
    from PIL import Image, ImageDraw

    size = 1024, 768
    scene = Image.frombytes("RGB", (16, 12), chance.randbytes(16 * 12 * 3)).resize(size, Image.Resampling.BICUBIC)
    grain = Image.frombytes("L", (256, 192), chance.randbytes(256 * 192)).resize(size).convert("RGB")
    picture = Image.blend(scene, grain, 0.2)
    ImageDraw.Draw(picture).text((30, 700), caption[:40], "white", font_size=40, stroke_width=3, stroke_fill="black")
    picture.save(path, quality=85)
    return path
