"""The search agent's tools. Each is a struct: its fields are its schema, and its docstring is what a model is told."""
