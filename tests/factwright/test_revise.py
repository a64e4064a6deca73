"""A person's revisions of a run's results, from the command line and from Python."""

import datetime
import json
import shutil

import pytest

import factwright
from factwright.cli import main
from tests.support.articles import notices, stored
from tests.support.helpers import BRIDGE, JOBS, ROOT, spans
from tests.support.in_process import without_ray
from tests.support.model_server import cite, move, quoting, read, reporting, search
from tests.support.revisions import CHESS, EMAIL, HOW_LONG, LENGTH, LOST, WON
from tests.support.runs import FELL, HISTORY, OPENED, contents
from tests.support.samples import STORED, unpacked
from tests.support.servers import Site, article

LOOPBACK = ("--set", "http.allow_private=127.0.0.1", "--set", "http.archive=false")


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """A run of the local reasoner, which no revision may change."""
    folder = tmp_path_factory.mktemp("local")
    claims = {"bridge": BRIDGE, "jobs": JOBS, "chess": CHESS}
    (folder / "claims.json").write_text(json.dumps([{"id": key, "claim": text} for key, text in claims.items()]))
    with without_ray():
        given = ["--corpus", STORED / "corpus.jsonl", "--preset", "fast", "--out", folder / "run"]
        assert main([*map(str, ["run", folder / "claims.json", *given])]) == 0
    before = contents(folder / "run")
    yield folder / "run"
    assert contents(folder / "run") == before


@pytest.fixture
def revise(cli, tmp_path):
    def revised(run, claim, *changes, out="revised", code=0):
        return cli("revise", run, "--claim", claim, *changes, "--out", tmp_path / out, "--json", code=code).json

    return revised


def result_of(run, claim):
    return next(x for x in factwright.results(run) if x.id == claim)


def ids(result):
    return ",".join(item.id for item in result.evidence)


def own_calls(run):
    inherited_or_reused = {"factwright.inherited", "factwright.reused"}
    own = (x["attributes"] for x in spans(run) if not inherited_or_reused & x["attributes"].keys())
    return [x["factwright.effect"] for x in own if "factwright.effect" in x]


def test_striking_all_of_a_false_claims_evidence_gives_unknown(local, revise, tmp_path):
    before = result_of(local, "jobs")
    after = revise(local, "jobs", "--strike", ids(before).lower(), "--author", "Ada")
    assert (before.verdict.label, after["verdict"]["label"], after["evidence"]) == ("false", "unknown", [])
    assert {x["status"] for x in after["checks"]} == {"unclear"}
    made = after["revision"]
    assert (made["parent"], made["parent_run"], made["author"]) == ("jobs", "run", "Ada")
    assert FELL in [x["quote"] for x in made["struck"]]
    age = datetime.datetime.now(datetime.UTC) - datetime.datetime.fromisoformat(made["time"])
    assert (age < datetime.timedelta(minutes=10), own_calls(tmp_path / "revised")) == (True, [])


def test_the_rest_is_judged_again(local, revise, tmp_path):
    both = revise(local, "chess", "--add-text", WON, "--add-text", LOST, out="both")
    won, lost = (next(x["id"] for x in both["evidence"] if x["quote"] == quote) for quote in (WON, LOST))
    for struck, left, label, status in ((won, lost, "false", "refuted"), (lost, won, "true", "supported")):
        after = revise(tmp_path / "both", "chess", "--strike", struck, out=struck)
        assert (after["verdict"]["label"], after["checks"][0]["status"]) == (label, status)
        assert (after["checks"][0]["evidence"], f"[{struck}]" in after["verdict"]["rationale"]) == ([left], False)


def test_the_deciding_page_settles_an_unknown_claim_and_the_revision_replays(local, revise, cli, tmp_path):
    with Site({"/final": article("The final", f"{WON}\nThe match lasted three weeks and was played in Holm.")}) as site:
        after = revise(local, "chess", "--add", site.at("/final"), "--author", "Ada", *LOOPBACK)
    assert (result_of(local, "chess").verdict.label, after["verdict"]["label"]) == ("unknown", "true")
    (quote,) = (x for x in after["evidence"] if x["stance"] == "supports")
    assert (quote["quote"], quote["supplied"]) == (WON, {"by": "Ada", "name": site.at("/final")})
    assert "SearchCorpus" not in own_calls(tmp_path / "revised")
    cli("replay", tmp_path / "revised", "--out", tmp_path / "again")
    assert result_of(tmp_path / "again", "chess").revision == result_of(tmp_path / "revised", "chess").revision


@pytest.mark.parametrize(
    ("name", "data"),
    [("reply.eml", EMAIL), ("Reply.TXT", f"Dear Ada,\r\n\r\n{LOST}\r\n".encode("utf-16")), (None, None)],
)
def test_an_email_settles_it_however_it_is_saved_or_pasted(local, revise, tmp_path, name, data):
    if name:
        (tmp_path / name).write_bytes(data)
    source = ["--add", tmp_path / name] if name else ["--add-text", f"Dear Ada,\n\n{LOST}", "--title", "Their reply"]
    after = revise(local, "chess", *source)
    (quote,) = (x for x in after["evidence"] if x["stance"] == "refutes")
    assert (after["verdict"]["label"], quote["quote"]) == ("false", LOST)
    assert (quote["supplied"]["name"], quote["url"][:13]) == (name or "Their reply", "urn:supplied:")


def test_a_source_that_is_beside_the_point_is_shown_and_decides_nothing(local, revise):
    after = revise(local, "chess", "--add-text", "The canteen serves soup on Tuesdays and Fridays.")
    assert (after["verdict"]["label"], [x["stance"] for x in after["evidence"] if x["supplied"]]) == ("unknown", [None])


def test_a_source_that_cannot_be_read_fails_the_revision_which_can_be_mended(local, revise, tmp_path):
    failed = revise(local, "chess", "--add", ROOT / "examples" / "pictures" / "post.jpg", code=1)
    assert failed["error"].startswith("post.jpg cannot be read")
    with Site() as site:
        assert "cannot be read" in revise(local, "chess", "--add", site.at("/private"), code=1)["error"]
    assert site.paths == []  # the fetch guard holds for a person's link too
    assert revise(local, "chess", "--add-text", LOST)["verdict"]["label"] == "false"


def test_a_follow_up_reads_no_page_twice_and_what_is_struck_stays_out(local, revise, tmp_path):
    struck = next(x for x in result_of(local, "bridge").evidence if x.quote == OPENED)
    revise(local, "bridge", "--strike", struck.id, out="struck")
    after = revise(tmp_path / "struck", "bridge", "--ask", HOW_LONG)
    quotes, asked = {x["id"]: x["quote"] for x in after["evidence"]}, after["checks"][-1]
    assert (asked["description"], quotes[asked["evidence"][0]]) == (HOW_LONG, LENGTH)
    assert OPENED not in quotes.values()
    read_again = [x for x in spans(tmp_path / "revised") if x["attributes"].get("factwright.effect") == "ReadCorpus"]
    assert ("SearchCorpus" in own_calls(tmp_path / "revised"), len({x["key"] for x in read_again})) == (
        True,
        len(read_again),
    )


def test_a_model_is_told_nothing_of_what_is_struck_and_is_not_asked_without_evidence(parent, server, revise):
    before = result_of(parent, "0")
    struck = [x.id for x in before.evidence if "1931" in x.quote]
    assert any(OPENED in (x.context or "") for x in before.evidence if x.id not in struck)
    after = revise(parent, "0", "--strike", ",".join(struck), *server.flags)
    assert [call.name for call in server.calls] == ["review", "judge"]
    assert [call for call in server.calls if OPENED in call.prompt or "So it seems." in call.prompt] == []
    assert after["usage"]["model_calls"] == 2

    bare = revise(parent, "0", "--strike", ids(before), *server.flags, out="bare")
    assert (bare["verdict"]["label"], bare["judge"], len(server.calls)) == ("Not Enough Evidence", "local", 2)


def test_a_model_reads_what_is_supplied_but_not_its_name_and_can_read_it_later(parent, server, revise, tmp_path):
    (file := tmp_path / "proves-it-false.txt").write_text(f"Dear Ada,\n{LOST}")
    server.turns(lambda call: reporting(call, []))  # it passes the page over
    after = revise(parent, "0", "--add", file, "--author", "Ada Lund", *server.flags)
    assert [call.name for call in server.calls] == ["research", "judge"]
    assert (LOST in server.calls[0].prompt, 'supplied_by="our editor' in server.calls[1].prompt) == (True, True)
    assert [call for call in server.calls if "proves-it" in call.prompt or "Ada Lund" in call.prompt] == []

    file.unlink()
    number = server.calls[0].place(LOST)[0]
    server.turns(lambda call: move(call, read=[read(number)]), quoting)
    later = revise(tmp_path / "revised", "0", "--ask", "Who wrote?", *server.flags, out="later")
    assert LOST in server.asked("research")[-1].said[-1]
    assert (after["usage"]["model_calls"], later["usage"]["model_calls"]) == (2, 3)
    assert (later["checks"][-1]["description"], later["checks"][-1]["status"]) == ("Who wrote?", "supported")


def test_a_model_cannot_cite_again_what_is_struck(parent, server, revise):
    struck = next(x for x in result_of(parent, "0").evidence if x.quote == OPENED)
    server.turns(
        lambda call: move(call, search=[search("opened to traffic")]),
        lambda call: move(call, cite=[cite(*call.place(OPENED))]),
        lambda call: reporting(call, []),
    )
    after = revise(parent, "0", "--strike", struck.id, "--ask", "When did it open?", *server.flags)
    assert "our editor has struck that" in server.asked("research")[-1].said[-1]
    assert [x for x in after["evidence"] if (x["url"], x["quote"]) == (HISTORY, OPENED)] == []


def test_a_persons_rating_is_what_is_published_beside_the_machines(local, revise, cli, tmp_path):
    note, out = "The 12 percent is <b>youth</b> unemployment.", tmp_path / "revised"
    after = revise(local, "jobs", "--rating", "Misleading", "--note", note, "--author", "Ada")
    assert (after["rating"]["label"], after["verdict"]["label"], own_calls(out)) == ("misleading", "false", [])
    revise(local, "bridge", "--rating", "false", "--author", "Ada")

    bridge, jobs = cli("export", out, "--format", "claimreview", "--json").json
    ada = {"@type": "Person", "name": "Ada"}
    assert (jobs["author"], jobs["reviewRating"]["author"], jobs["reviewBody"]) == (ada, ada, note)
    assert [x["reviewRating"]["alternateName"] for x in (jobs, jobs["isBasedOn"])] == ["misleading", "false"]
    assert ("automated" in jobs["isBasedOn"]["author"]["name"], "reviewBody" in bridge) == (True, False)
    assert cli("export", out, "--format", "csv", "--json").json[1]["editor_label"] == "misleading"

    cli("write", out)
    against, jobs = stored(out / "articles")
    assert (jobs["rating"], jobs["rated_by"], jobs["machine_rating"]) == ("misleading", "Ada", "false")
    assert (against["headline"][:6], against["paragraphs"][-1][-1]["text"]) == ("False:", "We rate the claim false.")
    assert jobs["paragraphs"][-2][0]["text"] == note
    assert "rating_overruled" in notices(against)
    page = (out / "articles" / "pages" / "jobs.html").read_text()
    assert all(words in page for words in ("by Ada, who also wrote", "automated verdict was “false”", "&lt;b&gt;youth"))

    later = revise(out, "jobs", "--strike", after["evidence"][0]["id"], "--author", "Bo", out="later")
    assert (later["rating"], later["revision"]["author"]) == (after["rating"], "Bo")


@pytest.mark.parametrize("name", ["ratings.json", "ratings.zip"])
def test_the_last_ratings_are_a_claims_file_to_run_and_score(local, revise, cli, tmp_path, name):
    for claim, label, out in (("jobs", "true", "z"), ("bridge", "false", "z"), ("jobs", "false", "a")):
        revise(local, claim, "--rating", label, "--note", "As a note has it, true.", out=f"desk/{out}")
    assert (
        cli("export", tmp_path / "desk", "--format", "ratings", "--out", tmp_path / name, "--json").json["claims"] == 2
    )
    cli("run", tmp_path / name, "--corpus", STORED / "corpus.jsonl", "--preset", "fast", "--out", tmp_path / "rated")
    scores = factwright.score(tmp_path / "rated")
    assert (scores.labelled, scores.accuracy) == (2, 0.5)
    assert "no editor's rating" in cli("export", local, "--format", "ratings", code=2).err


def test_a_revision_is_never_replaced_and_bad_ones_are_explained(local, revise, cli, tmp_path):
    def refusal(*arguments, out=tmp_path / "revised"):
        return cli("revise", local, *arguments, "--out", out, code=2).err

    first = revise(local, "jobs", "--rating", "true")
    assert revise(local, "jobs", "--rating", "TRUE") == first
    jobs = ("--claim", "jobs")
    assert "holds another revision" in refusal(*jobs, "--rating", "false")
    assert "never changed" in refusal(*jobs, "--rating", "false", out=local)
    assert "Say which" in refusal("--rating", "false")
    assert "Nothing is changed" in refusal(*jobs, "--ask", " ")
    assert "no evidence 'E99'" in refusal(*jobs, "--strike", "E99")
    assert "Choose from: true, misleading" in refusal(*jobs, "--rating", "pants on fire")
    assert "use --add-text" in refusal(*jobs, "--add", LOST * 10)
    assert "is empty" in refusal(*jobs, "--add-text", " ")
    assert "the limit is 1,000" in refusal(*jobs, "--ask", "?" * 1001)


def test_in_python_and_on_a_run_of_0_3(tmp_path):
    run = shutil.copytree(STORED / "release-0.3" / "local-run", tmp_path / "old")
    evidence = [item.id for item in result_of(run, "1").evidence]
    with without_ray():
        after = factwright.revise(run, tmp_path / "new", claim=1, strike=evidence, rating="refuted")
        with pytest.raises(factwright.InputError, match="not a URL, a pathlib"):
            factwright.revise(run, tmp_path / "other", claim=1, add=str(run / "results.jsonl"))
    assert (after.verdict.label, after.rating.label) == ("Not Enough Evidence", "Refuted")
    assert factwright.results(tmp_path / "new") == [after]


def test_a_stored_revision_opens(cli, tmp_path):
    run = unpacked("revision-format-1", tmp_path / "run")
    (result,) = factwright.results(run)
    assert (result.rating.label, result.revision.added, result.verdict.label) == (
        "misleading",
        ("Their reply",),
        "false",
    )
    cli("replay", run, "--out", tmp_path / "again")
