"""What Prometheus is told. No label holds a key or a claim."""

import time
from collections.abc import Callable, Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factwright_core.domain.results import Result, Usage
from factwright_core.messages.wire import Effort
from factwright_serving.endpoint.admission import Slots

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 900)


class Metrics:
    def __init__(self, lanes: Sequence[Slots], ready: Callable[[], bool]) -> None:
        self._all = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"factwright_{name}", meaning, labels, registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"factwright_{name}", meaning, registry=registry)

        def seconds(name: str, meaning: str, *labels: str) -> Histogram:
            return Histogram(f"factwright_{name}_seconds", meaning, labels, registry=registry, buckets=_SECONDS)

        self.requests = counter("requests", "Requests answered.", "route", "status")
        self.request_seconds = seconds("request", "Time to a reply's first byte.", "route")
        self.lookups = counter("cache_lookups", "Claims by where their answer came from.", "outcome")
        self._checks = counter("checks", "Checks that have ended.", "effort", "status")
        self._check_seconds = seconds("check", "Time spent checking, without waiting for a turn.", "effort")
        self._tokens = counter("model_tokens", "Language-model tokens of checks that have ended.", "direction")
        self.backlog = gauge("job_backlog", "Unfinished claims of jobs, on all replicas.")
        gauge("ready", "Whether the models are warm.").set_function(ready)
        gauge("running", "Claims being checked or written up.").set_function(lambda: sum(x.running for x in lanes))
        gauge("waiting", "Requests waiting for a turn.").set_function(lambda: sum(x.waiting.total() for x in lanes))

    def ended(self, effort: Effort, result: Result) -> None:
        self._checks.labels(effort, result.status).inc()
        self._check_seconds.labels(effort).observe(result.usage.seconds)
        self.used(result.usage)

    def used(self, usage: Usage) -> None:
        self._tokens.labels("input").inc(usage.input_tokens)
        self._tokens.labels("output").inc(usage.output_tokens)

    def text(self) -> bytes:
        return generate_latest(self._all)


class MetricsMiddleware:
    """Counts and times every reply."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()

        async def counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "name", "none")
                self._metrics.requests.labels(route, message["status"]).inc()
                self._metrics.request_seconds.labels(route).observe(time.monotonic() - began)
            await send(message)

        await self._app(scope, receive, counted)
