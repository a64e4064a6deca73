import pytest

from tests.serving.endpoint.running import serving
from tests.support.model_server import HABITS, ModelServer


@pytest.fixture(scope="module")
def _shared(tmp_path_factory):
    with ModelServer() as model, serving(tmp_path_factory.mktemp("endpoint"), **model.settings) as client:
        client.model = model
        yield client


@pytest.fixture
def api(_shared):
    """One server for a file's tests, with a scripted `model`. Its cache is kept, so each test has its own claims."""
    _shared.model.habits, _shared.model.calls = dict(HABITS), []
    return _shared
