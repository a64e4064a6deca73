"""Every schema that Factwright sends, collected by running each command that asks a model."""

import collections
import json

from factwright.cli import main
from factwright_core.domain.labels import SCHEMES
from factwright_formats.gold_file import Gold, write_gold
from tests.induction.conftest import examples
from tests.providers.media.pictures import saved, scene
from tests.support.helpers import BRIDGE, CORPUS, write_corpus
from tests.support.in_process import without_ray
from tests.support.model_server import ModelServer, review

RATINGS = ("false", "misattributed")
SENTENCE = "The harbour records give 1913 as the year of the bridge."


def example_of(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: example_of(field) for name, field in schema["properties"].items()}
    if schema["type"] == "array":
        return [example_of(schema["items"])] * min(schema["maxItems"], max(1, schema["minItems"]))
    return {"string": SENTENCE, "integer": 1, "boolean": False}[schema["type"]]


def requests_sent(folder):
    """One request for each different schema."""
    (folder / "post.jpg").write_bytes(saved(scene(1)))
    pages = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
    corpus = write_corpus(folder / "corpus.jsonl", *[page for page in pages if "media" not in page][:6])
    articles = write_corpus(folder / "articles.jsonl", *[x for x in examples() if x["rating"] in RATINGS][:12])
    check = ["check", BRIDGE, "--corpus", corpus, "--set", "search.pages=2", "--set", "media.geolocator="]

    with ModelServer() as server, without_ray():
        server.habits = collections.defaultdict(lambda: lambda call: example_of(call.schema), server.habits)
        server.habits["fingerprint"] = _fingerprint

        def run(*arguments):
            assert main([*map(str, arguments), *server.flags]) == 0

        run(*check, "--out", folder / "run")
        server.first("review", review("follow_the_leads", ("media", "Which season is it?")))
        run(*check, "--media", folder / "post.jpg")
        run(*check, "--preset", "plain", "--archive", CORPUS.with_name("archive.jsonl"))
        run("extract", BRIDGE)
        run("write", folder / "run")
        write_gold(folder / "run" / "gold.jsonl", [Gold(id="0", article=f"{SENTENCE} " * 3)], SCHEMES["default"])
        run("findings", folder / "run")
        run("learn", articles, "--out", folder / "pool", "--set", "learn.max_share=1")
    return list({json.dumps(call.schema): call for call in server.calls}.values())


def _fingerprint(call):
    """Two methods, so that there are blueprints to merge and to contrast."""
    action = "data_analysis" if "statistics office" in call.fenced("article")[0] else "quote_verification"
    return example_of(call.schema) | {"steps": [{"how": action.replace("_", " "), "action": action, "decisive": True}]}
