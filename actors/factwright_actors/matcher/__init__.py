"""Looks a claim up among the desk's earlier fact-checks. Start at `agent`."""
