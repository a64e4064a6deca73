import contextlib
import datetime
import subprocess
import sys
from urllib.parse import parse_qsl, quote

import pytest

from factwright_core.domain.pages import Hit
from factwright_core.domain.ratings import Review
from factwright_core.messages.retrieval import SearchWeb
from factwright_core.settings import Settings
from factwright_core.settings.sections import HttpSettings
from factwright_providers.web.service_config import missing_setup
from tests.support.provider_servers import KEY, DuckDuckGo, FactCheck, Mojeek, Serper, Tavily, Wikipedia
from tests.support.servers import DROP, HANG, Response, Searxng, as_json

DAY = datetime.date(2024, 3, 5)
HITS = [Hit(url=f"https://a.test/{n}", title=f"Title {n}", snippet=f"Café {n}", published=DAY) for n in range(35)]
APIS = ["serper", "tavily", "searxng", "wikipedia", "factcheck"]
KEYED = {"serper": "SERPER_API_KEY", "tavily": "TAVILY_API_KEY", "factcheck": "GOOGLE_FACTCHECK_API_KEY"}


@pytest.fixture
def provider(make_web, pacer):
    """Starts one provider's stand-in. Returns it, and a function that searches it."""
    kinds = {"serper": Serper, "tavily": Tavily, "wikipedia": Wikipedia, "factcheck": FactCheck}
    with contextlib.ExitStack() as stack:

        def start(name, hits=HITS, **http):
            server = stack.enter_context(Searxng(lambda _: hits) if name == "searxng" else kinds[name](hits))
            web = make_web(endpoints={name: getattr(server, "endpoint", server.url)}, allow_private=(), **http)

            def search(query="bridge", **fields):
                return web.search(SearchWeb(provider=name, query=query, **fields), pacer)

            return server, search

        yield start


@pytest.mark.parametrize("name", ["serper", "tavily", "searxng"])
async def test_hits_keep_their_order_text_and_date(provider, name):
    server, search = provider(name)
    results = await search()
    assert (results.outcome, results.hits, len(server.requests)) == ("ok", tuple(HITS[:10]), 1)


@pytest.mark.parametrize(
    ("name", "limit", "found", "calls"),
    [
        ("serper", 25, 25, 3),
        ("searxng", 25, 25, 3),
        ("factcheck", 25, 25, 3),
        ("tavily", 25, 20, 1),
        ("wikipedia", 60, 60, 2),
        ("serper", 3, 3, 1),
    ],
)
async def test_paging_stops_at_the_limit(provider, name, limit, found, calls):
    hits = [Hit(url=f"https://a.test/{n}", title=f"T{n}") for n in range(70)]
    server, search = provider(name, hits)
    results = await search(limit=limit)
    assert [hit.title for hit in results.hits] == [hit.title for hit in hits[:found]]
    assert len(server.requests) == calls


async def test_a_short_page_does_not_buy_another(provider):
    server, search = provider("serper", HITS[:9])
    assert len((await search()).hits) == 9
    assert len(server.requests) == 1


async def test_a_failure_on_page_two_keeps_page_one(provider):
    server, search = provider("serper")
    server.script = [as_json({"organic": [{"link": "https://a.test/1"}]}), Response(status=403)]
    results = await search(limit=20)
    assert (results.outcome, len(results.hits), results.detail) == ("ok", 1, "serper: HTTP 403")


@pytest.mark.parametrize("name", APIS)
async def test_nothing_found_is_empty(provider, name):
    _, search = provider(name, [])
    assert (await search()).outcome == "empty"


@pytest.mark.parametrize("name", APIS)
async def test_202_with_no_body_then_429_is_throttled(provider, pacer, name):
    server, search = provider(name)
    server.script = [Response(status=202), Response(status=429), Response(status=429)]
    assert (await search()).outcome == "throttled"
    assert pacer.pauses == [(name, 2), (name, 4), (name, 8)]
    assert len(pacer.waits) == len(server.requests) == 3


@pytest.mark.parametrize("name", APIS)
@pytest.mark.parametrize("fault", [Response(status=429), Response(status=503), DROP], ids=["429", "503", "drop"])
async def test_a_passing_fault_is_retried(provider, name, fault):
    server, search = provider(name)
    server.script = [fault]
    assert (await search()).outcome == "ok"


@pytest.mark.parametrize(("asked", "pause", "calls"), [("7", 7, 2), ("120", 120, 1), ("86400", 300, 1)])
async def test_retry_after_sets_the_pause_and_a_long_one_ends_the_search(provider, pacer, asked, pause, calls):
    server, search = provider("wikipedia")
    server.script = [Response(status=429, headers={"Retry-After": asked})]
    await search()
    assert (pacer.pauses, len(server.requests)) == ([("wikipedia", pause)], calls)


@pytest.mark.parametrize("name", APIS)
@pytest.mark.parametrize(
    "script",
    [[Response("<html>Log in</html>")], [as_json([1])], [Response(status=500)] * 3, [HANG]],
    ids=["html", "shape", "outage", "timeout"],
)
async def test_an_outage_or_an_unreadable_reply_is_a_failure(provider, name, script):
    server, search = provider(name, timeout=0.1 if HANG in script else 20)
    server.script = list(script)
    assert (await search()).outcome == "failed"


@pytest.mark.parametrize(
    ("name", "status", "body", "outcome", "detail"),
    [
        ("serper", 400, {"message": "Not enough credits", "statusCode": 400}, "refused", "credits"),
        ("serper", 400, {"message": "Query pattern not allowed for free accounts"}, "failed", "pattern"),
        ("tavily", 400, {"detail": {"error": "Invalid topic."}}, "failed", "Invalid topic"),
        ("tavily", 403, {"detail": {"error": "Forbidden."}}, "refused", "Forbidden"),
        ("tavily", 432, {"detail": {"error": "Plan limit."}}, "refused", "Plan limit"),
        ("tavily", 433, {"detail": {"error": "Spending limit."}}, "refused", "Spending limit"),
        ("searxng", 403, "", "refused", "search.formats"),
        ("searxng", 400, {"error": "Invalid value"}, "failed", "Invalid value"),
        ("searxng", 200, {"results": [], "unresponsive_engines": [["a", "timeout"]]}, "failed", "a: timeout"),
        ("searxng", 200, {"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]}, "throttled", "CAPTCHA"),
        ("wikipedia", 200, {"error": {"code": "badvalue", "info": "Bad list."}}, "failed", "Bad list"),
        (
            "wikipedia",
            200,
            {"error": {"code": "ratelimited", "info": "Slow down."}},
            "throttled",
            "Slow down",
        ),
        ("factcheck", 403, {"error": {"code": 403, "message": "API disabled."}}, "refused", "API disabled"),
    ],
)
async def test_documented_errors(provider, name, status, body, outcome, detail):
    server, search = provider(name)
    server.script = [as_json(body, status)]
    results = await search()
    assert (results.outcome, len(server.requests)) == (outcome, 1)
    assert detail in results.detail


@pytest.mark.parametrize("name", KEYED)
@pytest.mark.parametrize(("key", "calls"), [("wrong", 1), ("", 0), ("two\nlines", 0)])
async def test_a_bad_or_missing_key_is_refused(provider, monkeypatch, name, key, calls):
    monkeypatch.setenv(KEYED[name], key)
    server, search = provider(name)
    assert ((await search()).outcome, len(server.requests)) == ("refused", calls)


@pytest.mark.parametrize("name", KEYED)
async def test_a_key_that_is_echoed_is_hidden(provider, name):
    echo = f"{KEY} or {quote(KEY, safe='')}"
    server, search = provider(name, [Hit(url=f"https://a.test/?k={KEY}", title=echo, snippet=echo)])
    server.script = [as_json({"message": echo}, 401), Response("x" * 192 + KEY, 400), *[DROP] * 6]
    outcomes = [await search() for _ in range(5)]
    assert outcomes[-1].outcome == "ok"
    assert "s3cret" not in repr(outcomes)


async def test_a_key_does_not_follow_a_redirect(provider, site):
    server, search = provider("serper")
    server.script = [Response(status=307, headers={"Location": site.url})]
    assert ((await search()).outcome, site.requests) == ("failed", [])


@pytest.mark.parametrize("name", ["serper", "tavily", "searxng", "factcheck"])
async def test_late_foreign_and_repeated_hits_are_dropped(provider, name):
    wanted = Hit(url="https://data.a.test/1", published=DAY)
    late = Hit(url="https://a.test/2", published=DAY + datetime.timedelta(days=1))
    others = [Hit(url=url, published=DAY) for url in ("https://nota.test/", "http://data.a.test/1/", "ftp://a.test/")]
    _, search = provider(name, [late, wanted, *others])
    assert [hit.url for hit in (await search(until=DAY, domains=("www.a.test",))).hits] == [wanted.url]


async def test_each_provider_is_told_the_language_the_cut_off_and_the_sites(provider):
    sent = {}
    for name in ("serper", "tavily", "searxng", "factcheck"):
        server, search = provider(name, [])
        await search("पुल", language="hi", until=DAY, domains=("a.test", "https://b.test/"))
        sent[name] = [request.json if request.body else request.query for request in server.requests]
    query = "पुल (site:a.test OR site:b.test)"
    cut_off = "cdr:1,cd_min:1/1/1900,cd_max:03/05/2024"
    assert sent["serper"] == [{"q": query, "hl": "hi", "gl": "in", "tbs": cut_off, "page": 1, "num": 10}]
    tavily = {
        "query": "पुल",
        "language": "hi",
        "end_date": "2024-03-05",
        "include_domains": ["a.test", "b.test"],
    }
    assert tavily.items() <= sent["tavily"][0].items()
    assert sent["searxng"] == [{"q": query, "format": "json", "language": "hi", "pageno": "1"}]
    filters = [(query["languageCode"], query["reviewPublisherSiteFilter"]) for query in sent["factcheck"]]
    assert filters == [("hi", "a.test"), ("hi", "b.test")]


async def test_serper_asks_again_without_operators_on_a_free_account(provider):
    server, search = provider("serper")
    server.script = [as_json({"message": "Query pattern not allowed for free accounts"}, 400)]
    assert (await search('"harbour bridge"', domains=("a.test",))).outcome == "ok"
    assert server.requests[1].json["q"] == "harbour bridge a.test"


async def test_serper_dates_in_free_text(provider):
    server, search = provider("serper")
    texts = ["5 mars 2024", "il y a 3 jours", "3 days ago", "2 months ago", "mars 2024"]
    server.script = [as_json({"organic": [{"link": f"https://a.test/{n}", "date": t} for n, t in enumerate(texts)]})]
    recent = datetime.date.today() - datetime.timedelta(days=3)
    assert [hit.published for hit in (await search(language="fr")).hits] == [DAY, recent, recent, None, None]


async def test_searxng_commands_in_a_query_are_plain_words(provider):
    server, search = provider("searxng")
    await search("!!g bridge :fr open!")
    assert server.requests[0].query["q"] == "g bridge fr open!"


async def test_a_fact_check_keeps_its_rating_and_needs_a_date_under_a_cut_off(provider):
    _, search = provider("factcheck", [Hit(url="https://a.test/1", snippet="The bridge fell.")])
    (hit,) = (await search()).hits
    assert hit.snippet == 'The claim "The bridge fell." was rated: False'
    assert hit.reviews == (Review("The bridge fell.", "False", "false"),)
    assert (await search(until=DAY)).outcome == "empty"


async def test_wikipedia_searches_the_edition_and_withholds_snippets_edited_since(provider):
    snippet = '<span class="searchmatch">Brücke</span> &amp; Hafen'
    server, search = provider("wikipedia", [Hit(url="", title="Alte Brücke?", snippet=snippet, published=DAY)])
    url = server.at("/de/wiki/Alte_Br%C3%BCcke%3F")
    found = Hit(url=url, title="Alte Brücke?", snippet="Brücke & Hafen")
    assert (await search(language="de-AT", until=DAY)).hits == (found,)
    assert (await search(until=datetime.date(2020, 1, 1))).hits[0].snippet == ""
    assert (await search(domains=("a.test",))).outcome == "empty"
    await search(language="x.test/")
    assert server.paths == ["/de/w/api.php", "/en/w/api.php", "/en/w/api.php"]


@pytest.mark.parametrize(
    ("name", "http", "interval"),
    [
        ("tavily", {}, 0.6),
        ("tavily", {"requests_per_minute": {"tavily": 1000}}, 0.06),
        ("wikipedia", {}, 6),
        ("wikipedia", {"contact": "desk@a.test"}, 0.3),
    ],
)
async def test_rates(provider, pacer, name, http, interval):
    server, search = provider(name, **http)
    await search()
    assert pacer.waits == [(name, interval)]
    assert http.get("contact", "Factwright") in server.requests[0].headers["User-Agent"]


@pytest.fixture
def engines(make_web, pacer, monkeypatch):
    """ddgs with its engines pointed at loopback, and every other engine taken out."""
    from ddgs.engines import ENGINES

    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with DuckDuckGo(HITS) as duck, Mojeek(HITS) as mojeek:
        addresses = {"duckduckgo": duck.at("/html/"), "mojeek": mojeek.at("/search")}
        monkeypatch.setitem(ENGINES, "text", {name: ENGINES["text"][name] for name in addresses})
        for name, address in addresses.items():
            monkeypatch.setattr(ENGINES["text"][name], "search_url", address)
        web = make_web()
        yield (
            duck,
            mojeek,
            lambda query="桥", **fields: web.search(SearchWeb(provider="ddgs", query=query, **fields), pacer),
        )


async def test_ddgs_pages_through_its_first_engine(engines):
    duck, mojeek, search = engines
    results = await search(limit=20, language="zh", until=DAY, domains=("a.test",))
    assert results.hits == tuple(Hit(url=hit.url, title=hit.title, snippet=hit.snippet) for hit in HITS[:20])
    form = dict(parse_qsl(duck.requests[1].body.decode()))
    assert form.items() >= {"q": "桥 site:a.test", "l": "cn-zh", "s": "10", "df": "1990-01-01..2024-03-05"}.items()
    assert mojeek.requests == []


@pytest.mark.parametrize(("pages_on", "found", "calls"), [(True, 35, 3), (False, 10, 1)])
async def test_duckduckgo_is_asked_only_for_the_pages_that_it_offers(engines, pages_on, found, calls):
    duck, _, search = engines
    duck.pages_on = pages_on
    results = await search('"harbour" & bridge', limit=60)
    assert (len(results.hits), results.detail, len(duck.requests)) == (found, "", calls)


async def test_a_query_too_long_for_duckduckgo_is_shortened_and_keeps_its_site(engines):
    duck, mojeek, search = engines
    assert (await search("bridge " * 100, domains=("a.test",))).outcome == "ok"
    assert dict(parse_qsl(duck.requests[0].body.decode()))["q"].endswith(" site:a.test")
    assert mojeek.requests == []


async def test_ddgs_turns_to_the_next_engine_and_stays_there(engines, pacer):
    duck, mojeek, search = engines
    duck.script = [Response(status=202)]
    assert [len((await search(limit=12)).hits) for _ in range(2)] == [12, 12]
    assert (len(duck.requests), len(mojeek.requests), pacer.pauses) == (1, 4, [("ddgs:duckduckgo", 20)])


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ([Response(status=202)], [Response(status=429)], "throttled"),
        ([Response("<html><form id=captcha></form></html>")], [], "throttled"),
        ([], [Response(status=403)], "throttled"),
        ([Response(status=500)], [DROP], "failed"),
        ([Response("")], [], "failed"),
        ([], [], "empty"),
    ],
)
async def test_ddgs_tells_blocked_from_empty(engines, first, second, outcome):
    duck, mojeek, search = engines
    duck.hits, duck.script, mojeek.hits, mojeek.script = [], list(first), [], list(second)
    assert (await search()).outcome == outcome


async def test_an_unknown_provider_fails_and_suggests_one(make_web, pacer):
    results = await make_web().search(SearchWeb(provider="serpr", query="bridge"), pacer)
    assert (results.outcome, results.detail) == ("failed", "No provider 'serpr'. Did you mean 'serper'?")


def test_missing_setup_names_each_cure(monkeypatch):
    monkeypatch.delenv("TAVILY_API_KEY")
    chosen = ("serper", "tavily", "searxng")
    key, address = missing_setup(Settings(providers=chosen))
    assert "set TAVILY_API_KEY" in key and "set `http.endpoints.searxng`" in address
    assert missing_setup(Settings()) == missing_setup(Settings(providers=chosen, corpus=("pages",))) == []
    assert missing_setup(Settings(providers=("serper",), http=HttpSettings(endpoints={"serper": "a.test"})))


def test_missing_setup_is_cheap_to_import():
    code = "import sys; from factwright_providers.web.service_config import missing_setup; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"aiohttp", "trafilatura", "ddgs", "lxml"} & set(loaded.split())
