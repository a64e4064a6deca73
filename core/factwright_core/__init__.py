"""Messages, blueprints, settings, the context and the trace format."""
