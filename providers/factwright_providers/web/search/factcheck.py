"""Published fact-checks, through Google Fact Check Tools."""

from collections.abc import Iterator

import msgspec

from factwright_core.domain import ratings
from factwright_core.domain.pages import Hit
from factwright_core.domain.ratings import Review
from factwright_core.messages.gate import Pacer
from factwright_core.messages.retrieval import SearchWeb
from factwright_providers.reading.days import parse_day
from factwright_providers.web.search import locales
from factwright_providers.web.search.paging import HitCollector, sites
from factwright_providers.web.service import Service

_PAGE_SIZE = 10


class _Review(msgspec.Struct, rename="camel"):
    url: str = ""
    title: str = ""
    review_date: str = ""
    textual_rating: str = ""


class _Claim(msgspec.Struct, rename="camel"):
    text: str = ""
    claim_review: list[_Review] = []


class _Answer(msgspec.Struct, rename="camel"):
    claims: list[_Claim] = []
    next_page_token: str = ""


async def search(request: SearchWeb, service: Service, pacer: Pacer, collector: HitCollector) -> None:
    params: dict[str, str | int] = {
        "key": service.key,
        "query": request.query,
        "languageCode": locales.language(request.language),
        "pageSize": _PAGE_SIZE,
    }
    # The filter takes one site at a time.
    for site_filter in [{"reviewPublisherSiteFilter": site} for site in sites(request.domains)] or [{}]:
        paging: dict[str, str] = {}
        while not collector.is_full:
            address = f"{service.base}/v1alpha1/claims:search"
            reply = await service.call(pacer, address, params={**params, **site_filter, **paging})
            if reply.status == 400 and b"api key" in reply.body.lower():
                raise service.error(reply, "refused")
            answer = service.decode(reply, _Answer)
            if not collector.add(_hits(answer, request)) or not answer.next_page_token:
                break
            paging = {"pageToken": answer.next_page_token}


def _hits(answer: _Answer, request: SearchWeb) -> Iterator[Hit]:
    for claim in answer.claims:
        for review in claim.claim_review:
            day = parse_day(review.review_date)
            # Every hit here gives a verdict away, so under a cut-off an undated one is left out.
            if day or not request.until:
                # Never the claim alone, which would read as the fact-checker's own assertion.
                snippet = f'The claim "{claim.text}" was rated: {review.textual_rating}'
                rated = Review(claim.text, review.textual_rating, ratings.meaning(review.textual_rating))
                yield Hit(
                    url=review.url,
                    title=review.title,
                    snippet=snippet if rated.claim and rated.rating else "",
                    published=day,
                    reviews=(rated,) if rated.claim and rated.rating else (),
                )
