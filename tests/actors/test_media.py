"""The media agent in the pipeline, on generated pictures."""

import datetime
import json
import sqlite3
import subprocess
import sys
import zlib

import pytest
from PIL import ImageOps

from factwright_core.domain.claims import Claim
from factwright_providers.media.pictures import load
from factwright_record.reader import RunReader
from tests.providers.media.pictures import crop, film, heavy_jpeg, pasted, saved, scene, shots
from tests.support.helpers import BRIDGE, CORPUS, ROOT, codes, node, outcomes, walk, write_blueprint, write_corpus
from tests.support.in_process import run_claims
from tests.support.model_server import opening, review
from tests.support.servers import HANG, Response, Server, article, as_json

MARCH = "This picture shows the anti-war protest in Madrid in March 2026."
HAPPENED = {
    "url": "https://news.example/madrid",
    "text": "Thousands joined an anti-war protest in Madrid in March 2026.",
}
OCTOBER = "Marchers at a housing protest in Barcelona in October 2025."


def status(result, check="media_origin"):
    return next(x.status for x in result.checks if x.id == check)


def observed(result, topic):
    return " ".join(x.quote for x in result.evidence if x.kind == "observation" and x.topic == topic)


@pytest.fixture
def file(tmp_path):
    def write(content, name):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else saved(content))
        return str(tmp_path / name)

    return write


@pytest.fixture
def check(tmp_path, file):
    """Checks claims, each a text and its media, against a corpus of pages whose `media` are pictures."""

    async def run(claims, *pages, **settings):
        entries = [
            {**page, "media": [file(page["media"], f"corpus-{n}")]} if "media" in page else page
            for n, page in enumerate((HAPPENED, *pages))
        ]
        made = [Claim(id=str(n), text=text, media=tuple(media)) for n, (text, *media) in enumerate(claims)]
        given = {"corpus": write_corpus(tmp_path / "c.jsonl", *entries), "media.geolocator": "", **settings}
        return await run_claims(made, tmp_path / "run", **given)

    return run


def page(name, text, picture, published=None):
    return {"url": f"https://{name}.example/a", "text": text, "media": picture, "published": published}


async def test_that_the_event_happened_does_not_show_that_the_picture_is_of_it(check, file, tmp_path):
    lookalike = page("same-square", MARCH, scene(1, viewpoint=0.12))
    (result,) = await check([(MARCH, file(scene(1), "post.jpg"))], lookalike)
    assert HAPPENED["text"] in [item.quote for item in result.evidence]
    assert (result.verdict.label, status(result)) == ("unknown", "unclear")
    assert not any(item.match for item in result.evidence)
    assert len(walk(tmp_path / "run")) == 3
    assert "proves nothing" in observed(result, "file")


async def test_a_page_about_another_scene_does_not_refute_an_untraced_picture(file, tmp_path):
    claim = Claim(id="0", text="This picture shows a bus on fire in Skarne.", media=(file(scene(1), "post.jpg"),))
    (result,) = await run_claims([claim], tmp_path / "run", corpus=CORPUS, media={"geolocator": ""})
    assert "read" in [x.outcome for x in result.sources if "archive.verland" in x.url]
    assert (result.verdict.label, status(result)) == ("unknown", "unclear")


async def test_a_model_cannot_close_the_origin_check_with_reports_of_the_event(check, file, server):
    (result,) = await check([(MARCH, file(scene(1), "post.jpg"))], **server.settings)
    assert (status(result, "q1"), status(result)) == ("supported", "unclear")
    assert "origin_unknown" in codes(result)


async def test_a_picture_is_described_once_and_every_later_call_is_told(check, file, server):
    (result,) = await check([(MARCH, file(scene(1), "post.jpg"))], **server.settings)
    assert "a sign for Madrid. Agrees with the claim: A march." in observed(result, "description")
    assert [call.name for call in server.calls] == ["opening", "describe", "research", "review", "judge"]
    assert [(bool(call.images), "sign for Madrid" in call.prompt) for call in server.calls] == [
        *[(True, False)] * 2,
        *[(False, True)] * 2,
        (True, True),
    ]


async def test_the_planner_can_put_a_question_to_the_media_agent(check, file, server):
    server.first("review", review("follow_the_leads", ("media", "Which season is it?")))
    (result,) = await check([(MARCH, file(scene(1), "post.jpg"))], page("agency", MARCH, scene(2)), **server.settings)
    (look,) = server.asked("look")
    assert (look.fenced("question"), len(look.images)) == (["Which season is it?"], 2)
    assert "The trees are bare." in observed(result, "answer")
    assert (len(server.asked("describe")), len(server.asked("research"))) == (1, 1)


async def test_a_page_found_by_its_words_has_its_picture_compared_and_the_judge_sees_both(check, file, server):
    other = scene(2, (320, 240))
    (result,) = await check([(MARCH, file(scene(1), "post.jpg"))], page("agency", MARCH, other), **server.settings)
    likeness = {item.url: item.picture for item in result.evidence if item.url}
    assert likeness == {"https://agency.example/a": "different", HAPPENED["url"]: "not compared"}
    (judged,) = server.asked("judge")
    assert [load(image).size for image in judged.images] == [(480, 360), (320, 240)]
    assert all("different from the claim's" in call.prompt for call in (judged, server.asked("research")[0]))
    assert (status(result), "pictures_unseen" in codes(result)) == ("unclear", False)


@pytest.mark.parametrize(
    ("served", "likeness"),
    [(lambda: saved(crop(scene(1))), "same"), (lambda: saved(scene(2)), "different"), (lambda: b"?", "not compared")],
)
async def test_a_web_pages_picture_is_compared_with_no_reverse_search(file, web, server, served, likeness):
    figure = f'<figure><img src="/a.jpg"><figcaption>{OCTOBER}</figcaption></figure></article>'
    web.publish("/story", article("Report", HAPPENED["text"]).replace("</article>", figure))
    web.site.pages["/a.jpg"] = Response(served(), content_type="image/jpeg")
    result = await web.check(Claim(id="0", text=MARCH, media=(file(scene(1), "post.jpg"),)), **server.settings)
    assert {(x.picture, x.is_copy) for x in result.evidence if x.url} == {(likeness, likeness == "same")}
    assert len(server.asked("judge")[0].images) == 1 + (likeness != "not compared")


ANIMATED, STILL = ((ROOT / "tests" / "cases" / "media" / x).read_bytes() for x in ("animated.avif", "original.jpg"))


@pytest.mark.parametrize(("own", "other"), [(ANIMATED, STILL), (STILL, ANIMATED)], ids=["claim", "corpus"])
async def test_a_later_frame_of_an_animation_matches(check, file, own, other):
    (result,) = await check([(MARCH, file(own, "post"))], page("agency", OCTOBER, other), preset="fast")
    (match,) = (x for x in result.evidence if x.kind == "media_match")
    assert (match.match, match.media, match.seconds) == (
        ("partial", "video 1", 0.7) if own == ANIMATED else ("partial", "picture 1", None)
    )


async def test_a_web_pages_animation_is_compared_frame_by_frame(file, web, server):
    figure = f'<figure><img src="/a.avif"><figcaption>{OCTOBER}</figcaption></figure></article>'
    web.publish("/story", article("Report", HAPPENED["text"]).replace("</article>", figure))
    web.site.pages["/a.avif"] = Response(ANIMATED, content_type="image/avif")
    result = await web.check(Claim(id="0", text=MARCH, media=(file(STILL, "post.jpg"),)), **server.settings)
    assert {x.picture for x in result.evidence if x.url} == {"same"}


async def test_the_earliest_copy_speaks_and_later_ones_with_the_false_caption_do_not(check, file):
    pages = page("viral", MARCH, scene(1), "2026-03-15"), page("agency", OCTOBER, scene(1), "2025-10-04")
    copy = file(ImageOps.mirror(crop(scene(1))), "post.jpg")
    false, true = await check([(MARCH, copy), ("A housing protest in Barcelona in October 2025.", copy)], *pages)
    first = false.evidence[0]
    assert (first.kind, first.match, first.quote, first.url) == ("media_match", "partial", OCTOBER, pages[1]["url"])
    assert (false.verdict.label, status(false), false.blueprint[-5:]) == ("false", "refuted", "media")
    assert (true.verdict.label, status(true)) == ("true", "supported")
    assert all(
        words in observed(false, "origin") for words in ("agency.example, from 2025-10-04", "mirrored", "cropped")
    )


async def test_an_altered_region_is_reported_and_spoils_a_true_caption(check, file):
    (result,) = await check([(OCTOBER, file(pasted(scene(1)), "post.jpg"))], page("agency", OCTOBER, scene(1)))
    assert "top left" in observed(result, "altered")
    assert result.verdict.label == "misleading"


async def test_upload_url_and_reencoding_all_match_and_a_file_is_stored_once(check, file, web, tmp_path):
    original = saved(scene(1))
    web.site.pages["/p"] = Response(original, content_type="application/octet-stream")
    sources = file(original, "upload.png"), web.site.at("/p"), file(saved(heavy_jpeg(scene(1)), "WEBP"), "again.jpg")
    results = await check([(MARCH, x) for x in sources], page("agency", OCTOBER, scene(1)), http=web.settings["http"])
    assert [(x.evidence[0].url, x.evidence[0].match) for x in results] == [("https://agency.example/a", "exact")] * 3
    blobs = sqlite3.connect(tmp_path / "run" / "trace.sqlite").execute("SELECT data FROM blobs")
    assert sum(original in zlib.decompress(blob) for (blob,) in blobs) == 1


async def test_a_video_is_traced_by_its_key_frames(check, file, server):
    video = file(film(shots([5, 6, 7])), "clip.bin")
    (result,) = await check([(MARCH, video)], page("agency", OCTOBER, scene(6, (320, 240))), **server.settings)
    first = result.evidence[0]
    assert (first.media, first.match, int(first.seconds)) == ("video 1", "partial", 1)
    assert f"Video 1, at {first.seconds} s" in observed(result, "origin")
    assert len(server.asked("judge")[0].images) == 3 + 1  # the frames, and the copy


async def test_a_bad_file_fails_its_own_claim_and_no_other(check, file, web):
    whole = saved(scene(1))
    bad = [
        file(whole[: len(whole) // 2], "cut.jpg"),
        file(b"<html>Sign in</html>", "page.jpg"),
        file(whole * 9, "big.jpg"),
    ]
    claims = [(MARCH, source) for source in (*bad, web.site.at("/private"), file(whole, "good.jpg"))]
    *failed, good = await check(claims, **{"media.max_bytes": len(whole) * 2})
    reasons = ["cut.jpg: the file is damaged", "page.jpg: the content is not", "big.jpg: the file has", "allow_private"]
    assert [reason in result.error for reason, result in zip(reasons, failed, strict=True)] == [True] * 4
    assert (good.status, web.site.requests) == ("done", [])


async def test_the_media_agent_gets_the_media_whatever_the_planner_says(check, file, server, tmp_path):
    server.first("opening", opening(advice="Look at <image:99> and /etc/passwd"))
    pool = write_blueprint(tmp_path / "pool", node("only_search"))
    claims = [(MARCH, file(scene(1), "true_caption.jpg"))]
    (result,) = await check(claims, page("agency", OCTOBER, scene(1)), guidance=pool, **server.settings)
    assert result.evidence[0].match == "exact"
    assert {call.name for call in server.calls if call.images} == {"opening", "describe", "judge"}
    assert load(server.asked("judge")[0].images[0]).size == (480, 360)
    assert not any("true_caption" in call.prompt for call in server.calls)


async def test_a_blueprint_that_forbids_media_says_so(check, file, tmp_path):
    pool = write_blueprint(tmp_path / "pool", node("a"), policy_constraints={"allowed_actions": ["web_search"]})
    (result,) = await check([(MARCH, file(scene(1), "post.jpg"))], guidance=pool)
    assert (codes(result), result.verdict.label) == ({"media_not_examined"}, "unknown")


@pytest.mark.parametrize("most", [1, 0])
async def test_a_server_that_refuses_a_second_image_gets_fewer_and_the_result_says_so(check, file, server, most):
    server.most_images = most
    (result,) = await check([(MARCH, file(scene(1), "a.jpg"), file(scene(2), "b.jpg"))], **server.settings)
    assert (result.status, len(server.asked("judge")[0].images)) == ("done", most)
    assert f"The judge saw {most} of the 2 pictures and key frames." in [x.message for x in result.notices]
    assert bool(observed(result, "description")) == bool(most)


async def test_a_place_estimate_becomes_a_query_and_is_kept_from_the_judge(file, web, tiny_clip, tmp_path):
    result = await web.check(
        Claim(id="0", text=MARCH, media=(file(scene(1), "a.jpg"),)), media={"geolocator": tiny_clip}
    )
    with RunReader(tmp_path / "web-run-0") as record:
        (place,) = [item for item in record.states("0")[-1].dossier.evidence if item.topic == "place"]
    assert (observed(result, "place"), "evidence_trimmed" in codes(result)) == ("", False)
    assert f"{place.lead} {MARCH}" in [request.query["q"] for request in web.engine.requests]
    assert "no reverse image search is set up" in observed(result, "origin")


class Vision(Server):
    def __init__(self):
        super().__init__()
        self.pages = []

    def answer(self, request):
        assert (request.path, request.query) == ("/v1/images:annotate", {"key": "vision-key"})
        return as_json({"responses": [{"webDetection": {"pagesWithMatchingImages": self.pages}}]})


@pytest.fixture
def reverse(web, file, monkeypatch):
    """Publishes pages with pictures, all of which the provider calls full matches, and checks a claim."""
    monkeypatch.setenv("GOOGLE_VISION_API_KEY", "vision-key")
    with Vision() as vision:

        async def check(pages, review=None, tineye=None, **settings):
            for name, (picture, caption, day) in pages.items():
                story = "\n".join(
                    f"Paragraph {n} of a long report on the anti-war protest in Madrid." for n in range(20)
                )
                figure = f'<figure><img src="/{name}.jpg"><figcaption>{caption}</figcaption></figure></article>'
                web.site.pages[f"/{name}"] = article("Report", story, published=day).replace("</article>", figure)
                web.site.pages[f"/{name}.jpg"] = Response(saved(picture), content_type="image/jpeg")
                vision.pages.append(
                    {"url": web.site.at(f"/{name}"), "fullMatchingImages": [{"url": web.site.at(f"/{name}.jpg")}]}
                )
            reviews = (web.site.at(review),) if review else ()
            claim = Claim(
                id="0",
                text=MARCH,
                media=(file(scene(1), "post.jpg"),),
                date=datetime.date(2026, 3, 16),
                review_urls=reviews,
            )
            media = {"providers": ["vision"], "endpoints": {"vision": vision.url}, "geolocator": ""}
            if tineye:
                monkeypatch.setenv("TINEYE_API_KEY", "tineye-key")
                media |= {"providers": ["vision", "tineye"], "timeout": 3600}
                media["endpoints"]["tineye"] = tineye.url
            return await web.check(claim, media=media, **settings)

        yield check


async def test_a_providers_grade_is_not_trusted(reverse):
    result = await reverse({"other": (scene(1, viewpoint=0.12), MARCH, "2020-01-01")})
    assert [item.match for item in result.evidence if item.match] == ["unconfirmed"]
    assert (result.verdict.label, status(result)) == ("unknown", "unclear")


async def test_the_origin_on_the_web_is_quoted_by_its_caption(reverse, web):
    result = await reverse({"viral": (scene(1), MARCH, "2026-03-15"), "agency": (scene(1), OCTOBER, "2025-10-04")})
    assert (result.evidence[0].quote, result.evidence[0].match, result.verdict.label) == (OCTOBER, "exact", "false")
    assert outcomes(result)[web.site.at("/agency")] == "used"


@pytest.mark.parametrize("fault", [HANG, as_json({"code": 429}, 429, {"Retry-After": "120"})], ids=["hangs", "429"])
async def test_a_slow_provider_does_not_hold_up_the_search_for_the_origin(reverse, fault):
    with Server() as tineye:
        tineye.answer = lambda request: fault
        pages = {"agency": (scene(1), OCTOBER, "2025-10-04")}
        result = await reverse(pages, tineye=tineye, search={"patience": 0.5}, timeout=120)
    assert (result.status, result.evidence[0].quote) == ("done", OCTOBER)
    assert "Some searches were skipped (tineye: too slow)." in [notice.message for notice in result.notices]


async def test_leak_policies_hold_for_pictures(reverse, web):
    pages = {"review": (scene(1), OCTOBER, "2026-03-01"), "later": (scene(1), OCTOBER, "2026-04-01")}
    result = await reverse(pages, review="/review", leaks="claim-date")
    assert set(outcomes(result).values()) == {"blocked"}
    assert "no earlier copy was found" in observed(result, "origin")
    assert not any(path.startswith("/review") for path in web.site.paths)


def test_a_text_only_run_loads_no_image_tool(tmp_path):
    script = (
        "import asyncio, pathlib, sys; from tests.support.in_process import run_claims; "
        f"asyncio.run(run_claims([{BRIDGE!r}], pathlib.Path(sys.argv[1]), corpus={str(CORPUS)!r})); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert json.loads((tmp_path / "results.jsonl").read_text())["status"] == "done"
    assert "factwright_providers.index.corpus_index" in done.stdout
    assert "factwright_providers.media" not in done.stdout
