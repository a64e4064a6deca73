"""Measures `factwright match` on `DATA/claim_matching`, and times it beside a `fast` check.

    python -m scripts.measure_archive DATA FOLDER

The archive and its index are kept in FOLDER.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import factwright
from factwright_formats.claims import read_claims
from scripts.fit_weights import lines

SITE, TIMED = "https://archive.example/", 60


def write_archive(file: Path, rows: list[dict]) -> None:
    entries = (
        {"url": SITE + x["id"], "text": x.get("subtitle", "")}
        | {key: x.get(key) for key in ("claim", "title", "published")}
        for x in rows
    )
    file.write_text("".join(json.dumps(entry) + "\n" for entry in entries))


def seconds(work: Callable[[str], object], claim: str) -> float:
    began = time.monotonic()
    work(claim)
    return time.monotonic() - began


def main(data: Path, folder: Path) -> None:
    checks, posts = (lines(data / "claim_matching" / name) for name in ("fact_checks.jsonl", "posts.jsonl"))
    folder.mkdir(parents=True, exist_ok=True)
    write_archive(archive := folder / "archive.jsonl", checks)
    corpus = data / "averitec" / "dev_pages.jsonl"
    with factwright.Checker(archive=archive, cache_dir=folder, corpus=corpus, preset="fast") as checker:
        print(f"ready in {seconds(checker.match, 'The bridge opened in 1931.'):.0f} s", flush=True)
        found = [checker.match(post["post"]) for post in posts]
        right = [
            bool(x) and x[0].url.removeprefix(SITE) in post["matches"] for x, post in zip(found, posts, strict=True)
        ]
        unseen = [x for x, post in zip(right, posts, strict=True) if post["official_split"] != "train"]
        same = [x[0].relation == "same" for x, is_right in zip(found, right, strict=True) if is_right]
        print(f"first: {statistics.mean(right):.3f}; outside the train split {statistics.mean(unseen):.3f}")
        print(f"of those, called the same: {statistics.mean(same):.3f}")
        times = [seconds(checker.match, post["post"]) for post in posts[:TIMED]]
        print(f"a warm match: median {statistics.median(times):.3f} s, mean {statistics.mean(times):.3f} s", flush=True)

        gone = {name for post in posts for name in post["matches"]}
        write_archive(archive, [x for x in checks if x["id"] not in gone])
        others = [[x for x in checker.match(post["post"]) if x.relation == "same"] for post in posts]
        print(f"with the right ones removed, another is called the same for {sum(map(bool, others))} of {len(posts)}")
        pairs = [{"post": post["post"], "same": x[0].claim} for post, x in zip(posts, others, strict=True) if x]
        (folder / "false-matches.json").write_text(json.dumps(pairs, indent=1))

    claims = [claim.text for claim in read_claims(data / "averitec" / "dev.json").claims[: TIMED + 1]]
    with factwright.Checker(cache_dir=folder, corpus=corpus, preset="fast") as checker:
        times = [seconds(checker.check, claim) for claim in claims][1:]
    print(f"a warm fast check: median {statistics.median(times):.3f} s, mean {statistics.mean(times):.3f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
