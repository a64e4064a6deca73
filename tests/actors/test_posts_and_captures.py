"""Posts and archive links in a whole check: quotes, the leak policy and recall."""

import datetime

import msgspec

from factwright_bench.scoring.marks import Marks
from factwright_core.domain.claims import Claim
from factwright_core.domain.pages import Hit
from factwright_core.domain.results import Source
from factwright_formats.gold_file import Gold
from tests.providers.media.pictures import saved, scene
from tests.support.helpers import BRIDGE, outcomes, write_corpus
from tests.support.in_process import run_claims
from tests.support.page_services import ArchiveToday, Perma, X, tweet
from tests.support.runs import result, run_of
from tests.support.servers import Response, article

REVIEW, NEWS = "https://checks.example/no-the-bridge-is-not-that-old", "https://news.example/bridge"
CLAIM = Claim(id="0", text=BRIDGE, date=datetime.date(2026, 5, 10), review_urls=(REVIEW,))


def saw(witness):
    return f"{witness} saw the Skarne harbour bridge open in 1931, {witness} wrote to {witness}."


def witnesses(checked):
    return {item.quote.partition(" saw ")[0].split()[-1] for item in checked.evidence if " saw " in item.quote}


async def test_a_quote_from_a_post_has_its_author_and_day_and_a_lost_post_keeps_its_snippet(web):
    x = web.serve("x", X())
    x.posts |= {
        "1": tweet(saw("Early")),
        "2": tweet(saw("Late"), day="2026-05-11"),
        "3": tweet("Not so.", quoted_tweet=tweet(saw("Quoted"), "Bob", "bob")),
    }
    web.hits += [Hit(url=f"https://x.com/i/web/status/{n}", snippet=saw(f"Snippet{n}")) for n in (1, 2, 3, 4)]
    web.settings["http"]["archive"] = False
    checked = await web.check(CLAIM, leaks="claim-date")
    assert witnesses(checked) == {"Early", "Quoted", "Snippet4"}
    early, quoted = (next(item for item in checked.evidence if name in item.quote) for name in ("Early", "Quoted"))
    assert (early.title, str(early.published)) == ("Ada Mayor (@ada) on X", "2024-03-05")
    assert "Bob (@bob) wrote: Quoted saw" in quoted.quote


async def test_a_posts_picture_is_compared_with_the_claims(web, server, tmp_path):
    picture = tmp_path / "claim.jpg"
    picture.write_bytes(saved(scene(1)))
    web.site.pages["/a.jpg"] = Response(picture.read_bytes(), content_type="image/jpeg")
    web.serve("x", X()).posts["1"] = tweet(saw("Ada"), mediaDetails=[{"media_url_https": web.site.at("/a.jpg")}])
    web.hits.append(Hit(url="https://x.com/ada/status/1"))
    checked = await web.check(Claim(id="0", text=BRIDGE, media=(str(picture),)), **server.settings)
    assert {item.picture for item in checked.evidence if item.url} == {"same"}


async def test_captures_answer_to_the_leak_policy_and_count_as_their_originals(web):
    today, perma = web.serve("archive_today", ArchiveToday()), web.serve("perma", Perma())
    early, late, review = (web.site.at(path) for path in ("/early", "/late", "/review"))
    today.capture("Early", early, "2026-05-01", f"<p>{saw('Early')}</p>")
    today.capture("Late1", late, "2026-05-11", f"<p>{saw('Late')}</p>")
    today.capture("Revie", review, "2026-05-01", f"<p>{saw('Reviewer')}</p>")
    today.posts["Robot"] = Response("<p>Please complete the security check.</p>")
    perma.capture("AAAA-1111", review, "2026-05-01")
    perma.capture("BBBB-2222", late, "2026-05-11")
    web.archive.capture(late, "2026-05-12", article("Bridge", saw("Later")))
    links = [f"https://archive.ph/{name}" for name in ("Early", "Late1", "Revie", "Robot")]
    links += ["https://perma.cc/AAAA-1111", "https://perma.cc/BBBB-2222"]
    web.hits += [Hit(url=url, snippet=saw("Snippet")) for url in links]
    claim = msgspec.structs.replace(CLAIM, review_urls=(review,))
    checked = await web.check(claim, leaks="claim-date", search={"pages": 6})
    assert witnesses(checked) == {"Early"}
    assert [outcomes(checked)[url] for url in links] == ["used", "blocked", "blocked", "failed", "blocked", "blocked"]
    (case,) = run_of([checked], [Gold(id="0", evidence=(early, review))]).cases
    assert Marks.of(case).fates == ("used", "blocked")


async def test_a_corpus_page_under_a_short_link_is_used_only_with_nothing_to_keep_out(tmp_path):
    corpus = write_corpus(tmp_path / "c.jsonl", {"url": "https://archive.is/AbC12", "text": saw("Unknown")})
    unreviewed = Claim(id="1", text=BRIDGE)
    checked = await run_claims([CLAIM, unreviewed], tmp_path / "run", corpus=corpus)
    assert list(map(witnesses, checked)) == [set(), {"Unknown"}]


def test_recall_matches_a_capture_and_its_original_as_far_as_the_record_tells():
    def recall(gold, quoted, *sources):
        (case,) = run_of([result("0", urls=[quoted], sources=sources)], [Gold(id="0", evidence=(gold,))]).cases
        return Marks.of(case).source_recall

    short, opened = "https://archive.ph/AbC12", Source("http://archive.is/wip/AbC12", "failed", original=NEWS)
    assert recall(short, NEWS, opened) == recall(NEWS, short, opened) == 1
    assert recall(short, "http://archive.vn/AbC12/image") == recall(f"https://archive.li/2024/{NEWS}", NEWS) == 1
    assert recall(short, NEWS) == recall(short, "https://archive.ph/abc12") == 0
