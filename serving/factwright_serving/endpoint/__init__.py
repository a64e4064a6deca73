"""The endpoint: checks and jobs over HTTP. docs/serving.md describes it."""
