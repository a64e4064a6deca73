"""Serving language models."""

from factwright.cli.arguments.shared import Commands


def declare(commands: Commands) -> None:
    serve = commands.add("serve-models", "serve open language models, on vLLM or on the CPU")
    serve.add_argument("lineup", metavar="CONFIG", help="which models, such as examples/models/laptop.yaml")
    serve.add_argument("--host", default="127.0.0.1", help="the models ask for no key (default: 127.0.0.1)")
    serve.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: 8000)")
    serve.add_argument("--ray-address", metavar="ADDRESS", help="join this Ray cluster instead of starting one")
