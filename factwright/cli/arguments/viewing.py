"""Reading runs in a browser."""

from factwright.cli.arguments.shared import Commands


def declare(commands: Commands) -> None:
    view = commands.add("view", "read runs in a browser, or export them as a page that needs no server")
    view.add_argument("runs", metavar="RUN", nargs="*", help="a run's folder, or a folder of runs")
    view.add_argument("--guidance", metavar="POOL", help="show these blueprints and their map (default: the run's)")
    view.add_argument("--host", metavar="HOST", default="127.0.0.1", help="default: 127.0.0.1")
    view.add_argument("--port", metavar="PORT", type=int, help="default: 8400, or else any that is free")
    view.add_argument("--export", metavar="PATH", help="write a folder, or one file if PATH ends in .html")
    view.add_argument("--claim", metavar="ID", help="export only this claim")
    view.add_argument("--pages", action="store_true", help="export the full text of pages too")
