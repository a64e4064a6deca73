"""The OpenAPI document. Its schemas come from the msgspec types that requests are read into and replies made from."""

import copy
from typing import Any

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from factwright_core.domain.extraction import Extraction
from factwright_core.domain.results import Result
from factwright_serving.endpoint import replies, requests
from factwright_serving.http import problems
from factwright_serving.http.guards import PROBES

_TYPES = (
    *(requests.CheckRequest, requests.BatchRequest, requests.InputRequest, requests.ChoiceRequest),
    *(requests.RevisionRequest, Result, Extraction, problems.Problem),
    *(replies.Job, replies.Progress, replies.Trace, replies.WrittenArticle, replies.Matches, replies.Health),
)
_PLACE = "#/components/schemas/{name}"
_FORMS: dict[type, str] = {
    requests.CheckRequest: "CheckForm",
    requests.InputRequest: "InputForm",
    requests.RevisionRequest: "RevisionForm",
}
_LINKS = {
    ("/v1/checks", "200"): ("check", ("get_result", "get_trace", "get_article", "get_claim_review", "revise_a_check")),
    ("/v1/jobs", "202"): ("job", ("get_job", "follow_a_job", "cancel_a_job")),
    ("/v1/inputs", "202"): ("job", ("get_job", "follow_a_job", "cancel_a_job", "check_chosen_claims")),
}
"""The operations that take the `id` of a reply."""
_LATER = {"Retry-After": {"description": "Seconds.", "required": True, "schema": {"type": "integer", "minimum": 1}}}


def schema(kind: type | str) -> dict[str, str]:
    return {"$ref": _PLACE.format(name=kind if isinstance(kind, str) else kind.__name__)}


def gives(kind: type | str, meaning: str, status: int = 200) -> dict[int | str, dict[str, Any]]:
    """A route's replies. `kind` is the type of its JSON, or else a media type."""
    content = {kind: {}} if isinstance(kind, str) else {requests.JSON: {"schema": schema(kind)}}
    problem = {"content": {problems.MEDIA_TYPE: {"schema": schema(problems.Problem)}}}
    return {
        status: {"description": meaning, "content": content},
        "4XX": {"description": "The request is at fault.", **problem},
        429: {"description": "This key has sent too much.", "headers": _LATER, **problem},
        503: {"description": "The server is starting, or at capacity.", "headers": _LATER, **problem},
    }


def takes(kind: type = requests.CheckRequest, *, batch: bool = False) -> dict[str, Any]:
    one = schema(kind)
    as_json = {"oneOf": [one, schema(requests.BatchRequest)]} if batch else one
    content = {requests.JSON: {"schema": as_json}, requests.FORM: {"schema": schema(_FORMS[kind])}}
    return {"requestBody": {"required": True, "content": content}}


def takes_choices() -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {requests.JSON: {"schema": schema(requests.ChoiceRequest)}}}}


def document(app: FastAPI, *, locked: bool) -> dict[str, Any]:
    whole = get_openapi(title=app.title, version=app.version, summary=app.summary, routes=app.routes)
    _, schemas = msgspec.json.schema_components(_TYPES, ref_template=_PLACE)
    forms = {name: _as_form(schemas[kind.__name__], name) for kind, name in _FORMS.items()}
    whole["components"] = {"schemas": schemas | forms}
    for (path, status), (parameter, targets) in _LINKS.items():
        whole["paths"][path]["post"]["responses"][status]["links"] = {
            name: {"operationId": name, "parameters": {parameter: "$response.body#/id"}} for name in targets
        }
    if locked:
        whole["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in whole["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if path in PROBES else [{"key": []}]
    return whole


def _as_form(request: dict[str, Any], title: str) -> dict[str, Any]:
    """A form has no nulls, and its media or sources are files."""
    form: dict[str, Any] = copy.deepcopy(request) | {"title": title}
    for field in form["properties"].values():
        if "anyOf" in field:
            field.update(next(x for x in field.pop("anyOf") if x.get("type") != "null"))
            del field["default"]
    form["properties"]["add" if "add" in form["properties"] else "media"]["items"] = {
        "type": "string",
        "format": "binary",
    }
    return form
