import sys

import pytest

from tests.support.in_process import without_ray


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's own folder as the current one, with the actors in this process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    with without_ray():
        yield tmp_path
    sys.modules.pop("mine", None)
