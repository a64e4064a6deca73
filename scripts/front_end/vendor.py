"""Copies the web app's libraries, as package.json pins them and as they were published, into the app. Needs npm.

python scripts/front_end/vendor.py

Preact stays at 10, the last that is published as a classic script: a page opened from disk cannot load modules.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
VENDOR = HERE.parents[1] / "serving" / "factwright_serving" / "viewer" / "static" / "vendor"
FILES = {
    "preact": ["dist/preact.umd.js", "hooks/dist/hooks.umd.js"],
    "htm": ["dist/htm.umd.js"],
    "@dagrejs/dagre": ["dist/dagre.min.js"],
    "@dagrejs/graphlib": [],  # inside dagre's file
    "chart.js": ["dist/chart.umd.min.js"],
    "@kurkle/color": [],  # inside Chart.js's file
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(HERE / "package.json", scratch)
        subprocess.run(
            ["npm", "install", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=scratch, check=True
        )
        notices = []
        for name, files in FILES.items():
            package = Path(scratch, "node_modules", name)
            for file in files:
                shutil.copy(package / file, VENDOR)
            version = json.loads((package / "package.json").read_bytes())["version"]
            notices.append(f"# {name} {version}\n\n{next(package.glob('LICENSE*')).read_text('utf-8').strip()}\n")
        (VENDOR / "LICENSES.txt").write_text("\n".join(notices), "utf-8")
