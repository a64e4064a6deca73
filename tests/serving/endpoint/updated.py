"""Deploys the endpoint, and again for each line of input: `python -m tests.serving.endpoint.updated PORT SETTINGS`."""

import json
import sys

from factwright import deploy
from factwright_serving import ray_serve

if __name__ == "__main__":
    settings = json.loads(sys.argv[2])
    with ray_serve.served(lambda: deploy.endpoint(settings), "factwright", None, "127.0.0.1", int(sys.argv[1])):
        from ray import serve

        print("deployed", flush=True)
        for _ in sys.stdin:
            serve.run(deploy.endpoint(settings), name="factwright")
