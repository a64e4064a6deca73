"""Claim files, gold data and metrics. No agent can import this."""
