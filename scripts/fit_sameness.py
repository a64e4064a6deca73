"""Fits the weights that tell the same claim from its opposite and from a related one, on `training/sameness.jsonl`,
and writes them into the package. It takes about three minutes.

    python -m scripts.fit_sameness
"""

import collections
import json

from factwright_actors.weighing import sameness, statements
from factwright_core.settings.sections import EncoderSettings
from factwright_core.text import languages, posts
from factwright_providers.encoders.text import Encoders
from scripts.fit_weights import TRAINING, fit, held_out, lines

_OTHER_CLAIM = dict.fromkeys(
    ("words lacking", "words added", "name lacking", "name added", "rare name swapped"), -1
) | {"other language": 0}
SIGNS = {
    "related": {},
    "same": _OTHER_CLAIM
    | {"implies": 1, "follows": 1, "contradicts": -1, "contradicts one way": -1, "negates": -1, "calls it untrue": -1},
    "opposite": _OTHER_CLAIM
    | dict.fromkeys(("contradicts", "contradicts one way", "negates", "verb changed", "calls it untrue"), 1)
    | {"implies": -1, "follows": -1, "negates something else": -1},
}


def main() -> None:
    rows = lines(TRAINING / "sameness.jsonl")
    every = [
        (statements.as_told(posts.plain(new)), row["checked"], label)
        for row in rows
        for label in SIGNS
        for new in row[label]
    ]
    by_code = [x for x in every if sameness.differ_in_figures(*x[:2]) or sameness.differ_in_names(*x[:2])]
    pairs, settings = [x for x in every if x not in by_code], EncoderSettings()
    encoders = Encoders(settings)

    def signals(new: str, old: str) -> dict[str, float]:
        model = settings.nli(languages.detect(new) == languages.detect(old) == "en")
        return sameness.signals(new, old, *encoders.entail_pairs([(new, old), (old, new)], model))

    labels = [label for *_, label in pairs]
    problem = [signals(new, old) for new, old, _ in pairs], labels, [3] * len(pairs), SIGNS
    shares = held_out(*problem, [old for _, old, _ in pairs])
    said = [sameness.decided(dict(zip(sorted(SIGNS), row, strict=True))) for row in shares]
    counts = collections.Counter([*zip(labels, said, strict=True), *((label, "related") for *_, label in by_code)])
    print(f"{len(every)} pairs, cross-validated")
    for label in SIGNS:
        print(f"  {label}: called", ", ".join(f"{x} {counts[label, x]}" for x in SIGNS))
    sameness.WEIGHTS.write_text(json.dumps({"sameness": fit(*problem)}, indent=1) + "\n")


if __name__ == "__main__":
    main()
