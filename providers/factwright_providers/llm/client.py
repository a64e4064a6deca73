"""One request to a language model, through litellm. Retries and limits belong to the caller."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from factwright_core.messages.journal import Spend
from factwright_core.messages.models import Complete, Completion, Turn
from factwright_core.settings import Settings
from factwright_providers.llm import dialect, faults, ollama, replies, routes
from factwright_providers.llm.caps import Caps
from factwright_providers.llm.dialect import Concessions
from factwright_providers.llm.faults import Fault
from factwright_providers.llm.library import litellm

_IMAGE_TOKENS = 1200
_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_BYTES_PER_TOKEN = 3
"""Fewer than any common tokenizer gets from prose, so that estimates err on the high side."""
_LONGEST_MESSAGE = 400
_GREETING = Turn("system", "Reply with an empty JSON object."), Turn("user", "Hello.")
_EMPTY_OBJECT = '{"type": "object", "properties": {}, "required": [], "additionalProperties": false}'


@dataclass(frozen=True, kw_only=True)
class Attempt:
    completion: Completion | None = None
    """Beside a fault, it tells the asker what to leave out. None if only a retry can help."""
    fault: Fault | None = None
    reply: str | None = None
    """What the model wrote, when that was the fault."""
    spend: Spend = field(default_factory=Spend)
    thought: bool = False


class LanguageModel:
    """It remembers what its server has objected to, and does not ask for that again."""

    def __init__(self, settings: Settings, name: str) -> None:
        self.route = routes.route(settings, name)
        self.caps = Caps(settings.llm, self.route)
        self.conceded: Concessions = frozenset()
        self.is_ollama = self.route.to_ollama
        self._most_images: int | None = None
        self._has_seen_images = False
        named = {table.api_key_env for table in settings.models.values()}
        self._secrets = [
            value
            for variable, value in os.environ.items()
            if len(value) >= 8 and (variable in named or _SECRET_VARIABLE.search(variable))
        ]

    def first_cap(self, request: Complete) -> int:
        return self.caps.first(request, dialect.effort(request, self.route, self.conceded))

    def estimate(self, request: Complete, cap: int) -> Spend:
        """The most that the request is likely to use."""
        size = sum(len(turn.content.encode()) for turn in request.turns)
        sent = size // _BYTES_PER_TOKEN + _IMAGE_TOKENS * len(request.turns[-1].images)
        return self._spend({"prompt_tokens": sent, "completion_tokens": cap})

    async def complete(self, request: Complete, images: Sequence[bytes] = (), cap: int | None = None) -> Attempt:
        """`images` go with the last turn."""
        if self._most_images is not None and len(images) > self._most_images:
            return self._limit_images(self._most_images)
        conceded, cap = self.conceded, cap or self.first_cap(request)
        while isinstance(response := await self._send(request, images, cap, conceded), Fault):
            if not (concession := dialect.concession_for(response, request, self.route, conceded)):
                return await self._failure(request, response, len(images))
            conceded |= {concession}
        self.conceded |= conceded
        self.is_ollama |= response.get("system_fingerprint") == ollama.FINGERPRINT
        choice, usage = (response["choices"] or [{}])[0], response.get("usage") or {}
        spend = self._spend(usage)
        if images and self.is_ollama and not self._has_seen_images and await ollama.is_blind(self.route):
            return replace(self._limit_images(0), spend=spend)
        self._has_seen_images |= bool(images)
        if thought := _has_thought(choice, usage):
            self.caps.thought[request.thinking] = spend.output_tokens
        return replace(self._read(request, choice, spend, cap, thought), spend=spend, thought=thought)

    async def _send(
        self, request: Complete, images: Sequence[bytes], cap: int, conceded: Concessions
    ) -> dict[str, Any] | Fault:
        try:
            response = await litellm().acompletion(
                **dialect.arguments(request, images, cap, self.route, conceded),
                model=self.route.model,
                api_base=self.route.api_base,
                api_key=self.route.api_key,
                timeout=self.caps.seconds(request, cap),
                max_retries=0,
                drop_params=True,
            )
        except tuple(litellm().LITELLM_EXCEPTION_TYPES) as error:
            message = (fault := faults.read(error)).message
            for secret in self._secrets:
                message = message.replace(secret, "[hidden]")
            return replace(fault, message=message[:_LONGEST_MESSAGE])
        return dict(response.model_dump())

    async def _failure(self, request: Complete, fault: Fault, images: int) -> Attempt:
        if images and fault.about_pictures:
            most = fault.most_pictures
            is_limit = most is not None and most < images and (most or not self._has_seen_images)
            return self._limit_images(most or 0) if is_limit else _refusal(fault.message)
        match fault.kind:
            case "overflow":
                return self._overflow(fault, f"Use a longer context, or lower llm.{request.asker}_tokens.")
            case "refused":
                return _refusal(fault.message)
            case "timeout":
                return Attempt(fault=replace(fault, message="it timed out. Raise llm.timeout, or lower --concurrency."))
            case "cut off":
                return Attempt(fault=fault, reply="", thought=True)
            case "forbidden":  # the key, or a firewall that objects to the words? A harmless prompt tells.
                hello = Complete(model="", asker=request.asker, name="greeting", turns=_GREETING, schema=_EMPTY_OBJECT)
                if not isinstance(response := await self._send(hello, (), 16, self.conceded), Fault):
                    return replace(_refusal(fault.message), spend=self._spend(response.get("usage") or {}))
        return Attempt(fault=fault)

    def _read(self, request: Complete, choice: dict[str, Any], spend: Spend, cap: int, thought: bool) -> Attempt:
        message, finish = choice.get("message") or {}, choice.get("finish_reason")
        content = message.get("content") or ""
        if message.get("refusal") or finish == "content_filter":
            return _refusal(message.get("refusal") or "its content filter stopped the reply")
        if self.route.self_hosted and ollama.was_cut(request.turns, spend.input_tokens, self.route, self.is_ollama):
            return self._overflow(Fault("other", f"the server read only {spend.input_tokens} tokens of the prompt"))
        try:
            reply = replies.read(content, message.get("reasoning_content") or "", request.schema, finish != "length")
        except replies.UnusableReplyError as error:
            if finish == "length":
                return self._cut_off(request, content, spend, cap, thought)
            if content.strip():  # a server that held the model to the schema would not have let this through
                self.conceded |= {"schema in the prompt"}
            return Attempt(fault=Fault("unusable", str(error)), reply=content)
        tokens = (choice.get("logprobs") or {}).get("content") or ()
        letters = replies.letter_logprobs(tokens, request.choice, reply.rest) if request.choice else {}
        return Attempt(completion=Completion(text=reply.json, choices=letters))

    def _cut_off(self, request: Complete, content: str, spend: Spend, cap: int, thought: bool) -> Attempt:
        """By our cap, or well short of it by the end of the context: vLLM and llama.cpp lower the cap to fit."""
        if self.route.self_hosted and spend.tokens >= ollama.SMALLEST_CONTEXT and 0 < spend.output_tokens < 0.9 * cap:
            return self._overflow(Fault("other", f"the prompt left only {spend.output_tokens} tokens for the reply"))
        problem = f"the reply ran past {cap} tokens (llm.{request.asker}_tokens)"
        if thought:
            problem = f"thinking and reply ran past {cap} tokens (llm.{request.asker}_tokens, llm.thinking)"
        return Attempt(fault=Fault("cut off", problem), reply=content)

    def _overflow(self, fault: Fault, cure: str = "Serve it with a longer context.") -> Attempt:
        if self.is_ollama:
            cure = "Start Ollama with a longer context, such as OLLAMA_CONTEXT_LENGTH=32768."
        return Attempt(completion=Completion(overflow=True, unusable=cure), fault=fault)

    def _limit_images(self, most: int) -> Attempt:
        self._most_images = most
        return Attempt(completion=Completion(most_images=most), fault=Fault("invalid", f"it takes {most} picture(s)"))

    def _spend(self, usage: dict[str, Any]) -> Spend:
        sent, received = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
        return Spend(calls=1, input_tokens=sent, output_tokens=received, cost=self.route.cost(sent, received))


def _has_thought(choice: dict[str, Any], usage: dict[str, Any]) -> bool:
    """A reply that was cut off before any object is thinking too, though nothing may mark it so."""
    message = choice.get("message") or {}
    content = message.get("content") or ""
    return bool(
        (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        or (message.get("reasoning_content") or "").strip()
        or replies.has_thoughts(content)
        or (choice.get("finish_reason") == "length" and not content.lstrip().startswith(("{", "`")))
    )


def _refusal(why: str) -> Attempt:
    return Attempt(completion=Completion(refused=True, unusable=why), fault=Fault("refused", f"refused: {why}"))
