"""The models of a models file, on Ray Serve."""

import contextlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factwright_core.errors import InputError
from factwright_serving import ray_serve
from factwright_serving.models import vllm_config
from factwright_serving.models.models_file import ModelsFile

log = logging.getLogger("factwright")


class CpuModels:
    """One replica has all the models: more would only share the same cores."""

    def __init__(self, served: ModelsFile) -> None:
        ray_serve.init_worker()
        os.environ.setdefault("GOMP_SPINCOUNT", "10000")  # spinning for long starves the encoders
        from factwright_serving.models.cpu.chat_model import ChatModel

        self._models = {model.name: ChatModel(model) for model in served.models}

    def __serve_build_asgi_app__(self) -> Any:
        from factwright_serving.models.cpu.routes import routes

        return routes(self._models)


def application(served: ModelsFile) -> Any:
    if served.engine == "vllm":
        return vllm_config.application(served)
    from ray import serve

    deployment = serve.deployment(
        serve.ingress()(CpuModels),
        name="cpu",
        ray_actor_options={"num_cpus": 0},
        max_ongoing_requests=1024,  # they wait in the models' own queue
        max_constructor_retry_count=1,
        graceful_shutdown_wait_loop_s=0.2,
        logging_config={"enable_access_log": False},
    )
    return deployment.bind(served)


@contextlib.contextmanager
def hosted(served: ModelsFile, address: str | None, host: str, port: int) -> Iterator[None]:
    """In this block, the models answer."""
    if served.engine == "vllm":
        vllm_config.require()
        if not address:
            _keep_vllm_caches()

    def build() -> Any:
        import ray

        if served.engine == "vllm" and (lacking := " ".join(vllm_config.shortages(served, ray.cluster_resources()))):
            if not address:
                raise InputError(f"{lacking} Change `gpus`, `replicas` or `accelerator`, or give --ray-address.")
            log.warning("%s Waiting for the cluster to grow.", lacking)
        return application(served)

    with ray_serve.served(build, "models", address, host, port):
        yield


def _keep_vllm_caches() -> None:
    """A local Ray has a home of its own, which goes with it. vLLM's own processes keep that home, and would put
    weights and compiled kernels there."""
    os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    os.environ.setdefault("FLASHINFER_WORKSPACE_BASE", str(Path.home()))
    os.environ.setdefault("VLLM_HOST_IP", "127.0.0.1")
