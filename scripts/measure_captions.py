"""True against miscaptioned VERITE pairs, with the true pairs as the corpus.

python scripts/measure_captions.py DATA_DIR OUT [REWORDED]

REWORDED has a line for each origin, its number and then its caption in other words, for the corpus to use instead.
"""

import collections
import csv
import json
import sys
from pathlib import Path

import factwright


def main(data, out, reworded=None):
    folder, out = Path(data).absolute() / "verite", Path(out)
    out.mkdir(exist_ok=True)
    captions = dict(line.split(" ", 1) for line in Path(reworded).read_text().splitlines()) if reworded else {}
    origins = [json.loads(line) for line in (folder / "origins.jsonl").read_text().splitlines()]
    for page in origins:
        page["text"] = captions[page["url"].rpartition("/")[2]] if reworded else page["text"]
        page["media"] = [str(folder / path) for path in page["media"]]
    with (folder / "VERITE.csv").open() as table:
        pairs = [row for row in csv.DictReader(table) if row["label"] in ("true", "miscaptioned")]
    claims = [{"claim": row["caption"], "media": [str(folder / row["image_path"])]} for row in pairs]
    for name, lines in (("corpus.jsonl", origins), ("claims.jsonl", claims)):
        (out / name).write_text("".join(json.dumps(line) + "\n" for line in lines))

    results = factwright.run(out / "claims.jsonl", out / "run", corpus=out / "corpus.jsonl")
    given = [(row["label"], x.verdict and x.verdict.label) for row, x in zip(pairs, results, strict=True)]
    right = sum(pair in {("true", "true"), ("miscaptioned", "false"), ("miscaptioned", "misleading")} for pair in given)
    print(f"{right}/{len(given)} = {right / len(given):.3f}", dict(collections.Counter(given)))


if __name__ == "__main__":
    main(*sys.argv[1:])
