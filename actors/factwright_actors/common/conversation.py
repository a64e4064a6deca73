"""A conversation that grows only at its end, so that a server's prefix cache holds all but the newest message."""

import dataclasses
from collections.abc import Sequence

from factwright_actors.common.prompting import Model, Question, TooLongError
from factwright_core.messages.models import Turn
from factwright_core.runtime.context import Context

_LEFT_OUT = "Some results are left out here for lack of room. Ask for fewer lines at a time."


class Conversation:
    def __init__(self, model: Model, question: Question) -> None:
        self._model, self._question = model, question
        self._sent: list[list[str]] = []
        """Each message to the model, as blocks of text with the most useful first."""
        self._replies: list[str] = []

    @property
    def begun(self) -> bool:
        return bool(self._replies)

    async def reply(self, ctx: Context, blocks: Sequence[str], closing: str = "") -> str | None:
        """The model's JSON, or None if it wrote nothing usable."""
        self._sent.append(list(blocks))
        while True:
            try:
                text = await self._model.attempt(ctx, dataclasses.replace(self._question, then=self._turns(closing)))
            except TooLongError:
                if self._shorten():
                    continue
                raise
            self._replies.append(text or "")
            return text

    def _turns(self, closing: str) -> tuple[Turn, ...]:
        *earlier, newest = ("\n".join(blocks) for blocks in self._sent)
        pairs = ((Turn("user", sent), Turn("assistant", x)) for sent, x in zip(earlier, self._replies, strict=True))
        return (*(turn for pair in pairs for turn in pair), Turn("user", f"{newest}\n\n{closing}".strip()))

    def _shorten(self) -> bool:
        """Gives up a third of the blocks' text, from the oldest message on and from the end of each."""
        size = sum(len(block) for blocks in self._sent for block in blocks if block != _LEFT_OUT)
        freed = 0
        for n, blocks in enumerate(self._sent):
            kept = [block for block in blocks if block != _LEFT_OUT]
            if kept and freed < size / 3:
                while kept and freed < size / 3:
                    freed += len(kept.pop())
                self._sent[n] = [*kept, _LEFT_OUT]
        return freed > 0
