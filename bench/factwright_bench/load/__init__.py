"""A fixed workload, and simulated servers for it. docs/scale.md says what is simulated and what is real."""
