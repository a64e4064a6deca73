"""Learning guidance from fact-checks."""

from factwright.cli.arguments.shared import MODEL_FLAGS, Commands, add_settings


def declare(commands: Commands) -> None:
    learn = commands.add("learn", "learn blueprints, a strategy and source priors; repeat the command to resume")
    learn.add_argument("articles", metavar="ARTICLES", nargs="+", help="files of published fact-checks, or folders")
    learn.add_argument("--out", metavar="POOL", required=True, help="the pool's folder, to be used with --guidance")
    add_settings(learn, MODEL_FLAGS)

    sources = commands.add("sources", "show where a learned pool expects each claim's sources to be")
    sources.add_argument("claims", metavar="CLAIMS", help="a file of claims")
    add_settings(sources, ("guidance", "ray-address"))
