import os
from pathlib import Path

import pytest
from hypothesis import settings

from factwright_core.quiet import keep_libraries_quiet
from tests.model_server import ModelServer

keep_libraries_quiet()
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """Keeps the developer's settings and indexes out of the tests."""
    folder = tmp_path_factory.mktemp("settings")
    (folder / "factwright.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("FACTWRIGHT_")]:
            patch.delenv(name)
        patch.setenv("FACTWRIGHT_CONFIG", str(folder / "factwright.toml"))
        patch.setenv("FACTWRIGHT_CACHE_DIR", str(folder / "cache"))
        yield


@pytest.fixture
def server():
    """A language model on loopback."""
    with ModelServer() as running:
        yield running


@pytest.fixture
def shared_data():
    """The folder of real public data beside the checkout. Skips the test where it is absent."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no ../shared/data")
    return folder


@pytest.fixture
def web(tmp_path):
    """A search engine that returns whatever was published, its site, and an archive: all on loopback."""
    from tests.small_web import SmallWeb

    with SmallWeb(tmp_path) as running:
        yield running
