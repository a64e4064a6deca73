"""`serve-models` with the CPU engine, on real Ray Serve."""

from pathlib import Path

import httpx
import pytest

from tests.serving.models.hosted import SMOL, check_a_claim, hosted, write_models_file
from tests.support.processes import factwright

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def base(tmp_path_factory, untrained, own_settings):
    tiny = {"name": "acme/tiny", "source": untrained()}
    with hosted(
        write_models_file(tmp_path_factory.mktemp("models"), SMOL | {"requests": 1}, tiny, engine="cpu")
    ) as address:
        yield address


def test_a_claim_is_checked(cli, base):
    check_a_claim(cli, base)


def test_roles_find_their_models_by_name(cli, base):
    findings = cli("doctor", "--model", "smol", "--judge", "acme/tiny", "--api-base", base, "--json").json
    served = [finding["detail"] for finding in findings if finding["name"] == "model"]
    assert [detail.split()[0] for detail in served] == ["smol", "acme/tiny"]
    assert all("enforced by schema; pictures: no; log-probabilities: yes" in detail for detail in served)
    assert "serves smol, acme/tiny" in cli("doctor", "--model", "large", "--api-base", base, code=2).out


def test_a_client_that_leaves_gives_up_the_only_place(base):
    hello = {"model": "smol", "messages": [{"role": "user", "content": "Hello"}]}
    endless = {"type": "json_schema", "json_schema": {"schema": {"type": "string", "minLength": 50_000}}}
    with pytest.raises(httpx.ReadTimeout):
        httpx.post(f"{base}/chat/completions", json=hello | {"response_format": endless}, timeout=3)
    assert httpx.post(f"{base}/chat/completions", json=hello | {"max_tokens": 2}, timeout=90).is_success


def test_a_replica_that_breaks_leaves_its_logs(tmp_path, untrained, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (Path(source := untrained()) / "model.safetensors").write_bytes(b"cut short")
    done = factwright(
        "serve-models", write_models_file(tmp_path, {"name": "a", "source": source}, engine="cpu"), "--port", 0
    )
    assert (done.returncode, "SafetensorError: " in done.stderr) == (1, True), done.stderr
    assert any("SafetensorError" in file.read_text() for file in tmp_path.glob("factwright-logs-*/*"))


def test_a_model_that_cannot_be_loaded_ends_the_command_with_the_reason(tmp_path, untrained):
    file = write_models_file(tmp_path, {"name": "bare", "source": untrained(template=None)}, engine="cpu")
    done = factwright("serve-models", file, "--port", 0)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
    assert done.stderr.endswith("has no chat template. Choose an instruction-tuned model.\n")
