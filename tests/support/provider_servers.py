"""Strict stand-ins for the search providers. Each serves its `hits` in the provider's own shape."""

import datetime
import html
import re
import zlib
from urllib.parse import parse_qsl

from tests.support.servers import Response, Server, as_json

KEY = "s3cret+key/42"


class Provider(Server):
    def __init__(self, hits=()):
        super().__init__()
        self.hits = list(hits)


class Serper(Provider):
    def answer(self, request):
        body = request.json
        assert (request.method, request.path) == ("POST", "/search")
        assert request.headers["Content-Type"] == "application/json"
        assert body.keys() <= {"q", "gl", "hl", "page", "num", "autocorrect", "tbs"}
        assert body["q"] and body["num"] == 10 and body["page"] >= 1
        assert re.fullmatch(r"(cdr:1,cd_min:1/1/1900,cd_max:\d\d/\d\d/\d{4})?", body.get("tbs", ""))
        if request.headers["X-API-KEY"] != KEY:
            return as_json({"message": "Unauthorized.", "statusCode": 403}, 403)
        organic = [
            {"link": hit.url, "title": hit.title, "snippet": hit.snippet, "position": 1}
            | ({"date": f"{hit.published:%b %d, %Y}"} if hit.published else {})
            for hit in self.hits[(body["page"] - 1) * 10 :][:10]
        ]
        return as_json({"organic": organic} if organic else {})


class Tavily(Provider):
    def answer(self, request):
        body = request.json
        assert (request.method, request.path) == ("POST", "/search")
        assert request.headers["Content-Type"] == "application/json"
        optional = {"search_depth", "end_date", "include_domains", "language", "include_published_date"}
        assert body.keys() - optional == {"query", "max_results"}
        assert 1 <= body["max_results"] <= 20
        assert re.fullmatch(r"(\d{4}-\d\d-\d\d)?", body.get("end_date", ""))
        if request.headers["Authorization"] != f"Bearer {KEY}":
            return as_json({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
        results = [
            {"url": hit.url, "title": hit.title, "content": hit.snippet, "score": 0.5, "raw_content": None}
            | ({"published_date": f"{hit.published:%a, %d %b %Y} 09:00:00 GMT"} if hit.published else {})
            for hit in self.hits[: body["max_results"]]
        ]
        return as_json({"results": results})


class FactCheck(Provider):
    def answer(self, request):
        query = request.query
        assert (request.method, request.path) == ("GET", "/v1alpha1/claims:search")
        optional = {"languageCode", "pageSize", "pageToken", "reviewPublisherSiteFilter"}
        assert query.keys() - optional == {"key", "query"}
        if query["key"] != KEY:
            error = {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}
            return as_json({"error": error}, 400)
        hits = [hit for hit in self.hits if query.get("reviewPublisherSiteFilter", "") in hit.url]
        start = int(query.get("pageToken", "from-0").removeprefix("from-"))
        end = start + int(query["pageSize"])
        claims = [{"text": hit.snippet, "claimReview": [self._review(hit)]} for hit in hits[start:end]]
        more = {"nextPageToken": f"from-{end}"} if end < len(hits) else {}
        return as_json({"claims": claims, **more} if claims else {})

    def _review(self, hit):
        day = {"reviewDate": f"{hit.published}T00:00:00Z"} if hit.published else {}
        return {
            "publisher": {"name": "A"},
            "url": hit.url,
            "title": hit.title,
            "textualRating": "False",
            **day,
        }


class Wikipedia(Provider):
    """Each edition is under `/LANGUAGE`. `histories` maps a title to {ISO time: wikitext}."""

    def __init__(self, hits=()):
        super().__init__(hits)
        self.histories = {}
        self.endpoint = f"{self.url}/{{language}}"

    def answer(self, request):
        query = request.query
        assert request.method == "GET" and re.fullmatch(r"/[a-z]{2,3}/w/api.php", request.path)
        assert request.headers["User-Agent"].startswith("Factwright/")
        assert [query.pop(name) for name in ("action", "format", "formatversion")] == ["query", "json", "2"]
        return as_json(self._search(query) if query.get("list") == "search" else self._revision(query))

    def _search(self, query):
        assert query.keys() - {"sroffset"} == {"list", "srsearch", "srlimit"}
        assert len(query["srsearch"]) <= 300
        start = int(query.get("sroffset", 0))
        end = start + int(query["srlimit"])
        found = [
            {"ns": 0, "title": hit.title, "snippet": hit.snippet, "timestamp": f"{hit.published}T08:00:00Z"}
            for hit in self.hits[start:end]
        ]
        more = {"continue": {"sroffset": end, "continue": "-||"}} if end < len(self.hits) else {}
        return {"query": {"search": found}, **more}

    def _revision(self, query):
        title, start = query.pop("titles"), query.pop("rvstart")
        datetime.datetime.strptime(start, "%Y-%m-%dT%H:%M:%SZ")
        fixed = {"rvdir": "older", "rvlimit": "1", "rvprop": "ids|timestamp|content", "rvslots": "main"}
        assert query == {"prop": "revisions", **fixed}
        history = self.histories.get(title, {})
        page = {"title": title} if history else {"title": title, "missing": True}
        if time := max((time for time in history if time <= start), default=None):
            page["revisions"] = [{"revid": 1, "timestamp": time, "slots": {"main": {"content": history[time]}}}]
        return {"query": {"pages": [page]}}


class DuckDuckGo(Provider):
    """A later page is had only through the form of the one before, whose token fits the query and the browser."""

    pages_on = True
    """Some regions get no form for a next page."""

    def answer(self, request):
        form = dict(parse_qsl(request.body.decode(), keep_blank_values=True))
        assert (request.method, request.path) == ("POST", "/html/")
        assert len(form["q"]) < 500
        token = f"4-{zlib.crc32((form['q'] + request.headers['User-Agent']).encode())}"
        if start := int(form.get("s", 0)):
            assert self.pages_on and "b" not in form
            assert form.items() >= self._fields(form["q"], start, token).items(), "no token"
        else:
            assert form.keys() - {"df"} == {"q", "b", "l"}
        end = start + (15 if start else 10)
        item = '<div class="result__body"><h2>{0.title}</h2><a href="{0.url}">{0.snippet}</a></div>'
        markup = '<form action="/html/" method="post"><input name="q" type="text"></form>'
        markup += "".join(map(item.format, self.hits[start:end]))
        if start:
            markup += self._button("Previous", self._fields(form["q"], max(0, start - 15), token))
        if self.pages_on and end < len(self.hits):
            markup += self._button("Next", self._fields(form["q"], end, token))
        return _results(markup)

    def _fields(self, query, start, token):
        fixed = {"nextParams": "", "v": "l", "o": "json", "api": "d.js"}
        return {"q": query, "s": str(start), "dc": str(start + 1), "vqd": token, **fixed}

    def _button(self, label, fields):
        hidden = "".join(f'<input type="hidden" name="{name}" value="{html.escape(x)}">' for name, x in fields.items())
        button = f'<input type="submit" value="{label}">'
        return f'<div class="nav-link"><form action="/html/" method="post">{button}{hidden}</form></div>'


class Mojeek(Provider):
    def answer(self, request):
        assert (request.method, request.path) == ("GET", "/search")
        assert request.query.keys() - {"s"} == {"q"}
        item = '<li><h2><a href="{0.url}">{0.title}</a></h2><p class="s">{0.snippet}</p></li>'
        hits = self.hits[int(request.query.get("s", 1)) - 1 :][:10]
        return _results(f'<ul class="results-standard">{"".join(map(item.format, hits))}</ul>')


def _results(markup):
    return Response(f"<html><body><h1>Search</h1>{markup}</body></html>", content_type="text/html; charset=utf-8")
