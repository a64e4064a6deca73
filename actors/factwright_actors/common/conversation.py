"""A conversation that grows only at its end, so that a server's prefix cache holds all but the newest message."""

import dataclasses
import re
from collections.abc import Sequence

from factwright_actors.common.fitting import TooLongError, unrefused
from factwright_actors.common.prompting import Model, Question
from factwright_core.domain.results import Notice
from factwright_core.messages.models import Turn
from factwright_core.runtime.context import Context

_LEFT_OUT = "Some results are left out here for lack of room. Ask for fewer lines at a time."
_WITHHELD = "Some results cannot be shown to you. Look for other sources."


class Conversation:
    """It adds to `notices` what the model did not get to read."""

    def __init__(self, model: Model, question: Question, notices: list[Notice]) -> None:
        self._model, self._question, self._notices = model, question, notices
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
                text = await self._send_newest(ctx, closing)
            except TooLongError as error:
                if not self._shorten():
                    raise
                message = f"Some search results did not fit the context of {self._model.name}. {error.cure}"
                self._notices.append(Notice("context_short", message))
            else:
                self._replies.append(text or "")
                return text

    async def _send_newest(self, ctx: Context, closing: str) -> str | None:
        """Without the blocks that are refused. Those of earlier messages have passed."""

        def marked(kept: Sequence[str]) -> list[str]:
            return [*kept, _WITHHELD] if len(kept) < len(self._sent[-1]) else list(kept)

        async def send(kept: Sequence[str]) -> str | None:
            turns = self._turns([*self._sent[:-1], marked(kept)], closing)
            return await self._model.attempt(ctx, dataclasses.replace(self._question, then=turns))

        sent = await unrefused(self._sent[-1], send)
        self._sent[-1] = marked(sent.kept)
        for block in sent.refused:
            address = re.match(r'<page [^>]*?address="([^"]*)"', block)
            self._notices.append(self._model.refusal_notice(f"a passage of {address[1]}" if address else "a result"))
        return sent.reply

    def _turns(self, messages: Sequence[Sequence[str]], closing: str) -> tuple[Turn, ...]:
        *earlier, newest = ("\n".join(blocks) for blocks in messages)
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
