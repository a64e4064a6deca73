"""The Python API, as a notebook and another project use it."""

import datetime
import inspect
import json
import subprocess
import sys
from pathlib import Path
from zoneinfo import ZoneInfo

import lxml.html
import msgspec
import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

import factwright
from factwright import InputError
from factwright.api.local import Local
from factwright_core.domain.results import Evidence, Notice
from tests.support.helpers import BRIDGE, CORPUS, JOBS, ROOT
from tests.support.runs import result

EXAMPLES = ROOT / "examples"
ROWS = [
    {"id": 7, "claim": BRIDGE, "date": "2026-05-01", "label": "true", "media": [str(EXAMPLES / "pictures/post.jpg")]},
    {"id": 9, "claim": JOBS, "date": None, "label": None, "media": None},
]
EVENING = datetime.datetime(2026, 5, 1, 23, tzinfo=ZoneInfo("America/Lima"))


@pytest.mark.parametrize(
    "claims",
    [
        ROWS,
        iter(ROWS),
        [{**ROWS[0], "id": np.int64(7), "date": EVENING, "media": EXAMPLES / "pictures/post.jpg"}, ROWS[1]],
        {name: [row[name] for row in ROWS] for name in ROWS[0]},
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS).convert_dtypes().set_index("id"),
        pd.DataFrame(ROWS).astype({"id": float, "label": "category"}).assign(date=[EVENING, pd.NaT]),
        pd.DataFrame(ROWS).rename(columns=str.title).assign(Media=[np.array(ROWS[0]["media"]), np.nan]),
    ],
)
def test_dicts_and_frames_are_read_as_a_file_is(project, claims):
    Path("claims.json").write_text(json.dumps(ROWS))
    expected, found = map(Local({"corpus": CORPUS}, None).batch, ("claims.json", claims))
    assert (found.claims, found.gold, found.spec) == (expected.claims, expected.gold, expected.spec)


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        (pd.DataFrame({"claim": []}), "the list is empty"),
        (pd.DataFrame({"claim": [BRIDGE, None]}), "claim 1: the claim is empty"),
        (pd.DataFrame([[BRIDGE, JOBS]], columns=["claim", "claim"]), "two columns have the same name"),
        ([{"headline": BRIDGE}], "claim 0: there is no 'claim'"),
        ([BRIDGE, 7], "claim 1: 7 is not a claim"),
        ({"claim": [BRIDGE], "label": []}, "differ in length"),
    ],
)
def test_wrong_claims_are_named(project, claims, message):
    with pytest.raises(InputError, match=message):
        factwright.run(claims, "run", corpus=CORPUS)


def test_each_function_does_what_its_command_does(project, recorded, cli):
    def same(value, *command):
        return json.loads(msgspec.json.encode(value)) == cli(*command, "--json").json

    blind = factwright.rescore(recorded, "blind", judge="local", evidence="none", claims=1)
    assert [(x.id, x.verdict.label) for x in blind] == [("1", "Not Enough Evidence")]
    assert same([factwright.compare(recorded, "blind")], "compare", recorded, "blind")
    assert same(factwright.replay("blind", "again"), "replay", "blind", "--out", "again")
    assert factwright.export("blind", "csv") == cli("export", "blind", "--format", "csv").out
    assert factwright.export(recorded, "averitec", "out.json").claims == len(json.loads(Path("out.json").read_text()))
    assert factwright.extract(f"What a disgrace! {BRIDGE}").claims[0].claim == BRIDGE
    (match, *_) = factwright.match("Skarne council has shut the central library.", archive=EXAMPLES / "archive.jsonl")
    assert (match.relation, match.rating) == ("same", "False")
    with pytest.raises(InputError, match="Did you mean 'claimreview'"):
        factwright.export("blind", "claim-review")
    assert "no setting 'limit'" in cli("write", "blind", "--set", "limit=1", code=2).err


def test_results_and_scores_as_frames(project, recorded):
    factwright.rescore(recorded, "half", judge=lambda case: "Supported" if "bridge" in case.claim else 1 / 0)
    table = factwright.results("half").to_pandas()
    assert table[["id", "status", "gold"]].to_numpy().tolist() == [
        ["0", "done", "Supported"],
        ["1", "failed", "Refuted"],
    ]
    assert (table["score"].dtype, table["score"].mean(), table["label"].isna().tolist()) == (float, 1, [False, True])
    assert list(factwright.Results().to_pandas()) == list(table)
    accuracy = factwright.score("half").to_pandas().loc["accuracy"].to_dict()
    assert accuracy == {"value": 0.5, "low": 0, "high": 1, "baseline": 0.5, "claims": 2, "no_verdict": 1}
    assert factwright.compare("half", recorded).to_pandas().loc["accuracy", "difference"] == 0


def test_without_pandas_the_cure_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(InputError, match=r"factwright\[pandas\]"):
        factwright.Results().to_pandas()


def test_a_card_keeps_text_as_text():
    odd = '"><img src=x onerror=alert(1)> {{ 7 * 7 }} & $1'
    urls = [f"https://a.example/{odd}", "javascript:alert(1)", None]
    done = result("0", claim=odd, judge=odd, notices=(Notice("note", odd),))
    evidence = tuple(Evidence(id="E1", kind="page", url=url, quote=odd) for url in urls)
    done = replace(done, evidence=evidence, verdict=replace(done.verdict, rationale=odd))
    for shown, times in ((done, 8), (result("0", status="failed", error=odd), 1)):
        card = lxml.html.fromstring(shown._repr_html_())
        assert card.text_content().count(odd) == times and not card.xpath("//img | //*[@onerror]")
        assert card.xpath("//a/@href") == urls[: bool(shown.verdict)]


def test_every_public_name_has_a_docstring_of_its_own():
    for name in factwright.__all__:
        value = getattr(factwright, name)
        methods = [x for key, x in vars(value).items() if inspect.isfunction(x) and not key.startswith("_")]
        assert all(x.__doc__ for x in (value, *methods)), name


def test_a_users_project_passes_mypy_and_its_mistakes_do_not(tmp_path):
    """With the checkout's cache, this takes seconds. test_install.py does it from a wheel."""
    command = [sys.executable, "-m", "mypy", "--no-error-summary", ROOT / "tests" / "support" / "users_project.py"]
    done = subprocess.run([*command, EXAMPLES / "sqlite_retriever.py"], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
