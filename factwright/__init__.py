"""Factwright."""
