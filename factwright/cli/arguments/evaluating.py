"""Measuring runs."""

from factwright.cli.arguments.shared import MODEL_FLAGS, Commands, add_settings


def declare(commands: Commands) -> None:
    score = commands.add("score", "score a run against its gold data, and show where it went wrong")
    score.add_argument("run", metavar="RUN")
    score.add_argument("--calibration", metavar="FILE", help="score it as it would be under this calibration")

    compare = commands.add("compare", "show paired differences between runs, and the verdicts that changed")
    compare.add_argument("run", metavar="RUN", help="the baseline")
    compare.add_argument("others", metavar="RUN2", nargs="+")

    calibrate = commands.add("calibrate", "fit label probabilities to a labelled run")
    calibrate.add_argument("run", metavar="RUN")
    calibrate.add_argument("--out", metavar="FILE", required=True, help="for --calibration")

    findings = commands.add("findings", "have a model match a run's evidence with its gold findings")
    findings.add_argument("run", metavar="RUN")
    add_settings(findings, MODEL_FLAGS, but=("timeout",))

    experiment = commands.add("experiment", "run a grid of planners, guidance and judges; repeat the command to resume")
    experiment.add_argument("file", metavar="GRID", help="a YAML file")
    experiment.add_argument("--out", metavar="DIR", required=True, help="for the runs, tables and plots")
    experiment.add_argument("--claims", metavar="CLAIMS", help="in place of the grid's own")
    experiment.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
    add_settings(experiment, but=("model", "judge", "guidance", "calibration"))
