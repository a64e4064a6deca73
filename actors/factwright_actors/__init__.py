"""The agents, their two reasoners and their prompts."""
