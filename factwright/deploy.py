"""The endpoint as a Ray Serve application, for `serve run` and KubeRay: `factwright.deploy:endpoint`."""

import functools
from collections.abc import Mapping
from typing import Any

from factwright import own_parts
from factwright.config import load_settings
from factwright.engine import Batch
from factwright.inputs import load_setup
from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_serving import deployment
from factwright_serving.endpoint.claim_runner import EndpointConfig
from factwright_serving.endpoint.state import opening

__all__ = ["endpoint"]


def endpoint(args: Mapping[str, Any]) -> Any:
    """`args` are settings, which win over `FACTWRIGHT_*` variables and factwright.toml."""
    settings = load_settings(args)
    if not settings.serve.keys_file:
        raise InputError("serve.keys_file is not set. On a cluster, the endpoint needs API keys.")
    opening.verify(settings.serve)
    return deployment.application(functools.partial(endpoint_config, settings), settings.serve)


def endpoint_config(settings: Settings) -> EndpointConfig:
    if settings.knowledge_store:
        raise InputError(
            "knowledge_store: it has pages only for a benchmark's own claims. Serve a --corpus or the web."
        )
    return EndpointConfig(load_setup(settings), Batch.of([], settings).spec, own_parts.find(settings.own_parts))
