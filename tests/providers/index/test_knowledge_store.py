import datetime
import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright.config import load_settings
from factwright.inputs import load_setup
from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_core.errors import InputError, SearchError
from factwright_core.messages import wire
from factwright_core.messages.retrieval import ReadCorpus, SearchCorpus
from factwright_providers.index import knowledge_store
from factwright_providers.index.keyword_index import KeywordIndex
from tests.support.helpers import BRIDGE, CORPUS, outcomes, write_corpus
from tests.support.in_process import run_claims

HISTORY = "https://skarne.example/history"
LATER = "The Skarne harbour bridge opened in 1958."


def stock(folder, claim, pages):
    folder.mkdir(parents=True, exist_ok=True)
    lines = [{"type": "gold", "url": url, "url2text": sentences} for url, sentences in pages]
    return write_corpus(folder / f"{claim}.json", *lines)


async def test_each_claim_reads_only_its_own_file_and_one_without_fails_alone(tmp_path):
    stock(tmp_path / "store" / "output_dev", 0, [(HISTORY, [BRIDGE])])
    stock(tmp_path / "store" / "output_dev", 1, [(HISTORY, [LATER])])
    results = await run_claims([BRIDGE] * 3, tmp_path / "run", knowledge_store=tmp_path / "store", guidance="none")
    assert [[(x.kind, x.quote) for x in result.evidence] for result in results[:2]] == [
        [("page", BRIDGE)],
        [("page", LATER)],
    ]
    assert (results[2].status, "has no 2.json" in results[2].error) == ("failed", True)


async def test_a_run_resumes_with_a_file_added_but_not_with_one_changed(tmp_path):
    given = {"knowledge_store": tmp_path / "store", "guidance": "none", "max_iterations": 1}
    stock(tmp_path / "store", 0, [])
    await run_claims([BRIDGE] * 2, tmp_path / "run", **given)
    stock(tmp_path / "store", 1, [])
    assert [x.status for x in await run_claims([BRIDGE] * 2, tmp_path / "run", **given)] == ["done", "done"]
    stock(tmp_path / "store", 0, [(HISTORY, [LATER])])
    with pytest.raises(InputError, match=r"other settings \(knowledge_store\.0\)"):
        await run_claims([BRIDGE] * 2, tmp_path / "run", **given)


async def test_leak_policies_hold_and_a_corpus_is_searched_too(tmp_path):
    review, late = "https://checks.example/skarne-bridge", "https://news.example/2024/05/02/bridge"
    archived, shared = f"https://web.archive.org/web/2024/{review}", "https://library.example/bridges"
    stock(tmp_path / "store", 0, [(archived, [f"True: {BRIDGE}"]), (late, [LATER]), (HISTORY, [BRIDGE])])
    library = write_corpus(tmp_path / "c.jsonl", {"url": shared, "text": "Skarne got its harbour bridge in 1931."})
    claim = Claim(id="0", text=BRIDGE, date=datetime.date(2024, 5, 1), review_urls=(review,))
    given = {"knowledge_store": tmp_path / "store", "corpus": library, "leaks": "claim-date", "guidance": "none"}
    (result,) = await run_claims([claim], tmp_path / "run", **given)
    assert outcomes(result) == {archived: "blocked", HISTORY: "used", shared: "used"}


def test_runs_without_a_store_keep_their_keys_and_identity(tmp_path):
    assert wire.encode(ReadCorpus(url="u")) == wire.encode({"url": "u"})
    (tmp_path / "0.json").touch()
    plain, stored = (load_setup(load_settings({"corpus": CORPUS, "knowledge_store": x})) for x in (None, tmp_path))
    assert [name for name, x in stored.identity().items() if x != plain.identity()[name]] == ["knowledge_store"]


def test_the_two_halves_of_averimatec_are_one_store_and_two_splits_are_not(tmp_path):
    stock(tmp_path / "text_related_store_text_val", 0, [(HISTORY, ["Home", "It opened.", "It is red."])])
    stock(tmp_path / "image_related_store_text_val", 0, [(f"{HISTORY}/", ["Home", "A photo."]), ("u", None)])
    shelf = knowledge_store.open_claim_pages(str(tmp_path), "0")
    assert shelf.read(HISTORY).text == "Home\nA photo. It opened. It is red."
    assert ([hit.snippet for hit in shelf.search(SearchCorpus(query="red photo opened red"))], shelf.read("u")) == (
        ["A photo."],
        None,
    )
    stock(tmp_path / "text_related_store_text_train", 0, [])
    with pytest.raises(InputError, match=r"several stores .*text_train"):
        knowledge_store.digests(str(tmp_path))
    with pytest.raises(InputError, match=r"files such as 0\.json"):
        knowledge_store.digests(str(tmp_path / "absent"))


def test_stray_bytes_are_dropped_and_a_cut_file_is_named(tmp_path):
    file = stock(tmp_path, 0, [(HISTORY, ["The bridge \ud83dopened."])])
    file.write_bytes(file.read_bytes() + b'\r\n{"url": "u", "url2text": ["A caf\xe9 shut."]}\r\n')
    shelf = knowledge_store.open_claim_pages(str(tmp_path), "0")
    assert [shelf.read(url).text for url in (HISTORY, "u")] == ["The bridge opened.", "A caf shut."]
    file.write_bytes(file.read_bytes() + json.dumps({"url": "v", "url2text": ["Cut"]}).encode()[:-3])
    with pytest.raises(SearchError, match=r"0\.json, line 4: .*cut short"):
        knowledge_store.open_claim_pages(str(tmp_path), "0")


def test_a_sentence_deep_in_a_long_page_is_found_and_shown(tmp_path):
    filler = [f"Item {n} is in the harbour." for n in range(300)]
    others = [(f"https://{n}.example", filler[n : n + 50]) for n in range(100)]
    stock(tmp_path, 0, [*others, (HISTORY, [*filler, BRIDGE, *filler])])
    hits = knowledge_store.open_claim_pages(str(tmp_path), "0").search(SearchCorpus(query=BRIDGE, limit=2))
    assert (len(hits), hits[0].url, hits[0].snippet) == (2, HISTORY, BRIDGE)


PHRASES = st.lists(st.sampled_from(["Bridge", "bridge,", "“café”", "1,931", "a-a", "港の橋", "--", "ß"]), max_size=8)


@given(st.lists(PHRASES.map(" ".join), max_size=6), PHRASES.map(" ".join))
def test_the_index_agrees_with_plain_bm25(documents, query):
    words = [text.keywords(document) for document in documents]
    scores = dict.fromkeys(range(len(words)), 0)
    for word in set(text.keywords(query)):
        holders = [n for n in scores if word in words[n]]
        rarity = math.log(1 + (len(words) - len(holders) + 0.5) / (len(holders) + 0.5))
        for n in holders:
            count, length = words[n].count(word), len(words[n]) * len(words) / sum(map(len, words))
            scores[n] += rarity * count / (count + 1.2 * (0.25 + 0.75 * length))
    expected = {n: score / max(scores.values()) for n, score in scores.items() if score}
    assert dict(KeywordIndex(documents).ranked(query)) == pytest.approx(expected)
