import csv
import datetime
import functools
import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from factwright.cli.commands.export import FORMATS
from factwright_core.domain.claims import Claim
from factwright_core.domain.labels import SCHEMES, Label, Scheme
from factwright_core.domain.results import Evidence, Result, Verdict
from factwright_core.messages.journal import Span
from factwright_formats import exports
from factwright_formats.claims import read_claims
from factwright_formats.exports.spreadsheet import as_csv
from factwright_formats.exports.submissions import reasoning
from tests.support.records import write_record

QUOTE = "The café opened in 1958."
EVIDENCE = (
    Evidence(id="E1", kind="page", url="https://www.a.example/x", quote=QUOTE),
    Evidence(id="E2", kind="page", url="file:///notes/town.md", title="Town", quote="It shut."),
    Evidence(id="E3", kind="observation", url=None, media="picture 1", quote="Taken in 2019."),
)
CLAIMS = [
    Claim(id="10", text="It opened in 1931 </script>.", date=datetime.date(2024, 2, 1), claimant="A. Poster"),
    Claim(id="3", text="=1+1"),
    Claim(id="9", text="It is red."),
    Claim(id="4", text="It is old."),
]


def judged(claim, label, score=-0.8, evidence=EVIDENCE):
    verdict = Verdict(label=label, score=score, probabilities={label: 1}, rationale="It opened later [E1, E2].")
    return Result(id=claim.id, claim=claim.text, status="done", reasoner="local", verdict=verdict, evidence=evidence)


@pytest.fixture
def stored(tmp_path):
    return functools.partial(write_record, tmp_path / "run")


@pytest.fixture
def run(stored):
    """Its claims are refuted, failed, unsettled and pending."""
    failed = Result(id="3", claim="=1+1", status="failed", reasoner="local", error="it timed out")
    end = 1_770_300_000 * 10**9
    root = Span(trace_id="a" * 32, span_id="b" * 16, parent_id=None, name="check", start=end - 1, end=end)
    return stored(CLAIMS, [judged(CLAIMS[2], "unknown", 0.1, ()), failed, judged(CLAIMS[0], "false")], [("10", root)])


@pytest.fixture
def export(cli):
    return lambda run, name: json.loads(cli("export", run, "--format", name).out)


def test_veritas_is_sorted_by_number_and_invents_no_verdict(cli, run, export):
    done = cli("export", run, "--format", "veritas")
    assert json.loads(done.out) == [
        {"claim_id": 9, "verdict": 0, "reasoning": "It opened later."},
        {"claim_id": 10, "verdict": -1, "reasoning": "It opened later."},
    ]
    assert "1 failed and 1 are pending. They are left out" in done.err
    assert [item["verdict"] for item in export(run, "veritas-score")] == [0.1, -0.8]


@given(st.text(st.sampled_from("aé😀"), max_size=12), st.integers(0, 260))
def test_reasoning_fits_the_leaderboard(piece, times):
    fitted = reasoning(text := piece * times, "x")
    assert 10 <= len(fitted.encode("utf-16-le")) // 2 <= 500
    assert text in fitted or text.startswith(fitted.removesuffix("…"))


@pytest.mark.parametrize(
    ("name", "label", "evidence"),
    [
        ("averitec", "pred_label", "evidence"),
        ("averitec-eval", "label", "questions"),
        ("averimatec", "verdict", "evidence"),
    ],
)
def test_formats_matched_by_position_keep_every_place(cli, run, tmp_path, name, label, evidence):
    file = tmp_path / "new" / "out.json"
    done = cli("export", run, "--format", name, "--out", file, "--json")
    assert done.json == {"file": str(file), "claims": 4, "failed": 1, "pending": 1}
    assert "kept in place" in done.err
    items = json.loads(file.read_text(encoding="ascii"))
    assert [item[label] for item in items] == ["Refuted", *["Not Enough Evidence"] * 3]
    assert [QUOTE in json.dumps(item[evidence], ensure_ascii=False) for item in items] == [True, False, False, False]


@pytest.fixture
def awkward(stored):
    """No evidence, a blank quote and rationale, tabs that end a line, and no result."""
    claims = [*CLAIMS[:2], Claim(id="9", text="Year\t\t\n1931"), CLAIMS[3]]
    blank, table = (Evidence(id="E1", kind="page", url="https://a.example/x", quote=x) for x in (" ", "a\t\t\n\nb"))
    silent = judged(claims[1], "true", evidence=(blank,))
    silent = replace(silent, verdict=replace(silent.verdict, rationale="[E1]"))
    return stored(claims, [judged(claims[0], "false", evidence=()), silent, judged(claims[2], "true", 1, (table,))])


def test_averimatec_leaves_nothing_empty(awkward, export):
    """Its scorer gives a claim without evidence the recall None, and then cannot add the recalls up."""
    for item in export(awkward, "averimatec"):
        assert item["evidence"] and item["questions"]
        assert all(map(str.strip, [item["justification"], *item["questions"], *(x["text"] for x in item["evidence"])]))


def test_averitec_survives_the_shared_tasks_csv(awkward, export):
    """A claim's pairs go into one cell, parted by tabs and line ends. An empty cell is read as NaN, and stops it."""
    for item in export(awkward, "averitec"):
        cell = "".join(f"{x['question']}\t\t\n{x['answer']}\t\t\n\n" for x in item["evidence"])
        pairs = [pair.split("\t\t\n") for pair in cell.split("\t\t\n\n") if pair]
        assert pairs and all(len(pair) == 2 and all(map(str.strip, pair)) for pair in pairs)


def test_the_fields_of_the_shared_tasks(run, export, cli, tmp_path):
    first = export(run, "averitec")[0]
    assert (first["claim_id"], first["claim"]) == (10, CLAIMS[0].text)
    question = f'What does a.example say about the claim "{CLAIMS[0].text}"?'
    assert first["evidence"][0] == {"question": question, "answer": QUOTE, "url": EVIDENCE[0].url}
    first = export(run, "averimatec")[0]
    assert (first["questions"][0], first["justification"]) == (question, "It opened later.")
    assert first["evidence"][0] == {"text": QUOTE, "images": []}
    # eval.py takes predictions in the shape of the data set, which we can read.
    (tmp_path / "p.json").write_text(json.dumps([{**x, "claim_date": None} for x in export(run, "averitec-eval")]))
    assert [x.text for x in read_claims(tmp_path / "p.json").gold[0].findings] == [x.quote for x in EVIDENCE]


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        (SCHEMES["default"], "SCRN"),
        (SCHEMES["averitec"], "SRCN"),
        (SCHEMES["veritas7"], "SSNNNRR"),
        (Scheme(labels=(Label("yes", 0.9), Label("partly", 0.2, mixed=True), Label("no", -0.6))), "SCR"),
    ],
)
def test_every_scheme_carries_over_to_averitec(stored, export, scheme, expected):
    claims = [Claim(id=label.name, text="One.") for label in scheme.labels]
    run = stored(claims, [judged(claim, claim.id) for claim in claims], scheme=scheme)
    assert "".join(item["pred_label"][0] for item in export(run, "averitec")) == expected


@pytest.mark.parametrize(
    ("ids", "meta", "expected"),
    [
        (["7", "-2"], {"integer_ids": True}, [7, -2]),
        (["7", "8"], {"integer_ids": False}, ["7", "8"]),
        (["7", "8"], {}, [7, 8]),
        (["7", "008"], {}, ["7", "008"]),
    ],
)
def test_ids_come_back_in_the_inputs_type(stored, export, ids, meta, expected):
    run = stored([Claim(id=one, text="One.") for one in ids], **meta)
    assert [item["claim_id"] for item in export(run, "averitec")] == expected


def test_claim_reviews(cli, run):
    text = cli("export", run, "--format", "claimreview").out
    refuted, unsettled = json.loads(text)
    assert "</script>" not in text and "file:" not in text and "null" not in text
    assert (refuted["@context"], refuted["@type"]) == ("https://schema.org", "ClaimReview")
    assert (refuted["claimReviewed"], refuted["datePublished"]) == (CLAIMS[0].text, "2026-02-05")
    scale = {"worstRating": 1, "bestRating": 5}
    assert refuted["reviewRating"] == {"@type": "Rating", "alternateName": "false", "ratingValue": 1, **scale}
    assert unsettled["reviewRating"] == {"@type": "Rating", "alternateName": "unknown"}
    item = refuted["itemReviewed"]
    assert (item["author"]["name"], item["datePublished"]) == ("A. Poster", "2024-02-01")
    assert [citation["identifier"] for citation in refuted["citation"]] == ["E1", "E2", "E3"]


def test_a_claim_review_leaves_out_a_page_about_something_else(stored, export):
    stray = Evidence(
        id="E4", kind="page", url="https://b.example", quote="Rain is due.", bearing=0.02, stance="refutes"
    )
    (review,) = export(stored(CLAIMS[:1], [judged(CLAIMS[0], "false", evidence=(*EVIDENCE, stray))]), "claimreview")
    assert [citation["identifier"] for citation in review["citation"]] == ["E1", "E2", "E3"]


def test_csv_has_every_claim_with_numbers_as_numbers(cli, run, tmp_path):
    cli("export", run, "--format", "csv", "--out", tmp_path / "out.csv")
    data = (tmp_path / "out.csv").read_bytes()
    assert data == b"\xef\xbb\xbf" + cli("export", run, "--format", "csv").out.encode()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    assert [row["status"] for row in rows] == ["done", "failed", "done", "pending"]
    assert (rows[0]["score"], rows[0]["p(false)"], rows[0]["upper_bound"]) == ("-0.8", "1.0", "")
    assert (rows[1]["claim"], rows[1]["label"], rows[1]["error"]) == ("'=1+1", "", "it timed out")


@given(st.lists(st.text("=+-@＝ \t\r\n;,\"'\0a", max_size=8), min_size=2, max_size=3))
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_assumes(cells):
    text = "".join(as_csv([{f"={n}": cell for n, cell in enumerate(cells)}] * 2))
    for separator in ",;\t":
        read = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row]
        assert not [cell for cell in read if cell.lstrip().startswith(tuple("=+-@＝"))]


@pytest.mark.parametrize("name", sorted(exports.FORMATS))
def test_an_upper_bound_is_refused_or_marked(cli, stored, tmp_path, name):
    run = stored(CLAIMS[:1], [judged(CLAIMS[0], "false")], upper_bound="gold-only")
    done = cli("export", run, "--format", name, "--json", code=0 if name == "csv" else 2)
    assert "is an upper bound" in done.err
    assert (done.json and done.json[0]["upper_bound"]) == ("gold-only" if name == "csv" else None)


def test_mistakes_are_named_and_the_run_is_not_overwritten(cli, run, tmp_path):
    before = (run / "trace.sqlite").read_bytes()
    assert "is not a run" in cli("export", tmp_path, "--format", "csv", code=2).err
    assert "part of a run" in cli("export", run, "--format", "csv", "--out", run / "trace.sqlite", code=2).err
    assert "can be written" in cli("export", run, "--format", "csv", "--out", tmp_path, code=2).err
    assert (run / "trace.sqlite").read_bytes() == before


def test_every_format_is_offered_and_loads_neither_ray_nor_a_model(run):
    assert set(FORMATS) == {*exports.FORMATS, "ratings", "otlp"}
    code = (
        "import sys, factwright_record.otlp; from factwright.cli import main;"
        "assert not any(main(['export', sys.argv[1], '--format', x]) for x in sys.argv[2:]);"
        "assert not {'ray', 'torch', 'litellm', 'qdrant_client'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code, run, *exports.FORMATS], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
