"""What a run makes of a corpus's versions, of addresses that nearly match, and of its own files."""

import asyncio
import datetime
import shutil

import openpyxl
import pytest

import factwright
from factwright import own_files
from factwright.config import load_settings
from factwright_core.domain.claims import Claim
from factwright_core.errors import InputError
from factwright_core.text import urls
from factwright_providers.index import corpus
from tests.providers.index.test_corpus import INPUTS, URL
from tests.support.helpers import BRIDGE, JOBS, outcomes, write_corpus
from tests.support.in_process import run_claims, without_ray
from tests.support.samples import STORED, unpacked
from tests.support.servers import article

IN_2021 = datetime.date(2021, 6, 1)
EARLY, LATE = "The Skarne harbour bridge opened in 1931.", "Correction: Skarne's harbour bridge was opened in 1958."


def quoted(result):
    return {(item.quote, str(item.published)) for item in result.evidence}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    shutil.copy(STORED / "corpus.jsonl", tmp_path / "docs")
    return tmp_path / "docs"


async def test_under_a_cutoff_the_early_report_is_evidence_and_the_update_is_not(tmp_path):
    claim = Claim(id="0", text="Early report.", date=IN_2021)
    given = {"corpus": INPUTS / "corpus-two-dates.jsonl", "preset": "fast", "leaks": "claim-date"}
    (result,) = await run_claims([claim], tmp_path / "run", **given)
    assert [(x.url, x.quote, x.published.year) for x in result.evidence] == [
        ("http://a.example/live", "Early report.", 2020)
    ]


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ({"url": URL}, {"url": URL, "date": "2025-01-01"}),
        ({"url": URL}, {"url": URL, "date": "2020-01-01", "updated": "2025-01-01"}),
        ({"url": f"{URL}#post-1"}, {"url": f"{URL}#post-2", "date": "2025-01-01"}),
        ({"url": f"{URL}?ref=1"}, {"url": URL, "date": "2025-01-01"}),
    ],
)
async def test_pages_of_one_address_are_each_quoted_with_their_own_date(tmp_path, early, late):
    file = write_corpus(tmp_path / "c.jsonl", {**late, "text": LATE}, {**early, "text": EARLY, "date": "2020-01-01"})
    claims = [
        Claim(id="0", text=BRIDGE),
        Claim(id="1", text=BRIDGE, date=IN_2021),
        Claim(id="2", text=BRIDGE, review_urls=(f"{URL}#review",)),
    ]
    both, cut, reviewed = await run_claims(claims, tmp_path / "run", corpus=file, leaks="claim-date", preset="fast")
    assert quoted(both) == {(EARLY, "2020-01-01"), (LATE, late["date"])}
    assert list(outcomes(both).values()) == ["used", "used"]
    assert quoted(cut) == {(EARLY, "2020-01-01")}
    assert list(outcomes(reviewed).values()) == ["blocked", "blocked"]


async def test_a_web_page_with_a_fragment_or_a_tracking_ref_is_one_source(web):
    links = [(web.site.at("/story#history"), "the history of the Skarne harbour bridge")]
    story = web.publish("/story?ref=tw", page := article("Bridge", EARLY))
    web.site.pages["/story"] = page
    web.publish("/story#section", page)
    web.publish("/other", article("Harbour", LATE, links=links))
    result = await web.check(BRIDGE)
    assert [x.url for x in result.sources if urls.canonical(x.url) == urls.canonical(story)] == [story]


def test_a_run_of_0_3_resumes_over_files_that_it_did_not_read(cli, server, folder, tmp_path):
    (folder / "minutes.docx").write_bytes(b"PK")
    (folder / "crime.csv").write_text("town,year\nSkarne,2024\n")
    (folder / "more.json").write_text('[{"url": "u", "text": "The ferry is late."}]')
    run = unpacked("release-0.3/unfinished-run", tmp_path / "run")
    command = ["run", STORED / "claims.json", "--corpus", folder, "--set", "search.pages=2", *server.flags, "--json"]
    assert cli(*command, "--out", run).json["done"] == 2
    (folder / "minutes.docx").write_bytes(b"PK, changed")
    assert "other settings (corpus)" in cli(*command, "--out", run, code=2).err


def test_a_new_run_notices_a_first_office_file(cli, folder, tmp_path):
    command = ["check", JOBS, "--corpus", folder, "--preset", "fast", "--out", tmp_path / "run"]
    cli(*command)
    (folder / "~$minutes.docx").write_bytes(b"PK")
    cli(*command)
    (folder / "minutes.docx").write_bytes(b"PK")
    assert "other settings (corpus)" in cli(*command, code=2).err


def test_a_runs_claims_and_output_are_never_its_evidence(cli, folder, tmp_path):
    (claims := folder / "claims.txt").write_text(f"{JOBS}\n")
    (tmp_path / "link.txt").symlink_to(claims)
    (out := folder / "runs" / "first").mkdir(parents=True)
    (out / "notes.md").write_text(JOBS)
    command = ["run", tmp_path / "link.txt", "--corpus", folder, "--preset", "fast", "--out", out]
    cli(*command)
    cli("export", out, "--format", "csv", "--out", folder / "verdicts.csv")
    cli("export", out, "--format", "claimreview", "--out", folder / "verdicts.json")
    claims.write_text(f"{JOBS}\n{BRIDGE}\n")
    cli(*command)
    cli("fork", out, "--at", 0, "--limit", 1, "--out", tmp_path / "fork")
    results = [*factwright.results(out), *factwright.results(tmp_path / "fork")]
    assert [{x.url.partition(":")[0] for x in result.sources} for result in results] == [{"https"}] * 3


async def test_a_checker_leaves_out_the_claims_of_each_run(folder, tmp_path):
    (folder / "a.txt").write_text(JOBS)
    write_corpus(folder / "b.jsonl", {"url": "https://post.example/1", "text": JOBS})
    with without_ray():
        async with factwright.Checker(corpus=folder, preset="fast") as checker:
            runs = (checker.arun(folder / name, tmp_path / name) for name in ("a.txt", "b.jsonl"))
            (a,), (b,) = await asyncio.gather(*runs)
    text, post = (folder / "a.txt").as_uri(), "https://post.example/1"
    assert [outcomes(x).keys() & {text, post} for x in (a, b)] == [{post}, {text}]


def test_a_claims_file_whose_path_is_not_known_is_found_by_its_claims(folder):
    (folder / "claims.csv").write_text(f"claim\n{JOBS}\n{BRIDGE}\n")
    (folder / "report.txt").write_text(f"A report.\n{JOBS}\n")
    book = openpyxl.Workbook()
    book.active.append(["Claim"])
    book.active.append([JOBS])
    book.save(folder / "claims.xlsx")
    own = own_files.holding(load_settings({"corpus": folder}), [Claim(id="0", text=JOBS)])
    assert own == (str(folder / "claims.csv"), str(folder / "claims.xlsx"))
    with pytest.raises(InputError, match=r"holds only .*claims\.csv"):
        corpus.fingerprint([str(folder / "claims.csv")], own)


async def test_a_workbook_is_evidence_unless_it_holds_the_claims(tmp_path, folder):
    rows = [[f"Pier {n}", 1700 + n] for n in range(200)]
    sheets = {"built.xlsx": [["Structure", "Year opened"], *rows, ["Skarne harbour bridge", 1931]]}
    for name, cells in (sheets | {"claims.xlsx": [["id", "claim"], ["1", BRIDGE]]}).items():
        book = openpyxl.Workbook()
        for row in cells:
            book.active.append(row)
        book.save(folder / name)
    with without_ray():
        (result,) = await asyncio.to_thread(
            factwright.run, folder / "claims.xlsx", tmp_path / "run", corpus=[folder], preset="fast"
        )
    cited = [item for item in result.evidence if item.url.endswith(".xlsx")]
    assert {item.url for item in cited} == {(folder / "built.xlsx").as_uri()}
    assert ("Skarne harbour bridge | 1931", "Structure | Year opened") in {(x.quote, x.headers) for x in cited}


async def test_saved_pages_are_cited_by_their_link_and_keep_their_own_dates(tmp_path):
    (saved := tmp_path / "saved").mkdir()
    for words, day in [(EARLY, "2020-01-01"), (LATE, "2025-01-01")]:
        (saved / f"{day}.html").write_text(article("Bridge", words, day, head=f"<link rel=canonical href={URL}>"))
    claims = [Claim(id="0", text=BRIDGE, date=IN_2021), Claim(id="1", text=BRIDGE, review_urls=(URL,))]
    dated, reviewed = await run_claims(claims, tmp_path / "run", corpus=saved, preset="fast", leaks="claim-date")
    assert [(x.url, x.quote, x.published.year) for x in dated.evidence] == [(URL, EARLY, 2020)]
    assert not reviewed.evidence
