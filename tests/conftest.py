from pathlib import Path

import pytest
from hypothesis import settings

from factwright_core.quiet import keep_libraries_quiet

keep_libraries_quiet()
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def shared_data():
    """The folder of real public data beside the checkout. Skips the test where it is absent."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no ../shared/data")
    return folder
