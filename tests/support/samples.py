"""The samples in tests/stored."""

import json
import shutil
import tarfile

from tests.support.helpers import BRIDGE, JOBS, ROOT
from tests.support.model_server import review

STORED = ROOT / "tests" / "stored"
PIPELINES = STORED / "pipelines"


def unpacked(name, folder):
    """A copy in `folder` that a test may change. Samples with large, empty files are kept as archives."""
    if (STORED / name).is_dir():
        return shutil.copytree(STORED / name, folder)
    with tarfile.open(STORED / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def sample_commands(examples, server):
    """Runs that together send every prompt of a check, and take every step of the local reasoner.

    `examples` is a copy of that folder.
    """
    picture = {"claim": "Skarne harbour frozen in 2026.", "media": ["pictures/post.jpg"]}
    claims = [{"claim": BRIDGE}, {"claim": JOBS}, picture, {"claim": "Die Hafenbrücke von Skarne wurde 1958 eröffnet."}]
    (examples / "sample.jsonl").write_text("".join(json.dumps(claim) + "\n" for claim in claims))
    usual = server.habits["review"]
    server.habits["review"] = lambda call: (
        review(call.steps[0], ("media", "Which season is it?")) if "frozen" in call.claim else usual(call)
    )
    run = ["run", examples / "sample.jsonl", "--set", "media.geolocator="]
    without_pictures = ["--corpus", shutil.copy(STORED / "corpus.jsonl", examples / "text-only.jsonl")]
    archive = ["--archive", examples / "archive.jsonl"]
    return {
        "local": [*run, "--corpus", examples / "corpus.jsonl"],
        "fast": [*run, *without_pictures, *archive, "--limit", 2, "--preset", "fast"],
        "model": [*run, *without_pictures, *archive, "--limit", 3, *server.flags],
        "paper": [*run, *without_pictures, "--limit", 1, "--preset", "paper", "--set", "search.pages=2", *server.flags],
    }
