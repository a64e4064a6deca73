"""A folder of edited prompts."""

import json
import shutil
from pathlib import Path

import pytest

import factwright
from factwright import InputError, own_prompts
from factwright.config import load_settings
from factwright_core.settings.setup import CHECKING_PROMPTS
from tests.support.helpers import BRIDGE, CORPUS, ROOT
from tests.support.runs import write_claims

STRICT = "Ask for two sources, and for $$5."
SENT = "Ask for two sources, and for $5."


@pytest.fixture
def folder(project, cli):
    cli("prompts", "--out", "prompts")
    return project / "prompts"


def edit(file, line=STRICT):
    file.write_text(file.read_text().replace("\n<!-- user -->", f"\n{line}\n<!-- user -->"))


def loaded(folder):
    return own_prompts.load(load_settings({"prompts": folder}))


def test_an_edited_judge_reaches_the_model_and_is_named_by_compare(folder, cli, server):
    flags = [write_claims(Path("claims.json")), "--limit", 1, "--corpus", CORPUS, "--guidance", "none", *server.flags]
    cli("run", *flags, "--out", "before")
    cli("run", *flags, "--out", "before", "--set", f"prompts={folder}")  # nothing is edited, so it is the same run
    edit(folder / "judge.md")
    edit(folder / "draft.md")
    cli("run", *flags, "--out", "after", "--set", f"prompts={folder}")
    assert [call.name for call in server.calls if SENT in call.system] == ["judge"]
    assert "(prompts.judge)" in cli("run", *flags, "--out", "after", code=2).err

    shutil.rmtree(folder)
    said = cli("compare", "before", "after").out
    assert "The settings differ in: prompts.judge.\n" in said and f"\n+{STRICT}\n" in said
    assert factwright.replay("after", "again").identical == 1
    for out, given, edited in (("kept", {}, True), ("ours", {"prompts": "none"}, False)):
        factwright.rescore("after", out, **given)
        assert (SENT in server.calls[-1].system) == edited
    assert factwright.compare("before", "ours").settings == []


def test_a_rescore_takes_only_the_judges(folder, recorded, server, caplog):
    edit(folder / "judge.md")
    edit(folder / "research.md")
    factwright.rescore(recorded, "out", prompts=folder, api_base=server.settings["api_base"])
    assert all(SENT in call.system for call in server.asked("judge")) and server.calls
    assert factwright.compare(recorded, "out").settings == ["prompts.judge"]
    assert "only the judge is asked again: the prompts research" in caplog.text


def test_an_experiment_varies_them_on_each_axis(folder, cli, server):
    shutil.copytree(folder, "searching")
    edit(Path("searching/research.md"), "Look twice.")
    edit(folder / "judge.md")
    model = server.settings["model"]
    grid = {
        "claims": str(write_claims(Path("claims.json"))),
        "limit": 1,
        "planners": {"usual": model, "twice": {"model": model, "prompts": "searching"}},
        "guidance": {"g": "none"},
        "judges": {"usual": model, "strict": {"model": model, "prompts": "prompts"}},
    }
    Path("grid.yaml").write_text(json.dumps(grid))
    cli("experiment", "grid.yaml", "--out", "out", "--corpus", CORPUS, "--api-base", server.settings["api_base"])
    differences = factwright.compare("out/runs/usual/g/usual--all", "out/runs/twice/g/strict--all").settings
    assert differences == ["prompts.judge", "prompts.research"]
    assert sum(SENT in call.system for call in server.asked("judge")) == 2
    assert {"Look twice." in call.system for call in server.asked("research")} == {True, False}


def test_the_extractor_has_one_too(folder, server):
    edit(folder / "extract.md")
    factwright.extract(BRIDGE, prompts=folder, **server.settings)
    assert SENT in server.asked("extract")[0].system


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "$dossier",
            "$dosier",
            r"judge.md, line \d+: this prompt has no placeholder \$dosier. Did you mean '\$dossier'",
        ),
        ("$labels", "${claim}", r"no placeholder \$claim"),
        ("You are", "For $5, you are", r"line 1: a \$ starts a placeholder. For a dollar sign, write \$\$"),
        ("$dossier", "{dossier}", r"\{dossier\} is not a placeholder. Write \$dossier"),
        ("$dossier", "", r"would not see what it is asked about. Put back \$dossier"),
        ("<!-- user -->", "", "exactly one line <!-- user -->"),
    ],
)
def test_a_wrong_placeholder_is_refused_before_any_work(folder, server, old, new, message):
    (folder / "judge.md").write_text((folder / "judge.md").read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        factwright.run([BRIDGE], "run", prompts=folder, corpus=CORPUS, **server.settings)
    assert not server.calls and not Path("run").exists()


@pytest.mark.parametrize("name", ["jugde.md", "judge.md.txt", "Judge.md"])
def test_a_name_that_is_nearly_right_is_refused(folder, name):
    (folder / "judge.md").rename(folder / name)
    with pytest.raises(InputError, match=r"Did you mean 'judge\.md'"):
        loaded(folder)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_the_same_prompt(folder, encoding):
    edit(folder / "judge.md")
    clean = loaded(folder)
    for file in folder.iterdir():
        file.write_bytes((file.read_text() + "\n\n").replace("\n", "\r\n").encode(encoding))
    (folder / "README.md").write_text("Costs $5.")
    assert loaded(folder) == clean and list(clean) == ["judge"]


def test_writing_them_out_again_replaces_nothing(folder, cli):
    edit(folder / "judge.md")
    (folder / "look.md").unlink()
    assert cli("prompts", "--out", folder, "--json").json["written"] == ["look.md"]
    assert list(loaded(folder)) == ["judge"]


def test_a_stored_folder_keeps_its_names_and_placeholders():
    stored = ROOT / "tests" / "stored" / "prompts-format-1"
    assert loaded(stored).keys() == {file.stem for file in stored.iterdir()} >= {*CHECKING_PROMPTS}
