"""The outside world: language models, encoders, corpora and the web."""
