"""Serving checks."""

from factwright.cli.arguments.shared import SETTING, Commands, add_settings


def declare(commands: Commands) -> None:
    serve = commands.add("serve", "check claims over HTTP, and in a browser")
    serve.add_argument("--host", default="127.0.0.1", help="any but loopback needs --keys-file (default: 127.0.0.1)")
    serve.add_argument("--port", type=int, default=8080, help="0 picks a free one (default: 8080)")
    serve.add_argument("--data", metavar="FOLDER", dest=f"{SETTING}serve.data", help="where jobs and checks are kept")
    serve.add_argument("--keys-file", metavar="FILE", dest=f"{SETTING}serve.keys_file", help="API keys, one a line")
    add_settings(serve, but=("knowledge-store",))
