import random

import msgspec
import pytest

import factwright.runs
from factwright_bench.scoring.calibration import calibrate
from factwright_core.domain.calibration import claim_digest, load_calibration
from factwright_core.domain.labels import SCHEMES, Label, Scheme
from factwright_core.domain.results import Verdict
from factwright_core.errors import InputError
from factwright_formats.gold_file import Gold
from tests.support.helpers import BRIDGE, CORPUS, ROOT, codes
from tests.support.runs import result, run_of

SWAPPING = ROOT / "tests" / "stored" / "calibration-format-1.json"


def hedged(key, lean, names=("true", "false", "unknown", "misleading")):
    """A judge that leans the right way, but always says unknown."""
    shares = dict(zip(names, (0.2 + lean, 0.2 - lean, 0.6, 0), strict=False))
    verdict = Verdict(label=max(shares, key=shares.get), score=2 * lean, probabilities=shares, rationale="")
    return msgspec.structs.replace(result(key, claim=f"Claim {key}."), verdict=verdict)


def hedging_run(count, **options):
    """Where it leans to true, the claim is true nine times in ten."""
    draw = random.Random(0)
    leans = [draw.choice([-0.1, 0.1]) for _ in range(count)]
    gold = [Gold(id=str(n), label="true" if (x > 0) == (draw.random() < 0.9) else "false") for n, x in enumerate(leans)]
    return run_of([hedged(str(n), x, **options) for n, x in enumerate(leans)], gold)


def test_it_learns_what_a_hedge_means():
    calibration, fit = calibrate(hedging_run(300))
    assert fit.before["accuracy"] == 0
    assert fit.cross_validated["accuracy"] == pytest.approx(0.9, abs=0.04)
    assert fit.cross_validated["calibration_error"] < 0.05

    new = calibration.applied(hedged("new", 0.1))
    assert (new.verdict.label, new.verdict.uncalibrated["unknown"], codes(new)) == ("true", 0.6, {"calibrated"})
    assert new.verdict.probabilities["true"] == pytest.approx(0.9, abs=0.05)
    assert new.verdict.score == pytest.approx(0.8, abs=0.1)
    assert min(new.verdict.probabilities.values()) > 0
    assert calibration.applied(new) == new
    assert "calibrated_on_claim" in codes(calibration.applied(hedged("7", 0.1)))


def test_a_scheme_of_two_labels(monkeypatch):
    monkeypatch.setitem(SCHEMES, "default", Scheme(labels=(Label("true", 1), Label("false", -1))))
    _, fit = calibrate(hedging_run(100, names=("true", "false")))
    assert fit.cross_validated["accuracy"] == fit.before["accuracy"] > 0.8


def test_too_few_claims_are_refused_and_no_other_file_is_overwritten(cli, parent):
    assert "needs at least 10" in cli("calibrate", parent, "--out", parent / "new.json", code=2).err
    assert "not a calibration" in cli("calibrate", parent, "--out", parent / "gold.jsonl", code=2).err


def test_the_command_writes_a_file_that_loads(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(factwright.runs, "load", lambda path: hedging_run(40))
    assert "Fitted on 40 claims" in cli("calibrate", "run", "--out", tmp_path / "c.json").out
    assert load_calibration(tmp_path / "c.json") == calibrate(hedging_run(40))[0]


def test_a_run_applies_it_warns_of_claims_that_it_was_fitted_on_and_replays(cli, tmp_path):
    seen = msgspec.structs.replace(load_calibration(SWAPPING), fitted_on=frozenset({claim_digest(BRIDGE.upper())}))
    (tmp_path / "c.json").write_bytes(msgspec.json.encode(seen))
    flags = ["--corpus", CORPUS, "--labels", "averitec", "--set", "search.passages=2", "--out", tmp_path / "run"]
    done = cli("check", BRIDGE, *flags, "--calibration", tmp_path / "c.json", "--json")
    assert "was fitted on 1 of these 1 claims" in done.err
    assert (done.json["verdict"]["label"], done.json["verdict"]["uncalibrated"]["Supported"] > 0.5) == ("Refuted", True)
    assert "fitted on 1 of these claims" in cli("score", tmp_path / "run").out
    assert "calibration" in cli("check", BRIDGE, *flags, code=2).err
    (tmp_path / "c.json").unlink()
    assert cli("replay", tmp_path / "run", "--out", tmp_path / "again", "--json").json["identical"] == 1


def test_one_of_0_3_still_applies_with_a_notice_that_the_judge_has_changed(cli, tmp_path):
    flags = ["--corpus", CORPUS, "--labels", "averitec", "--calibration", SWAPPING, "--out", tmp_path / "run"]
    shown = cli("check", BRIDGE, *flags).out
    assert ("REFUTED  (Refuted " in shown, "The judge has changed" in shown) == (True, True)
    assert "another version of the judge" in cli("score", tmp_path / "run").out


def test_it_is_for_one_judge_and_one_scheme(cli, parent):
    assert "fitted for the judge local" in cli("score", parent, "--calibration", SWAPPING, code=2).err
    assert "averitec labels" in cli("check", BRIDGE, "--corpus", CORPUS, "--calibration", SWAPPING, code=2).err


@pytest.mark.parametrize(("text", "words"), [('{"format": 2}', "Upgrade"), ("[", "not a calibration"), ("{}", "not a")])
def test_a_newer_or_damaged_file_is_refused(tmp_path, text, words):
    (tmp_path / "c.json").write_text(text)
    with pytest.raises(InputError, match=words):
        load_calibration(tmp_path / "c.json")
