"""`check --from`, and what a plain check makes of the same inputs."""

import shutil

import msgspec
import pytest

import factwright
from factwright_core.domain.input_reports import InputReport
from tests.support.desk import DESK, OPINION, PAGES, POST, QUICK_WHISPER, SCREENSHOT, SPEECH, SPOKEN
from tests.support.helpers import write_corpus
from tests.support.in_process import without_ray
from tests.support.samples import STORED

FAST = ("--preset", "fast")
RUMOUR = (
    "The Skarne ferry company lost 90 million crowns in 2025. Its ships have not left the harbour since the spring, "
    "and nobody at the company would come to the telephone."
)


def verdicts(report):
    return {x["claim"]: x["result"]["verdict"]["label"] for x in report["claims"] if x["result"]}


def test_a_post_gets_a_verdict_for_each_claim_in_an_ordinary_run(cli, tmp_path):
    command = ["check", "--from", f"{POST} {OPINION}", "--corpus", PAGES, "--out", tmp_path / "run"]
    report = cli(*command, "--json").json
    for words, label in {"240": "true", "25 percent": "false", "libraries": "false", "11 million": "true"}.items():
        assert [x for claim, x in verdicts(report).items() if words in claim] == [label]
    assert report["summary"] == "4 claims checked: 2 false, 2 true. Not checkable: 1 opinion."
    assert "opinion" in report["claims"][-1]["unchecked"]
    assert msgspec.json.decode((tmp_path / "run" / "report.json").read_bytes()) == report
    again = cli(*command).out
    assert again.count("Verdict  ") == 4 and "Not checked" in again and again.endswith(report["summary"] + "\n")
    assert "another --out" in cli(*command[:2], OPINION, *command[3:], code=2).err
    assert "4 of 4 claims are identical" in cli("replay", tmp_path / "run", "--out", tmp_path / "again").out


def test_words_may_come_with_a_file_or_a_link(cli, web):
    words, flags = "Is what this says about our town really true?", ["--corpus", PAGES, *FAST, "--json"]
    link = web.publish("/story", (DESK / "story.html").read_text())
    for source in (DESK / "story.html", link):
        report = cli(
            "check",
            words,
            "--from",
            source,
            *flags,
            "--set",
            "http.allow_private=127.0.0.1",
            "--set",
            "extract.claims=1",
        ).json
        assert ["libraries" in claim for claim in verdicts(report)] == [True]


def test_in_python_with_a_limit_a_screenshot_and_nothing_to_check():
    with without_ray(), factwright.Checker(corpus=PAGES, preset="fast", extract={"claims": 1}) as checker:
        speech = checker.check_from(SPEECH)
        assert speech.summary == "1 claim checked: 1 true. 3 claims left unchecked."
        assert {x.unchecked for x in speech.claims} == {None, "Only the worthiest claim was checked."}
        (shown,) = checker.check_from("Is this true?", media=SCREENSHOT).claims
        assert shown.result.verdict.label == "false"
        assert checker.check_from("Good morning, all!").summary == "No claim was found that can be checked."
        assert checker.extract(DESK / "story.html").title == "Dunmarrow shuts all its libraries"
        with pytest.raises(factwright.InputError, match=r"pathlib\.Path"):
            checker.extract(str(DESK / "story.html"))


@pytest.mark.parametrize("given", ["link", "file", "pasted"])
def test_the_input_is_no_evidence_for_itself_under_any_policy(cli, web, tmp_path, given):
    shutil.copy(PAGES, (corpus := tmp_path / "corpus").mkdir() or corpus)
    short = RUMOUR.partition(" Its")[0]
    if given == "file":
        (source := corpus / "rumour.txt").write_text(short)
    else:
        url = web.publish("/rumour", f"<html><body><article><p>{short}</p></article></body></html>")
        write_corpus(
            corpus / "copy.jsonl", {"url": f"{url}?utm_source=x", "text": short if given == "link" else RUMOUR}
        )
        source = url if given == "link" else RUMOUR
    flags = [
        "--corpus",
        corpus,
        "--leaks",
        "off",
        "--set",
        "http.allow_private=127.0.0.1",
        "--set",
        "extract.claims=2",
        *FAST,
        "--json",
    ]
    (result,) = (x["result"] for x in cli("check", "--from", source, *flags).json["claims"] if x["claim"] == short)
    assert result["verdict"]["label"] == "unknown"
    assert [x["reason"] for x in result["sources"] if x["outcome"] == "blocked"] == [
        "the claim was taken from this page"
    ]
    assert cli("check", short, *flags).json["verdict"]["label"] == "true"


@pytest.mark.parametrize(
    ("text", "said"),
    [("https://a.example/story", "is a link"), (SPEECH, "several claims"), ("The pool cost 11 million pounds.", None)],
)
def test_a_plain_check_says_that_from_exists(cli, text, said):
    err = cli("check", text, "--corpus", PAGES, *FAST).err
    assert (said in err and "--from" in err) if said else "--from" not in err


def test_a_videos_speech_is_an_observation_and_a_missing_model_only_a_notice(cli, server):
    flags = ["check", "Is what he says true?", "--media", SPOKEN, "--corpus", PAGES, *server.flags, "--json"]
    heard = cli(*flags, *QUICK_WHISPER)
    (speech,) = (x for x in heard.json["evidence"] if x["topic"] == "speech")
    assert "all five" in speech["quote"] and "all five" in server.asked("judge")[0].prompt and "--from" in heard.err
    deaf = cli(*flags, "--set", f"media.transcriber={DESK}").json
    assert deaf["status"] == "done" and "speech_not_heard" in {x["code"] for x in deaf["notices"]}


def test_a_report_of_format_1_opens():
    report = msgspec.json.decode((STORED / "report-format-1.json").read_bytes(), type=InputReport)
    assert [x.result.verdict.label if x.result else x.kind for x in report.claims] == ["false", "opinion"]
