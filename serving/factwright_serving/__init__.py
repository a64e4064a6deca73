"""Applications over HTTP: the endpoint, the web app and the models."""
