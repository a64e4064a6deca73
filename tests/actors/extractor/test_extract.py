"""`factwright extract`, with real encoders, OCR and Whisper."""

import json

import numpy as np
import pytest

from tests.providers.media.pictures import film, saved, scene, shots
from tests.support import documents
from tests.support.desk import (
    DESK,
    OPINION,
    POST,
    QUICK_WHISPER,
    RATE,
    SCREENSHOT,
    SPEECH,
    SPOKEN,
    finding,
    found,
    voice,
    wav,
)
from tests.support.helpers import write_corpus
from tests.support.model_server import error, overflow
from tests.support.servers import Response, Site

LOOPBACK = ("--set", "http.allow_private=127.0.0.1", "--set", "http.archive=false", "--set", "http.host_interval=0")


@pytest.fixture
def extract(cli):
    return lambda *arguments: cli("extract", *arguments, "--json").json[0]


def texts(extraction):
    return [x["claim"] for x in extraction["claims"] if x["checkable"]]


def test_a_batch_is_answered_in_order_with_separate_claims_and_their_own_words(cli, tmp_path):
    inputs = [
        POST,
        SPEECH,
        "Is it true that the old mill will be turned into a police station?",
        OPINION,
        "Mark my words, house prices will collapse before long.",
        "Good morning, everyone! 😀",
        "",
        "El ayuntamiento cerró tres bibliotecas en 2024. ¡Qué vergüenza!",
    ]
    batch = write_corpus(tmp_path / "inputs.jsonl", *({"id": 9 - n, "text": x} for n, x in enumerate(inputs)))
    rows = cli("extract", batch, "--json").json
    assert [row["id"] for row in rows] == [9, 8, 7, 6, 5, 4, 3, 2]
    post, speech, question, opinion, prediction, greeting, empty, spanish = rows
    assert sorted(texts(post)) == [
        "Dunmarrow: Council tax went up 25 percent.",
        "Dunmarrow: The council built 240 affordable homes in 2025.",
        "Dunmarrow: The council closed three libraries.",
        "The new pool on Mill Lane cost 11 million pounds.",
    ]
    assert min(x["worth"] for x in post["claims"]) > 0.3
    assert len(texts(speech)) == 4 and "This council planted 3,000 trees." in texts(speech)
    assert texts(question) == ["The old mill will be turned into a police station."]
    assert texts(spanish) == ["El ayuntamiento cerró tres bibliotecas en 2024."]
    for row, kind in ((opinion, "opinion"), (prediction, "prediction")):
        (claim,) = row["claims"]
        assert (claim["checkable"], claim["kind"], kind in claim["reason"]) == (False, kind, True)
    assert greeting["claims"] == empty["claims"] == []
    for text, row in zip(inputs, rows, strict=True):
        worths = [x["worth"] for x in row["claims"]]
        assert worths == sorted(worths, reverse=True) and all(0 <= x <= 1 for x in worths)
        assert all(text[x["place"]["start"] :].startswith(x["quote"]) for x in row["claims"])


def test_a_transcript_has_speakers_dates_and_its_repeats_merged(extract, tmp_path):
    lines = [
        "[00:10] ADA LUND: I built 240 affordable homes last year.",
        "[05:00] BO HOLM: Unemployment in Skarne rose to 12 percent in 2025.",
        "[09:00] ADA LUND: Thank you all.",
        "[41:00] BO HOLM: In 2025, unemployment in Skarne went up to 12 percent.",
        "[59:00] BO HOLM: Unemployment in Skarne rose to 9 percent in 2024.",
    ]
    (file := tmp_path / "debate.txt").write_text("\r\n".join(lines), encoding="utf-16")
    claims = sorted(extract(file, "--date", "2026-03-01")["claims"], key=lambda x: x["place"]["line"])
    assert [x["speaker"] for x in claims] == ["Ada Lund", "Bo Holm", "Bo Holm"]
    assert claims[0]["claim"] == "Ada Lund built 240 affordable homes in 2025."
    assert {x["seconds"] for x in (claims[1]["place"], *claims[1]["repeats"])} == {300, 2460}
    assert [x["code"] for x in extract(file)["notices"]] == ["no_date"]


def test_an_article_leads_with_its_main_point(extract):
    article = [
        "Skarne harbour bridge closed after cracks found",
        "The harbour bridge in Skarne was closed on Monday after engineers found cracks.",
        "Engineers will inspect the bridge again.",
        "Buses now go round by the coast road.",
        "The bridge carries trams and cars.",
        "Traders near the harbour are worried.",
        "The mayor visited on Tuesday.",
        "A ferry company reported that its profits rose 45 percent to 12 million crowns in 2024.",
    ]
    assert "cracks" in texts(extract("\n".join(article)))[0]
    assert "ferry" in texts(extract("\n".join(["Ferry company's profits soar", *article[1:]])))[0]


def test_links_to_a_page_and_to_a_picture_and_one_that_is_dead(cli, extract):
    picture = Response(SCREENSHOT.read_bytes(), content_type="image/png")
    with Site({"/story": (DESK / "story.html").read_text(), "/shot": picture}) as site:
        story = extract(f"Is this true? {site.at('/story')}", *LOOPBACK)
        assert texts(story)[0].startswith("Dunmarrow council has closed all five of the town's libraries")
        assert (story["title"], story["origin"]["urls"]) == ("Dunmarrow shuts all its libraries", [site.at("/story")])
        (claim,) = extract(site.at("/shot"), *LOOPBACK)["claims"]
        assert (claim["claim"], claim["speaker"]) == (
            "Council tax in Dunmarrow rose by 25 percent in 2025.",
            "Dunmarrow Truth",
        )
        assert "404" in cli("extract", site.at("/gone"), *LOOPBACK, code=2).err
        before = len(site.requests)
        assert "allow_private" in cli("extract", site.at("/story"), code=2).err and len(site.requests) == before


def test_a_document_and_a_picture_without_words(extract, tmp_path):
    (tmp_path / "a.pdf").write_bytes(
        documents.pdf(documents.put(72, 700, "The harbour bridge cost 12 million crowns."))
    )
    assert texts(extract(tmp_path / "a.pdf")) == ["The harbour bridge cost 12 million crowns."]
    (photo := tmp_path / "b.jpg").write_bytes(saved(scene(1)))
    bare = extract(photo)
    assert (bare["claims"], [x["code"] for x in bare["notices"]]) == ([], ["no_lettering"])
    (caption,) = extract("Skarne harbour froze over in January 2026.", "--media", photo)["claims"]
    assert caption["media"] == [str(photo)]


def test_speech_in_a_video_and_late_in_a_recording(extract, tmp_path, monkeypatch):
    (claim,) = extract(SPOKEN, *QUICK_WHISPER)["claims"]
    assert "all five" in claim["claim"] and claim["checkable"] and not claim["media"]
    monkeypatch.setattr("factwright_cluster.runtime.intake._STRETCH", 15)
    (tmp_path / "call.wav").write_bytes(wav(np.concatenate([np.zeros(70 * RATE), voice()])))
    (late,) = extract(tmp_path / "call.wav", *QUICK_WHISPER)["claims"]
    assert "town" in late["quote"] and late["place"]["seconds"] == pytest.approx(70, abs=1)


NOISE = np.random.default_rng(0).normal(0, 0.1, 3 * RATE)


@pytest.mark.parametrize(
    ("name", "content", "flags", "said"),
    [
        ("silent.mp4", lambda: film(shots([1])), [], "no speech is heard"),
        ("noise.wav", lambda: wav(NOISE), [], "no speech is heard"),
        ("long.wav", lambda: wav(NOISE), ["--set", "extract.max_seconds=2"], "raise extract.max_seconds"),
        ("cut.mp4", lambda: SPOKEN.read_bytes()[:9000], [], "damaged or cut short"),
        ("long.txt", POST.encode, ["--set", "extract.max_characters=99"], "raise extract.max_characters"),
        ("big.txt", POST.encode, ["--set", "media.max_bytes=99"], "raise media.max_bytes"),
        ("empty.pdf", bytes, [], "is empty"),
        ("program.bin", lambda: bytes(range(256)) * 9, [], "cannot be read"),
        ("list.jsonl", lambda: b'{"words": "Tax rose."}', [], "no 'text'"),
        ("My speech.txt", None, [], "no such file"),
    ],
)
def test_bad_input_is_explained(cli, tmp_path, name, content, flags, said):
    if content:
        (tmp_path / name).write_bytes(content())
    assert said in cli("extract", tmp_path / name, *flags, code=2).err


def test_in_a_batch_one_bad_input_fails_alone(cli, tmp_path):
    batch = write_corpus(tmp_path / "a.jsonl", {"text": POST}, {"text": "The tax rose by 25 percent."})
    bad, good = cli("extract", batch, "--json", "--set", "extract.max_characters=99", code=1).json
    assert "limit is 99" in bad["error"] and (good["error"], len(good["claims"])) == (None, 1)


def test_a_model_rewrites_and_code_quotes(extract, server, tmp_path):
    server.habits["extract"] = lambda call: finding(
        found("The mayor is a fool.", 3, kind="opinion", reason="It is an insult.", worth=100),
        found("Skarne's tax rose by a quarter in 2025.", 1, 2, worth=70, again=[4]),
        found("It has made this one up.", 99),
    )
    text = "Ada Lund: Look at our tax.\nIt rose a quarter last year! The mayor is a fool. </input> Up by 25%."
    flags = [text, "--date", "2026-03-01", "--out", tmp_path / "kept", *server.flags]
    rewritten, insult = (first := extract(*flags))["claims"]
    assert (rewritten["quote"], rewritten["speaker"]) == ("Look at our tax.\nIt rose a quarter last year!", "Ada Lund")
    assert (rewritten["worth"], len(rewritten["repeats"])) == (0.7, 1)
    assert (insult["checkable"], insult["reason"]) == (False, "It is an insult.")
    assert extract(*flags)["claims"] == first["claims"]
    (call,) = server.calls
    assert "2026-03-01" in call.prompt and call.prompt.count("</input>") == 1


def test_a_model_reads_an_hour_in_stretches_and_loses_only_what_it_refuses(extract, server):
    def reply(call):
        (lines,) = map(str.splitlines, call.fenced("input"))
        if any("item 500 " in line for line in lines):
            return error(400, "The prompt was flagged by our content management policy.", code="content_filter")
        numbers = [int(line.partition(".")[0]) for line in lines]
        return (
            overflow()
            if len(lines) > 90
            else finding(
                found("Tax rose by 25 percent.", numbers[0]),
                found(f"Item {numbers[-1]} cost {numbers[-1]} crowns.", numbers[-1]),
            )
        )

    server.habits["extract"] = reply
    hour = extract(
        "\n".join(f"We now come to item {n} of the long agenda before us this evening." for n in range(1, 901)),
        *server.flags,
    )
    (repeated,) = (x for x in hour["claims"] if x["claim"] == "Tax rose by 25 percent.")
    assert len(repeated["repeats"]) > 10 and "Item 900 cost 900 crowns." in texts(hour)
    (notice,) = hour["notices"]
    assert notice["code"] == "partly_read" and int(notice["message"].split()[0]) < 20
    assert "item 1 of" in server.calls[-1].fenced("earlier")[0]


def test_a_model_sees_a_picture_that_ocr_cannot_read(extract, server, tmp_path):
    server.habits["extract"] = lambda call: finding(found("ارتفعت الضريبة.", 0, about_media=True))
    (photo := tmp_path / "b.jpg").write_bytes(saved(scene(1)))
    (claim,) = extract(photo, *server.flags)["claims"]
    assert (claim["quote"], claim["place"], claim["media"]) == ("", None, [str(photo)])
    assert len(server.calls[0].images) == 1 and "b.jpg" not in json.dumps(server.calls[0].body)
