"""What a user's own search provider or judge returns, checked and put in the pipeline's terms."""

import datetime
import math
from collections.abc import Iterable, Mapping
from typing import SupportsFloat

import msgspec

from factwright_core.domain import parts
from factwright_core.domain.pages import Hit, Page
from factwright_core.errors import PartError, suggest
from factwright_core.messages.parts import Judgement, SearchOwn
from factwright_core.messages.retrieval import Results
from factwright_core.runtime.parts import Runner
from factwright_core.text import urls
from factwright_providers.web.search.paging import within

_SNIPPET = 300


async def search(provider: Runner, request: SearchOwn) -> Results:
    """The function is given only the words, so the search's sites and limit are applied here."""
    answer = await provider.call(request.query)
    if isinstance(answer, str | Mapping) or not isinstance(answer, Iterable):
        raise PartError(f"{provider.name} returned {answer!r:.80}. Return a list of factwright.Hit, even an empty one.")
    hits: dict[str, Hit] = {}
    for hit in (_hit(provider.name, item) for item in answer):
        late = request.until and hit.published and hit.published > request.until
        if within(hit.url, request.domains) and not late:
            key = urls.exact(hit.url)
            hits[key] = hits[key].joined(hit) if key in hits else hit
    return Results(outcome="ok" if hits else "empty", hits=tuple(hits.values())[: request.limit])


def _hit(name: str, item: object) -> Hit:
    if not isinstance(item, parts.Hit):
        raise PartError(f"{name} gave {item!r:.80} as a hit. Give factwright.Hit(url=..., title=..., text=...).")
    day = item.published.date() if isinstance(item.published, datetime.datetime) else item.published
    fields = {"url": item.url, "title": item.title or "", "text": item.text, "published": day or None}
    try:  # a constructor checks no types, and a string may hold what no encoding can
        given = msgspec.msgpack.decode(msgspec.msgpack.encode(fields, enc_hook=str), type=parts.Hit)
    except ValueError as error:
        raise PartError(f"{name} gave a wrong hit for {item.url!r:.80}: {error}.") from None
    url, title = given.url.strip(), " ".join(given.title.split())
    text = "\n".join(filter(None, map(str.strip, (given.text or "").splitlines())))
    if not url or (given.text is None and not urls.is_web(url)):
        raise PartError(f"{name} gave a hit with the url {url!r:.80}. Give an http(s) address, or a name and `text`.")
    page = None if given.text is None else Page(url=url, text=text, title=title, published=given.published)
    snippet = " ".join(text[:_SNIPPET].split())
    return Hit(url=url, title=title, snippet=snippet, published=given.published, exact=page is not None, page=page)


async def judge(function: Runner, case: parts.Case) -> Judgement:
    answer = await function.call(case)
    verdict, rationale = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, "")
    weights = {verdict: 1} if isinstance(verdict, str) else verdict
    if not isinstance(weights, Mapping) or not isinstance(rationale, str):
        raise PartError(
            f"{function.name} returned {answer!r:.80}. Return a label or a dict of labels' probabilities, "
            "alone or in a pair with a rationale."
        )
    names, shares = {name.casefold(): name for name in case.labels}, dict.fromkeys(case.labels, 0.0)
    for label, weight in weights.items():
        if (name := names.get(str(label).strip().casefold())) is None:
            raise PartError(f"{function.name} gave the label {label!r:.80}. {suggest(str(label), case.labels)}")
        if not isinstance(weight, SupportsFloat) or not 0 <= float(weight) < math.inf:
            raise PartError(f"{function.name} gave {label!r} the probability {weight!r:.80}. Give 0 or more.")
        shares[name] += float(weight)
    if not (total := sum(shares.values())):
        raise PartError(f"{function.name} gave no label a probability above 0.")
    return Judgement(probabilities={name: share / total for name, share in shares.items()}, rationale=str(rationale))
