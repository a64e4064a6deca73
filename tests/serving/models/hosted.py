import contextlib
import json
import re
import signal

import yaml

from factwright_core.text.urls import is_loopback
from tests.support.helpers import BRIDGE, CORPUS
from tests.support.processes import Running

SMOL = {"name": "smol", "source": "HuggingFaceTB/SmolLM2-135M-Instruct"}


def write_models_file(folder, *models, **more):
    (folder / "models.yaml").write_text(yaml.safe_dump({**more, "models": list(models)}))
    return folder / "models.yaml"


@contextlib.contextmanager
def hosted(file):
    """Runs `serve-models`, and gives its address. It must listen on loopback only, and leave no process."""
    with Running("serve-models", file, "--port", 0, "--json") as command:
        said = ""
        while not (ready := re.search(r"Ready, .* --api-base (\S+)", said)):
            said += (line := command.driver.stderr.readline())
            assert line, said
        ports = [x.laddr for process in command.look() for x in process.net_connections("tcp") if x.status == "LISTEN"]
        assert ports and [x for x in ports if not is_loopback(x.ip.removeprefix("::ffff:"))] == []
        yield ready[1]
        command.driver.send_signal(signal.SIGINT)
        code, stderr = command.end()
        assert (code, json.loads(command.stdout)["api_base"]) == (0, ready[1]), stderr


def check_a_claim(cli, base, *more):
    """A model this small reasons badly, so what it decides is not looked at."""
    small = ["max_iterations=1", "search.queries=1", "search.pages=2", "search.turns=2", "llm.timeout=1200"]
    small += [
        f"llm.{role}_tokens=60" for role in ("planner", "search")
    ]  # it rambles, and each retry gets twice the cap
    small += ["llm.judge_tokens=150"]
    settings = [word for pair in small for word in ("--set", pair)]
    model = ["--model", "smol", "--api-base", base, "--timeout", 3000]
    result = cli("check", BRIDGE, "--corpus", CORPUS, *model, *settings, *more, "--json").json
    assert (result["status"], result["reasoner"]) == ("done", "smol")
    assert result["usage"]["model_calls"] >= 3 and result["usage"]["output_tokens"] > 0
    assert abs(sum(result["verdict"]["probabilities"].values()) - 1) < 0.01
    return result
