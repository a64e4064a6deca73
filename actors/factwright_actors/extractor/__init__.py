"""The extractor: it finds the claims in a post, a page or a speech. Start at `agent`."""
