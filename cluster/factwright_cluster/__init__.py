"""Runs agents and providers as actors, and keeps the record and the global limits."""
