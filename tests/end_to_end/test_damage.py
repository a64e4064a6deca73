"""Files that are damaged, cut short or absurd. Nothing is lost, and the cause is named."""

import contextlib
import json
import random
import shutil
import sqlite3

import pytest

from factwright.cli import main
from factwright_core.domain.labels import load_scheme
from tests.support.helpers import BRIDGE, CORPUS, ROOT
from tests.support.runs import contents, write_claims

DEEP = "[" * 100_000 + "]" * 100_000
CUT_UTF_16 = f"claim\n{BRIDGE}\nThe ferry ran.\n".encode("utf-16")[:-3]


def own_files(folder):
    return {path: digest for path, digest in contents(folder).items() if path.name in ("trace.sqlite", "results.jsonl")}


def change(run, statement):
    with contextlib.closing(sqlite3.connect(run / "trace.sqlite")) as db, db:
        db.execute(statement)


@pytest.fixture
def finished(cli, tmp_path):
    command = ["run", write_claims(tmp_path / "claims.json"), "--corpus", CORPUS, "--preset", "fast"]
    cli(*command, "--out", tmp_path / "run")
    return [*command, "--out", tmp_path / "run"]


def test_a_run_whose_record_has_lost_results_is_not_resumed(cli, finished, tmp_path):
    run, record = tmp_path / "run", tmp_path / "run" / "trace.sqlite"
    whole = record.read_bytes()
    for damage, said in (
        (lambda: record.write_bytes(b""), "it is empty"),
        (lambda: record.write_bytes(whole[: len(whole) // 2]), "damaged"),
        (lambda: record.write_bytes(bytes(len(whole))), "damaged"),
        (lambda: change(run, "DELETE FROM results WHERE claim = '1'"), "such as claim 1's"),
    ):
        record.write_bytes(whole)
        damage()
        before = own_files(run)
        err = cli(*finished, code=2).err
        assert said in err and "Restore it from a copy" in err
        assert own_files(run) == before
    record.write_bytes(whole)
    with (run / "results.jsonl").open("a") as lines:
        lines.write('{"id": "2", "sta')  # as a crash leaves it
    assert cli(*finished, "--json").json["done"] == 2


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE results SET json = substr(json, 1, 99)",
        "UPDATE claims SET json = CAST(x'ff00ff' AS TEXT)",
        "UPDATE meta SET json = 7",
        "UPDATE blobs SET data = substr(data, 1, 9)",
        "DELETE FROM blobs",
        "DROP TABLE notes",
    ],
)
def test_a_damaged_record_is_named_with_the_cure(cli, parent, tmp_path, statement):
    change(parent, statement)
    for command in (["score", parent], ["rescore", parent, "--judge", "local", "--out", tmp_path / "new"]):
        assert f"{parent / 'trace.sqlite'} is damaged" in cli(*command, code=2).err


def test_no_page_of_a_record_can_be_overwritten_to_give_a_traceback(parent, tmp_path):
    whole, chance, codes = (parent / "trace.sqlite").read_bytes(), random.Random(0), set()
    for start in range(0, min(len(whole), 40 * 16384), 16384):
        (parent / "trace.sqlite").write_bytes(whole[:start] + chance.randbytes(4096) + whole[start + 4096 :])
        for command in (["score"], ["export", "--format", "claimreview"], ["compare", str(parent)]):
            codes.add(main([*command, str(parent)]))
    assert codes == {0, 2}


def test_a_failed_export_leaves_the_earlier_one(cli, parent, tmp_path):
    command = ["export", parent, "--format", "csv", "--out", tmp_path / "verdicts.csv"]
    cli(*command)
    before = (tmp_path / "verdicts.csv").read_bytes()
    change(parent, "UPDATE claims SET json = '{' WHERE id = '1'")
    cli(*command, code=2)
    assert (tmp_path / "verdicts.csv").read_bytes() == before


def test_every_damaged_cache_is_made_again(cli, tmp_path):
    shutil.copytree(ROOT / "examples" / "pictures", (corpus := tmp_path / "corpus") / "pictures")
    shutil.copy(CORPUS, corpus)
    (corpus / "ferry.txt").write_text(
        "The Skarne ferry made its last crossing in 1931, the year that the bridge opened."
    )
    command = [
        "check",
        "Skarne harbour froze in 2026.",
        "--media",
        corpus / "pictures" / "post.jpg",
        "--corpus",
        corpus,
    ]
    command += ["--preset", "fast", "--set", f"cache_dir={tmp_path / 'cache'}", "--set", "media.geolocator=", "--json"]
    first = cli(*command).json
    for file in (x for x in (tmp_path / "cache").rglob("*") if x.is_file()):
        file.write_bytes(b"\xc1damaged")
    assert {**cli(*command).json, "usage": None} == {**first, "usage": None}
    assert any(x["match"] for x in first["evidence"])


@pytest.mark.parametrize(
    "content", [DEEP.encode(), f'{{"a": {DEEP}}}'.encode(), CUT_UTF_16], ids=["list", "field", "cut"]
)
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("claims.json", "inspect FILE"),
        ("claims.jsonl", "inspect FILE"),
        ("labels.json", "check x --corpus CORPUS --labels FILE"),
        ("calibration.json", "score RUN --calibration FILE"),
        ("figures.json", "run CLAIMS --dry-run --figures FILE"),
        ("priors.json", "check x --corpus CORPUS --set search.priors=FILE"),
        ("own.toml", "check x --config FILE"),
        ("models.yaml", "serve-models FILE"),
        ("grid.yaml", "experiment FILE --out OUT"),
        ("articles.jsonl", "learn FILE --out OUT"),
        ("pages.jsonl", "check x --corpus FILE"),
        ("parent/gold.jsonl", "score RUN"),
        ("parent/findings.jsonl", "score RUN"),
    ],
)
def test_deep_nesting_and_a_cut_utf_16_file_are_refused_by_name(cli, parent, tmp_path, name, command, content):
    (file := tmp_path / name).write_bytes(b"a = " * name.endswith(".toml") * content.startswith(b"[") + content)
    places = {
        "FILE": file,
        "RUN": parent,
        "CORPUS": CORPUS,
        "OUT": tmp_path / "out",
        "CLAIMS": ROOT / "examples/claims.csv",
    }
    words = command.split()
    for word, place in places.items():
        words = [x.replace(word, str(place)) for x in words]
    err = cli(*words, code=2).err
    assert file.name in err and len(err) < 1000


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        (
            "emoji.json",
            json.dumps({"labels": [{"name": "ok 👍", "value": 1}, {"name": "b", "value": -1}]}),
            ["ok 👍", "b"],
        ),
        (
            "tabs.json",
            json.dumps({"labels": [{"name": "a", "value": 1}, {"name": "b", "value": -1}]}, indent="\t"),
            ["a", "b"],
        ),
        ("words.yaml", "labels:\n- {name: True, value: 1}\n- {name: False, value: -1}", ["True", "False"]),
    ],
    ids=lambda value: str(value)[:10],
)
def test_label_files_as_people_save_them(tmp_path, name, text, labels):
    (tmp_path / name).write_text(text)
    assert [label.name for label in load_scheme(str(tmp_path / name)).labels] == labels
