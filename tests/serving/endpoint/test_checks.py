import base64
import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import msgspec
import pytest

import factwright
from factwright.config import load_settings
from factwright.deploy import endpoint_config
from factwright_core.domain import pipeline
from factwright_serving.endpoint.records import OwnedRuns
from tests.serving.endpoint.running import serving
from tests.support.helpers import BRIDGE, JOBS, ROOT
from tests.support.model_server import MODEL, error
from tests.support.processes import eventually
from tests.support.servers import Response, article

POST = (ROOT / "examples" / "pictures" / "post.jpg").read_bytes()
ICE = "This picture shows Skarne harbour frozen in January 2026."


def notices(result):
    return {notice["code"]: notice["message"] for notice in result["notices"]}


def folder(api, result):
    return OwnedRuns(api.service, "")[result["id"]]


def test_a_check_gives_the_result_object_its_trace_and_its_article(api):
    reply = api.check(BRIDGE, date="2026-05-01")
    result = reply.json()
    assert (result["status"], result["reasoner"], result["verdict"]["label"]) == ("done", MODEL, "true")
    assert msgspec.json.decode(reply.content, type=factwright.Result) == factwright.results(folder(api, result))[0]
    assert api.get(reply.headers["content-location"]).json() == result

    spans = api.get(f"/v1/checks/{result['id']}/trace").json()["spans"]
    assert spans[0]["name"] == "invoke_workflow check"
    assert not any("request" in span for span in spans)
    spans = api.get(f"/v1/checks/{result['id']}/trace?content=true").json()["spans"]
    calls = [span for span in spans if span["name"] == f"chat {MODEL}"]
    assert len(calls) == len(api.model.calls) == result["usage"]["model_calls"]
    assert BRIDGE in calls[-1]["request"]["turns"][-1]["content"]


def test_an_article_is_written_once(tmp_path):
    with serving(tmp_path) as local:
        check = local.check(JOBS, effort="fast").json()["id"]
        with ThreadPoolExecutor() as pool:
            first, second = pool.map(lambda _: local.get(f"/v1/checks/{check}/article").json(), range(2))
    assert first == second
    assert "fell to 4.1 percent" in first["markdown"]
    assert "https://statistics.verland.example/labour/2025" in [x["url"] for x in first["article"]["references"]]


def test_a_fast_check_asks_no_model_and_a_thorough_one_searches_more(api):
    fast = api.check(JOBS, effort="fast").json()
    assert (fast["reasoner"], fast["judge"], fast["verdict"]["label"]) == ("local", "local", "false")
    assert not api.model.calls
    shown = []
    for effort in ("standard", "thorough"):
        api.check(JOBS, effort=effort)
        shown.append(len(api.model.asked("research")[0].fenced("page")))
        api.model.calls.clear()
    assert shown[0] < shown[1]


def test_a_picture_is_the_same_question_as_an_upload_and_as_a_data_url(api):
    uploaded = api.post("/v1/checks", data={"claim": ICE, "effort": "fast"}, files={"media": ("../../x.jpg", POST)})
    assert any(x["match"] and "1996" in x["url"] for x in uploaded.json()["evidence"])
    assert not list(folder(api, uploaded.json()).glob("upload*"))
    inline = api.check(ICE, effort="fast", media=[f"data:image/jpeg;base64,{base64.b64encode(POST).decode()}"])
    assert inline.json() == uploaded.json()

    other = api.post("/v1/checks", data={"claim": ICE, "effort": "fast"}, files={"media": ("x.jpg", b"not one")}).json()
    assert (other["status"], other["verdict"]) == ("failed", None)
    assert other["error"].startswith("x.jpg: ")
    assert api.get(f"/v1/checks/{other['id']}/article").status_code == 409


def test_on_the_web_warming_up_searches_nothing_and_media_may_be_a_url(tmp_path, web):
    url = web.publish("/bridge", article("The bridge", f"{BRIDGE} It was the first to cross the harbour."))
    web.site.pages["/post.jpg"] = Response(POST, content_type="image/jpeg")
    with serving(tmp_path, media={"geolocator": ""}, **web.settings) as online:
        assert not web.engine.requests
        result = online.check(BRIDGE, effort="fast", media=[web.site.at("/post.jpg")]).json()
    assert url in [item["url"] for item in result["evidence"]]
    assert "/post.jpg" in web.site.paths


def test_only_the_very_same_question_is_answered_from_the_cache(api):
    first = api.check("Rents in Skarne rose 5%.", effort="fast")
    again = api.check("  Rents in Skarne\n rose 5%. ", effort="fast", deadline=9)
    assert again.json() == first.json()
    assert ("miss" in first.headers["cache-status"], "hit" in again.headers["cache-status"]) == (True, True)
    assert int(again.headers["age"]) >= 0
    others = [
        api.check("Rents in Skarne fell 5%.", effort="fast"),
        api.check("Rents in Skarne rose 5%.", effort="fast", date="2020-01-01"),
        api.check("Rents in Skarne rose 5%.", effort="fast", claimant="The council"),
        api.check("Rents in Skarne rose 5%."),
        api.check("Rents in Skarne rose 5%.", {"Cache-Control": "no-cache"}, effort="fast"),
    ]
    assert len({reply.json()["id"] for reply in (first, *others)}) == 6


def test_a_failure_is_a_result_and_is_not_cached(api):
    api.model.first("judge", error(401, "Bad key"))
    failed = api.check("The ferry was sold in 2001.").json()
    assert (failed["status"], failed["verdict"]) == ("failed", None)
    assert "Check the key" in failed["error"]
    assert api.check("The ferry was sold in 2001.").json()["status"] == "done"


def test_identical_requests_share_a_check_which_outlives_one_that_leaves(api, stall):
    slow, claim = stall(api.model, "judge"), "The harbour froze in 1996."
    shared = api.metric('cache_lookups_total{outcome="shared"}')
    with ThreadPoolExecutor() as pool:
        staying = [pool.submit(api.check, claim) for _ in range(3)]
        eventually(lambda: slow.entered)
        with pytest.raises(httpx.ReadTimeout):
            api.post("/v1/checks", json={"claim": claim}, timeout=0.5)
        eventually(lambda: api.metric('cache_lookups_total{outcome="shared"}') == shared + 3, 20)
        slow.release.set()
    assert len({one.result().text for one in staying}) == 1
    assert (slow.entered, slow.left) == (1, 0)


def test_a_client_that_leaves_cancels_the_model_call(api, stall):
    slow, before = stall(api.model, "judge"), api.rows("SELECT id FROM checks")
    with httpx.Client(base_url=api.url) as leaving, ThreadPoolExecutor() as pool:
        pool.submit(leaving.post, "/v1/checks", json={"claim": "The library moved in 2024."}, timeout=3)
        eventually(lambda: slow.entered)
    eventually(lambda: slow.left == 1 and not api.metric("running"), 20)
    assert api.rows("SELECT id FROM checks") == before


def test_with_a_model_that_never_answers_the_deadline_brings_a_fast_verdict(api, stall, cli, tmp_path):
    stalls = [stall(api.model, name) for name in list(api.model.habits)]
    began = time.monotonic()
    result = api.check("Unemployment in Verland rose to 13 percent in 2025.", deadline=5).json()
    assert 4 < time.monotonic() - began < 10  # the model would never have answered
    assert (result["status"], result["verdict"]["label"], result["judge"]) == ("partial", "false", "local")
    assert "fast check" in notices(result)["deadline"]
    eventually(lambda: sum(x.left for x in stalls) == sum(x.entered for x in stalls) > 0, 20)
    assert "1 of 1 claims are identical" in cli("replay", folder(api, result), "--out", tmp_path / "again").out
    assert "miss" in api.check(result["claim"], deadline=0.5).headers["cache-status"]


def test_at_the_deadline_the_evidence_so_far_goes_to_a_judge_that_answers(api, stall):
    stall(api.model, "judge")
    result = api.check("Unemployment in Verland rose to 14 percent in 2025.", deadline=10).json()
    assert (result["status"], result["reasoner"], result["judge"]) == ("partial", MODEL, "local")
    assert result["verdict"]["label"] == "false"
    assert any(item["takeaway"] for item in result["evidence"])
    assert result["usage"]["model_calls"] == len(api.model.calls) - 1
    traced = json.dumps(api.get(f"/v1/checks/{result['id']}/trace").json())
    assert '"gen_ai.prompt.name": "research"' in traced


def test_a_check_that_beats_its_deadline_is_whole(api):
    result = api.check("The bridge was painted in 2019.", deadline=100).json()
    assert (result["status"], result["judge"]) == ("done", MODEL)
    assert "deadline" not in notices(result)


def test_a_deadline_that_allows_nothing_gives_unknown(api, stall):
    stall(api.model, "opening")
    result = api.check("The bridge was painted in 2018.", deadline=0.01).json()
    assert (result["status"], result["verdict"]["label"], result["evidence"]) == ("partial", "unknown", [])


def test_an_idempotency_key_repeats_even_a_result_that_the_cache_would_not(api):
    ticket = {"Idempotency-Key": "one"}
    first, again = (api.check("The tunnel opened in 1990.", ticket, deadline=0.01).json() for _ in range(2))
    assert first == again
    assert first["status"] == "partial"
    assert api.check("The tunnel opened in 1991.", ticket, deadline=0.01).status_code == 409


def test_the_cache_is_emptied_by_what_changes_a_models_answers(monkeypatch):
    def key(**more):
        return endpoint_config(load_settings({"model": "m", "api_base": "http://127.0.0.1:1/v1", **more})).digest

    keys = [key(), key(models={"m": {"extra_body": {"top_k": 1}}}), key(llm={"judge_asks": False})]
    assert key(timeout=5) == keys[0]
    monkeypatch.setattr(pipeline, "VERSION", pipeline.VERSION + 1)
    assert len({*keys, key()}) == 4
