import shutil

import pytest

from factwright.cli import main
from tests.evaluation.runs import write_claims
from tests.helpers import CORPUS, node, write_blueprint
from tests.in_process import without_ray
from tests.model_server import ModelServer


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """Two claims, checked by a language model in three iterations. The server and the blueprint are then removed."""
    folder = tmp_path_factory.mktemp("recorded")
    pool = write_blueprint(folder / "pool", node("a", "b"), node("b", "c"), node("c"))
    flags = ["--corpus", CORPUS, "--guidance", pool, "--set", "search.passages=4", "--out", folder / "run"]
    with ModelServer() as server, without_ray():
        assert main([*map(str, ["run", write_claims(folder / "claims.json"), *flags]), *server.flags]) == 0
    shutil.rmtree(pool)
    return folder / "run"


@pytest.fixture
def parent(recorded, tmp_path, capsys):
    capsys.readouterr()
    return shutil.copytree(recorded, tmp_path / "parent")
