"""A replica in a process of its own, to be killed: `python -m tests.serving.endpoint.replica FOLDER SETTINGS`."""

import json
import sys
from pathlib import Path

from tests.serving.endpoint.running import serving

if __name__ == "__main__":
    with serving(Path(sys.argv[1]), **json.loads(sys.argv[2])) as client:
        print(client.url, flush=True)
        sys.stdin.read()
