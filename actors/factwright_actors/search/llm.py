"""The search agent's decisions, made by a language model in one conversation that grows only at its end."""

import inspect
import typing
from collections.abc import Sequence
from pathlib import Path

import msgspec

from factwright_actors.common import rendering
from factwright_actors.common.conversation import Conversation
from factwright_actors.common.fitting import RefusedError, TooLongError
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import record, schema_of, several
from factwright_actors.search import query_rules, source_priors
from factwright_actors.search.display import Display
from factwright_actors.search.reasoner import Move
from factwright_actors.search.tools.cite import Cite
from factwright_actors.search.tools.outputs import Output
from factwright_actors.search.tools.search import Reach, Search
from factwright_actors.search.workspace import Workspace
from factwright_core.domain.pages import Hit
from factwright_core.domain.results import Notice
from factwright_core.runtime.context import Context
from factwright_core.settings.sections import SearchSettings
from factwright_core.text import urls

_PROMPT = Path(__file__).parent / "prompts" / "research.md"
_TOOLS = {name: typing.get_args(kind)[0] for name, kind in typing.get_type_hints(Move).items()}
_LAST_TURN = "This is your last turn, so nothing more can be looked up. Cite what you have found, and report."
_WHOLE_CLAIM = "Find out whether the claim is true."
_KEPT_UNCITED = 6
_NO_REPORT = Notice("research_unfinished", "The search agent was stopped before it had reported.")


class LlmSearcher:
    def __init__(self, work: Workspace) -> None:
        self._work, self._display = work, Display(work)
        self._most = _uses_a_turn(work.settings.search)
        self._model = Model.of(work.setup, "search")
        self._conversation: Conversation
        self.reach = Reach(pages_each=work.settings.search.shown, literal=True)

    async def begin(self, ctx: Context) -> list[Search]:
        """A check's first searches are the same whatever a model would say, so they cost no call."""
        work, settings, dossier = self._work, self._work.settings, self._work.dossier
        by_rule = []
        if settings.search.sourcing and not dossier.queries:
            by_rule.append(query_rules.verbatim(dossier.claim))
            by_rule += [query_rules.against(dossier.claim)] if work.task.counterevidence else []
        self._conversation = Conversation(self._model, await self._question(ctx, by_rule), work.log.notices)
        return by_rule

    async def move(self, ctx: Context, outputs: Sequence[Output], last: bool) -> Move | None:
        blocks = await self._display.blocks(ctx, outputs)
        try:
            reply = await self._conversation.reply(ctx, blocks, _LAST_TURN if last else "")
        except (TooLongError, RefusedError) as error:
            if not (self._work.dossier.queries or self._conversation.begun):
                raise  # no research at all can be done
            if isinstance(error, RefusedError):
                self._work.log.notices.append(self._model.refusal_notice("to search further"))
            return None
        if reply is None:
            return None
        said = msgspec.json.decode(reply, type=dict[str, object])
        # Not every server holds a model to a schema's limits.
        used = {name: typing.cast(list[object], said[name])[:most] for name, most in self._most.items()}
        return msgspec.convert(used, Move, strict=False)

    def unfinished(self) -> list[Cite]:
        """The best lines of the pages that it saw first, unless it has chosen some itself."""
        self._work.log.notices.append(_NO_REPORT)
        best = [] if self._work.evidence else list(self._display.best.items())[:_KEPT_UNCITED]
        return [Cite(page.number, lines[0], lines[-1]) for page, lines in best]

    async def _question(self, ctx: Context, searched: Sequence[Search]) -> Question:
        work, dossier = self._work, self._work.dossier
        goals = [f"{action.intent} {action.query_guidance}" for action in work.task.actions]
        if work.settings.search.sourcing:
            likely = await source_priors.to_search(ctx, work.setup, dossier)
            for what, names in (("Sites", likely.domains), ("Kinds of source", likely.kinds)):
                goals += [f"{what} that have settled such claims: {', '.join(names).replace('_', ' ')}."] * bool(names)
        searches = (*dossier.queries, *(search.words for search in searched))
        brief = rendering.sections(
            {
                "": rendering.claim(dossier.claim, dossier.reading),
                "Checks": rendering.checks(dossier.checks),
                "Evidence already kept": rendering.evidence(dossier.evidence, page=work.number),
                "Passages that our editor has struck. Do not rely on them": rendering.evidence(
                    dossier.struck, page=work.number
                ),
                "Reports of earlier tasks": rendering.reports(dossier.reports),
                "Pages that can be read again": rendering.fenced_lines("pages", map(_listed, enumerate(work.pages, 1))),
                "Searches already made": rendering.fenced_lines("searches", searches),
                "Your task": rendering.bullets([goal for goal in goals if goal.strip()] or [_WHOLE_CLAIM]),
            }
        )
        tools = "\n\n".join(
            f'"{name}", up to {most}: {" ".join((inspect.getdoc(_TOOLS[name]) or "").split())}'
            for name, most in self._most.items()
        )
        schema = record(
            thought=schema_of(str),
            **{name: several(schema_of(_TOOLS[name]), most) for name, most in self._most.items()},
        )
        listed = ", ".join(f'"{name}"' for name in self._most)
        fields = {"tools": tools, "names": listed, "turns": str(work.settings.search.turns), "brief": brief}
        return Question(_PROMPT, schema, fields)


def _listed(numbered: tuple[int, Hit]) -> str:
    number, page = numbered
    facts = urls.host(page.url), (page.title or urls.words(page.url))[:80], page.published
    return f"page {number}: {', '.join(str(fact) for fact in facts if fact)}"


def _uses_a_turn(settings: SearchSettings) -> dict[str, int]:
    """The tools that are on offer, and how often one turn may use each."""
    most = {
        "search": settings.queries,
        "read": 4,
        "open": min(3, settings.links),
        "cite": 8,
        "calculate": 4 * settings.calculator,
        "report": 1,
    }
    return {name: count for name, count in most.items() if count}
