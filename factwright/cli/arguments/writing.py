"""Writing articles."""

from factwright.cli.arguments.shared import MODEL_FLAGS, Commands, add_settings

_EVIDENCE = "the folder of the sources' files (default: evidence_docs or articles, beside CLAIMS)"


def declare(commands: Commands) -> None:
    write = commands.add("write", "write fact-checking articles, with citations; repeat the command to resume")
    write.add_argument("source", metavar="CLAIMS|RUN", help="a WatClaimCheck or CheckThat! file, or a run's folder")
    write.add_argument("--out", metavar="DIR", help="the articles' folder (default, for a run: RUN/articles)")
    write.add_argument("--evidence", metavar="FOLDER", help=_EVIDENCE)
    write.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
    add_settings(write, MODEL_FLAGS)

    score = commands.add("score-articles", "check the format of articles, and score them as CheckThat! does, roughly")
    score.add_argument("predictions", metavar="PREDICTIONS", help="prediction.json, its ZIP, or their folder")
    score.add_argument("claims", metavar="CLAIMS", help="the file that they were written from")
    score.add_argument("--evidence", metavar="FOLDER", help=_EVIDENCE)
    score.add_argument("--limit", metavar="N", type=int, help="only the first N claims")
    score.add_argument(
        "--nli", metavar="MODEL", help="the model that decides entailment (default: a small English one)"
    )
    score.add_argument("--format-only", action="store_true", help="check the format, and load no model")
    add_settings(score, ())
