"""Files of published fact-checks, for `learn` and for the archive."""
