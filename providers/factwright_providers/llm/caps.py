"""How many tokens a model may write: those of its answer, and room for thinking."""

from factwright_core.messages.models import Complete
from factwright_core.settings.sections import LlmSettings
from factwright_providers.llm.routes import Route

_USUAL_ROOM, _HIGH_ROOM, _MOST_ROOM = 8192, 16_384, 32_768
_ROOM_AT = {"none": 0, "minimal": 4096, "low": 4096, "medium": _USUAL_ROOM}


class Caps:
    def __init__(self, settings: LlmSettings, way: Route) -> None:
        self._settings, self._listed = settings, way.listed
        self.thought: dict[str | None, int] = {}
        """For each value of `thinking`, the tokens of the last reply that had thoughts."""

    def answer(self, request: Complete) -> int:
        cap: int = getattr(self._settings, f"{request.asker}_tokens")
        return cap

    def first(self, request: Complete, effort: str | None) -> int:
        room = (
            _ROOM_AT.get(effort, _HIGH_ROOM) if effort else _USUAL_ROOM * bool(self._listed.get("supports_reasoning"))
        )
        if request.thinking in self.thought:
            room = max(room or _USUAL_ROOM, 2 * self.thought[request.thinking])
        return self._allowed(request, self.answer(request) + room)

    def larger(self, request: Complete, cap: int, thought: bool) -> int:
        """After a reply that was cut off."""
        return self._allowed(request, max(2 * cap, self.answer(request) + _USUAL_ROOM * thought))

    def smaller(self, request: Complete, cap: int) -> int:
        """When a context or a budget cannot hold it. Never less than the answer's."""
        return min(cap, max(self.answer(request), cap // 3))

    def usual(self, request: Complete) -> int:
        """What a reply counts as under a rate limit."""
        return max(self.answer(request), self.thought.get(request.thinking, 0))

    def seconds(self, request: Complete, cap: int) -> float:
        return self._settings.timeout * (1 + max(0, cap - self.answer(request)) / _USUAL_ROOM)

    def _allowed(self, request: Complete, cap: int) -> int:
        return min(cap, self._listed.get("max_output_tokens") or cap, self.answer(request) + _MOST_ROOM)
