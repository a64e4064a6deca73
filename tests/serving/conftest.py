import json
import threading

import pytest

from tests.support.model_server import completion
from tests.support.servers import Response


class Stall:
    """A model that keeps its callers waiting until it is released, and notices those that leave."""

    def __init__(self, server, name):
        self.release, self.entered, self.left = threading.Event(), 0, 0
        usual = server.habits[name]
        server.habits[name] = lambda call: Response(self._slowly(usual(call)), content_type="application/json")

    def _slowly(self, reply):
        self.entered += 1
        try:
            while not self.release.wait(0.05):
                yield b" "
        except GeneratorExit:
            self.left += 1
            raise
        yield (reply if isinstance(reply, Response) else completion(json.dumps(reply))).body.encode()


@pytest.fixture
def stall():
    made = []
    yield lambda server, name: made.append(Stall(server, name)) or made[-1]
    for one in made:
        one.release.set()
