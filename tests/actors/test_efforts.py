"""What `fast` leaves out, and what `thorough` adds."""

import collections

from factwright.config import load_settings
from factwright_core.domain.claims import Claim
from tests.support.helpers import BRIDGE, CORPUS, JOBS, outcomes, spans, walk, write_corpus
from tests.support.in_process import run_claims
from tests.support.servers import article

OPENED = "The Skarne harbour bridge opened to traffic in 1931, after four years of construction."


def effects(run):
    return collections.Counter(span["attributes"].get("factwright.effect") for span in spans(run))


async def test_fast_is_one_round_that_embeds_no_page_again(tmp_path):
    results = await run_claims([BRIDGE, JOBS], tmp_path / "run", corpus=CORPUS, preset="fast")
    assert [result.verdict.label for result in results] == ["true", "false"]
    assert [sum(bool(x.entailment) for x in result.evidence) <= 4 for result in results] == [True, True]
    made = effects(tmp_path / "run")
    assert (len(walk(tmp_path / "run")), made["Entail"]) == (2, 5)  # statements, rivals and second looks
    assert made["Embed"] <= 6  # a claim, the blueprints that it may suit, and its queries


def test_a_fast_run_replays_and_keeps_its_settings(cli, tmp_path):
    (tmp_path / "claims.txt").write_text(BRIDGE)
    command = ["run", tmp_path / "claims.txt", "--corpus", CORPUS, "--preset", "fast", "--out", tmp_path / "run"]
    cli(*command)
    assert cli("replay", tmp_path / "run", "--out", tmp_path / "again", "--json").json["identical"] == 1
    assert "ranking.weighed" in cli(*command, "--set", "ranking.weighed=2", code=2).err


async def test_fast_keeps_the_claims_own_review_out_and_finds_a_passage_deep_in_a_page(tmp_path):
    filler = [f"Item {n}: soup." for n in range(30)]
    review = {"url": "https://checks.example/bridge", "text": BRIDGE}
    minutes = {"url": "https://a.example/1", "text": "\n".join([*filler, OPENED, *filler])}
    claim = Claim(id="0", text=BRIDGE, review_urls=(review["url"],))
    file = write_corpus(tmp_path / "c.jsonl", review, minutes)
    (result,) = await run_claims([claim], tmp_path / "run", corpus=file, preset="fast")
    assert (result.evidence[0].quote, outcomes(result)[review["url"]]) == (OPENED, "blocked")


async def test_fast_counts_a_denial_that_it_had_no_time_to_weigh(tmp_path):
    denial = "A viral post about when the Skarne harbour bridge opened, said to be 1931, is a hoax."
    pages = [{"url": f"https://a.example/{n}", "text": text} for n, text in enumerate([BRIDGE, denial])]
    given = {"corpus": write_corpus(tmp_path / "c.jsonl", *pages), "preset": "fast", "ranking.weighed": 1}
    (result,) = await run_claims([BRIDGE], tmp_path / "run", **given)
    assert [(x.quote, x.stance) for x in result.evidence if not x.entailment] == [(denial, "refutes")]
    assert result.verdict.label != "true"


async def test_fast_reads_the_web_too(web):
    filler = [f"The canteen served {n} bowls of soup on that day, as the kitchen's ledger shows." for n in range(20)]
    web.publish("/minutes", article("Minutes", "\n".join([*filler, OPENED])))
    result = await web.check(BRIDGE, preset="fast")
    assert (result.verdict.label, result.evidence[0].quote) == ("true", OPENED)


async def test_thorough_reads_more_than_standard(tmp_path):
    pages = [{"url": f"https://a.example/{n}", "text": f"Soup {n}."} for n in range(30)]
    given = {"corpus": write_corpus(tmp_path / "c.jsonl", *pages), "max_iterations": 1}
    read = {}
    for preset in (None, "thorough"):
        (result,) = await run_claims([BRIDGE], tmp_path / str(preset), preset=preset, **given)
        read[preset] = sum(outcome in ("read", "used") for outcome in outcomes(result).values())
    assert read == {None: 16, "thorough": 30}


def test_thorough_lowers_no_setting():
    search = load_settings({"search.pages": 40}).under("thorough").search
    assert (search.pages, search.rounds) == (40, 2)
