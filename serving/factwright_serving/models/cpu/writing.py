"""One reply, as it is written token by token."""

from collections.abc import Sequence
from typing import Any

import llguidance
import torch

from factwright_serving.models.cpu.network import Memory
from factwright_serving.models.cpu.protocol import Chat, Chosen, Logprob, RefusedError, Reply

_ONE_LINE: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
"""With free white space, a small model can spend its whole reply on it."""
_COLDEST = 1e-5


class Writing:
    def __init__(
        self, chat: Chat, prompt: Sequence[int], limit: int, vocabulary: llguidance.LLTokenizer, ends: Sequence[int]
    ) -> None:
        self.memory = Memory(len(prompt) + limit)
        self.outcome: Reply | RefusedError | None = None
        self._chat, self._limit, self._vocabulary, self._ends = chat, limit, vocabulary, ends
        self._tokens, self._start = list(prompt), len(prompt)
        self._logprobs: list[Chosen] = []
        self._random = torch.Generator()
        if chat.seed is None:
            self._random.seed()
        else:
            self._random.manual_seed(chat.seed)
        self._matcher = None
        if (schema := chat.schema) is not None:
            grammar = llguidance.LLMatcher.grammar_from_json_schema(schema, overrides=_ONE_LINE)
            self._matcher = llguidance.LLMatcher(vocabulary, grammar, log_level=0)
            if self._matcher.is_error():
                raise self._unmet(self._matcher)

    @property
    def unread(self) -> list[int]:
        return self._tokens[self.memory.length :]

    def add(self, logits: torch.Tensor) -> None:
        if self._matcher:
            allowed = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8)
            logits = logits.masked_fill(allowed[: len(logits)] == 0, -torch.inf)
        token = self._pick(logits)
        self._tokens.append(token)
        if self._matcher and not self._matcher.consume_token(token):
            self.outcome = self._unmet(self._matcher)
            return
        if self._chat.logprobs and token not in self._ends:
            self._logprobs.append(self._odds(token, logits.log_softmax(0)))
        complete = token in self._ends or (self._matcher is not None and self._matcher.is_stopped())
        if complete or len(self._tokens) - self._start >= self._limit:
            self.outcome = self._reply(complete)

    def _pick(self, logits: torch.Tensor) -> int:
        if self._chat.temperature < _COLDEST:
            return int(logits.argmax())
        return int(torch.multinomial((logits / self._chat.temperature).softmax(0), 1, generator=self._random))

    def _odds(self, token: int, logprobs: torch.Tensor) -> Chosen:
        def spelled(token: int) -> tuple[str, float, tuple[int, ...]]:
            data = self._vocabulary.decode_bytes([token])
            return data.decode(errors="replace"), float(logprobs[token]), tuple(data)

        rivals = logprobs.topk(self._chat.top_logprobs).indices.tolist()
        return Chosen(*spelled(token), tuple(Logprob(*spelled(x)) for x in rivals if logprobs[x].isfinite()))

    def _reply(self, complete: bool) -> Reply:
        written = self._tokens[self._start :]
        visible = [x for x in written if x not in self._ends and not self._vocabulary.is_special_token(x)]
        return Reply(
            text=self._vocabulary.decode_bytes(visible).decode(errors="replace"),
            finish="stop" if complete else "length",
            logprobs=self._logprobs if self._chat.logprobs else None,
            prompt_tokens=self._start,
            completion_tokens=len(written),
        )

    @staticmethod
    def _unmet(matcher: llguidance.LLMatcher) -> RefusedError:
        return RefusedError(f"The schema cannot be followed: {matcher.get_error().splitlines()[0]}")
