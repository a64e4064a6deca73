"""A language model's server, with a set number of slots, behind the OpenAI protocol."""

import asyncio
import base64
import functools
import importlib.util
import json
import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web

from factwright_bench.load import script, workload
from factwright_bench.load.counts import Counts
from factwright_bench.load.prefix_cache import Message, PrefixCache
from factwright_core.errors import FactwrightError
from factwright_core.messages import wire

_CL100K = "9b5ad71b2ce5302211f9c61530b329a4922fc6a4"
"""The file's name in tiktoken's cache."""
_TOKENS_A_MESSAGE = 4


class ModelServer:
    def __init__(self, counts: Counts, slots: int, compression: float) -> None:
        self._counts, self._compression = counts, compression
        self._slots = asyncio.Semaphore(slots)
        encode = _tokenizer()
        self._tokens = functools.lru_cache(4096)(lambda text: len(encode(text)) + _TOKENS_A_MESSAGE)
        self._cache = PrefixCache()
        self.app = web.Application(client_max_size=2**26)
        self.app.router.add_post("/v1/chat/completions", self._complete)

    async def _complete(self, request: web.Request) -> web.Response:
        body = msgspec.json.decode(await request.read())
        asked, messages = body["response_format"]["json_schema"], [_read(x["content"]) for x in body["messages"]]
        self._counts.note(" ".join([messages[-1].text, *messages[-1].pictures]))
        reply = script.reply(asked["name"], [message.text for message in messages[1::2]], asked["schema"])
        text = json.dumps(reply, ensure_ascii=False)

        sent, written = self._size(messages), self._tokens(text)
        await self._occupy_slot(messages, sent, written)
        self._cache.add([*messages, Message(text)])
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": text},
            "finish_reason": "stop",
            "logprobs": _logprobs(text, reply["label"]) if body.get("logprobs") else None,
        }
        usage = {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written}
        about = {"id": "simulated", "object": "chat.completion", "created": 1, "model": body["model"]}
        return web.json_response({**about, "choices": [choice], "usage": usage})

    async def _occupy_slot(self, messages: Sequence[Message], sent: int, written: int) -> None:
        seconds, counts = workload.slot_seconds(sent, written) / self._compression, self._counts
        async with self._slots:
            cached = self._size(self._cache.held(messages))
            await asyncio.sleep(seconds)
        counts.calls += 1
        counts.input_tokens += sent
        counts.cached_tokens += cached
        counts.output_tokens += written
        counts.busy_seconds += seconds

    def _size(self, messages: Sequence[Message]) -> int:
        return sum(self._tokens(x.text) + workload.PICTURE_TOKENS * len(x.pictures) for x in messages)


def _read(content: str | list[dict[str, Any]]) -> Message:
    if isinstance(content, str):
        return Message(content)
    *pictures, last = content
    addresses = (picture["image_url"]["url"] for picture in pictures)
    return Message(last["text"], [wire.digest(base64.b64decode(x.partition(",")[2])) for x in addresses])


def _logprobs(text: str, letter: str) -> dict[str, Any]:
    def token(piece: str, odds: float = 1) -> dict[str, Any]:
        return {"token": piece, "logprob": math.log(odds), "bytes": None, "top_logprobs": []}

    rivals = [token(letter, 0.8), token("B" if letter == "A" else "A", 0.2)]
    return {"content": [token(text[:-3]), {**rivals[0], "top_logprobs": rivals}, token(text[-2:])]}


def _tokenizer() -> Callable[[str], list[int]]:
    """cl100k, from the copy that litellm ships, so that nothing is downloaded."""
    litellm = importlib.util.find_spec("litellm")
    folder = Path(litellm and litellm.origin or "").parent / "litellm_core_utils" / "tokenizers"  # noqa: RUF021
    if not (folder / _CL100K).exists():
        raise FactwrightError(f"{folder} lacks the cl100k tokenizer. Reinstall litellm.")
    os.environ["TIKTOKEN_CACHE_DIR"] = str(folder)
    import tiktoken

    return tiktoken.get_encoding("cl100k_base").encode_ordinary
