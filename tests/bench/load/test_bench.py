"""`bench load`, the dry run, and faults that need no cluster."""

import json
import resource

import pytest

from factwright_bench.load import workload
from factwright_bench.load.servers import simulate
from factwright_record.reader import RunReader
from factwright_record.recorded_settings import latest_setup
from tests.bench.load.harness import assert_exactly_once, run_command, simulated_encoders
from tests.support.helpers import ROOT

CLAIMS = ROOT / "examples" / "claims.csv"
MODEL = ["--model", "acme/x", "--api-base", "http://127.0.0.1:1/v1"]
PRICES = ["--set", "models.acme/x.input_price=2", "--set", "models.acme/x.output_price=10"]
FIGURES = {
    **dict.fromkeys(("startup_seconds", "seconds", "depth", "pages_per_claim", "failed", "compression"), 1),
    "simulated": ["model"],
    "preset": None,
    "slots": 4,
    "claims": 10,
    "claims_per_second": 0.01,
    "efficiency": 1,
    "slot_seconds_per_claim": 1,
    "searches_per_claim": 6,
    "seconds_per_claim": 60,
    "input_tokens_per_claim": 30_000,
    "output_tokens_per_claim": 3_000,
    "calls_per_claim": 10,
    "roles": {
        "search": {"calls": 9, "input_tokens": 25_000, "output_tokens": 2_900},
        "judge": {"calls": 1, "input_tokens": 5_000, "output_tokens": 100},
    },
}


@pytest.fixture
def hurried(monkeypatch):
    """Too fast for any figure of time to mean much."""
    monkeypatch.setattr(workload, "COMPRESSION", 20)


@pytest.fixture
def dry_run(cli, tmp_path):
    (tmp_path / "claims.txt").write_text("".join(f"The bridge opened in {1900 + n}.\n" for n in range(32)))

    def run(*flags, code=0, **figures):
        (tmp_path / "figures.json").write_text(json.dumps(FIGURES | figures))
        command = ["run", tmp_path / "claims.txt", "--dry-run", "--figures", tmp_path / "figures.json", "--json"]
        return cli(*command, "--provider", "serper", *flags, code=code)

    return run


def test_the_workload_runs_as_stated_beside_the_paper_preset_and_is_rescored(cli, hurried, tmp_path, monkeypatch):
    monkeypatch.setenv("FACTWRIGHT_PROVIDERS", "serper")
    found = cli("bench", "load", "--claims", 3, "--paper", 1, "--out", tmp_path / "run", "--json").json
    assert (found["claims"], found["failed"]) == (3, 0)
    assert 1 < found["searches_per_claim"] < found["pages_per_claim"] <= 5 * found["searches_per_claim"]
    assert 0 < found["prefix_cache_share"] < 1
    assert found["depth"] <= found["calls_per_claim"] <= 10
    assert 0 < found["efficiency"] < 1
    assert found["cpu_seconds"] > 0 < found["peak_memory_mb"]
    results = [json.loads(line) for line in (tmp_path / "run" / "results.jsonl").read_text().splitlines()]
    assert found["input_tokens_per_claim"] == round(sum(x["usage"]["input_tokens"] for x in results) / 3) < 40_000
    assert (found["paper"]["preset"], found["paper"]["searches_per_claim"]) == ("paper", 6)
    ratio = found["paper"]["input_tokens_per_claim"] / found["input_tokens_per_claim"]  # of one claim, so it varies
    assert found["paper_ratio"]["input_tokens_per_claim"] == pytest.approx(ratio, abs=0.01)

    assert "holds a run" in cli("bench", "load", "--claims", 1, "--out", tmp_path / "run", code=2).err
    shown = cli("bench", "load", "--rescore", tmp_path / "run").out
    assert [line.split()[-1] for line in shown.splitlines() if line.startswith("Model calls a claim")] == ["1.000"]


def test_the_simulation_has_the_users_providers_rates_and_judge(cli, hurried, tmp_path):
    (tmp_path / "own.toml").write_text('judge = "local"\nsearch.shown = 2\nhttp.requests_per_minute.ddgs = 90')
    flags = ["--claims", 1, "--paper", 0, "--config", tmp_path / "own.toml", "--out", tmp_path / "run", "--json"]
    found = cli("bench", "load", *flags).json
    assert (found["provider_rates"], found["failed"]) == ({"ddgs": 90, "wikipedia": 10}, 0)
    assert set(found["roles"]) == {"planner", "search"}
    assert found["searches_per_claim"] > found["queries_per_claim"] > 0
    with RunReader(tmp_path / "run") as record:
        assert {provider for _, provider in record.sources()} == {"ddgs", "wikipedia"}
        assert latest_setup(record).settings.search.shown == 2


def test_a_dry_run_follows_the_effort_and_the_settings(cli):
    def estimate(*flags):
        return cli("run", CLAIMS, "--dry-run", "--json", *flags).json

    usual = estimate(*MODEL)
    assert estimate(*MODEL, "--preset", "thorough")["input_tokens"] > usual["input_tokens"]
    assert estimate(*MODEL, "--preset", "plain")["model_calls"] < usual["model_calls"]
    assert (
        0
        < estimate("--preset", "fast")["searches"]
        < estimate()["searches"]
        < estimate("--preset", "thorough")["searches"]
    )
    assert estimate(*MODEL, "--set", "search.shown=10")["input_tokens"] > 1.5 * usual["input_tokens"]
    voting = estimate(*MODEL, "--set", "llm.judge_basis=samples", "--set", "llm.judge_samples=5")
    assert voting["model_calls"] == usual["model_calls"] + 4 * usual["claims"]
    assert (usual["not_reflected"], estimate(*MODEL, "--set", "search.turns=2")["not_reflected"]) == (
        [],
        ["search.turns"],
    )


def test_a_real_model_server_is_used_and_has_no_efficiency(cli, server, web):
    web.publish("/a", "The bridge opened in 1931.")
    flags = ["--provider", "searxng", "--set", f"http.endpoints.searxng={web.engine.url}"]
    flags += ["--set", "http.allow_private=127.0.0.1", "--set", "http.archive=false"]
    flags += ["--set", "http.requests_per_minute.searxng=6000", "--set", "http.host_interval=0"]
    found = cli("bench", "load", "--file", CLAIMS, "--claims", 1, "--paper", 0, *server.flags, *flags, "--json").json
    assert (found["simulated"], found["efficiency"], found["compression"]) == (["encoders"], None, 1)
    assert found["calls_per_claim"] == len(server.calls) > 0 < len(web.engine.requests)


def test_bad_numbers_are_refused(cli):
    assert "--slots cannot be 0" in cli("bench", "load", "--slots", 0, code=2).err


def test_a_dry_run_scales_the_figures_and_names_the_limit(dry_run, tmp_path):
    found = dry_run(*MODEL, *PRICES, "--out", tmp_path / "run").json
    assert (found["claims"], found["model_calls"], found["input_tokens"], found["searches"]) == (32, 320, 960_000, 192)
    assert (found["cost"], found["seconds"], found["limited_by"]) == (2.88, 120, "checking 16 claims at once")
    assert not (tmp_path / "run").exists()

    found = dry_run(*MODEL, "--limit", 10, "--judge", "local", "--set", "models.acme/x.requests_per_minute=9").json
    assert (found["model_calls"], found["cost"], found["seconds"]) == (90, None, 600)
    assert dry_run(*MODEL, "--provider", "tavily").json["searches"] == 384
    assert dry_run(*MODEL, "--provider", "wikipedia").json["limited_by"] == "wikipedia's rate"
    assert dry_run(*MODEL, simulated=[]).json["seconds"] == 3200
    assert (dry_run().json["model_calls"], dry_run().json["seconds"]) == (0, None)


def test_a_dry_run_refuses_other_files_and_has_figures_of_its_own(cli, dry_run):
    assert "Upgrade" in dry_run(code=2, format=2).err
    assert "bench load --json" in dry_run(code=2, roles=None).err
    usual, paper = (cli("run", CLAIMS, "--dry-run", *MODEL, *x, "--json").json for x in ([], ["--preset", "paper"]))
    assert 0 < usual["input_tokens"] < paper["input_tokens"]
    assert "Nothing was called" in cli("run", CLAIMS, "--dry-run", *MODEL).out
    assert "--out is missing" in cli("run", CLAIMS, code=2).err


def test_a_record_that_cannot_grow_ends_the_run_and_it_resumes(cli, tmp_path):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with simulate(slots=4, compression=50) as servers, simulated_encoders():
        command = run_command(servers, tmp_path, 3, tmp_path / "run", pages=2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, usual[1]))
        try:
            said = cli(*command, code=1).err
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert "make room and repeat the command" in said
        assert 0 < servers.counts().calls < 24
        assert cli(*command, "--dry-run").json["claims"] > 0
        cli(*command)
        assert_exactly_once(tmp_path / "run", 3, servers)
        assert cli(*command, "--dry-run").json["claims"] == 0
