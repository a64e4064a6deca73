"""The workload is what it says, and the simulated servers count what they do."""

import asyncio
import collections
import statistics
import time

import aiohttp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_bench.load import figures, pages, workload
from factwright_bench.load.servers import simulate
from factwright_core.messages.journal import Span
from factwright_providers.reading import read_document


@pytest.mark.slow
def test_pages_have_the_stated_lengths_and_failures_and_are_all_different():
    fates = collections.Counter(pages.fate(f"/news/{n}") for n in range(5000))
    assert (fates["hangs"] / 5000, fates["refused"] / 5000) == pytest.approx((0.14, 0.05), abs=0.015)
    paths = [f"/news/{n}{'.pdf' * (n % 3 == 0)}" for n in range(240)]
    read = [read_document(pages.page(path, "site")[0], f"https://a.example{path}") for path in paths]
    deciles = statistics.quantiles([len(page.text) for page in read], n=10)
    assert (deciles[4], deciles[8]) == pytest.approx((17_600, 67_000), rel=0.2)
    assert len({page.text for page in read}) == len(read)
    assert {str(page.published) for page in read} == {pages.PUBLISHED}
    assert not any("Read on" in page.text for page in read)


def test_claims_are_the_same_each_time_and_a_third_have_a_picture_of_their_own(tmp_path):
    claims = workload.claims(9, tmp_path)
    assert claims[:4] == workload.claims(4, tmp_path)
    assert len({claim.text for claim in claims}) == 9
    assert sum(bool(claim.media) for claim in claims) == len({x.read_bytes() for x in tmp_path.iterdir()}) == 3


async def test_the_model_server_counts_what_it_is_sent_and_serves_no_more_than_its_slots():
    def request(words):
        schema = {"name": "describe", "schema": {"properties": {}}}
        messages = [{"content": "Choose."}, {"content": " word" * words}]
        return {"model": "x", "messages": messages, "response_format": {"json_schema": schema}}

    async def ask(words):
        async with session.post(f"{servers.model_settings['api_base']}/chat/completions", json=request(words)) as reply:
            return (await reply.json())["usage"]["prompt_tokens"]

    with simulate(slots=2) as servers:
        async with aiohttp.ClientSession() as session:
            began = time.monotonic()
            sent = await asyncio.gather(*map(ask, [1000, *[5000] * 5]))
            seconds, counts = time.monotonic() - began, servers.counts()
    assert (sent[1] - sent[0], counts.calls, counts.input_tokens) == (4000, 6, sum(sent))
    assert counts.busy_seconds == pytest.approx((sum(sent) / 5000 + counts.output_tokens / 55) / workload.COMPRESSION)
    assert counts.busy_seconds <= 2 * seconds
    assert sorted(map(len, counts.arrivals.values())) == [1, 5]


async def test_a_prefix_cache_holds_what_an_earlier_call_began_with_or_wrote():
    async def ask(*said):
        schema = {"name": "describe", "schema": {"properties": {}}}
        body = {"model": "x", "messages": [{"content": x} for x in said], "response_format": {"json_schema": schema}}
        async with session.post(f"{servers.model_settings['api_base']}/chat/completions", json=body) as reply:
            got = await reply.json()
        return got["choices"][0]["message"]["content"], got["usage"]["total_tokens"]

    with simulate(slots=2, compression=100) as servers:
        async with aiohttp.ClientSession() as session:
            written, tokens = await ask("Describe.", "One.")
            await ask("Describe it.", "One.", written, "Two.")
            assert servers.counts().cached_tokens == 0
            await ask("Describe.", "One.", written, "Two.")
            assert servers.counts().cached_tokens == tokens


@given(st.lists(st.integers(1, 4), max_size=8), st.randoms(use_true_random=False))
def test_depth_counts_calls_side_by_side_once(stages, chance):
    def span(start, end, attributes):
        return Span(trace_id="", span_id="", parent_id=None, name="", start=start, end=end, attributes=attributes)

    call = {"gen_ai.usage.input_tokens": 1}
    spans = [span(10 * n + k, 10 * n + 5 + k, call) for n, width in enumerate(stages) for k in range(width)]
    spans += [span(100, 101, {}), span(102, 103, {})]
    chance.shuffle(spans)
    assert figures.depth(spans) == len(stages)


def test_a_claims_seconds_leave_out_the_wait_for_slots():
    def span(start, end, parent="root", written=None):
        used = {"gen_ai.usage.input_tokens": 0, "gen_ai.usage.output_tokens": written} if written else {}
        ids = {"trace_id": "", "span_id": "", "parent_id": parent, "name": ""}
        return Span(**ids, start=start * 10**9, end=end * 10**9, attributes=used)

    spans = [span(0, 20, None), span(1, 9, written=55), span(1, 12, written=165), span(15, 19, written=110)]
    assert figures.seconds(spans, 5, simulated=True) == 5 * 5 + 3 + 2
    assert figures.seconds(spans, 1, simulated=False) == 20
