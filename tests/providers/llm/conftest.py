import pytest

from tests.support.model_services import Vllm


@pytest.fixture
def server(request, monkeypatch):
    """The service that `on` names, or else vLLM."""
    monkeypatch.setattr("factwright_cluster.services.models._PROBE_INTERVAL", 0.01)
    with getattr(request, "param", Vllm)() as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running
