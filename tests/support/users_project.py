"""Only for mypy, in strict mode. Each `ignore` marks a mistake that it must find, since one that is unused fails."""

from typing import assert_type

import pandas as pd

import factwright


def search(query: str) -> list[factwright.Hit]:
    return [factwright.Hit(url="row:1", title=query, text=query)]


async def judge(case: factwright.Case) -> tuple[dict[str, float], str]:
    best: factwright.Evidence = case.evidence[0]
    return case.labels, best.quote


def right(result: factwright.Result, gold: factwright.Gold) -> bool:
    return result.verdict is not None and result.verdict.label == gold.label


async def use() -> None:
    async with factwright.Checker(providers=[search], judge=judge) as checker:
        assert_type(await checker.acheck("A claim."), factwright.Result)
        assert_type(checker.run(pd.DataFrame(), "run"), factwright.Results)
    as_in_0_3: list[factwright.Result] = factwright.run(["A claim.", {"claim": "Another.", "id": 2}], "run")
    assert_type(factwright.rescore("run", "new", judge=judge, claims=[as_in_0_3[0].id]).to_pandas(), pd.DataFrame)
    assert_type(factwright.fork("run", "new", at=1, model="m")[0].claim, str)
    assert_type(factwright.replay("run", "new").identical, int)
    assert_type(factwright.revise("run", "new", rating="false"), factwright.Result)
    assert_type(factwright.score("run", measures=[right]), factwright.Scores)
    assert_type(factwright.compare("run", "new", measures=right), factwright.Comparison)
    assert_type(factwright.write("run").markdown(), dict[str, str])
    assert_type(factwright.export("run", "csv"), str)
    assert_type(factwright.export("run", "csv", "run.csv").claims, int)
    assert_type(factwright.learn("articles.jsonl", "pool").articles, int)
    assert_type(factwright.extract("A post.").claims[0].worth, float)
    assert_type(factwright.match("A claim.", archive="archive.jsonl")[0].url, str)
    assert_type(factwright.check_from("A post.", server="http://localhost:8080").summary, str)

    factwright.chek("A claim.")  # type: ignore[attr-defined]
    factwright.rescore("run", "new", judge=search)  # type: ignore[arg-type]
    factwright.Hit(link="row:1")  # type: ignore[call-arg]
