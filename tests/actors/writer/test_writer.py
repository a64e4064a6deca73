"""`write` with the local reasoner, from a task's file and from a run."""

import dataclasses
import datetime
import json
import re
import sqlite3
import textwrap
import zipfile

import pytest
from markdown_it import MarkdownIt

from factwright_actors.writer import phrases
from factwright_actors.writer.local import LocalWriter
from factwright_core.domain.articles import Article, Investigation, Rating, Reference, Sentence
from factwright_core.domain.claims import Claim
from factwright_core.domain.ratings import Review
from factwright_core.domain.results import Evidence, Reading
from factwright_formats.articles import pages, publishing
from tests.serving.viewer import browser as browsers
from tests.support.articles import CLAIM, COURIER, EXAMPLE, PAGES, PORT, notices, predicted, stored
from tests.support.helpers import CORPUS, JOBS, ROOT, spans
from tests.support.processes import factwright


def test_the_example_becomes_a_valid_submission_and_resumes(cli, example, tmp_path):
    out = tmp_path / "out"
    assert cli("write", example, "--out", out, "--limit", 1, "--json").json["written"] == 1
    first = [span["span_id"] for span in spans(out)]
    assert cli("write", example, "--out", out, "--json").json["notices"] == {"no_evidence": ["3_example"]}
    assert [span["span_id"] for span in spans(out) if span["claim"] == "1_example"] == first
    assert "valid" in cli("score-articles", out / "prediction.zip", example, "--format-only").out
    with zipfile.ZipFile(out / "prediction.zip") as archive:
        assert archive.namelist() == ["prediction.json"]
        assert archive.read("prediction.json") == (out / "prediction.json").read_bytes()

    jobs, bridge, chess = predicted(out).values()
    opening, *evidence, conclusion = jobs.split("\n\n")
    assert opening.startswith("On March 2, 2026, Tomas Verrin claimed that unemployment in Verland rose")
    assert "fell to 4.1 percent in 2025, from 4.8 percent in 2024” (source: https://statistics." in " ".join(evidence)
    assert conclusion == "We rate the claim false."
    lead, rumour, *_ = ([x["text"] for x in paragraph] for paragraph in stored(out)[0]["paragraphs"])
    assert lead[:2] == [opening, "The evidence contradicts that."] and "fell to 4.1 percent" in lead[2]
    assert " says: “Unemployment in Verland soared" in rumour[0]
    assert stored(out)[0]["headline"].startswith("False: Unemployment in Verland rose")
    assert not any(word in jobs for word in ("cookies", "newsletter", "log in", "social.example"))
    assert "regatta" not in (out / "pages" / "1_example.md").read_text(encoding="utf-8")
    assert "(source: https://wiki.example/Skarne_(bridge);rev=2)." in bridge
    assert "no usable evidence" in chess and "source:" not in chess
    assert [x["outcome"] for x in stored(out)[2]["unused"]] == ["failed", "failed"]

    assert (
        "other settings (write.sentences)"
        in cli("write", example, "--out", out, "--set", "write.sentences=3", code=2).err
    )
    (example / "claims.json").write_text((example / "claims.json").read_text().replace("1931.", "1932."))
    assert "other claims" in cli("write", example, "--out", out, code=2).err


def test_padding_changes_nothing_for_readers(cli, task, tmp_path):
    cli("write", task(), "--out", tmp_path / "clean")
    menu = ["Home", "* [1]World", "Sign in", "We use cookies to improve your visit.", ""]
    filler = [f"Player {n} scored a late goal in the cup final against the visitors." for n in range(2200)]
    pages = {url: [*menu, *textwrap.wrap(lines[0], 60), "", *menu] for url, lines in PAGES.items()}
    pages[PORT] = [*filler, *pages[PORT], *filler]
    assert len("".join(pages[PORT])) > 300_000
    pages[COURIER] += ["Return to the front page", "", "They have to do that."]
    pages |= {"https://copy.example": PAGES[PORT], "https://empty.example": [], "https://gone.example": None}
    cli("write", task(pages), "--out", tmp_path / "padded")
    assert stored(tmp_path / "padded")[0]["paragraphs"] == stored(tmp_path / "clean")[0]["paragraphs"]
    assert "(source: https://copy.example)" in predicted(tmp_path / "padded")[7]
    assert "Player" not in predicted(tmp_path / "padded")[7]
    assert list(predicted(tmp_path / "clean")) == [7]
    assert all(f"(source: {url})" in predicted(tmp_path / "clean")[7] for url in (PORT, COURIER))
    assert [x["reason"] for x in stored(tmp_path / "padded")[0]["unused"]] == [
        "the article does not need it",
        "it is empty",
        "its file 7_5.json is missing",
    ]


def test_a_rating_that_the_evidence_contradicts_is_flagged_until_it_is_corrected(cli, task, tmp_path):
    out = tmp_path / "out"
    assert "rating_contradicted: 7" in cli("write", task(rating="false"), "--out", out).out
    assert predicted(out)[7].endswith("rated false, but the sources cited here do not appear to bear that rating out.")
    cli("write", task(rating="true"), "--out", out)
    assert predicted(out)[7].endswith("We rate the claim true.")
    assert notices(stored(out)[0]) == set()


@pytest.mark.slow
def test_an_article_is_in_the_claims_language(cli, task, tmp_path):
    pages = {COURIER: ["Die Hafenbrücke von Skarne wurde im Jahr 1931 für den Verkehr freigegeben."]}
    claim = "Die Hafenbrücke von Skarne wurde 1931 eröffnet."
    cli("write", task(pages, claim, claimant="Ann Lee", claim_date="2026-03-02"), "--out", tmp_path / "out")
    page = (tmp_path / "out" / "pages" / "7.md").read_text(encoding="utf-8")
    assert "Ann Lee behauptete am 2. März 2026: „Die Hafenbrücke" in page
    assert "courier.example schreibt: „Die" in page and "als richtig." in page and "## Quellen" in page


def test_a_check_ends_in_an_article_and_writing_leaves_the_run_alone(cli, tmp_path):
    run = tmp_path / "run"
    result = cli("check", JOBS, "--corpus", CORPUS, "--date", "2026-05-01", "--article", "--out", run, "--json").json
    assert result["verdict"]["label"] == result["article"]["rating"] == "false"
    assert {x["url"] for x in result["article"]["references"]} <= {x["url"] for x in result["evidence"]}
    page = (run / "articles" / "pages" / "0.md").read_text(encoding="utf-8")
    assert page in (ROOT / "docs" / "articles.md").read_text(encoding="utf-8")

    before = {name: (run / name).read_bytes() for name in ("trace.sqlite", "results.jsonl")}
    cli("write", run, "--out", tmp_path / "again")
    assert (tmp_path / "again" / "pages" / "0.md").read_text(encoding="utf-8") == page
    assert "one of their own" in cli("write", run, "--out", run, code=2).err
    assert {name: (run / name).read_bytes() for name in before} == before


@pytest.mark.slow
def test_a_picture_is_traced_to_its_first_caption(cli):
    claim, picture = "This picture shows Skarne harbour frozen in January 2026.", ROOT / "examples/pictures/post.jpg"
    shown = " ".join(cli("check", claim, "--media", picture, "--corpus", CORPUS, "--article").out.split())
    assert "published by archive.verland.example on October 5, 2009, with the caption “Fishing boats" in shown


def test_quotation_marks_go_only_around_what_a_page_says():
    def item(n, quote, **more):
        return Evidence(id=f"E{n}", kind="page", url=f"https://s{n}.example", quote=quote, **more)

    ruling = Reading(review=Review(CLAIM, "Mostly false"))
    evidence = (
        item(1, "Skarne | 1958", headers="Bridge | Opened", stance="refutes"),
        item(2, "Aas; Dahl", lacks="Per Holm"),
        item(3, "Our rating: Mostly false.", readings=(ruling,)),
        item(4, "It is the newest, see https://x.example/a.", published=datetime.date(1960, 5, 1)),
        item(5, "Rain is due."),
    )
    found = Investigation(evidence=evidence, relevant=("E1", "E2", "E3", "E4"), not_found=("A plaque.",))
    writer = LocalWriter(Claim(id="0", text=CLAIM, language="en"), Rating("false", "false"), phrases.in_language("en"))
    assert [x.text for paragraph in writer.from_run(found, 16).paragraphs for x in paragraph][1:] == [
        "The evidence contradicts that.",
        "s1.example has this entry: Bridge: Skarne; Opened: 1958.",
        "The record at s2.example has no entry for Per Holm.",
        f"s3.example checked the claim “{CLAIM[:-1]}”, and its verdict was: Mostly false.",
        "s4.example (May 1, 1960) says: “It is the newest, see […]”.",
        "We looked for this in vain: A plaque.",
    ]
    assert dataclasses.replace(writer, rating=Rating("true", "true")).from_run(found, 16).standing == "contradicted"


def test_right_to_left_references_stand_in_reading_order():
    if not browsers.executable():
        pytest.skip(browsers.NO_CHROMIUM)
    day = datetime.date(2026, 2, 10)
    article = Article(
        id="0",
        language="ar",
        writer="local",
        rating=None,
        headline="BBC تحقق",
        paragraphs=((Sentence(text="rt.com جاء في Reuters", references=(1, 2)),),),
        references=tuple(Reference(url=f"https://{x}", name=x, title="Ferry", published=day) for x in ("aa", "bb")),
    )
    place = """word => {
        const walk = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = document.createRange();
        while (!walk.nextNode().data.includes(word));
        range.setStart(walk.currentNode, walk.currentNode.data.indexOf(word));
        range.setEnd(walk.currentNode, range.startOffset + word.length);
        return range.getBoundingClientRect().x;
    }"""
    from_markdown = re.sub("<(p|li)>", r'<\1 dir="auto">', MarkdownIt().render(pages.markdown(article)))
    with browsers.chromium() as browser:
        tab = browser.new_page()
        for page in (pages.page(article), from_markdown):
            tab.set_content(page)
            for from_the_right in (["rt.com", "Reuters", "[1]", "[2]"], ["Ferry", "aa", "-10", "2026"]):
                assert sorted(from_the_right, key=lambda word: -tab.evaluate(place, word)) == from_the_right


def test_a_source_cannot_put_markup_into_a_page():
    nasty = "<script>x</script> [a](javascript:x)"
    article = Article(
        id="0",
        language="en",
        writer="local",
        rating=None,
        headline=nasty,
        paragraphs=((Sentence(text=nasty, references=(1, 2)),),),
        references=(Reference(url="javascript:x", name=nasty), Reference(url='https://a.example/"><b>', name="a")),
    )
    for page in (pages.page(article), MarkdownIt().render(pages.markdown(article))):
        assert not any(part in page for part in ("<script", "<b>", 'href="javascript'))
        assert 'href="https://a.example/%22%3E%3Cb%3E"' in page
    assert len({publishing.page_name(key).lower() for key in ("a", "A", "../a", "a" * 999)}) == 4
    assert "/" not in publishing.page_name("../a")


def test_a_newer_format_and_a_missing_out_are_refused(cli, task, tmp_path):
    claims, out = task({PORT: []}), tmp_path / "out"
    assert "--out" in cli("write", claims, code=2).err
    cli("write", claims, "--out", out)
    with sqlite3.connect(out / "trace.sqlite") as db:
        db.execute("UPDATE meta SET json = ?", [json.dumps({"format": 2})])
    db.close()
    assert "Upgrade" in cli("write", claims, "--out", out, code=2).err


@pytest.mark.slow
def test_on_ray(tmp_path):
    done = factwright("write", EXAMPLE, "--out", tmp_path / "out", "--json")
    assert done.returncode == 0, done.stderr
    assert (json.loads(done.stdout)["written"], len(predicted(tmp_path / "out"))) == (3, 3)
