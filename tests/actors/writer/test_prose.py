"""`write` with a language model that makes the mistakes that real ones make."""

import re

import pytest

from factwright_formats.articles import citations
from tests.support.articles import COURIER, PAGES, PORT, notices, predicted, stored
from tests.support.helpers import BRIDGE, write_corpus
from tests.support.model_server import cite, error, overflow, reporting

OPENED, FERRY = "Skarne's harbour bridge opened in 1931.", "The chain ferry was replaced by the bridge."
WRONG = "Skarne's harbour bridge opened in 1913."
SAID, FINDING, HEADLINE = (
    "A claim dates the bridge to 1931.",
    "The port's history agrees.",
    "The bridge dates from 1931",
)
RATED = "We rate the claim true."


def line(number, text, *sources, kind="report", rests_on=(), sums=()):
    return {"number": number, "kind": kind, "sources": sources, "rests_on": rests_on, "sums": sums, "text": text}


def as_json(value):
    if isinstance(value, dict):
        return {key: as_json(x) for key, x in value.items()}
    return [as_json(x) for x in value] if isinstance(value, list | tuple) else value


def drafted(*evidence, unknown=(), reason=(), headline=HEADLINE):
    """Evidence is numbered from 2, and the finding rests on its first sentence."""
    finding = line(99, FINDING, kind="inference", rests_on=[2])
    parts = {"claim": [line(1, SAID, 0)], "evidence": [evidence], "unknown": unknown, "finding": [finding]}
    return lambda call: as_json({**parts, "reason": reason, "headline": headline})


def verifying(rejects=(), roles=None, rating="borne out", idle=()):
    def reply(call):
        shown = re.findall(r'<sentence number="(\d+)"[^>]*>\n(.*)', call.prompt)
        usual = {"note": "Not so.", "idle": list(idle)}
        checked = [
            usual | {"number": int(n), "holds": x not in rejects, "role": (roles or {}).get(x, "needed")}
            for n, x in shown
        ]
        return {"sentences": checked, "reason": "The port says otherwise.", "rating": rating}

    return reply


@pytest.fixture
def write(cli, task, server, tmp_path):
    def run(*evidence, repairs=(), verify=None, flags=(), code=0, **more):
        server.habits |= {"draft": drafted(*evidence, **more), "verify": verify or verifying()}
        server.habits["repair"] = lambda call: {"sentences": as_json(repairs)}
        cli("write", task(), "--out", tmp_path / "out", *server.flags, "--set", "llm.attempts=1", *flags, code=code)
        return None if code else stored(tmp_path / "out")[0]

    return run


def texts(article):
    return [sentence["text"] for paragraph in article["paragraphs"] for sentence in paragraph]


def test_an_argument_is_kept_whole_in_a_fact_checks_shape_after_one_call_to_verify(write, server):
    began = line(3, "So work began in 1927.", 1, kind="calculation", sums=["1931 - 4"])
    older = line(4, "That is before the year claimed.", kind="inference", rests_on=[3])
    month = line(5, "We have not established the month.", kind="absence")
    right = line(6, "The year is the one claimed.", kind="inference", rests_on=[1, 2])
    article = write(line(2, OPENED, 1), began, older, unknown=[month], reason=[right])
    assert article["headline"] == HEADLINE
    assert texts(article) == [FINDING, SAID, OPENED, *(x["text"] for x in (began, older, month, right)), RATED]
    assert ([call.name for call in server.calls], notices(article)) == (["draft", "verify"], set())
    assert 'sums="1931 - 4 = 1927"' in server.calls[1].prompt
    assert "We made no search" in server.calls[1].prompt


def test_only_the_submission_cites_a_source_that_the_article_does_not_need(write, tmp_path):
    copied = PAGES[PORT][0]
    article = write(line(2, copied, 1))
    assert [source["url"] for source in article["references"]] == [PORT]
    assert copied in texts(article) and "ferry" not in (tmp_path / "out" / "pages" / "7.md").read_text()
    submitted = citations.parse(predicted(tmp_path / "out")[7], PAGES)
    assert [(x.text, x.urls) for x in submitted[-2:]] == [(f"“{PAGES[COURIER][0][:-1]}”.", (COURIER,)), (RATED, ())]


def test_only_given_urls_come_out_and_they_parse_back(write, server, tmp_path):
    typed = line(2, "Skarne's harbour bridge opened in 1931 (source: https://evil.example/a_(b)).", 1)
    article = write(typed, line(3, FERRY, 2), line(4, "It is red.", 9), line(5, "See https://evil.example now.", 1))
    text = predicted(tmp_path / "out")[7]
    assert [(x.text, x.urls) for x in citations.parse(text, PAGES) if x.urls] == [
        (OPENED, (PORT,)),
        (FERRY, (COURIER,)),
    ]
    assert "evil" not in text + str(article) and citations.faults(text, PAGES) == []
    assert "https://" not in server.asked("draft")[0].prompt


def test_code_stops_a_figure_that_the_verifier_passes_and_the_repair_is_verified_again(write, server):
    article = write(line(2, WRONG, 1), repairs=[line(2, OPENED, 1)])
    assert (texts(article)[2], article["repaired"], notices(article)) == (OPENED, 1, set())
    assert "the figure 1913 is in none of its sources" in server.asked("repair")[0].prompt
    assert OPENED in server.asked("verify")[1].prompt


@pytest.mark.parametrize("repairs", [[], [line(3, "")]])
@pytest.mark.parametrize(("role", "stays"), [("spare", False), ("needed", True), ("caveat", True)])
def test_a_sentence_that_fails_goes_only_if_nothing_would_miss_it(write, role, stays, repairs):
    article = write(line(2, OPENED, 1), line(3, FERRY, 2), verify=verifying([FERRY], {FERRY: role}), repairs=repairs)
    assert (f"{FERRY[:-1]} [unverified]." in texts(article), FERRY in texts(article)) == (stays, False)
    assert (notices(article), article["dropped"]) == (({"unverified"}, 0) if stays else (set(), 1))
    assert [source["url"] for source in article["references"]] == [PORT]


def test_a_premise_is_never_dropped_and_the_editor_is_told_that_the_argument_fails(write):
    verify = verifying([OPENED], {OPENED: "spare"})
    article = write(line(2, OPENED, 1), line(3, FERRY, 2), verify=verify, repairs=[line(2, "")])
    assert texts(article)[2] == f"{OPENED[:-1]} [unverified]."
    assert notices(article) == {"argument_unverified", "unverified"}
    assert article["headline"].startswith("Fact check: ")


def test_repair_leaves_a_sound_caveat_alone_and_a_mended_one_is_compared_with_the_old(write, server):
    doubt, vague = "We have not established the month.", "The year may be wrong."
    repairs = [line(3, "The port gives no source.", kind="absence"), line(4, "All is known.", kind="absence")]
    evidence = line(2, OPENED, 1), line(3, vague, 1)
    verify = verifying([vague], {vague: "caveat"})
    article = write(*evidence, unknown=[line(4, doubt, kind="absence")], verify=verify, repairs=repairs)
    assert texts(article)[3:5] == ["The port gives no source.", doubt]
    assert f'replaces_the_caveat="{vague}"' in server.asked("verify")[1].prompt


def test_a_citation_that_shows_nothing_is_removed_unless_a_report_has_no_other(write):
    article = write(line(2, OPENED, 1, 2), line(3, FERRY, 2), verify=verifying(idle=[2]))
    assert [sentence["references"] for sentence in article["paragraphs"][2]] == [[1], [2]]


@pytest.mark.parametrize(("rating", "end"), [("contradicted", "bear that rating out."), ("thin", "establish that.")])
def test_a_rating_that_the_verifier_doubts_is_not_flatly_asserted(write, rating, end):
    article = write(line(2, OPENED, 1), verify=verifying(rating=rating))
    assert texts(article)[-1].endswith(end)
    assert [x["message"].endswith("The port says otherwise.") for x in article["notices"]] == [True]


def test_a_headline_that_stays_too_long_is_replaced_and_never_cut(write):
    article = write(line(2, OPENED, 1), headline="The bridge " + "really " * 30 + "dates from 1931")
    assert article["headline"] == "Fact check: The Skarne harbour bridge opened in 1931"


@pytest.mark.parametrize("chosen", [True, False])
def test_nli_verifies_if_it_is_chosen_or_with_a_notice_if_the_model_cannot(write, server, chosen):
    never = "The harbour bridge never replaced the chain ferry."
    evidence = line(2, OPENED, 1), line(3, never, 2), line(4, FERRY, 2), line(5, PAGES[PORT][0], 1)
    flags = ["--set", "write.verifier=nli"] * chosen
    article = write(*evidence, verify=lambda call: overflow(), flags=flags)
    assert texts(article)[2:5] == [OPENED, f"{never[:-1]} [unverified].", FERRY]
    assert ("verified_by_nli" in notices(article), bool(server.asked("verify"))) == (not chosen, not chosen)


def test_a_source_that_the_model_had_no_room_for_is_named(cli, task, server, tmp_path):
    usual = drafted(line(2, OPENED, 1))
    server.habits |= {"draft": lambda x: overflow() if x.fenced("source")[1:] else usual(x), "verify": verifying()}
    cli("write", task(), "--out", tmp_path / "out", *server.flags)
    (notice,) = stored(tmp_path / "out")[0]["notices"]
    assert (notice["code"], notice["message"].endswith(": courier.example.")) == ("sources_unseen", True)


def test_a_useless_draft_is_not_passed_off_as_the_models_work_and_a_failed_claim_is_retried(write):
    write(line(2, WRONG, 1), verify=lambda call: error(400, "No."), code=1)
    article = write(line(2, WRONG, 1), verify=lambda call: {"sentences": [], "reason": "", "rating": "thin"})
    assert notices(article) == {"draft_rejected"}
    assert "1913" not in str(article) and "“The Skarne harbour bridge opened to traffic" in str(article)


def test_the_writer_gets_the_whole_case_of_a_run_and_the_verifier_only_the_evidence(cli, server, tmp_path):
    text = "Crossings of Skarne harbour\nBridge: Harbour | Opened: 1931\nThe years are those of the first traffic."
    corpus = write_corpus(tmp_path / "pages.jsonl", {"url": PORT, "title": "Skarne harbour bridge", "text": text})
    sums = [{"expression": "1931 - 1", "shows": "The year before."}]
    cited = lambda call: [cite(*call.place("Opened: 1931"), shows="The row gives the year.")]  # noqa: E731
    server.habits["research"] = lambda call: reporting(call, cited(call), not_found=["The month"], calculate=sums)
    server.habits |= {"draft": drafted(line(2, OPENED, 1)), "verify": verifying()}
    article = cli("check", BRIDGE, "--corpus", corpus, "--article", *server.flags, "--json").json["article"]
    assert [source["url"] for source in article["references"]] == [PORT]
    draft, verify = (server.asked(name)[0].prompt for name in ("draft", "verify"))
    for evidence in ("Bridge: Harbour | Opened: 1931", "those of the first traffic", "The month"):
        assert evidence in draft and evidence in verify
    for note in ("As it stands.", "Is it so?", "bears the claim out [", "The row gives the year.", "1931 - 1 = 1930"):
        assert note in draft and note not in verify
