"""The OpenAI-compatible routes of the CPU engine."""

import time
import uuid
from collections.abc import Mapping
from http import HTTPStatus

import msgspec
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from factwright_core.errors import InputError, suggest
from factwright_serving.http import guards
from factwright_serving.models.cpu.chat_model import ChatModel
from factwright_serving.models.cpu.request import ChatRequest

_BODY_BYTES, _BODY_SECONDS = 50_000_000, 20


def routes(models: Mapping[str, ChatModel]) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(guards.RequestLimits, _BODY_BYTES, _BODY_SECONDS)

    @app.get("/v1/models")
    async def list_models() -> JSONResponse:
        card = {"object": "model", "created": 0, "owned_by": "factwright"}
        cards = [{"id": name, **card, "max_model_len": model.context} for name, model in models.items()]
        return JSONResponse({"object": "list", "data": cards})

    @app.post("/v1/chat/completions")
    async def complete(request: Request) -> JSONResponse:
        chat = _parse(await request.body())
        if chat.model not in models:
            raise HTTPException(404, f"The model `{chat.model}` does not exist. {suggest(chat.model, models)}")
        head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "object": "chat.completion", "created": int(time.time())}
        try:
            return JSONResponse({**head, "model": chat.model, **await models[chat.model].complete(chat)})
        except InputError as error:
            raise HTTPException(400, str(error)) from None

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        kind = f"{HTTPStatus(error.status_code).phrase.replace(' ', '')}Error"
        body = {"error": {"message": error.detail, "type": kind, "param": None, "code": error.status_code}}
        return JSONResponse(body, error.status_code, error.headers)

    return app


def _parse(body: bytes) -> ChatRequest:
    """To OpenAI, a field that is null is absent."""
    try:
        fields = msgspec.json.decode(body, type=dict[str, object])
        chat = msgspec.convert({name: value for name, value in fields.items() if value is not None}, ChatRequest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise HTTPException(400, f"The cpu engine cannot take this request: {error}") from None
    if chat.stream:
        raise HTTPException(400, "The cpu engine does not stream. Leave `stream` out.")
    return chat
